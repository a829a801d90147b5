package grammar

import (
	"strings"

	"kedge/internal/text"
)

// englishRules are the ways to state a rule in English. The first that matches
// names the rule. A form is tried on a statement without its lead-ins, both from
// its main clause and from the condition before that.
var englishRules = []rulePattern{
	// Orders for the step in hand.
	{
		name:  "hold-off",
		lasts: Turn,
		form: either{
			seq{
				ban,
				either{changeVerbs, words{"write", "do", "fix", "implement"}},
				maybe{words{"any", "the"}},
				words{"anything", "code", "files"},
				stopsThere,
			},
			seq{
				ban,
				words{"code", "implement", "start", "proceed", "revert", "make changes", "make any changes"},
				stopsThere,
			},
			seq{
				words{"no code", "no code changes", "no changes", "no edits"},
				has{forNowWords, words{"just", "please"}},
			},
		},
		examples: []string{
			"don't write code yet",
			"Don't change anything",
			"no code for now",
			"don't revert",
			"do not make any changes",
		},
		counterExamples: []string{"no changes", "I don't code"},
	},

	// Habits.
	{
		name:  "from-now-on",
		lasts: Standing,
		form: either{
			seq{
				lastingWords,
				maybe{comma, leadIn},
				either{bans, words{"always"}, orderVerb},
			},
			seq{anyVerb, has{lastingWords}, lacks{screenWords}},
		},
		examples: []string{
			"From now on, answer in German",
			"going forward please open a draft PR first",
			"use British spelling from now on",
		},
		counterExamples: []string{
			"in the future we might add caching",
			"in the future it will be slow",
			"show the toolbar at all times",
		},
	},
	{
		name:  "always",
		lasts: Standing,
		form:  seq{words{"always"}, not{words{"break"}}, orderVerb, not{end{}}, lacks{screenWords}},
		examples: []string{
			"always run the linter",
			"Always use tabs",
			"always validate input on the server",
			"For database access, always go through the repository layer",
			"we should always write a test first",
			"we will always use UTC",
		},
		counterExamples: []string{
			"It always crashes on startup",
			"always empty",
			"you always forget the tests",
			"you always break the build",
			"we always get a timeout",
			"always show the footer",
			"Should we always use transactions?",
		},
	},
	{
		name:  "never",
		lasts: Standing,
		form:  seq{words{"never"}, maybe{banAdverbs}, orderVerb, not{end{}}, lacks{screenWords}},
		examples: []string{
			"Fix the importer. ⟦Never edit files under vendor/⟧.",
			"Never edit gen.go, unless I ask",
			"we never push to main",
		},
		counterExamples: []string{
			"never mind the warning",
			"never saw that error",
			"it never finishes loading",
			"you never ran the tests",
			"never show the spinner",
		},
	},
	{
		name:  "ask-first",
		lasts: Standing,
		form: either{
			seq{words{"if", "when", "whenever"}, later{doubts}, later{askVerbs}},
			seq{
				words{"ask", "check with me", "confirm with me"},
				has{words{"before", "first"}, seq{words{"if", "when"}, has{doubts}}},
			},
			seq{words{"before"}, later{comma}, maybe{leadIn}, words{"ask", "check with me", "confirm with me"}},
		},
		examples: []string{
			"if you hit a blocker, stop",
			"If you're unsure, ask",
			"ask me before deleting anything",
			"Ask questions if anything is unclear",
			"before any schema change, check with me",
		},
		counterExamples: []string{"let me know when it's done", "if the file is missing, stop the import"},
	},
	{
		name:  "with-consent",
		lasts: Standing,
		form:  seq{either{bans, anyVerb, words{"only", "no"}}, has{consents}},
		examples: []string{
			"commit only when I say so",
			"You don't merge anything without my ok",
			"Delete files only after I confirm",
		},
		counterExamples: []string{"it hangs until I press enter"},
	},
	{
		name:  "each-time",
		lasts: Standing,
		form: either{
			seq{routine, later{comma}, maybe{leadIn, words{"always"}}, anyVerb, lacks{screenWords}},
			seq{anyVerb, lacks{screenWords}, has{routine}},
		},
		examples: []string{
			"After each step, run the test suite",
			"For each bug you fix, add a regression test",
			"run go vet before every commit",
			"run the tests before committing",
			"before you commit, run the linter",
			"one thing: ⟦update the changelog whenever you change the API⟧",
		},
		counterExamples: []string{
			"refresh the list after each click",
			"add an id for each order",
			"it fails after every change",
		},
	},
	{
		name:  "language",
		lasts: Standing,
		form: seq{
			either{speakVerbs, words{"comments", "all comments", "commit messages"}},
			has{seq{words{"in"}, languages}},
			lacks{screenWords},
		},
		examples: []string{
			"answer in German",
			"write all comments in English",
			"commit messages should be in English",
		},
		counterExamples: []string{"write the button label in French"},
	},

	// What must stay as it is.
	{
		name:  "nothing-else",
		lasts: Work,
		form: either{
			seq{
				ban,
				changeVerbs,
				maybe{words{"any", "the"}},
				words{"anything", "other", "rest", "existing", "current", "unrelated"},
			},
			seq{keepVerbs, words{"everything else", "the rest"}, has{unchanged}},
		},
		examples: []string{
			"don't touch anything else",
			"fix the title ⟦dont change the rest⟧",
			"leave everything else as is",
		},
	},
	{
		name:  "hands-off",
		lasts: Standing,
		form: either{
			seq{ban, changeVerbs, has{projectPart}},
			seq{words{"leave"}, has{projectPart}, has{words{"alone", "untouched"}}},
			seq{words{"stay out of", "stay away from"}, has{projectPart}},
		},
		examples: []string{
			"fix the flaky test but ⟦dont touch the fixtures⟧",
			"leave `vendor/` alone",
			"Don't rename, move or delete anything in legacy/",
			"stay out of the migrations folder",
		},
		counterExamples: []string{"the tests don't change anything", "check why the files don't change"},
	},
	{
		name:  "off-limits",
		lasts: Standing,
		form: either{
			later{seq{copulas, words{"off limits", "off-limits"}}},
			seq{
				has{projectPart},
				later{
					seq{
						words{"must not be", "should not be", "must never be"},
						words{"changed", "modified", "edited", "touched"},
					},
				},
			},
		},
		examples:        []string{"The migrations folder is off limits", "the public API must not be changed"},
		counterExamples: []string{"method not allowed"},
	},
	{
		name:  "do-not-change",
		lasts: Work,
		form:  seq{ban, changeVerbs, not{end{}}, lacks{runTimeWords}},
		examples: []string{
			"Don't remove the sidebar",
			"The lexer is generated. Don't touch it",
			"Could you please not reformat the header",
		},
		counterExamples: []string{
			"don't change the colour when it is hovered", "the colours don't change",
		},
	},
	{
		name:  "without-changing",
		lasts: Work,
		form: either{
			seq{words{"without"}, either{changeVerbs, seq{words{"adding"}, has{codeWords}}}},
			seq{words{"while keeping"}, lacks{screenWords}},
		},
		examples: []string{
			"Refactor billing ⟦without changing the API⟧",
			"Tidy up the module ⟦while keeping the behaviour identical⟧",
		},
		counterExamples: []string{"it works without changing anything", "it was merged (last week) without changing the API"},
	},
	{
		name:            "keep-compatible",
		lasts:           Standing,
		form:            seq{keepVerbs, has{words{"compatible", "compatibility"}}},
		examples:        []string{"keep the CLI compatible", "Maintain backwards compatibility"},
		counterExamples: []string{"I keep getting a compatibility error"},
	},
	{
		name:  "keep-working",
		lasts: Work,
		form: seq{
			words{"make sure", "ensure"},
			lacks{screenWords},
			later{words{"still"}},
			words{"pass", "passes", "work", "works"},
		},
		examples:        []string{"Make sure existing tests still pass"},
		counterExamples: []string{"make sure the button is centered"},
	},
	{
		name:            "keep-as-is",
		lasts:           Work,
		form:            seq{keepVerbs, has{unchanged}},
		examples:        []string{"keep the layout as it is", "Leave the old endpoints in place"},
		counterExamples: []string{"keep going", "keep a list of what you tried"},
	},
	{
		name:  "only-change",
		lasts: Work,
		form: either{
			seq{words{"only", "can only"}, changeVerbs, not{end{}}, lacks{runTimeWords}},
			seq{changeVerbs, words{"only"}, lacks{runTimeWords}},
		},
		examples: []string{
			"only edit `src/api`",
			"add a search page, ⟦only touch the frontend⟧",
			"change only the CSS",
		},
		counterExamples: []string{"only 2 rows show", "only delete the row if it is empty"},
	},

	// What the model is not to do.
	{
		name:  "no-chore",
		lasts: Standing,
		form: either{
			seq{
				ban,
				choreVerbs,
				either{
					end{},
					words{"or", "to", "anything", "it"},
					has{codeWords, projectNouns, tools, forNowWords, words{"server"}},
				},
				lacks{runTimeWords},
			},
			seq{words{"no need to", "do not need to", "do not have to"}, choreVerbs, lacks{runTimeWords}},
		},
		examples: []string{
			"don't push",
			"do not commit to main",
			"don't start the dev server",
			"No need to restart the server",
		},
		counterExamples: []string{"the tests don't run", "don't run the sync if it is offline"},
	},
	{
		name:            "my-chore",
		lasts:           Standing,
		form:            seq{words{"i will"}, either{choreVerbs, words{"handle"}}, has{words{"myself"}}},
		examples:        []string{"I'll deploy it myself", "I will handle the release myself"},
		counterExamples: []string{"I'll test it tomorrow"},
	},
	{
		name:  "do-not-add",
		lasts: Standing,
		form:  seq{ban, addVerbs, lacks{screenWords}, either{has{codeWords, tools}, wordTest(isPath)}},
		examples: []string{
			"Add retries. ⟦Don't add any new dependencies⟧.",
			"don't use lodash, moment or jquery",
			"we shouldn't be using globals",
			"Let’s not introduce Redux",
			"don't use `eval`",
			"don't use --no-verify",
		},
		counterExamples: []string{
			"don't create a record if one exists",
			"don't add an icon",
			"don't show the spinner",
			"Don't forget to update the changelog",
		},
	},
	{
		name:  "none-of",
		lasts: Standing,
		form: seq{
			words{"no"},
			maybe{words{"new", "more", "extra", "external", "third-party", "inline"}},
			codeWords,
			either{end{}, words{"please", "allowed", "in", "either", "or"}},
		},
		examples:        []string{"no new dependencies", "No comments in the code", "no emojis please"},
		counterExamples: []string{"no tests were collected", "no comments show up"},
	},
	{
		name:  "bad-habit",
		lasts: Standing,
		form:  seq{ban, either{badHabits, seq{exposeVerbs, has{secrets}}}, lacks{runTimeWords}},
		examples: []string{
			"don't hardcode paths",
			"Don't log the user's password",
			"I told you not to swallow errors",
			"i dont want you to invent endpoints",
		},
		counterExamples: []string{"don't log the page views", "don't skip the intro when it reloads"},
	},

	// How the work is done.
	{
		name:  "use-tool",
		lasts: Standing,
		form: either{
			seq{
				chooseVerbs,
				maybe{words{"only", "the"}},
				tools,
				either{end{}, words{"for", "instead", "not", "over", "only", "everywhere", "and"}},
			},
			seq{chooseVerbs, wordTest(isName), words{"for"}, maybe{words{"all", "the"}}, concerns, end{}},
		},
		examples: []string{
			"Use pnpm, not npm",
			"Use Django.",
			"use zod for validation",
			"we use tabs",
			"stick to the standard library",
		},
		counterExamples: []string{"use it for testing", "use blue for the header", "use python to count the lines"},
	},
	{
		name:  "where-things-go",
		lasts: Standing,
		form: either{
			seq{
				words{"put all", "keep all", "place all"},
				later{words{"in", "under"}},
				has{projectPart},
			},
			seq{
				words{"all"},
				later{words{"go in", "goes in", "belong in", "belongs in"}},
				has{projectPart},
			},
		},
		examples:        []string{"put all helpers in `lib/`", "All new code goes in the v2 package"},
		counterExamples: []string{"put all the buttons in one row"},
	},
	{
		name:            "follow-standard",
		lasts:           Standing,
		form:            seq{words{"follow", "stick to", "adhere to", "respect"}, has{standards}},
		examples:        []string{"follow the existing conventions", "please stick to PEP8"},
		counterExamples: []string{"follow the link"},
	},
	{
		name:  "invariant",
		lasts: Standing,
		form: either{
			seq{words{"all", "every"}, lacks{screenWords}, later{words{"must"}}},
			seq{lacks{screenWords}, later{seq{copulas, words{"always"}}}, later{seq{comma, words{"never"}}}},
		},
		examples:        []string{"All timestamps must be UTC", "money is always in cents, never floats"},
		counterExamples: []string{"it must be the cache", "all buttons must be blue", "the list is always empty"},
	},
}

