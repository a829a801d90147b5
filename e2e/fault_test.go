package e2e

import (
	"flag"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"github.com/tidwall/gjson"
	bolt "go.etcd.io/bbolt"

	"kedge/state"
	"kedge/state/statetest"
)

var (
	kills = flag.Int("kills", 40, "how often each fault test kills a process; 1000 is the long form")
	seed  = flag.Uint64("seed", 1, "the seed of the fault tests")
)

// pause waits for a random part of span. Sleeping is too coarse for a process
// that lives two milliseconds.
func pause(random *rand.Rand, span time.Duration) {
	for end := time.Now().Add(time.Duration(random.Int64N(int64(span)))); time.Now().Before(end); {
		runtime.Gosched()
	}
}

// killAfter runs cmd, kills it at a random moment within span, and reports
// whether it had succeeded by then.
func killAfter(t *testing.T, cmd *exec.Cmd, random *rand.Rand, span time.Duration) bool {
	check(t, cmd.Start())
	pause(random, span)
	_ = cmd.Process.Kill()
	return cmd.Wait() == nil
}

// sound fails the test if any file in the store fails to open whole.
func (b *box) sound() {
	b.t.Helper()
	store := statetest.Open(b.t, b.store)
	_, err := store.Sessions(0)
	check(b.t, err)
	_, err = store.Jobs(0, func(state.Job) bool { return true })
	check(b.t, err)
	if faults := store.Faults(); len(faults) > 0 {
		b.t.Errorf("faults: %v", faults)
	}
}

func TestKilledHooksLoseNothingAcknowledged(t *testing.T) {
	b := newBox(t)
	random := rand.New(rand.NewPCG(*seed, 0))
	span := 2 * b.timedHook(b.event("warm", "UserPromptSubmit", fields{"prompt": "rule: one"}))
	acknowledged := map[string][]string{}
	for round, killed := 0, 0; killed < *kills; round++ {
		session := fmt.Sprint("s", round/5)
		rule := fmt.Sprintf("number %d holds", round)
		var reply strings.Builder
		cmd := b.command(b.event(session, "UserPromptSubmit", fields{"prompt": "rule: " + rule}), "hook")
		cmd.Stdout = &reply
		if !killAfter(t, cmd, random, span) {
			killed++
		}
		if strings.Contains(reply.String(), rule) {
			acknowledged[session] = append(acknowledged[session], rule)
		}
	}
	for session, rules := range acknowledged {
		contains(t, b.run("", "anchor", "--session", session), rules...)
	}
	b.sound()
}

// A mishap is done to a store that holds one conversation. It returns the
// command in which kedge then has to run, if there is one.
type mishap func(b *box, file string) (wrapper []string)

// inMountNamespace runs setup, with the store as $1, where only this test sees it.
func inMountNamespace(setup string) mishap {
	return func(b *box, _ string) []string {
		if err := exec.Command("unshare", "-rm", "true").Run(); err != nil && os.Getenv("CI") == "" {
			b.t.Skip("needs a mount namespace:", err)
		}
		return []string{"unshare", "-rm", "sh", "-ec", setup + `; shift; exec "$@"`, "sh", b.store}
	}
}

func TestHooksShrugOffAMishapAndDoctorNamesIt(t *testing.T) {
	for name, test := range map[string]struct {
		do    mishap
		cause string
	}{
		"full disk": {inMountNamespace(`mount -t tmpfs -o size=4k full "$1"; head -c 4096 /dev/zero >"$1/filler"`), "no space left"},
		"read-only": {inMountNamespace(`mount --bind "$1" "$1"; mount -o remount,bind,ro "$1"`), "read-only"},
		"no home":   {func(*box, string) []string { return []string{"env", "-u", "HOME", "-u", "KEDGE_HOME"} }, "no home"},
		"held lock": {func(b *box, file string) []string {
			lock := flock.New(file + ".lock")
			check(b.t, lock.Lock())
			b.t.Cleanup(func() { lock.Close() })
			return nil
		}, "locked"},
		"truncated": {func(b *box, file string) []string {
			check(b.t, os.Truncate(file, 9000))
			return nil
		}, "damaged"},
		"garbled": {func(b *box, file string) []string {
			data, err := os.ReadFile(file)
			check(b.t, err)
			_, _ = rand.NewChaCha8([32]byte{}).Read(data[2*os.Getpagesize():])
			check(b.t, os.WriteFile(file, data, 0o600))
			return nil
		}, "damaged"},
		"newer": {func(b *box, file string) []string {
			rewrite(b.t, file, "meta", "format", func(string) string { return "99" })
			return nil
		}, "newer kedge"},
		"clock": {func(b *box, file string) []string {
			rewrite(b.t, file, "session", "state", func(record string) string {
				return strings.ReplaceAll(record, `"`+time.Now().Format("2006-"), `"2999-`)
			})
			return nil
		}, "clock"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBox(t)
			b.say("one", "rule: use tabs")
			wrapper := test.do(b, filepath.Join(b.store, "sessions", state.Hash("one")+".db"))
			run := func(stdin string, args ...string) (string, error) {
				line := slices.Concat(wrapper, []string{kedge}, args)
				cmd := exec.Command(line[0], line[1:]...)
				cmd.Dir = b.project
				cmd.Env = b.env
				cmd.Stdin = strings.NewReader(stdin)
				out, err := cmd.Output()
				return string(out), err
			}
			report, _ := run("", "doctor")
			contains(t, report, test.cause)
			for _, event := range []string{"PreToolUse", "UserPromptSubmit", "Stop"} {
				reply, err := run(b.event("one", event, fields{"prompt": "rule: be brief"}), "hook")
				if err != nil || (reply != "" && !gjson.Valid(reply)) || strings.Contains(reply, "block") {
					t.Errorf("%s: %v, %s", event, err, reply)
				}
				if event == "UserPromptSubmit" && !strings.Contains(reply, "be brief") {
					contains(t, reply, "not saved")
				}
			}
		})
	}
}

// rewrite changes a record behind kedge's back, as docs/storage.md describes them.
func rewrite(t testing.TB, file, bucket, key string, change func(string) string) {
	db, err := bolt.Open(file, 0o600, nil)
	check(t, err)
	defer db.Close()
	check(t, db.Update(func(tx *bolt.Tx) error {
		b := tx.Bucket([]byte(bucket))
		sum := fnv.New32a()
		record := []byte(change(string(b.Get([]byte(key))[sum.Size():])))
		sum.Write(record)
		return b.Put([]byte(key), append(sum.Sum(nil), record...))
	}))
}
