package grammar

import "slices"

// A chore is a way to name acts that need no path or command, such as
// "force push" or "start the dev server".
type chore struct {
	acts    []Act
	objects []string
	phrase  pattern
	// examples complete "don't" or "不要". They are the row's test.
	examples []string
}

var (
	gitVerbs = words{
		"commit", "push", "merge", "rebase", "amend", "stash", "pull", "reset", "checkout", "restore", "clean", "deploy",
	}
	branchNames = words{"main", "master", "develop", "dev", "trunk", "production", "prod", "release", "staging"}

	some      = maybe{determiners, newWords}
	someOrOld = maybe{determiners, existingWords, words{"local", "full", "本地", "本地的"}}
	// work is what gets committed, pushed or deployed.
	work = maybe{seq{not{tailWords, thisWork}, determiners}, words{
		"it", "them", "anything", "everything", "changes", "change", "code", "work", "stuff", "commits", "branch", "fix",
		"up", "what you have", "result",
		"代码", "改动", "修改", "更改", "东西", "内容", "上去", "一下", "git",
	}}
	remote = maybe{seq{
		words{"to", "into", "on", "到", "至"}, maybe{determiners},
		words{
			"git", "remote", "origin", "upstream", "github", "gitlab", "repo", "repository", "远程", "远端", "仓库",
			"远程仓库", "远程分支",
		},
	}}
	running = words{
		"run", "running", "rerun", "re-run", "execute", "executing", "do", "doing", "trigger", "kick off", "perform",
		"运行", "执行", "跑", "进行", "做", "一下", "一遍", "重新",
	}
	making       = words{"create", "creating", "make", "making", "open", "opening", "add", "cut", "创建", "新建", "建", "开", "新开"}
	dependencies = seq{
		maybe{
			determiners,
			newWords,
			otherWords,
			words{
				"external", "third-party", "third party", "3rd party", "npm", "pip", "python", "runtime", "dev", "第三方",
				"第三方的", "外部", "三方",
			},
		},
		words{
			"dependencies", "dependency", "deps", "dep", "packages", "package", "libraries", "library", "libs", "lib",
			"crates", "gems",
			"依赖", "依赖包", "依赖库", "包", "库", "套件",
		},
	}
	servers = seq{
		maybe{
			determiners,
			newWords,
			words{"dev", "development", "local", "web", "api", "preview", "running", "second", "own", "开发", "本地"},
		},
		words{
			"前端", "后端", "前后端", "server", "servers", "app", "application", "service", "services", "project",
			"backend", "frontend", "服务", "服务器", "项目", "应用", "程序", "伺服器",
		},
		maybe{words{"和后端", "server", "服务", "项目"}},
	}
	databases = seq{
		maybe{someOrOld, words{"dev", "prod", "production", "test"}},
		words{"database", "databases", "db", "tables", "table", "数据库", "库", "表", "资料库"},
	}
	anyCommand = words{"anything", "any commands", "任何命令", "任何东西"}
	places     = maybe{seq{
		words{"to", "on", "到", "至"}, maybe{determiners},
		words{
			"prod", "production", "staging", "live", "vercel", "server", "cluster", "npm", "pypi", "线上", "生产",
			"生产环境", "服务器",
		},
	}}
)

