package handoff

import (
	"fmt"
	"time"

	"kedge/internal/host"
	"kedge/internal/text"
	"kedge/state"
)

// longestID is how many characters of an id are shown at most. Ids are untrusted text.
const longestID = 60

// ShortID returns as much of a conversation's id as the user needs to name it.
func ShortID(id string) string { return text.Clip(text.OneLine(state.ShortID(id)), longestID) }

// Describe tells the user which conversation c is: its host, when it was last
// active, and what it was about.
func Describe(c state.Recent) string {
	const longestRequest = 60
	from, _ := host.Named(c.Host)
	layout := "15:04"
	if time.Since(c.Active).Abs() > 12*time.Hour {
		layout = "2006-01-02 15:04"
	}
	description := from.Title + ", " + c.Active.Local().Format(layout)
	if c.Anchor.Subject() == "" {
		return description
	}
	return fmt.Sprintf(`%s, "%s"`, description, text.Gist(c.Anchor.Subject(), longestRequest))
}
