package config

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// The errors in this file are printed after the name of the setting.

func checkNotEmpty(s string) error {
	if s == "" {
		return errors.New("must not be empty")
	}
	return nil
}

func checkKeyword(s string) error {
	if len(s) > 64 || strings.ContainsAny(s, "\r\n") {
		return errors.New("must be a word or a short phrase, 64 bytes at most")
	}
	return checkNotEmpty(s)
}

func checkDistro(s string) error {
	const allowed = "abcdefghijklmnopqrstuvwxyz0123456789._-"
	if strings.Trim(strings.ToLower(s), allowed) != "" {
		return fmt.Errorf("must be a name from `wsl.exe -l`, not %q", s)
	}
	return nil
}

// checkURL accepts a web address, or nothing.
func checkURL(s string) error {
	if s == "" {
		return nil
	}
	u, err := url.Parse(s)
	if err != nil || u.Host == "" || (u.Scheme != "http" && u.Scheme != "https") {
		return errors.New("must be an http:// or https:// address")
	}
	return nil
}

// parseTemperature returns a temperature as a JSON number, or "" for none.
func parseTemperature(s string) (string, error) {
	if s == "" {
		return "", nil
	}
	t, err := strconv.ParseFloat(s, 64)
	inRange := 0 <= t && t <= 2 // NaN is not.
	if err != nil || !inRange {
		return "", fmt.Errorf("must be a number from 0 to 2, not %q", s)
	}
	return strconv.FormatFloat(t, 'f', -1, 64), nil
}

// hasControl reports whether a value has a control character inside a line.
// TOML makes one of the \t in "C:\temp".
func hasControl(value any) bool {
	if items, ok := value.([]any); ok {
		return slices.ContainsFunc(items, hasControl)
	}
	text, _ := value.(string)
	for line := range strings.Lines(text) {
		if strings.ContainsFunc(strings.TrimSpace(line), unicode.IsControl) {
			return true
		}
	}
	return false
}
