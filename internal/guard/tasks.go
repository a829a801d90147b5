package guard

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"kedge/internal/grammar"
)

// A task is a row that tells an act from a command.
type task struct {
	act grammar.Act
	// pattern describes the command, as for command.is.
	pattern string
	// unless lists flags with which the command does not do this.
	unless string
}

func (t task) fits(c *command) bool { return c.is(t.pattern) && !c.has(t.unless) }

// tasks holds what well-known programs do. Every row that fits counts.
var tasks = []task{
	{
		act:     grammar.Test,
		pattern: "pytest|py.test|unittest|tox|nox|jest|vitest|mocha|ava|karma|rspec|phpunit|pest|ctest|bats|gotestsum|invoke-pester",
		unless:  "--collect-only --co --listTests",
	},
	{
		act:     grammar.Test,
		pattern: "go|cargo|dotnet|swift|flutter|dart|deno|mix|zig|bazel|playwright|ng|rails|manage.py|artisan|xcodebuild|react-scripts|forge test|nextest",
		unless:  "--list --no-run",
	},
	{act: grammar.Test, pattern: "cypress run"},
	{act: grammar.Test, pattern: "node|tsx --test"},
	{
		act:     grammar.UpdateSnapshots,
		pattern: "jest|vitest|playwright|npm|pnpm|yarn|bun|react-scripts -u|--update|--updateSnapshot|--update-snapshot|--update-snapshots",
	},
	{act: grammar.UpdateSnapshots, pattern: "pytest --snapshot-update"},
	{act: grammar.UpdateSnapshots, pattern: "go test -update"},
	{act: grammar.UpdateSnapshots, pattern: "flutter test --update-goldens"},
	{act: grammar.UpdateSnapshots, pattern: "cargo insta accept"},

	{
		act:     grammar.Build,
		pattern: "go|cargo|dotnet|swift|flutter|zig|bazel|docker|podman|vite|next|nuxt|nuxi|astro|ng|nest|gatsby|tauri|eas|react-scripts|vue-cli-service|uv|poetry build",
	},
	{act: grammar.Build, pattern: "docker compose build"},
	{act: grammar.Build, pattern: "docker compose up --build"},
	{act: grammar.Build, pattern: "docker buildx build"},
	{act: grammar.Build, pattern: "mvn|mvnw install"},
	{act: grammar.Build, pattern: "cmake --build"},
	{act: grammar.Build, pattern: "tsc|vue-tsc", unless: "--noEmit --init --showConfig"},
	{
		act:     grammar.Build,
		pattern: "webpack|rollup|esbuild|tsup|ninja|msbuild|xcodebuild|gcc|g++|clang|clang++|javac|rustc",
		unless:  "-list -showBuildSettings -fsyntax-only",
	},

	{
		act:     grammar.Lint,
		pattern: "eslint|oxlint|stylelint|pylint|flake8|rubocop|golangci-lint|staticcheck|shellcheck|swiftlint|ktlint",
	},
	{act: grammar.Lint, pattern: "ruff|biome check|lint"},
	{act: grammar.Lint, pattern: "cargo clippy"},
	{act: grammar.Lint, pattern: "next|ng lint"},
	{act: grammar.Format, pattern: "prettier|gofmt|goimports|gofumpt -w|--write"},
	{act: grammar.Format, pattern: "black|isort|rustfmt|clang-format", unless: "--check --check-only --diff"},
	{
		act:     grammar.Format,
		pattern: "go|cargo|ruff|biome|dart|dotnet|deno|mix|terraform fmt|format",
		unless:  "--check -check --diff",
	},
	{act: grammar.Format, pattern: "eslint --fix"},

	{
		act:     grammar.Serve,
		pattern: "uvicorn|gunicorn|hypercorn|daphne|http.server|http-server|live-server|serve|nodemon|air|puma|webpack-dev-server",
	},
	{
		act:     grammar.Serve,
		pattern: "vite|next|nuxt|nuxi|astro|remix|ng|nest|expo|gatsby|webpack|wrangler|vercel|netlify|tauri|fastapi|hugo|jekyll|mkdocs|react-scripts|vue-cli-service|pm2 dev|develop|start|serve|server|preview",
	},
	{act: grammar.Serve, pattern: "flask|streamlit|fastapi|dotnet|flutter run"},
	{act: grammar.Serve, pattern: "manage.py|django-admin|artisan|rails|mix runserver|serve|server|s|phx.server"},
	{act: grammar.Serve, pattern: "server.js|server.ts|server.mjs|server.py"},
	{act: grammar.Serve, pattern: "docker compose up|start"},
	{act: grammar.Serve, pattern: "php -S"},
	{act: grammar.Restart, pattern: "pkill|killall|taskkill|stop-process|restart-service|stop-service|kill-port|reboot|shutdown"},
	{act: grammar.Restart, pattern: "kill", unless: "-0 -l"},
	{act: grammar.Restart, pattern: "fuser -k"},
	{act: grammar.Restart, pattern: "systemctl|pm2|supervisorctl|docker|podman restart|stop|kill|reload"},
	{act: grammar.Restart, pattern: "service * restart|stop|reload"},
	{act: grammar.Restart, pattern: "docker compose restart|stop|down|kill"},
	{act: grammar.Restart, pattern: "kubectl rollout restart"},
	{act: grammar.Restart, pattern: "nginx -s"},

	{
		act:     grammar.Deploy,
		pattern: "vercel|netlify|fly|flyctl|firebase|wrangler|serverless|sls|sst|cdk|sam|kamal|eb|amplify deploy",
	},
	{act: grammar.Deploy, pattern: "vercel --prod"},
	{act: grammar.Deploy, pattern: "wrangler|supabase|gcloud|aws|az|cap * deploy"},
	{act: grammar.Deploy, pattern: "terraform|tofu|terragrunt apply|destroy"},
	{act: grammar.Deploy, pattern: "pulumi|railway|azd up"},
	{act: grammar.Deploy, pattern: "kubectl apply|replace|patch|scale|set"},
	{act: grammar.Deploy, pattern: "kubectl rollout restart|undo"},
	{act: grammar.Deploy, pattern: "helm|helmfile install|upgrade|rollback|apply|sync"},
	{act: grammar.Deploy, pattern: "ansible-playbook", unless: "--check --syntax-check --list-tasks"},
	{act: grammar.Publish, pattern: "cargo|poetry|uv|hatch|vsce|jsr|changeset|lerna publish"},
	{act: grammar.Publish, pattern: "twine upload"},
	{act: grammar.Publish, pattern: "gem|docker|podman push"},
	{act: grammar.Publish, pattern: "gh|glab release create"},
	{act: grammar.Publish, pattern: "goreleaser release", unless: "--snapshot"},

	{act: grammar.Migrate, pattern: "prisma migrate dev|deploy|reset", unless: "--create-only"},
	{act: grammar.Migrate, pattern: "prisma|supabase db push|reset"},
	{act: grammar.Migrate, pattern: "supabase migration up"},
	{act: grammar.Migrate, pattern: "drizzle-kit push*|migrate"},
	{act: grammar.Migrate, pattern: "manage.py|django-admin|flyway migrate", unless: "--plan --check"},
	{act: grammar.Migrate, pattern: "alembic upgrade|downgrade", unless: "--sql"},
	{act: grammar.Migrate, pattern: "flask db upgrade|downgrade"},
	{act: grammar.Migrate, pattern: "knex migrate:latest|migrate:up|migrate:down|migrate:rollback"},
	{act: grammar.Migrate, pattern: "typeorm|mikro-orm migration:run|migration:revert|migration:up"},
	{act: grammar.Migrate, pattern: "goose|dbmate|migrate up|down"},
	{act: grammar.Migrate, pattern: "diesel|sqlx|atlas migration|migrate run|apply|revert|redo"},
	{act: grammar.Migrate, pattern: "dotnet ef database update"},
	{act: grammar.Migrate, pattern: "liquibase update"},
	{act: grammar.ResetDatabase, pattern: "prisma|supabase migrate|db reset"},
	{act: grammar.ResetDatabase, pattern: "prisma db push --force-reset"},
	{act: grammar.ResetDatabase, pattern: "manage.py flush|reset_db"},
	{act: grammar.ResetDatabase, pattern: "artisan migrate:fresh|migrate:refresh|migrate:reset|db:wipe"},
	{act: grammar.ResetDatabase, pattern: "docker compose down -v"},
	{act: grammar.ResetDatabase, pattern: "dropdb"},
	{act: grammar.ResetDatabase, pattern: "redis-cli flushall|flushdb"},

	{act: grammar.OpenPR, pattern: "gh|glab pr|mr create"},
	{act: grammar.Merge, pattern: "gh|glab pr|mr merge"},
	{act: grammar.SwitchBranch, pattern: "gh|glab pr|mr checkout"},
}