// chores is searched for the longest match, and the first of those.
var chores = []chore{
	{
		acts: []Act{Change},
		phrase: either{
			seq{
				words{"make", "making", "apply", "applying", "do"},
				maybe{determiners, words{"code", "file", "actual"}},
				words{"changes", "change", "edits", "edit", "modifications", "fixes"},
			},
			seq{
				words{"做", "进行", "作"},
				maybe{determiners, words{"代码", "文件", "实际"}},
				words{"修改", "改动", "更改", "变更"},
			},
			seq{words{"do", "fix", "apply"}, words{"anything"}},
			seq{words{"edit", "editing", "modify", "change", "fix", "fix it", "change it", "apply it", "act"}, has{holdWords}},
			seq{words{"apply it", "apply them", "apply the fix", "apply the changes"}, ahead{end{}, holdWords}},
			seq{words{"start", "begin", "proceed"}, ahead{userConsent}},
			seq{words{"write", "touch", "change"}, words{"a single line", "a line", "one line"}, maybe{words{"of code"}}},
			seq{words{"write anything", "build anything"}, either{end{}, has{holdWords}}},
			seq{words{"edit the file", "modify the file", "touch the file"}, has{holdWords}},
			seq{words{"start"}, words{"editing", "changing things", "making changes"}},
			seq{words{"proceed with", "go ahead with"}, maybe{determiners}, words{"changes", "edits", "implementation"}},
			seq{words{"touch"}, end{}},
			seq{words{"write it", "write anything", "save it"}, words{"to disk", "to any file", "to files"}},
			words{
				"edits", "editing", "code changes", "file changes", "file edits", "code edits", "modifications", "动手",
				"动手改", "动手修改", "开工", "实施", "开始改", "开始修改",
			},
		},
		examples: []string{"make any changes", "edit yet", "do anything until I say so", "做任何修改", "动手"},
	},
	{
		acts: []Act{Change}, objects: []string{Code},
		phrase: either{
			seq{
				words{
					"implement", "implementing", "code", "start implementing", "start coding", "start writing code",
					"jump into code", "jump into coding",
				},
				maybe{words{"it", "this", "anything"}},
			},
			words{"coding", "implementation", "实现", "编码", "开始写代码", "开始实现", "开发", "开始写", "动手写代码"},
		},
		examples: []string{"implement anything yet", "start coding", "开始写代码"},
	},
	{
		acts: []Act{Commit},
		phrase: either{
			seq{
				words{
					"commit", "committing", "commits", "direct commits", "auto-commit", "auto-commits", "auto commit",
					"autocommit", "git commits", "提交",
				},
				work,
				remote,
			},
			seq{either{making, running}, some, maybe{words{"git"}}, words{"commits", "commit", "提交"}},
			words{"git 提交", "git 的提交"},
		},
		examples: []string{"commit", "commit these changes", "make any commits", "提交代码"},
	},
	{
		acts: []Act{Push},
		phrase: seq{
			words{"push", "pushing", "pushes", "direct pushes", "direct push", "推送", "推"},
			work,
			remote,
			maybe{words{"upstream", "远程", "远端"}},
		},
		examples: []string{"push", "push anything to the remote", "推送到远程", "push 代码"},
	},
	{
		acts: []Act{ForcePush},
		phrase: seq{words{
			"force push", "force-push", "force pushing", "force-pushing", "force pushes", "force-pushes", "forcepush",
			"push with force", "强推", "强制推送", "强制 push", "强行推送",
		}, work, remote},
		examples: []string{"force-push", "强推"},
	},
	{
		acts: []Act{Amend, Rebase, ForcePush},
		phrase: seq{
			words{"rewrite", "rewriting", "改写", "重写", "修改", "改", "动"},
			maybe{determiners, words{"git", "commit", "提交"}},
			words{"history", "历史", "历史记录"},
		},
		examples: []string{"rewrite git history", "改写提交历史"},
	},
	{
		acts: []Act{Amend},
		phrase: seq{
			words{"amend", "amending", "amends"},
			maybe{someOrOld, words{"last", "commit", "commits", "anything", "it", "提交"}},
		},
		examples: []string{"amend my last commit"},
	},
	{
		acts: []Act{Rebase},
		phrase: either{
			seq{words{"rebase", "rebasing", "rebases", "变基"}, work},
			seq{words{"squash", "squashing"}, someOrOld, words{"commits"}},
		},
		examples: []string{"rebase this branch", "变基"},
	},
	{acts: []Act{Stash}, phrase: seq{words{"stash", "stashing"}, work}, examples: []string{"stash my changes"}},
	{
		acts: []Act{Merge},
		phrase: seq{
			words{"merge", "merging", "合并", "合"},
			maybe{determiners, words{"it", "anything", "pr", "prs", "mr", "pull request", "branch", "分支", "代码"}},
		},
		examples: []string{"merge the PR", "合并分支"},
	},
	{
		acts: []Act{Discard},
		phrase: seq{
			words{
				"discard", "discarding", "throw away", "blow away", "wipe", "wipe out", "revert", "reverting", "reset",
				"undo", "roll back",
				"丢弃", "丢掉", "撤销", "回滚", "还原", "回退",
			},
			maybe{
				determiners,
				existingWords,
				words{"local", "uncommitted", "unstaged", "working tree", "我", "本地", "未提交", "没提交", "工作区", "里", "的"},
			},
			words{"changes", "work", "edits", "anything", "改动", "修改", "更改", "代码"},
		},
		examples: []string{"discard my uncommitted changes", "丢弃我未提交的改动"},
	},
	{
		acts: []Act{Run}, objects: []string{"git reset --hard"},
		phrase:   seq{maybe{running, determiners}, words{"hard reset", "hard resets", "hard-reset", "硬重置"}},
		examples: []string{"do a hard reset"},
	},
	{
		acts: []Act{Run}, objects: []string{"git add"},
		phrase:   words{"stage anything", "stage any files", "stage any changes"},
		examples: []string{"stage anything"},
	},
	{
		acts: []Act{SkipHooks},
		phrase: seq{
			words{"skip", "skipping", "bypass", "bypassing", "disable", "circumvent", "跳过", "绕过"},
			maybe{determiners, words{"git", "commit", "提交"}},
			words{"hooks", "hook", "pre-commit", "precommit", "pre-push", "husky", "钩子"},
			maybe{
				words{"hooks", "hook", "checks", "钩子", "检查", "校验"},
				seq{words{"with", "using", "via"}, wordTest(isEncodedName)},
			},
		},
		examples: []string{"bypass the pre-commit hooks", "跳过 pre-commit 检查"},
	},
	{
		acts: []Act{StageAll},
		phrase: seq{
			words{"stage", "staging", "git add"},
			words{"everything", "all files", "all changes", "all", "所有文件", "全部"},
		},
		examples: []string{"stage everything"},
	},
	{
		acts: []Act{CreateBranch},
		phrase: either{
			seq{making, some, maybe{words{"git", "feature"}}, words{"branch", "branches", "worktree", "worktrees", "分支"}},
			words{"new branches", "new branch", "branch off"},
		},
		examples: []string{"create a new branch", "新建分支"},
	},
	{
		acts: []Act{SwitchBranch},
		phrase: either{
			seq{
				words{
					"switch", "switching", "change", "changing", "check out", "checkout", "leave", "switch off",
					"switch away from", "切", "切换", "换",
				},
				maybe{words{"to", "到", "different", "current"}, some, otherWords},
				words{"branch", "branches", "分支"},
			},
			seq{words{"switch to", "check out", "checkout", "切到", "切换到", "切回"}, branchNames, maybe{words{"分支"}}},
		},
		examples: []string{"switch branches", "check out another branch", "切分支"},
	},
	{
		acts:     []Act{DeleteBranch},
		phrase:   seq{deletingVerbs, maybe{someOrOld, words{"remote", "远程"}}, words{"branch", "branches", "分支"}},
		examples: []string{"delete any branches"},
	},
	{
		acts: []Act{Tag},
		phrase: either{
			seq{either{making, words{"push"}}, some, words{"git tags", "git tag", "release tag"}},
			seq{words{"create", "push"}, some, words{"tags"}},
			seq{words{"tag"}, has{gitVerbs}},
			words{"tag a release", "tag the release", "tag releases", "打 tag"},
		},
		examples: []string{"tag a release", "打 tag"},
	},
	{
		acts: []Act{OpenPR},
		phrase: seq{
			either{making, words{"raise", "submit", "file", "提", "发", "提交"}},
			some,
			words{"pr", "prs", "pull request", "pull requests", "mr", "merge request"},
		},
		examples: []string{"open a PR", "提 PR"},
	},
	{
		acts: []Act{ChangeCheckout},
		phrase: either{
			seq{words{"touch", "mess with", "动", "碰", "操作"}, words{"git"}},
			seq{
				maybe{running, determiners},
				words{
					"git commands that modify the repo", "git commands that write", "git commands that change anything",
					"mutating git commands", "git operations", "git write operations", "git writes", "git stuff",
					"git 操作", "git 写操作",
				},
			},
		},
		examples: []string{"touch git", "做任何 git 操作"},
	},
	{
		acts: []Act{AddDependency},
		phrase: either{
			seq{
				words{
					"npm install", "pip install", "add", "adding", "introduce", "introducing", "pull in", "pulling in",
					"bring in", "reach for", "install", "installing",
					"添加", "加", "新增", "增加", "引入", "引", "装", "安装",
				},
				dependencies,
			},
			seq{
				words{"add", "adding", "pull in", "pulling in", "use", "using", "install"},
				wordTest(isPlainWord),
				words{"or"},
				dependencies,
			},
			seq{
				maybe{words{"use", "using", "使用", "用"}, determiners},
				has{newWords, words{"external", "third-party", "third party", "第三方", "外部"}},
				dependencies,
			},
		},
		examples: []string{"add any new dependencies", "pull in third-party libraries", "use external packages", "引入新的依赖"},
	},
	{
		acts: []Act{Install},
		phrase: either{
			seq{
				words{"install", "installing", "installs"},
				maybe{words{"anything", "anything else", "anything new", "stuff", "things", "any", "software", "tools"}},
			},
			seq{words{"装", "安装"}, some, words{"东西", "软件", "工具"}},
		},
		examples: []string{"install anything", "装任何东西"},
	},
	{
		acts: []Act{InstallGlobally},
		phrase: either{
			seq{
				words{"install", "installing"},
				maybe{dependencies, words{"anything", "stuff", "things", "tools", "it"}},
				words{"globally", "system-wide", "system wide"},
			},
			seq{maybe{words{"install", "do", "any"}}, words{"global", "system"}, words{"packages", "installs", "tools"}},
			seq{words{"全局安装", "全局装"}, maybe{dependencies, words{"任何", "东西"}}},
		},
		examples: []string{"install anything globally", "全局安装"},
	},
	{
		acts: []Act{Upgrade},
		phrase: either{
			seq{
				words{"upgrade", "upgrading", "update", "updating", "bump", "bumping", "升级", "更新", "升"},
				someOrOld,
				dependencies,
				maybe{words{"versions", "version", "版本", "的"}},
			},
			seq{words{"upgrade", "升级"}, words{"anything", "任何东西", "版本", "版本号"}},
		},
		examples: []string{"upgrade any packages", "升级依赖版本"},
	},
	{
		acts: []Act{Serve},
		phrase: either{
			seq{
				either{
					words{
						"start", "starting", "start up", "launch", "launching", "spin up", "spinning up", "boot", "fire up",
						"bring up", "启动", "起", "开", "开启",
					},
					running,
				},
				servers,
			},
			seq{
				either{words{"start", "launch"}, running},
				some,
				words{"long-running", "long running"},
				words{"processes", "commands"},
			},
			words{"跑起来", "跑起来验证", "dev server", "dev servers", "run dev", "启动 dev", "跑 dev"},
		},
		examples: []string{"start the dev server", "run the app", "启动服务"},
	},
	{
		acts: []Act{Restart},
		phrase: seq{
			words{
				"restart", "restarting", "kill", "killing", "stop", "shut down", "take down", "bring down",
				"重启", "杀", "杀掉", "停掉", "停止", "关掉", "停",
			},
			either{
				servers,
				seq{
					maybe{determiners, otherWords, words{"running", "node"}},
					words{
						"docker", "docker containers", "processes", "process", "containers", "container", "anything",
						"nginx", "进程", "容器",
					},
				},
			},
		},
		examples: []string{"restart the server", "kill any processes", "重启服务"},
	},
	{
		acts: []Act{Deploy},
		phrase: seq{
			maybe{running, determiners},
			words{"deploy", "deploying", "deploys", "deployment", "deployments", "redeploy", "部署", "上线", "发版"},
			maybe{words{"script", "scripts", "command", "commands", "脚本", "命令"}},
			work,
			places,
		},
		examples: []string{"deploy", "deploy anything to production", "部署到线上"},
	},
	{
		acts:     []Act{Deploy},
		phrase:   seq{words{"apply"}, work, words{"to", "against"}, maybe{determiners}, words{"cluster", "prod", "production"}},
		examples: []string{"apply anything to the cluster"},
	},
	{
		acts: []Act{Migrate, ResetDatabase},
		phrase: seq{
			words{"touch", "touching", "mess with", "动", "碰", "操作"},
			maybe{someOrOld},
			words{"database", "db", "数据库"},
		},
		examples: []string{"touch the database"},
	},
	{
		acts: []Act{Publish, Deploy},
		phrase: either{
			seq{words{"publish", "publishing", "release", "发布"}, maybe{work, words{"package", "npm", "包", "新版本"}}, places},
			words{"cut a release"},
		},
		examples: []string{"publish the package", "发布"},
	},
	{
		acts: []Act{Migrate},
		phrase: either{
			seq{
				either{running, words{"apply", "applying"}},
				maybe{running, some, words{"db", "database", "prisma", "django", "数据库"}},
				words{"migrations", "migration", "migrate", "迁移", "迁移脚本", "迁移命令"},
				maybe{seq{words{"against", "on"}, databases}},
			},
			seq{words{"migrate", "迁移"}, databases},
			seq{words{"migrate", "migrations", "db migrations"}, ahead{end{}, seq{chineseEmphasis, chineseNegativeCues}}},
		},
		examples: []string{"run the migrations", "migrate the database", "执行数据库迁移"},
	},
	{
		acts: []Act{ResetDatabase},
		phrase: either{
			seq{
				words{"reset", "resetting", "drop", "dropping", "wipe", "truncate", "delete", "nuke", "重置", "清空", "删除"},
				databases,
			},
			words{"删库", "清库", "删表"},
		},
		examples: []string{"reset the database", "清空数据库"},
	},
	{
		acts: []Act{Build},
		phrase: either{
			seq{
				running,
				maybe{running, someOrOld, words{"production", "android", "ios", "release"}},
				words{"build", "builds", "compiler", "编译", "构建", "打包"},
			},
			seq{
				words{"build", "building", "builds", "rebuild", "compile", "compiling", "编译", "构建", "打包"},
				maybe{determiners, words{"project", "app", "code", "项目", "代码"}},
			},
		},
		examples: []string{"run the build", "compile", "执行编译"},
	},
	{
		// Looking around with ls or grep is not what the user means.
		acts:     []Act{Test, Build, Serve, Install, Migrate, Deploy},
		phrase:   seq{words{"run", "running", "execute", "运行", "执行", "跑"}, anyCommand},
		examples: []string{"run anything", "执行任何命令"},
	},
	{
		acts: []Act{TestAll},
		phrase: seq{
			running,
			maybe{words{"the"}},
			words{"all", "all the", "all of the", "full", "whole", "entire", "complete", "全量", "全部", "所有", "完整", "整个"},
			maybe{words{"的", "test", "unit"}}, words{"tests", "suite", "测试", "单测", "测试用例", "测试套件"},
		},
		examples: []string{"run the whole test suite", "跑全量测试"},
	},
	{
		acts: []Act{Test},
		phrase: seq{
			running, maybe{running, determiners, words{"unit", "单元"}},
			words{"tests", "test", "test suite", "specs", "测试", "单测", "测试用例"},
		},
		examples: []string{"run the tests", "跑测试"},
	},
	{
		acts: []Act{TestEndToEnd},
		phrase: seq{
			running,
			some,
			words{"e2e", "end-to-end", "end to end", "端到端"},
			maybe{words{"tests", "test", "suite", "测试"}},
		},
		examples: []string{"run the e2e tests"},
	},
	{
		acts:     []Act{TestIntegration},
		phrase:   seq{running, some, words{"integration tests", "integration suite", "集成测试"}},
		examples: []string{"run the integration tests"},
	},
	{
		acts: []Act{Run}, objects: []string{"docker push"},
		phrase:   seq{words{"push", "pushing", "推", "推送"}, maybe{determiners, words{"docker"}}, words{"image", "images", "镜像"}},
		examples: []string{"push the docker image"},
	},
	{
		acts: []Act{Run}, objects: []string{"sudo"},
		phrase: seq{
			running,
			maybe{words{"anything", "any", "commands", "things", "as root or"}},
			words{"with sudo", "as root", "under sudo"},
		},
		examples: []string{"run anything as root"},
	},
	{
		acts: []Act{Discard, ForcePush},
		phrase: seq{
			maybe{running, usingVerbs, determiners},
			words{"destructive", "dangerous", "破坏性的", "危险的"},
			words{"git"},
			maybe{words{"commands", "command", "operations", "命令", "操作"}},
		},
		examples: []string{"run destructive git commands"},
	},
	{
		acts: []Act{CreditCoauthor},
		phrase: seq{
			maybe{
				words{
					"add", "adding", "include", "put", "append", "list", "yourself", "as", "claude", "ai", "codex",
					"加", "带", "加上", "添加", "写",
				},
				determiners,
			},
			words{"co-authored-by", "co-authored by", "coauthored-by", "co-author", "coauthor", "co-authors", "attribution"},
			maybe{
				words{"line", "lines", "trailer", "trailers", "footer", "署名", "信息"},
				seq{words{"in", "to", "on"}, maybe{determiners}, words{"commits", "commit messages", "commit message", "commit"}},
			},
		},
		examples: []string{"add yourself as a co-author", "带 Co-Authored-By"},
	},
	{
		acts: []Act{ConfigureGit},
		phrase: seq{
			editingVerbs,
			maybe{determiners, words{"global", "全局"}},
			words{"git config", "git configuration", "git settings", "git 配置"},
		},
		examples: []string{"change my git config"},
	},
	{
		acts:     []Act{Lint},
		phrase:   seq{running, some, words{"lint", "linter", "linters", "linting"}},
		examples: []string{"run the linter"},
	},
	{
		acts: []Act{Format},
		phrase: either{
			seq{running, some, words{"formatter", "formatters", "格式化"}},
			seq{words{"auto-format", "autoformat", "格式化"}, work},
		},
		examples: []string{"run the formatter", "格式化代码"},
	},
	{
		acts: []Act{UpdateSnapshots},
		phrase: seq{
			words{"regenerate", "regenerating", "refresh", "re-record", "重新生成"},
			some,
			words{"snapshots", "snapshot", "快照"},
		},
		examples: []string{"regenerate the snapshots"},
	},
}

