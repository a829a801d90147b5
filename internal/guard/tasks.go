package guard

import (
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

func (t task) fits(c *command) bool { return c.fitsRow(t.pattern) && !c.has(t.unless) }

// tasks holds what well-known programs do. Every row that fits counts.
var tasks = []task{
	{
		act:     grammar.Test,
		pattern: "pytest|py.test|unittest|tox|nox|jest|vitest|mocha|ava|karma|rspec|phpunit|pest|ctest|bats|gotestsum|invoke-pester",
		unless:  "--collect-only --co --listTests",
	},
	{
		act: grammar.Test,
		pattern: "go|cargo|dotnet|swift|flutter|dart|deno|mix|zig|bazel|playwright|ng|" +
			"rails|manage.py|artisan|xcodebuild|react-scripts|forge test|nextest",
		unless: "--list --no-run",
	},
	{act: grammar.Test, pattern: "cypress run"},
	{act: grammar.Test, pattern: "node|tsx --test"},
	{
		act: grammar.UpdateSnapshots,
		pattern: "jest|vitest|playwright|npm|pnpm|yarn|bun|react-scripts " +
			"-u|--update|--updateSnapshot|--update-snapshot|--update-snapshots",
	},
	{act: grammar.UpdateSnapshots, pattern: "pytest --snapshot-update"},
	{act: grammar.UpdateSnapshots, pattern: "go test -update"},
	{act: grammar.UpdateSnapshots, pattern: "flutter test --update-goldens"},
	{act: grammar.UpdateSnapshots, pattern: "cargo insta accept"},

	{
		act: grammar.Build,
		pattern: "go|cargo|dotnet|swift|flutter|zig|bazel|docker|podman|" +
			"vite|next|nuxt|nuxi|astro|ng|nest|gatsby|tauri|eas|react-scripts|vue-cli-service|uv|poetry build",
	},
	{act: grammar.Build, pattern: "docker compose build"},
	{act: grammar.Build, pattern: "docker compose up --build"},
	{act: grammar.Build, pattern: "docker buildx build"},
	{act: grammar.Build, pattern: "mvn|mvnw install"},
	{act: grammar.Build, pattern: "cmake --build"},
	{act: grammar.Build, pattern: "tsc|vue-tsc", unless: "--noEmit --init --showConfig"},
	{
		act:     grammar.Build,
		pattern: "webpack|pyinstaller|rollup|esbuild|tsup|ninja|msbuild|xcodebuild|gcc|g++|clang|clang++|javac|rustc",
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
		act: grammar.Serve,
		pattern: "vite|next|nuxt|nuxi|astro|remix|ng|nest|expo|gatsby|webpack|wrangler|vercel|netlify|" +
			"tauri|fastapi|hugo|jekyll|mkdocs|react-scripts|vue-cli-service|pm2 dev|develop|start|serve|server|preview",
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
const taskRunners = "make gmake just task mage gradle gradlew mvn mvnw sbt rake rails artisan mix sequelize sequelize-cli " +
	"composer turbo nx lerna"

// ownCommands are subcommands of npm and its like that share a name with some other program.
const ownCommands = "rm remove patch install i add ln link unlink ls list find diff init info view config test"