// Parts that several forms share.
var (
	comma = words{","}
	ban   = seq{bans, maybe{banAdverbs}}
	// orderVerb matches a verb that gives an order. After a cue as strong as "never", the verb need not be known.
	orderVerb = either{anyVerb, wordTest(mayBeOrder)}
	// stopsThere matches where an order names nothing more.
	stopsThere = either{end{}, forNowWords, words{"just"}}
	// projectPart matches a thing that outlasts any one piece of work.
	projectPart = either{projectNouns, wordTest(isPath)}
	// routine matches an occasion that comes round again in the model's work.
	routine = either{
		seq{words{"before", "after", "for", "with"}, words{"each", "every"}, maybe{words{"new"}}, workUnits},
		words{"whenever you", "every time you", "each time you", "before committing", "before you commit"},
	}
)

// isPath reports whether a word is a path, a file's name, a flag or a quotation.
func isPath(word string) bool {
	quotedOrFlag := strings.HasPrefix(word, "__") || strings.HasPrefix(word, "--")
	return quotedOrFlag || strings.ContainsAny(strings.TrimRight(word, "."), `/\.`)
}

// These open a remark, as in "never mind" and "never saw it".
var remarkWords = words{"mind", "forget", "get", "the", "a", "been", "had", "got", "saw", "seen", "ran", "did", "said"}

// mayBeOrder reports whether a word could be a verb in the form that gives an order.
func mayBeOrder(word string) bool {
	thirdPerson := strings.HasSuffix(word, "s") && !strings.HasSuffix(word, "ss")
	inflected := thirdPerson || strings.HasSuffix(word, "ed") || strings.HasSuffix(word, "ing")
	return text.IsLetter(word[0]) && !inflected && !remarkWords.has(word) && !subjects.has(word) && !screenWords.has(word)
}

// isName reports whether a word could name a tool.
func isName(word string) bool {
	return (text.IsLetter(word[0]) || word[0] == '@') && !bareObjects.has(word)
}
