package hooks

import (
	"kedge/internal/anchor"
	"kedge/internal/host"
	"kedge/state"
)

// No host has an event for a rewind, so it is read from the transcript. Codex
// follows one with a resume. Claude Code writes a row before the next prompt.

// resumeChecks is for how many looks after a resume the whole transcript is
// still wanted. A resume from an earlier message shows only once its first
// prompt is written, which is sure by the third look: prompt, stop, prompt.
const resumeChecks = 3

// followRewind looks for a rewind at the start and the end of a turn. The second
// look finds a row that was written late. It usually reads only a little of what
// the transcript has gained since the last.
func (s *step) followRewind() {
	transcript := host.Transcript(s.session.Transcript)
	if transcript == "" || !s.settings.Anchor.Enabled {
		return
	}
	size := transcript.Size()
	afterResume := 0 < s.session.RewindChecks && s.session.RewindChecks < resumeChecks
	if afterResume || transcript.RewoundSince(s.session.TranscriptRead) {
		s.undoRewound()
	}
	s.session.RewindChecks = max(0, s.session.RewindChecks-1)
	s.session.TranscriptRead = size
}

// undoRewound takes back all that the user has rewound. Doing so twice changes nothing.
func (s *step) undoRewound() {
	if !s.settings.Anchor.Enabled || !s.session.Stored() {
		return
	}
	spans := s.rewoundSpans(s.session)
	if len(spans) == 0 || !s.loadRecord() {
		return
	}
	for _, span := range spans {
		undone, changed := s.session.Anchor.Undo(span)
		if changed {
			s.session.Delivery.Lose("a rewind")
			s.announce(undone)
			s.explain("took back what the user rewound")
		}
	}
}

// rewoundSpans returns the stretches of a conversation that the user has rewound.
func (s *step) rewoundSpans(session *state.Session) []anchor.Span {
	var spans []anchor.Span
	for _, span := range host.Transcript(session.Transcript).Undone(s.now) {
		spans = append(spans, anchor.Span{After: anchor.StampOf(span.After), Until: anchor.StampOf(span.Until)})
	}
	return spans
}
