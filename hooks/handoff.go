package hooks

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"kedge/internal/anchor"
	"kedge/internal/handoff"
	"kedge/internal/host"
	"kedge/internal/prompt"
	"kedge/internal/text"
	"kedge/state"
)

// handOff answers a "handoff:" line. It comes before the rest of the prompt is
// learned, so that the prompt can correct what arrives.
func (s *step) handOff(p prompt.Prompt) {
	i := slices.IndexFunc(p.Pins, func(pin prompt.Pin) bool { return pin.Kind == prompt.Handoff })
	if i < 0 {
		return
	}
	if !s.settings.Anchor.Enabled {
		s.reply.notify("nothing was taken over, because anchor.enabled is off")
		return
	}
	source, err := handoff.Find(s.Store, s.session, p.Pins[i].Text)
	if err == nil {
		err = s.takeOver(source)
	}
	if err != nil {
		for line := range strings.Lines("nothing was taken over: " + err.Error()) {
			s.reply.notify(line)
		}
		return
	}
	line := s.localize("took over from %s (%s)", "已接手对话 %s（%s）")
	s.reply.notify(fmt.Sprintf(line, handoff.ShortID(source.ID), handoff.Describe(source)))
}

// takeOver brings the anchor and the jobs of source into this conversation, and
// leaves source as it is. deliverHandoff then sends them to the model.
func (s *step) takeOver(source state.Recent) error {
	if err := source.LoadRecord(); err != nil {
		return err
	}
	if err := s.session.LoadRecord(); err != nil {
		return err
	}
	// A rewind that was the last thing done there has not reached its anchor yet.
	for _, span := range s.rewoundSpans(source.Session) {
		source.Anchor.Undo(span)
	}
	if source.TookOver(s.session.ID) {
		s.session.Anchor.FollowRetractions(source.Anchor)
	}
	for _, err := range s.session.Anchor.TakeOver(source.Anchor) {
		s.reply.notify(err.Error())
	}
	s.session.TakeOver(source.Session)
	s.predecessor = &source
	s.explain("took over the work of %s", source.ID)
	return nil
}

// deliverHandoff tells the model all that a handoff has brought, within so many
// bytes. Zero means no limit.
func (s *step) deliverHandoff(limit int) {
	const reason = "after a handoff"
	s.inject("handoff", reason, s.handoffNote())
	s.checkInOnJobs()

	// The model has none of that history, so only the host's limit cuts the record.
	var budget anchor.Budget
	if s.settings.Anchor.RecordTokens > 0 {
		budget.RecordTokens = anchor.MaxRecordBytes
	}
	if limit > 0 {
		budget.Bytes = max(1, limit-len(s.reply.Context)-len("\n"))
	}
	whole := s.wholeAnchor()
	s.session.Delivery = anchor.Delivery{Digest: whole.Digest(), At: s.now}
	if rendered := whole.Render(anchor.Client, budget); rendered != "" {
		s.inject("anchor", reason, rendered)
	}
}

// handoffNote says where the work comes from.
func (s *step) handoffNote() string {
	const longestPath = 300
	from, _ := host.Named(s.predecessor.Host)
	note := fmt.Sprintf(s.localize(
		"The user is carrying on here the work of another conversation, which was in %s. "+
			"The anchor below says what they asked for there, and how far it got.",
		"用户要在这里继续另一个对话（%s）的工作。下面的锚点记录了用户在那里的要求和工作进展。",
	), from.Title)
	if !handoff.LimitedAt(s.predecessor.Session).IsZero() {
		note += s.localize(" A usage limit cut its last turn short.", "它的最后一轮因用量限制而中断。")
	}
	if s.predecessor.Project != s.session.Project {
		folder := prompt.Defuse(text.Clip(text.Tidy(s.predecessor.Project), longestPath))
		note += fmt.Sprintf(s.localize(" It worked in another folder: %s", "它的工作目录与这里不同：%s"), folder)
	}
	return "<kedge-handoff>\n" + note + "\n</kedge-handoff>"
}

// HandoffText returns what a model would be told on taking over from source in
// a new conversation in the same folder. It stores nothing.
func (h Handler) HandoffText(source state.Recent) (string, error) {
	s := &step{Handler: h, session: new(state.Session), settings: h.Settings(source.Project), now: time.Now()}
	h.Store.MoveTo(s.session, source.Project)
	if err := s.takeOver(source); err != nil {
		return "", err
	}
	s.deliverHandoff(0)
	return s.reply.Context, nil
}
