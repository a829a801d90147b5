package proc

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// brood starts children that get away in each way there is, then prints the
// keeper's id and its own. All of them hold stdout, so its end is theirs.
const brood = `
sleep 600 &
(nohup sleep 600 2>&1 &)
(setsid sleep 600 &)
(env -i sleep 600 &)
[ "$1" = stray ] && (setsid env -i sleep 600 &)
echo $PPID $$
read code
exit $code`

// TestMain is also a starter that tests can kill.
func TestMain(m *testing.M) {
	RunIfKeeper()
	if len(os.Args) == 4 && os.Args[1] == "starter" {
		cmd := exec.Command("sh", "-c", brood, "sh", os.Args[3])
		cmd.Stdin = os.Stdin
		cmd.Stdout = os.Stdout
		tree, err := Start(cmd, os.Args[2])
		if err == nil {
			_, err = tree.Wait()
		}
		fmt.Println(err)
		return
	}
	os.Exit(m.Run())
}

func pipe(t *testing.T) (r, w *os.File) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { r.Close(); w.Close() })
	return r, w
}

func TestNothingOutlivesATree(t *testing.T) {
	type run struct {
		starter, keeper, root int
		mark                  string
		stdin                 io.Writer
	}
	kill := func(pid int) { _ = syscall.Kill(pid, syscall.SIGKILL) }
	for _, c := range []struct {
		name, kind string
		end        func(run)
		want       string
	}{
		{"root exits", "stray", func(r run) { fmt.Fprintln(r.stdin, 0) }, "<nil>\n"},
		{"root is killed", "stray", func(r run) { kill(r.root) }, "ended by signal 9 (killed)\n"},
		{"starter is killed", "stray", func(r run) { kill(r.starter) }, ""},
		{"keeper is killed", "", func(r run) { kill(r.keeper) }, "the process that watched over it ended (signal: killed)\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			inR, inW := pipe(t)
			outR, outW := pipe(t)
			r := run{mark: "MARK=" + rand.Text(), stdin: inW}
			starter := exec.Command(os.Args[0], "starter", r.mark, c.kind)
			starter.Stdin = inR
			starter.Stdout = outW
			if err := Detach(starter); err != nil {
				t.Fatal(err)
			}
			outW.Close()
			r.starter = starter.Process.Pid
			_ = outR.SetDeadline(time.Now().Add(time.Minute))
			out := bufio.NewReader(outR)
			if _, err := fmt.Fscanln(out, &r.keeper, &r.root); err != nil {
				t.Fatal(err)
			}
			c.end(r)
			if got, err := io.ReadAll(out); err != nil || string(got) != c.want {
				t.Errorf("got %q, %v; want %q", got, err, c.want)
			}
			_ = starter.Wait()
		})
	}
}

func TestStopAsksFirstAndThenKills(t *testing.T) {
	t.Parallel()
	outR, outW := pipe(t)
	cmd := exec.Command("sh", "-c", `trap 'echo asked' TERM; echo ready; while :; do sleep 600 & wait; done`)
	cmd.Stdout = outW
	tree, err := Start(cmd, "")
	if err != nil {
		t.Fatal(err)
	}
	outW.Close()
	out := bufio.NewReader(outR)
	_, _ = out.ReadString('\n')
	began := time.Now()
	tree.Stop()
	if took := time.Since(began); took < Grace {
		t.Errorf("killed after only %v", took)
	}
	tree.Stop()
	if _, err := tree.Wait(); err == nil || !strings.Contains(err.Error(), "signal 9") {
		t.Errorf("Wait: %v", err)
	}
	if rest, _ := io.ReadAll(out); string(rest) != "asked\n" {
		t.Errorf("output %q", rest)
	}
}

func TestStartPassesEverythingOn(t *testing.T) {
	var out bytes.Buffer
	cmd := exec.Command("sh", "-c", `cat; echo "$1|$MARK|$(pwd)"; [ -e /proc/$$/fd/3 -o -e /proc/$$/fd/4 ] || exit 67`,
		"sh", "a 'b'")
	cmd.Dir = "/usr"
	cmd.Stdin = strings.NewReader("in|")
	cmd.Stdout = &out
	mark := rand.Text()
	tree, err := Start(cmd, "MARK="+mark)
	if err != nil {
		t.Fatal(err)
	}
	if code, err := tree.Wait(); code != 67 || err != nil || out.String() != "in|a 'b'|"+mark+"|/usr\n" {
		t.Errorf("got %d, %v, %q", code, err, &out)
	}
}

func TestProgramThatCannotStart(t *testing.T) {
	tree, err := Start(exec.Command(filepath.Join(t.TempDir(), "gone")), "")
	if err == nil {
		_, err = tree.Wait()
	}
	if err == nil || !strings.Contains(err.Error(), "gone: no such file") {
		t.Errorf("got %v", err)
	}
}

func TestSweepGoesByTheWholeMark(t *testing.T) {
	mark := "MARK=" + rand.Text()
	var cmds []*exec.Cmd
	for _, pair := range []string{mark, mark + "0", "OTHER" + mark, "COPY=" + mark} {
		cmd := exec.Command("sh", "-c", "echo; read _")
		cmd.Env = []string{pair}
		cmd.Stdin, _ = pipe(t)
		out, _ := cmd.StdoutPipe()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		_, _ = out.Read(make([]byte, 1))
		cmds = append(cmds, cmd)
	}
	Sweep(mark)
	for i, cmd := range cmds {
		_ = cmd.Process.Kill()
		if err := cmd.Wait(); (err.Error() == "signal: terminated") != (i == 0) {
			t.Errorf("%s: %v", cmd.Env, err)
		}
	}
}

// FuzzParseStat checks that no name can pass a process off as another's child.
func FuzzParseStat(f *testing.F) {
	f.Add("sleep")
	f.Add("a) Z 1 1 1\n(")
	f.Fuzz(func(t *testing.T, name string) {
		parseStat(7, []byte(name))
		p, alive := parseStat(7, []byte("7 ("+name+") S 5 7 6 0 -1 4194304 90 0 0 0 0 0 0 0 20 0 1 0 1234 99\n"))
		if want := (entry{identity{7, 1234}, 5, 6}); !alive || p != want {
			t.Errorf("got %+v, %v", p, alive)
		}
	})
}
