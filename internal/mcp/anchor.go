package mcp

import (
	"cmp"
	"context"
	"errors"
	"time"

	"kedge/internal/anchor"
	"kedge/internal/caller"
	"kedge/internal/host"
	"kedge/state"
)

type anchorInput struct {
	Rule     string `json:"rule" doc:"a standing rule that the user gave and the anchor lacks, in the user's words"`
	Decision string `json:"decision" doc:"something that was settled, in one line"`
	Task     string `json:"task" doc:"the new task in one line, when the work has moved on"`
	Progress string `json:"progress" doc:"where the work stands, in one line"`
	Drop     string `json:"drop" doc:"the id of an unpinned item that no longer holds"`
}

func anchorTool() tool {
	return withHandler((*call).anchor, tool{
		Name:  host.AnchorTool,
		Title: "Update the anchor",
		Description: "Update this conversation's anchor, which comes back after compaction. " +
			"With no arguments it shows the anchor. Only the user can remove what the user pinned.",
		Annotations: nonDestructive(),
		Meta:        alwaysLoaded(),
	})
}

func (c *call) anchor(_ context.Context, in anchorInput) (text string, err error) {
	if !c.runner.Settings.Anchor.Enabled {
		return "", errors.New("the user has turned the anchor off")
	}
	if c.caller.Session == "" {
		return "", errNoConversation
	}
	err = c.store.UpdateSession(c.caller.Session, func(session *state.Session) error {
		now := time.Now()
		session.Anchor.Now = anchor.StampOf(now)
		task := session.Anchor.Task
		if err := in.applyTo(&session.Anchor); err != nil {
			return err
		}
		if in.Task != "" || session.Anchor.Task != task {
			if err := c.caller.MayEditAnchor(caller.SetTask); err != nil {
				return err
			}
		}
		// The record is long, so it comes only when the model asks to see the anchor.
		if in == (anchorInput{}) {
			if err := session.LoadRecord(); err != nil {
				return err
			}
		}
		text = c.showAnchor(session, now)
		return nil
	})
	return text, err
}

// showAnchor renders the anchor for the caller, and notes that the caller has it.
func (c *call) showAnchor(session *state.Session, now time.Time) string {
	settings := c.runner.Settings.Anchor
	whole := session.Anchor.With(settings.Rules, settings.ProjectRules)
	to := anchor.Job // A subagent sees what a job would, which includes the decisions that it records.
	if c.caller.Agent == "" {
		to = anchor.Conversation
		session.Delivery = anchor.Delivery{Digest: whole.Digest(), At: now, Lost: session.Delivery.Lost}
	}
	budget := anchor.Budget{Tokens: settings.MaxTokens, RecordTokens: settings.RecordTokens, Bytes: c.host.ResultLimit}
	text := cmp.Or(whole.Render(to, budget), "The anchor is empty.")
	session.Log(state.Injection{
		At:     now,
		Event:  "anchor tool",
		To:     c.caller.Agent,
		Kind:   "anchor",
		Reason: "the model asked",
		Text:   text,
	})
	return text
}

func (in anchorInput) applyTo(a *anchor.Anchor) error {
	var errs []error
	if in.Drop != "" {
		for _, ref := range anchor.Refs(in.Drop) {
			_, err := a.Drop(ref, anchor.Model)
			errs = append(errs, err)
		}
	}
	add := func(kind anchor.Kind, text string) {
		if text != "" {
			_, err := a.Add(kind, text, anchor.Model)
			errs = append(errs, err)
		}
	}
	add(anchor.Task, in.Task)
	add(anchor.Rule, in.Rule)
	add(anchor.Decision, in.Decision)
	add(anchor.Note, in.Progress)
	return errors.Join(errs...)
}
