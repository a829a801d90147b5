package hooks

import (
	"context"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"kedge/codex"
	"kedge/internal/host"
	"kedge/internal/proc"
	"kedge/state"
)

// wakeEvery is how often Wake looks at a conversation's jobs.
const wakeEvery = 500 * time.Millisecond

// Wake waits, after the Stop event e, until one of the conversation's jobs ends
// unread. It returns the notice with which to wake the model.
//
// It returns "" once there is nothing to wait for. That includes a host that
// cannot be woken, and a conversation for which another Wake is waiting.
func (h Handler) Wake(ctx context.Context, e Event) (notice string, err error) {
	h.Host = e.sender()
	if !canBeWoken(h.Host) || e.Name != host.Stop || e.Agent != "" {
		return "", nil
	}
	if waiting, _, err := h.lookAtJobs(e.Session); !waiting {
		return "", err
	}
	release, err := h.Store.NamedLock("wake " + e.Session).Try()
	if release == nil {
		return "", err
	}
	defer release()

	for ctx.Err() == nil {
		// The pause comes first. Of a job that has ended already, the Stop hook itself tells.
		time.Sleep(wakeEvery)
		waiting, hasNews, err := h.lookAtJobs(e.Session)
		if !waiting {
			return "", err
		}
		if !hasNews {
			continue
		}
		s, err := h.apply(e, (*step).noticeJobs)
		if err != nil || s.reply.Context != "" {
			return s.reply.Context, err
		}
	}
	return "", nil
}

// canBeWoken reports whether the host that started this hook will be idle after its turn.
func canBeWoken(h host.Host) bool {
	if !h.Wakes {
		return false
	}
	if os.Getenv(h.AttendedVariable) == "1" {
		return true
	}
	pid, _ := strconv.Atoi(os.Getenv(h.ProcessVariable))
	commandLine := strings.ReplaceAll(strings.Join(proc.Args(pid), " "), "=", " ")
	return strings.Contains(commandLine, h.StreamFlag)
}

// lookAtJobs reports whether a live conversation has jobs whose end it has not
// been told of, and whether any of those has ended.
func (h Handler) lookAtJobs(session string) (waiting, hasNews bool, err error) {
	c, err := h.Store.Session(session)
	if err != nil || c.Ended {
		return false, false, err
	}
	for _, ref := range slices.DeleteFunc(c.Jobs, func(ref state.JobRef) bool { return ref.Told }) {
		j, err := codex.Runner{Store: h.Store}.Job(ref.ID)
		if err != nil {
			continue
		}
		waiting = true
		if j.Ended() && !j.Awaited {
			hasNews = true
		}
	}
	return waiting, hasNews, nil
}
