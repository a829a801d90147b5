package hooks

import (
	"kedge/internal/anchor"
	"kedge/internal/host"
)

// No host has an event for a rewind, so it is read from the transcript. Codex
// follows one with a resume. Claude Code writes a row before the next prompt.

// resumeChecks is how many prompts after a resume have the whole transcript
// read. A resume from an earlier message shows only once its first prompt is there.
const resumeChecks = 2

// followRewind looks for a rewind before a prompt. It usually reads only what
// the transcript has gained since the last turn ended.
func (s *step) followRewind() {
	transcript := host.Transcript(s.c.Transcript)
	if transcript == "" || !s.settings.Anchor.Enabled {
		return
	}
	afterResume := s.c.RewindChecks == 1
	s.c.RewindChecks = max(0, s.c.RewindChecks-1)
	if afterResume || transcript.RewoundSince(s.c.TranscriptRead) {
		s.undoRewound()
	}
	s.markTranscriptRead()
}

// markTranscriptRead notes that the transcript holds no rewind that is still to be followed.
func (s *step) markTranscriptRead() {
	s.c.TranscriptRead = host.Transcript(s.c.Transcript).Size()
}

// undoRewound takes back all that the user has rewound. Doing so twice changes nothing.
func (s *step) undoRewound() {
	if !s.settings.Anchor.Enabled || !s.c.Stored() {
		return
	}
	spans := host.Transcript(s.c.Transcript).Undone(s.now)
	if len(spans) == 0 || !s.loadRecord() {
		return
	}
	for _, span := range spans {
		undone, changed := s.c.Anchor.Undo(anchor.Span{After: anchor.StampOf(span.After), Until: anchor.StampOf(span.Until)})
		if changed {
			s.c.Delivery.Lose("a rewind")
			s.announce(undone)
			s.explain("took back what the user rewound")
		}
	}
}
