package mcp

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"kedge/internal/anchor"
	"kedge/internal/caller"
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
	return taking((*call).anchor, tool{
		Name:        "anchor",
		Description: "Update this conversation's anchor, which comes back after compaction. With no arguments it shows the anchor. Only the user can remove what the user pinned.",
		Annotations: harmless(),
		Meta:        visible(),
	})
}

func (c *call) anchor(_ context.Context, in anchorInput) (text string, err error) {
	settings := c.runner.Settings.Anchor
	if !settings.Enabled {
		return "", errors.New("the user has turned the anchor off")
	}
	if c.caller.Session == "" {
		return "", errNoConversation
	}
	if in.Task != "" || strings.EqualFold(strings.TrimSpace(in.Drop), "task") {
		if err := c.caller.MayEditAnchor(caller.SetTask); err != nil {
			return "", err
		}
	}
	err = c.store.UpdateSession(c.caller.Session, func(session *state.Session) error {
		if err := in.applyTo(&session.Anchor); err != nil {
			return err
		}
		whole, now := session.Anchor.With(settings.Rules, settings.ProjectRules), time.Now()
		text = whole.Render(anchor.Conversation, anchor.Budget{Tokens: settings.MaxTokens, Bytes: c.host.ResultLimit})
		text = cmp.Or(text, "The anchor is empty.")
		if c.caller.Agent == "" { // the model has it now, so no hook need repeat it
			session.Delivery = state.Delivery{Digest: whole.Digest(), At: now, Lost: session.Delivery.Lost}
		}
		session.Log(state.Injection{At: now, Event: "anchor tool", To: c.caller.Agent, Kind: "anchor", Reason: "the model asked", Text: text})
		return nil
	})
	return text, err
}

func (in anchorInput) applyTo(a *anchor.Anchor) error {
	var errs []error
	if in.Drop != "" {
		_, err := a.Drop(in.Drop, anchor.Model)
		errs = append(errs, err)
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
