// Package statetest opens stores for tests.
package statetest

import (
	"testing"

	"kedge/state"
)

// New returns an empty store that is removed when the test ends.
func New(t testing.TB) *state.Store {
	t.Helper()
	return Open(t, t.TempDir())
}

// Open returns the store in dir, or fails the test.
func Open(t testing.TB, dir string) *state.Store {
	t.Helper()
	store, err := state.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	return store
}
