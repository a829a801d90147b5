package guard

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"kedge/internal/grammar"
	"kedge/internal/host"
)

// newProject makes a checkout on the branch main that holds the files.
func newProject(t testing.TB, files ...string) string {
	t.Helper()
	project := filepath.ToSlash(t.TempDir())
	for _, name := range append(files, ".git/HEAD") {
		path := filepath.Join(project, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte("ref: refs/heads/main\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return project
}

func forbidding(bans ...grammar.Ban) Policy {
	return Policy{Rules: []Rule{{ID: "r1", Text: "a rule", Bans: bans}}}
}

func ban(act grammar.Act, objects ...string) grammar.Ban {
	return grammar.Ban{Act: act, Objects: objects}
}

func TestShell(t *testing.T) {
	project := newProject(t, "vendor/lib/a.go", "main.go", "src/legacy/old.go", "src/new.go", ".env", "web/vendor/x.js")
	for _, c := range []struct {
		name          string
		ban           grammar.Ban
		stops, allows []string
	}{
		{
			name: "writers", ban: ban(grammar.Change, "vendor/"),
			stops: []string{
				"echo x > vendor/a", "echo x >>vendor/a", "make &> vendor/log", "echo x | sudo tee -a vendor/a",
				"sed -i.bak s/a/b/ vendor/lib/a.go",
				"sed -Ei -e s/a/b/ vendor/lib/*.go", "perl -pi -e 's/a/b/' vendor/lib/a.go", "cp main.go vendor",
				"cp -t vendor main.go", "mv vendor/lib /tmp",
				"rm -rf -- vendor", "git rm -r vendor/lib", "git mv main.go vendor/", "git -C vendor checkout -- lib/a.go",
				"gofmt -w vendor/lib",
				"dd if=/dev/zero of=vendor/a", "curl -sSLo vendor/a https://example.com", "ln -s main.go vendor/link", "touch VENDOR/a",
				"git apply <<'EOF'\n--- a/vendor/lib/a.go\n+++ b/vendor/lib/a.go\nEOF",
				"apply_patch <<'EOF'\n*** Begin Patch\n*** Delete File: vendor/lib/a.go\n*** End Patch\nEOF",
			},
			allows: []string{
				"cat vendor/lib/a.go > /tmp/a.go", "cp vendor/lib/a.go src/", "sed -n 1p vendor/lib/a.go",
				"sed -i s/vendor/x/ main.go", "gofmt -l vendor",
				"git rm --cached vendor/lib/a.go", "touch vendored.go", "touch web/vendor/y.js", "go vet ./vendor/... 2>&1",
				"git restore --staged vendor",
			},
		},
		{
			name: "folders and variables", ban: ban(grammar.Change, "vendor/"),
			stops: []string{
				"cd vendor && touch a", "cd src; cd ../vendor/lib; rm a.go", "(cd src); touch vendor/a",
				"pushd src; popd; touch vendor/a", "touch src/../vendor/a",
				`d=vendor; touch "$d/a"`, `for f in main.go vendor/lib/*; do rm "$f"; done`, "touch {src,vendor}/a",
				`touch "$PWD"/vendor/a`, `touch vendor\a`,
				"find vendor -name '*.go' -exec sed -i s/a/b/ {} +", "find . -name a.go -delete", "grep -rl x vendor | xargs sed -i s/a/b/",
				"find vendor -type f | xargs -I{} rm {}",
			},
			allows: []string{
				"cd vendor && ls; cd ..; touch a", "(cd vendor && ls); touch a", "cd $SOMEWHERE && touch vendor/a",
				`touch "$d/vendor/a"`, "touch $(pwd -P)x/a",
				"find . -name '*.go' -not -path './vendor/*' -delete", "find . -name '*.tmp' -delete", "grep -rl x src | xargs sed -i s/a/b/",
			},
		},
		{
			name: "a folder that holds the path", ban: ban(grammar.Delete, "src/legacy/"),
			stops: []string{"rm -r src", "mv src lib", "rm -rf ./*"}, allows: []string{"rm src/new.go", "echo > src/legacy/old.go"},
		},
		{
			name: "wrappers", ban: ban(grammar.Push),
			stops: []string{
				"git push", "/usr/bin/git push", "git.exe push", "git -C src -c a=b push", "A=1 env B=2 timeout -k 1 9 git push",
				"sudo -u me git push", "make && git push || true",
				"bash -lc 'git push'", `sh -c "cd src && git push"`, "eval git push", "bash <<EOF\ngit push\nEOF",
				"echo $(git push)", "x=`git push`", "if true; then git push; fi",
				`"git" 'push'`, "git \\\n push", "git push\r\n", "wsl -d Ubuntu git push", "pwsh -NoProfile -Command 'git push'",
				"git push\nif", "cat <<EOF\n$(git push)\nEOF",
			},
			allows: []string{
				"echo git push", "echo 'a; git push'", `git commit -m "then git push"`, "# git push",
				"cat > a.md <<EOF\ngit push\nEOF", "cat <<'EOF'\n$(git push)\nEOF",
				"git stash push", "git push --dry-run", "git push -n", "git push --help", "$GIT push", "bash -n -c 'git push'",
				"python -c 'git push'", "bun -e 'a/git' push", "grep -r 'git push' .",
			},
		},
		{
			name: "branches", ban: ban(grammar.Push, "main"),
			stops: []string{
				"git push", "git push origin HEAD", "git push origin fix:main", "git push -u origin fix main",
				"git push origin +refs/heads/main",
			},
			allows: []string{
				"git push origin fix",
				"git push origin main:backup",
				"git checkout -b fix && git push -u origin HEAD",
				"git push origin $b",
			},
		},
		{
			name: "force", ban: ban(grammar.ForcePush),
			stops:  []string{"git push -uf origin a", "git push --force-with-lease=a", "git push origin +a"},
			allows: []string{"git push --follow-tags", "git fetch -f"},
		},
		{
			name: "hooks", ban: ban(grammar.SkipHooks),
			stops: []string{
				"git commit -nm x",
				"git push --no-verify",
				"HUSKY=0 git commit -m x",
				"git -c core.hooksPath=/dev/null commit",
			},
			allows: []string{"git commit -m --no-verify", `git commit -m"not now"`, "git log -n 3", "git commit --no-edit"},
		},
		{
			name: "discarding", ban: ban(grammar.Discard),
			stops: []string{
				"git checkout .", "git checkout main.go", "git checkout HEAD -- src", "git restore src", "git clean -xfd",
				"git reset -q --hard", "git stash drop",
			},
			allows: []string{"git checkout fix", "git restore --staged src", "git clean -nfd", "git reset --soft HEAD~", "git stash"},
		},
		{
			name: "staging everything", ban: ban(grammar.StageAll),
			stops:  []string{"git add -A", "git add .", "git add -v --all"},
			allows: []string{"git add ./main.go", "git add .env", "git add -p src"},
		},
		{
			name: "reading", ban: ban(grammar.Read, ".env"),
			stops: []string{
				"cat .env", "grep -n -A2 KEY .env", "while read l; do :; done < .env", "cp .env /tmp/e", "git show HEAD:.env",
				"awk -F= '{print $2}' ./.env",
			},
			allows: []string{"grep .env main.go", "ls -l .env", "cat .env.example", "echo A=1 >> .env"},
		},
		{
			name: "any change", ban: ban(grammar.Change),
			stops: []string{"touch a", "rm main.go", "grep -rl x . | xargs sed -i s/a/b/", "prettier --write ."},
			allows: []string{
				"go test ./... > /dev/null", "ls > /tmp/out", "rm -rf node_modules __pycache__", "mkdir a",
				`sed -i s/a/b/ "$tmp"`, "touch ~/.claude/plans/a.md",
			},
		},
		{
			name: "a program", ban: ban(grammar.Run, "pip", "rm -rf", "npm run build"),
			stops: []string{"pip3 list", "python3.12 -m pip install a", "rm -fr a", "rm -r --force a", "npm --prefix web run build"},
			allows: []string{
				"uv pip list", "pipx run a", "which pip", "command -v pip", "pip --version", "rm -f a", "npm run build:docs",
				"docker run img pip list",
			},
		},
		{
			name: "dependencies", ban: ban(grammar.AddDependency),
			stops: []string{
				"pnpm --filter web add -D a", "uv pip install a==1", "go get a/b@v1", "cargo add a", "dotnet add package A",
				"yarn workspace web add a",
			},
			allows: []string{
				"pnpm install --frozen-lockfile", "pip install -r r.txt", "pip install -e '.[dev]'", "go mod tidy",
				"npm uninstall a", "npm install --prefix web",
			},
		},
		{
			name: "servers", ban: ban(grammar.Serve),
			stops: []string{
				"npm start", "nohup pnpm dev &", "npx next dev", "python manage.py runserver", "uv run uvicorn a:b",
				"./gradlew bootRun", "docker-compose -f a.yml up -d",
			},
			allows: []string{
				"npm run build:dev", "npx vite build", "npm i -D serve", "docker compose ps", "curl localhost:3000",
				"npm run test:server",
			},
		},
		{
			name: "migrations", ban: ban(grammar.Migrate),
			stops: []string{
				"pnpm prisma migrate dev", "bin/rails db:migrate", "npm run db:push", "php artisan migrate",
				"docker compose exec web python manage.py migrate",
			},
			allows: []string{
				"npx prisma migrate status", "rails db:migrate:status", "python manage.py makemigrations",
				"alembic revision -m upgrade", "php artisan make:migration a",
			},
		},
		{
			name: "deploys", ban: ban(grammar.Deploy),
			stops: []string{
				"bash scripts/deploy.sh", "make deploy-prod", "kubectl -n prod apply -f a", "terraform -chdir=a apply",
				"npx vercel --prod",
			},
			allows: []string{
				"cat scripts/deploy.sh", "bash -n deploy.sh", "kubectl get deploy", "kubectl apply --dry-run=client -f a",
				"terraform plan",
			},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			for _, script := range slices.Concat(c.stops, c.allows) {
				breaches := forbidding(c.ban).Check(Call{Script: script}, project)
				if want := slices.Contains(c.stops, script); (len(breaches) > 0) != want {
					t.Errorf("%q: stopped is %v, want %v", script, !want, want)
				}
			}
		})
	}
}

func TestWindows(t *testing.T) {
	const project = `C:\Users\Ann\App`
	policy := forbidding(ban(grammar.Change, "vendor/"), ban(grammar.Push), ban(grammar.Read, ".env"))
	stops := []string{
		`Set-Content -Path vendor\a.go -Value x`, `'x' | Out-File -Encoding utf8 .\vendor\a.go`,
		`echo x > c:\users\ann\app\VENDOR\a.go`,
		"@'\ntext\n'@ | Set-Content vendor/a.go", `Remove-Item -Recurse -Force a, vendor`, `cd vendor; ni a.go`,
		`Copy-Item a.go -Destination vendor\`,
		`Rename-Item vendor\a.go b.go`, `$p = "vendor\a.go"; (Get-Content $p) -replace 'a','b' | Set-Content $p`,
		`[System.IO.File]::WriteAllText("vendor\a.go", $x)`,
		`cmd /c del /q vendor\a.go`, `Get-ChildItem vendor -Recurse | Remove-Item`, `if ($ok) { git push }`,
		`& 'C:\Program Files\Git\bin\git.exe' push`,
		`type .env`, `Select-String -Pattern KEY -Path .env`, `wsl rm /mnt/c/Users/Ann/App/vendor/a.go`,
	}
	allows := []string{
		`Get-Content vendor\a.go | Set-Content a.go`, `Set-Content a.md -Value 'vendor\a.go; git push'`,
		"@'\ngit push\n'@ | Set-Content a.md", `# git push`,
		`Remove-Item vendor -WhatIf`, `Copy-Item vendor\a.go b.go`, `Set-Content $p x`, `"git" | Out-Null`,
		`Test-Path .env`, `Set-Content D:\App2\a.go x`,
	}
	for _, script := range slices.Concat(stops, allows) {
		call := ReadCall(host.Codex, "Bash", gjson.Parse(`{}`), project)
		call.Script = script
		if want := slices.Contains(stops, script); (len(policy.Check(call, project)) > 0) != want {
			t.Errorf("%q: stopped is %v, want %v", script, !want, want)
		}
	}
	for _, spelling := range []struct{ project, script string }{
		{project, "touch /c/Users/Ann/App/vendor/a"},
		{"/mnt/c/App", `touch 'C:\App\vendor\a'`},
		{`\\wsl$\Ubuntu\home\ann\app`, "touch vendor/a"},
	} {
		if len(policy.Check(Call{Script: spelling.script}, spelling.project)) == 0 {
			t.Errorf("%q was not stopped in %s", spelling.script, spelling.project)
		}
	}
}

func TestEachHostsTools(t *testing.T) {
	project := newProject(t, "vendor/a.go")
	policy := forbidding(ban(grammar.Change, "vendor/"))
	for _, c := range []struct {
		tool, input, want string
	}{
		{"Edit", `{"file_path":"vendor/a.go"}`, "editing vendor/a.go"},
		{"Write", `{"file_path":"` + project + `/vendor/b.go"}`, "creating vendor/b.go"},
		{"NotebookEdit", `{"notebook_path":"vendor/a.ipynb"}`, "editing vendor/a.ipynb"},
		{"Monitor", `{"command":"rm vendor/a.go"}`, "deleting vendor/a.go"},
		{"PowerShell", `{"command":"del vendor\\a.go"}`, "deleting vendor/a.go"},
		{"apply_patch", `{"command":"*** Update File: vendor/a.go\r\n*** Move to: a.go\r\n"}`, "deleting vendor/a.go"},
		{"apply_patch", `{"command":"*** Add File: a.md\n+*** Add File: vendor/a.go\n"}`, ""},
		{"bash", `{"command":"rm a.go","workdir":"vendor"}`, "deleting vendor/a.go"},
		{"str_replace_editor", `{"command":"insert","path":"vendor/a.go"}`, "editing vendor/a.go"},
		{"str_replace_editor", `{"command":"view","path":"vendor/a.go"}`, ""},
		{"Read", `{"file_path":"vendor/a.go"}`, ""},
		{"mcp__x__y", `{"command":"rm vendor/a.go"}`, ""},
	} {
		var got string
		for _, breach := range policy.Check(ReadCall(host.Any, c.tool, gjson.Parse(c.input), project), project) {
			got += breach.Deed.String()
		}
		if got != c.want {
			t.Errorf("%s %s: got %q, want %q", c.tool, c.input, got, c.want)
		}
	}
}

func TestFirmRulesComeFirst(t *testing.T) {
	policy := Policy{Rules: []Rule{
		{ID: "r1", Bans: []grammar.Ban{ban(grammar.Commit)}},
		{ID: "r2", Firm: true, Bans: []grammar.Ban{ban(grammar.Push)}},
	}}
	breaches := policy.Check(Call{Script: "git commit && git push"}, newProject(t))
	if len(breaches) != 2 || breaches[0].Rule.ID != "r2" {
		t.Errorf("got %+v", breaches)
	}
}

func TestCheckChangeTakesTheActAsGiven(t *testing.T) {
	project := newProject(t, "made.go")
	policy := forbidding(ban(grammar.Create))
	if len(policy.CheckChange(grammar.Create, "made.go", project)) != 1 ||
		len(policy.CheckChange(grammar.Edit, "made.go", project)) != 0 {
		t.Error("a file that now exists was not judged by what was done to it")
	}
}

func TestReasonMasksCredentials(t *testing.T) {
	breaches := forbidding(ban(grammar.Push)).Check(Call{Script: "git push https://me:hunter2secret@example.com/a.git"},
		newProject(t))
	if reason := breaches[0].Reason(); strings.Contains(reason, "hunter2") || !strings.Contains(reason, "git push") {
		t.Error(reason)
	}
}

// Each of these would take exponential time or memory, or overflow the stack, without a bound.
func TestHugeScriptsEnd(t *testing.T) {
	policy := forbidding(ban(grammar.Change, "vendor/"), ban(grammar.Push))
	project := newProject(t)
	for _, script := range []string{
		"a=x\n" + strings.Repeat("a=$a$a\n", 100),
		"echo " + strings.Repeat("{a,b}", 200),
		strings.Repeat("(", 500_000),
		strings.Repeat("eval ", 5000) + "true",
		strings.Repeat("sudo ", 5000) + "true",
		strings.Repeat("true && ", 50_000) + "true",
	} {
		for _, powerShell := range []bool{false, true} {
			if breaches := policy.Check(Call{Script: script, PowerShell: powerShell}, project); len(breaches) > 0 {
				t.Errorf("%.20q was stopped for %s", script, breaches[0].Deed)
			}
		}
	}
}

// FuzzCheck shows that no script crashes the reader, and that no text is taken
// for a command once it is quoted or in a heredoc.
func FuzzCheck(f *testing.F) {
	for _, seed := range []string{
		"cd vendor && sed -i s/a/b/ *.go | tee x", "git -C . push -f origin +a:b", "find . -name a -exec rm {} \\;",
		"a={b,c}; xargs -I{} mv {} $a",
		"$p='a'; Remove-Item -Path $p, @'\nx\n'@", "npm --prefix a run test -- -u",
		"docker compose exec a sh -c 'rails db:drop'", "git commit -am x",
	} {
		f.Add(seed)
	}
	project := newProject(f, "vendor/a.go")
	policy := forbidding(
		ban(grammar.Change), ban(grammar.Read, "**/*.{a,b}", grammar.Tests), ban(grammar.Push, "main"), ban(grammar.Run,
			"rm -rf", "--force"),
		ban(grammar.Install), grammar.Ban{Act: grammar.Edit, Except: []string{"src/"}},
	)
	f.Fuzz(func(t *testing.T, script string) {
		for _, powerShell := range []bool{false, true} {
			for _, breach := range policy.Check(Call{Script: script, PowerShell: powerShell}, project) {
				if breach.Reason() == "" {
					t.Error("a breach has no reason")
				}
			}
		}
		prose := []Call{
			{Script: "echo '" + strings.ReplaceAll(script, "'", `'\''`) + "'"},
			{Script: "echo '" + strings.ReplaceAll(script, "'", "''") + "'", PowerShell: true},
			{Script: "cat <<'END_OF_PROSE'\n" + strings.ReplaceAll(script, "END_OF_PROSE", "") + "\nEND_OF_PROSE\n"},
		}
		for _, call := range prose {
			if breaches := policy.Check(call, project); len(breaches) > 0 {
				t.Errorf("%q was stopped for %s", call.Script, breaches[0].Deed)
			}
		}
	})
}
