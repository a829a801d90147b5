package main

import "errors"

func run() int {
	check(errors.New("on Windows, FAKEWSL_BROKER must be set"))
	return 2
}