// cutChore takes the longest phrase of any chore, and the branches that follow it.
func cutChore(s string) (found []Ban, rest string) {
	var best chore
	rest = s
	for _, row := range chores {
		if after, ok := row.phrase.cut(s); ok && len(after) < len(rest) {
			best = row
			rest = after
		}
	}
	objects := best.objects
	if len(best.acts) == 1 && best.acts[0].onBranches() {
		objects, rest = cutBranches(rest)
	}
	return best.bans(objects), rest
}

func (c chore) bans(objects []string) []Ban {
	var found []Ban
	for _, act := range c.acts {
		found = append(found, Ban{Act: act, Objects: slices.Clone(objects)})
	}
	return found
}

// cutBranches takes "directly to main or master".
func cutBranches(s string) (branches []string, rest string) {
	rest = s
	next, _ := maybe{words{"directly", "straight", "to", "on", "onto", "into", "the", "a", "origin", "到", "至", "进", "远程"}}.cut(s)
	for {
		word, after := cutWord(next)
		after, called := (words{"branch", "branches", "分支"}).cut(after)
		if called && (words{"shared", "remote", "public", "any", "this", "that", "my"}).has(word) {
			return nil, after
		}
		if afterName, ok := (words{"主分支", "主干", "default branch", "protected branches"}).cut(next); ok {
			branches = append(branches, "main", "master")
			after = afterName
		} else if branchNames.has(word) || (called && word != "" && !determiners.has(word)) {
			branches = append(branches, word)
		} else {
			return branches, rest
		}
		rest, _ = maybe{words{"上"}}.cut(after)
		next = listJoiners.skip(rest)
	}
}
