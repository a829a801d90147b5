package guard

import (
	"path"
	"strings"

	"kedge/internal/grammar"
)

// A kind describes the files that a user means by a word such as "the tests".
// Each list is in lower case and divided by spaces.
type kind struct {
	name    string
	folders string // all that lies in a folder of one of these names
	files   string // globs of file names
	but     string // globs of file names that are not of the kind after all
}

var kinds = []kind{
	{
		name:    grammar.Tests,
		folders: "test tests __tests__ spec e2e testdata androidtest cypress",
		files:   "test_*.* *_test.* *_tests.* *.test.* *.spec.* *_spec.* *.cy.* *.e2e-spec.* conftest.py tests.py tests.rs",
	},
	{name: grammar.Docs, folders: "docs doc documentation", files: "*.md *.mdx *.markdown *.rst *.adoc readme readme.*"},
	{name: grammar.Styles, files: "*.css *.scss *.sass *.less *.styl *.wxss"},
	{
		name: grammar.Configs,
		files: "*.config.* config.* *.conf *.cfg *.ini *.toml *.yaml *.yml *.properties .*rc .*rc.* " +
			"tsconfig*.json settings.json appsettings*.json .env .env.*",
		but: "*.go *.rs *.java *.md *-lock.yaml",
	},
	{name: grammar.LockFiles, files: "*.lock *.lockb *-lock.json *-lock.yaml *.lock.json *.lock.hcl npm-shrinkwrap.json go.sum"},
	{name: grammar.Migrations, folders: "migrations migration migrate db/changelog alembic/versions"},
	{name: grammar.Snapshots, folders: "__snapshots__ snapshots __image_snapshots__", files: "*.snap *.golden *.ambr"},
	{
		name:    grammar.Generated,
		folders: "generated __generated__ gen .generated",
		files: "*.pb.* *_pb2.py *_pb2_grpc.py *_pb.* *.gen.* *_gen.* *.generated.* *_generated.* zz_generated* *.g.dart " +
			"*.freezed.dart *.g.cs",
	},
	{
		name:    grammar.Workflows,
		folders: ".github/workflows .circleci .buildkite",
		files:   ".gitlab-ci.yml .travis.yml jenkinsfile azure-pipelines.yml bitbucket-pipelines.yml",
	},
	{name: grammar.Scripts, files: "*.sh *.bash *.ps1 *.bat *.cmd"},
	{name: grammar.EnvFiles, files: ".env .env.* *.env", but: "*example* *sample* *template* *.dist"},
}

// isOfKind reports whether a file is of the kind of that name.
func isOfKind(name string, f file) bool {
	if name != grammar.Outside && hasSegment(f.relative, isDisposable) {
		return false
	}
	switch name {
	case grammar.Outside:
		return f.outside
	case grammar.TopLevel:
		return !f.outside && !strings.Contains(f.relative, "/")
	case grammar.Code:
		return !isOfKind(grammar.Docs, f) && path.Ext(f.relative) != ".txt"
	case grammar.Source:
		return isOfKind(grammar.Code, f) && !isOfKind(grammar.Tests, f) && !isOfKind(grammar.Configs, f)
	}
	for _, k := range kinds {
		if k.name == name {
			return k.has(f.relative) || (name == grammar.Tests && isTestClass(f.absolute))
		}
	}
	return false
}

func (k kind) has(relative string) bool {
	for folder := range strings.FieldsSeq(k.folders) {
		if strings.Contains(relative, folder) && matchesBelow(folder, relative, true) {
			return true
		}
	}
	base := path.Base(relative)
	return matchesAny(k.files, base) && !matchesAny(k.but, base)
}

// isTestClass knows UserTest.java from Latest.java by its capital letter.
func isTestClass(name string) bool {
	stem := strings.TrimSuffix(name, path.Ext(name))
	return strings.HasSuffix(stem, "Test") || strings.HasSuffix(stem, "Tests")
}

func matchesAny(globs, name string) bool {
	for glob := range strings.FieldsSeq(globs) {
		if matched, _ := path.Match(glob, name); matched {
			return true
		}
	}
	return false
}

// isDisposable reports whether a file or folder is one that tools make again
// when they need it. Only a rule that names such a thing covers it.
func isDisposable(name string) bool {
	switch name {
	case "node_modules", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".venv", "venv",
		".cache", ".next", ".nuxt", ".turbo", ".gradle", "dist", "nohup.out", ".ds_store":
		return true
	}
	return strings.HasSuffix(name, ".pyc")
}
