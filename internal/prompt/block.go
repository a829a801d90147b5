package prompt

import (
	"strings"

	"kedge/internal/text"
)

// A block is a stretch of a prompt that has one author.
type block struct {
	text string
	kind blockKind
}

type blockKind int

const (
	typedBlock    blockKind = iota // nothing marks it as a paste
	pastedBlock                    // marked at both ends
	doubtfulBlock                  // a paste whose end had to be guessed
	hostBlock                      // put there by a host or by kedge
)

// A splitter finds the marked blocks of one prompt.
type splitter struct {
	text string
	// lastClose is where each tag is closed for the last time. It spares a
	// search for an end that is not there, which would read the rest of the prompt.
	lastClose map[string]int
	// fencesLeft is how many backtick fences follow the place being read, once they are counted.
	fencesLeft int
	counted    bool
	lineFrom   int // the start of the line being read
	// noTildeFence is set once a fence of tildes was found to have no end.
	noTildeFence bool
}

// split cuts a prompt into blocks.
func split(message string) []block {
	var blocks []block
	s := splitter{text: message}
	typedFrom := 0
	lineStart := true
	for i := 0; i < len(message); {
		if i == 0 || message[i-1] == '\n' {
			s.lineFrom = i
		}
		end, kind := s.blockAt(i, lineStart)
		if kind == typedBlock {
			c := message[i]
			lineStart = c == '\n' || (lineStart && (c == ' ' || c == '\t'))
			i = end
			continue
		}
		if message[i] == escape {
			i = typedFrom + colouredStart(message[typedFrom:i])
		}
		blocks = append(blocks, block{message[typedFrom:i], typedBlock}, block{message[i:end], kind})
		typedFrom = end
		i = end
		lineStart = true
	}
	return append(blocks, block{message[typedFrom:], typedBlock})
}

// blockAt returns the end and kind of the block that opens at i. If none does,
// it returns typedBlock and the next place to look.
func (s *splitter) blockAt(i int, lineStart bool) (end int, kind blockKind) {
	switch s.text[i] {
	case '`', '~', '"':
		if s.inPin() {
			break
		}
		return s.fence(i, lineStart)
	case '<':
		return s.element(i, lineStart)
	case escape:
		return i + colouredLength(s.text[i:]), doubtfulBlock
	}
	return i + 1, typedBlock
}

// Prose returns a text without its fenced code and tagged blocks.
func Prose(s string) string {
	var prose strings.Builder
	for _, b := range split(s) {
		if b.kind == typedBlock {
			prose.WriteString(b.text)
			prose.WriteByte('\n')
		}
	}
	return prose.String()
}

// restOfLine returns the start of what follows position i on its line, without spaces around it.
func (s *splitter) restOfLine(i int) string {
	const enough = 40
	line, _, _ := strings.Cut(text.Head(s.text[i:], enough), "\n")
	return strings.TrimSpace(line)
}

// inPin reports whether the line being read is a pin, in which the mark of a fence is plain text.
func (s *splitter) inPin() bool {
	const enough = 80
	line, _, _ := strings.Cut(text.Head(s.text[s.lineFrom:], enough), "\n")
	if !hasColon(line) {
		return false
	}
	_, isPin := readPin(line)
	return isPin
}
