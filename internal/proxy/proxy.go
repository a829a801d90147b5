// Package proxy stands between a client and its model's API, on loopback.
package proxy
