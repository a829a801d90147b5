package state

import (
	"os"
	"strconv"
	"sync/atomic"
	"testing"
)

func TestARememberingStoreSeesEachWriteAtOnce(t *testing.T) {
	writer := newStore(t)
	reader := writer.Remembering()
	write := func(n int) {
		err := writer.UpdateSession("one", func(c *Session) error {
			c.Warned = strconv.Itoa(n)
			return nil
		})
		if err != nil {
			t.Error(err)
		}
	}
	read := func() int {
		c, err := reader.Session("one")
		if err != nil {
			t.Error(err)
		}
		n, _ := strconv.Atoi(c.Warned)
		c.Warned = "spoiled" // What a caller does to its copy must not reach the next.
		return n
	}

	const writes = 40
	var acknowledged atomic.Int64
	go func() {
		for n := 1; n <= writes; n++ {
			write(n)
			acknowledged.Store(int64(n))
		}
	}()
	for least := 0; least < writes; {
		least = int(acknowledged.Load())
		if got := read(); got < least {
			t.Fatalf("read %d after %d was saved", got, least)
		}
	}

	// A file that is made anew has the same commit numbers again.
	for n := 101; n < 105; n++ {
		if err := os.Remove(writer.file(sessionsFolder, "one")); err != nil {
			t.Fatal(err)
		}
		write(n)
		if first, second := read(), read(); first != n || second != n {
			t.Errorf("read %d and %d from a new file that holds %d", first, second, n)
		}
	}
}
