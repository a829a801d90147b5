package anchor

import (
	"math"

	"kedge/internal/text"
)

// A room is an amount of space, in quarters of a token and in bytes.
type room struct{ quarters, bytes int }

const unlimited = math.MaxInt32

func roomOf(s string) room { return room{text.Quarters(s), len(s)} }

func (r room) plus(other room) room { return room{r.quarters + other.quarters, r.bytes + other.bytes} }

func (r room) minus(other room) room { return room{r.quarters - other.quarters, r.bytes - other.bytes} }

func (r room) holds(other room) bool { return other.quarters <= r.quarters && other.bytes <= r.bytes }

// over returns one part in n of the room.
func (r room) over(n int) room { return room{r.quarters / n, r.bytes / n} }