// taskNames says what a project's own task does, going by a word in its name:
// `npm run test:unit`, `make deploy`, `./gradlew assembleDebug` or ./deploy.sh.
var taskNames = []struct {
	act   grammar.Act
	words string
}{
	{grammar.Test, "test tests e2e spec coverage"},
	{grammar.Build, "build rebuild compile assemble package bundle"},
	{grammar.Lint, "lint"},
	{grammar.Format, "format fmt prettier"},
	{grammar.Serve, "dev start serve server preview storybook boot"},
	{grammar.Restart, "restart stop"},
	{grammar.Deploy, "deploy"},
	{grammar.Publish, "publish release"},
	{grammar.Migrate, "migrate"},
}

// taskRunners run the tasks that their operands name.
const taskRunners = "make gmake just task mage gradle gradlew mvn mvnw sbt rake rails artisan mix sequelize sequelize-cli composer turbo nx lerna"

// ownCommands are subcommands of npm and its like that share a name with some other program.
const ownCommands = "rm remove patch install i add ln link unlink ls list find diff init info view config test"

// runTask notes what a command builds, tests, starts or deploys.
func (r *reader) runTask(c *command) {
	before := len(r.deeds)
	r.runAnyTask(c)
	if slices.ContainsFunc(r.deeds[before:], func(d Deed) bool { return d.Act == grammar.Test && d.command == c }) {
		r.describeTests(c)
	}
}

