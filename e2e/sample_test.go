package e2e

import (
	"os"
	"testing"
)

// The sample is a store as 0.2.0 wrote it, and is never rewritten. A new format gets one of its own.
func TestSampleOfFormat2OpensWhole(t *testing.T) {
	b := newBox(t)
	check(t, os.CopyFS(b.store, os.DirFS("../state/testdata/format2")))

	anchor := b.run("", "anchor", "--session", "sample")
	contains(t, anchor, "never run git push", "注释一律用中文", "stops changing vendor/")
	contains(t, anchor, "You:   Port the importer to Go", "Model: Shall I add tests?", "Added the tests.")
	contains(t, b.run("", "log", "--session", "sample"), "<kedge-reminder>", "git push")

	const job = "p3hpdgxr"
	contains(t, b.run("", "jobs", "show", job), "Changed one file.", "importer.go", "no network")
	contains(t, b.run("", "jobs", "diff", job), "-old\n+new")

	told := b.hook("sample", "SessionStart", fields{"source": "compact"})
	contains(t, told, "never run git push", "注释一律用中文", "Port the importer to Go")
	b.sound()
}
