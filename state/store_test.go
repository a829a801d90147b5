package state

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"
	bolt "go.etcd.io/bbolt"

	"kedge/internal/anchor"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func pin(s *Store, id, rule string) error {
	return s.UpdateSession(id, func(c *Session) error {
		c.Log(Injection{Text: rule})
		_, err := c.Anchor.Add(anchor.Rule, rule, anchor.User)
		return err
	})
}

func rulesOf(t *testing.T, s *Store, id string) []anchor.Item {
	t.Helper()
	c, err := s.Session(id)
	must(t, err)
	return c.Anchor.Rules
}

func TestParallelWritersLoseNothing(t *testing.T) {
	s := newStore(t)
	var writers sync.WaitGroup
	for i := range 32 {
		writers.Go(func() {
			if err := pin(s, "one", fmt.Sprint("rule ", i)); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if log, _ := s.Log("one"); len(rulesOf(t, s, "one")) != 32 || len(log) != 32 {
		t.Errorf("%d rules, %d injections", len(rulesOf(t, s, "one")), len(log))
	}
}

func TestIDsAreNotPathsAndFilesArePrivate(t *testing.T) {
	top := t.TempDir()
	s := mustOpen(t, filepath.Join(top, "store"))
	ids := []string{"../../x", "/etc/passwd", "a", "A", "NUL", "会话\x00"}
	for _, id := range ids {
		must(t, pin(s, id, "a rule"))
	}
	if all, err := s.Sessions(0); err != nil || len(all) != len(ids) {
		t.Errorf("%d sessions, %v", len(all), err)
	}
	must(t, filepath.Walk(top, func(path string, info fs.FileInfo, err error) error {
		if path != top && (!strings.HasPrefix(path, s.Dir) || (runtime.GOOS != "windows" && info.Mode()&0o077 != 0)) {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))
}

func TestFailedOrPanickingChangeSavesAndHarmsNothing(t *testing.T) {
	s := newStore(t)
	must(t, pin(s, "one", "kept"))
	refused := errors.New("no")
	if err := s.UpdateSession("one", func(c *Session) error { c.Anchor.Clear(); return refused }); !errors.Is(err, refused) {
		t.Error(err)
	}
	func() {
		defer func() { _ = recover() }()
		_ = s.UpdateSession("one", func(*Session) error { panic("a bug") })
	}()
	if rules := rulesOf(t, s, "one"); len(rules) != 1 {
		t.Errorf("rules = %v", rules)
	}
}

// Whatever happens to a file, the conversation goes on, and no garbled text
// passes for a rule.
func TestDamagedFileIsSetAside(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	setAside := 0
	for round := range 200 {
		s := newStore(t)
		for range 1 + round%8 {
			must(t, pin(s, "one", strings.Repeat("old ", 100)+"rule"))
		}
		path := s.file(sessionsFolder, "one")
		data, err := os.ReadFile(path)
		must(t, err)
		switch at := random.IntN(len(data)); round % 3 {
		case 0:
			data = data[:at]
		case 1:
			at -= at % 4096 // where a page's structure is
			fallthrough
		default:
			for range 8 {
				data[min(at+random.IntN(64), len(data)-1)] = byte(random.Uint32())
			}
		}
		must(t, os.WriteFile(path, data, 0o600))

		if round%2 == 0 {
			rulesOf(t, s, "one")
		}
		must(t, pin(s, "one", "new rule"))
		rules := rulesOf(t, s, "one")
		for i, rule := range rules {
			if text := strings.ReplaceAll(rule.Text, "old ", ""); i == len(rules)-1 != (text == "new rule") ||
				!strings.HasSuffix(text, "rule") {
				t.Fatalf("round %d: rules = %v", round, rules)
			}
		}
		if aside, _ := filepath.Glob(path + damagedMark + "*"); len(aside) > 0 {
			setAside++
			if len(s.Faults()) == 0 || !errors.Is(errors.Join(s.Check()...), ErrDamaged) {
				t.Fatalf("round %d: the damage went unreported", round)
			}
		}
	}
	if setAside < 50 {
		t.Errorf("only %d files were set aside", setAside)
	}
}

func TestNewerFormatIsLeftAlone(t *testing.T) {
	s := newStore(t)
	path := s.file(sessionsFolder, "one")
	must(t, s.update(path, func(tx *bolt.Tx) error { return put(tx, metaBucket, formatKey, Format+1) }))
	before, _ := os.ReadFile(path)
	if err := pin(s, "one", "a rule"); !errors.Is(err, ErrNewer) || !errors.Is(errors.Join(s.Check()...), ErrNewer) {
		t.Error(err)
	}
	if after, _ := os.ReadFile(path); string(after) != string(before) {
		t.Error("the file was changed")
	}
}

func TestHeldLockStopsOnlyItsOwnConversation(t *testing.T) {
	s := &Store{Dir: t.TempDir(), Patience: 50 * time.Millisecond}
	must(t, pin(s, "one", "first"))
	lock := flock.New(s.file(sessionsFolder, "one") + ".lock")
	must(t, lock.Lock())
	if err := pin(s, "one", "second"); !errors.Is(err, ErrLocked) {
		t.Error(err)
	}
	must(t, pin(s, "two", "unrelated"))
	must(t, lock.Close())
	s.Patience = time.Minute // the waiter that gave up must let go too
	must(t, pin(s, "one", "third"))
}

func TestLogKeepsTheNewest(t *testing.T) {
	s := newStore(t)
	must(t, s.UpdateSession("one", func(c *Session) error {
		for i := range LogLimit + 5 {
			c.Log(Injection{Text: fmt.Sprint(i)})
		}
		return nil
	}))
	if log, err := s.Log("one"); err != nil || len(log) != LogLimit || log[0].Text != "5" {
		t.Errorf("%d injections, %v", len(log), err)
	}
}

func TestPruneIsNotFooledByALeapingClock(t *testing.T) {
	s := newStore(t)
	now := time.Now()
	must(t, pin(s, "old", "a rule"))
	must(t, pin(s, "recent", "a rule"))
	must(t, os.Chtimes(s.file(sessionsFolder, "old"), now, now.Add(-keepSession-day)))
	s.Prune(now)
	s.Prune(now.AddDate(10, 0, 0))
	if left, _ := filepath.Glob(filepath.Join(s.Dir, sessionsFolder, "*")); len(left) != 2 || len(rulesOf(t, s, "recent")) != 1 {
		t.Errorf("left: %v", left)
	}
}

func TestCallIsTakenOnceAndNeverByTheWrongConversation(t *testing.T) {
	s := newStore(t)
	take := func(id, want string) {
		t.Helper()
		if call, err := s.TakeCall(id); err != nil || call.Session != want {
			t.Errorf("%s: %+v, %v; want %q", id, call, err, want)
		}
	}
	for _, session := range []string{"one", "two"} {
		must(t, s.AnnounceCall("call_1", Call{Session: session}))
		take("call_1", session)
		take("call_1", "")
	}
	for _, session := range []string{"one", "two"} {
		must(t, s.AnnounceCall("call_2", Call{Session: session}))
	}
	take("call_2", "")
	take("call_2", "")
}

// The sample is never rewritten. A new format gets one of its own.
func TestSampleOfFormat1Opens(t *testing.T) {
	s := newStore(t)
	must(t, os.CopyFS(s.Dir, os.DirFS("testdata/format1")))
	must(t, pin(s, "sample", "a new rule"))
	c, err := s.Session("sample")
	must(t, err)
	if rules := c.Anchor.Rules; c.Anchor.LatestRequest() != "Port the importer to Go" || len(rules) != 3 ||
		rules[0].Source != anchor.User ||
		rules[1].Text != "注释一律用中文" || c.Agent("a1") == nil || !c.Reminded || len(c.Jobs) != 1 {
		t.Fatalf("%+v", c)
	}
	if log, err := s.Log("sample"); err != nil || len(log) != 2 || log[0].Kind != "anchor" {
		t.Errorf("%+v, %v", log, err)
	}
	if j, err := s.Job(c.Jobs[0].ID); err != nil || j.Status != JobDone || j.Answer != "Two faults." || j.Session != c.ID {
		t.Errorf("%+v, %v", j, err)
	}
}

// newStore returns an empty store that is removed when the test ends.
func newStore(t testing.TB) *Store {
	t.Helper()
	return mustOpen(t, t.TempDir())
}

func mustOpen(t testing.TB, dir string) *Store {
	t.Helper()
	s, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestOpenRefusesAStoreWithoutAFolder(t *testing.T) {
	if _, err := Open(""); !errors.Is(err, ErrNoHome) {
		t.Errorf("Open gave %v", err)
	}
}