// describeTests notes whether a run of tests is of all of them, or of a slow kind.
func (r *reader) describeTests(c *command) {
	if isOneOf(c.name, "playwright cypress") || strings.Contains(strings.Join(c.args, " "), "e2e") {
		r.add(c, grammar.TestEndToEnd, "")
		return
	}
	if strings.Contains(strings.ToLower(strings.Join(c.args, " ")), "integration") && !strings.Contains(c.value("-m"), "not ") {
		r.add(c, grammar.TestIntegration, "")
		return
	}
	selects := func(operand string) bool {
		return !isFlag(operand) && !isOneOf(operand, "run test tests tests/ spec . ./... clean")
	}
	if !c.has("-k -m -t -p -run --tests --filter --grep --lf --changed -Dtest") && !slices.ContainsFunc(c.operands("-n -timeout -count"), selects) {
		r.add(c, grammar.TestAll, "")
	}
}

func (r *reader) runAnyTask(c *command) {
	for _, row := range tasks {
		if row.fits(c) {
			r.add(c, row.act, "")
		}
	}
	switch {
	case isScriptRunner(c.name):
		r.runScript(c)
	case isOneOf(c.name, taskRunners):
		r.runTargets(c)
	case isOneOf(path.Ext(c.name), ".sh .ps1"):
		r.runNamedTask(c, strings.TrimSuffix(c.name, path.Ext(c.name)))
	case c.name == "vite" && len(c.operands("--port --host --mode --config")) == 0:
		r.add(c, grammar.Serve, "")
	case c.name == "vercel" && len(c.args) == 0:
		r.add(c, grammar.Deploy, "")
	case c.is("go|deno run"):
		if operands := c.operands(""); len(operands) > 1 {
			r.runInner(c, operands[1:])
		}
	case isOneOf(c.name, "psql mysql sqlite3 mongosh") && dropsData(c):
		r.add(c, grammar.ResetDatabase, "")
	}
}

// runScript reads `npm run NAME`. All but npm also run installed programs this way.
func (r *reader) runScript(c *command) {
	words := c.afterFlags(runnerFlags)
	if len(words) > 2 && words[0] == "workspace" {
		words = words[2:]
	}
	if len(words) > 1 && isOneOf(words[0], "run run-script") {
		words = (&command{args: words[1:]}).afterFlags(runnerFlags)
	}
	if len(words) == 0 {
		return
	}
	if !strings.ContainsAny(words[0], "./") {
		r.runNamedTask(c, words[0])
	}
	if c.name != "npm" && !isOneOf(words[0], ownCommands) {
		r.runInner(c, words)
	}
}

func (r *reader) runTargets(c *command) {
	if c.name == "make" && c.has("-n") {
		return
	}
	targets := c.operands("-C -f -p -pl -x --tests --filter")
	targets = slices.DeleteFunc(targets, isAssignment)
	switch {
	case len(targets) == 0 && c.name == "make":
		targets = []string{"build"}
	case len(targets) > 1 && isOneOf(c.name, "rails artisan mix composer sequelize sequelize-cli") && targets[0] != "run":
		targets = targets[:1] // the rest are its arguments
	}
	for _, target := range targets {
		r.runNamedTask(c, target)
	}
}

// runNamedTask goes by the first word of a task's name that says what it does,
// so that build:dev is a build and no server.
func (r *reader) runNamedTask(c *command, name string) {
	words := splitName(name)
	has := func(list string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return isOneOf(word, list) })
	}
	if has("status list help check create make generate gen new dry diff plan") {
		return // it looks or prepares, as db:migrate:status does
	}
	if has("db database ecto") && has("reset drop wipe") {
		r.add(c, grammar.ResetDatabase, "")
	}
	if has("db migration migrations") && has("push rollback up run") {
		r.add(c, grammar.Migrate, "")
		return
	}
	for _, word := range words {
		for _, row := range taskNames {
			if isOneOf(word, row.words) {
				r.add(c, row.act, "")
				return
			}
		}
	}
}

// splitName splits db:migrate, run_tests or assembleDebug into lower-case words.
func splitName(name string) []string {
	var spaced strings.Builder
	var previous rune
	for _, c := range name {
		if unicode.IsUpper(c) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(c))
		previous = c
	}
	return strings.FieldsFunc(spaced.String(), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
}

// dropsData reports whether a database client is given a statement that drops or empties a table.
func dropsData(c *command) bool {
	for _, script := range append([]string{c.input}, c.args...) {
		for statement := range strings.SplitSeq(strings.ToLower(script), ";") {
			statement = strings.TrimSpace(statement)
			for _, start := range []string{"drop table", "drop database", "drop schema", "truncate "} {
				if strings.HasPrefix(statement, start) {
					return true
				}
			}
		}
	}
	return false
}

func changesDatabase(act grammar.Act) bool {
	return act == grammar.Migrate || act == grammar.ResetDatabase
}
