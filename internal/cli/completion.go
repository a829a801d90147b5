package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// Each script asks `kedge completion --after=WORDS` what may come next. The
// library's own way would run the half-typed command if it held a "--".
const (
	bashCompletion = `_kedge() {
  COMPREPLY=($(compgen -W "$(kedge completion --after="${COMP_WORDS[*]:0:COMP_CWORD}")" -- "${COMP_WORDS[COMP_CWORD]}"))
}
complete -o default -F _kedge kedge`
	zshCompletion = `#compdef kedge
_kedge() {
  compadd -- $(kedge completion --after="${words[1,CURRENT-1]}") || _files
}
compdef _kedge kedge`
	fishCompletion       = `complete -c kedge -a '(kedge completion --after=(commandline -opc | string join " "))'`
	powershellCompletion = `Register-ArgumentCompleter -Native -CommandName kedge, kedge.exe -ScriptBlock {
  param($word, $line, $cursor)
  $typed = $line.CommandElements | Where-Object { $_.Extent.EndOffset -lt $cursor -and "$_" -match '^[\w-]+$' }
  kedge completion "--after=$typed" | Where-Object { $_.StartsWith($word) }
}`
)

func completionCommand() *cli.Command {
	return &cli.Command{
		Name:      "completion",
		Usage:     "print a shell's completion script",
		ArgsUsage: "[bash] [zsh] [fish] [powershell]",
		Flags:     []cli.Flag{&cli.StringFlag{Name: "after", Hidden: true}},
		Action:    runCompletion,
	}
}

func runCompletion(c *cli.Context) error {
	if c.IsSet("after") {
		typed := strings.Fields(c.String("after"))
		fmt.Println(strings.Join(nextWords(c.App, typed), "\n"))
		return nil
	}
	scripts := map[string]string{
		"bash":       bashCompletion,
		"zsh":        zshCompletion,
		"fish":       fishCompletion,
		"powershell": powershellCompletion,
	}
	script, known := scripts[strings.ToLower(c.Args().First())]
	if !known || c.NArg() > 1 {
		return usageError(c, "name one shell: bash, zsh, fish or powershell")
	}
	fmt.Println(script)
	return nil
}

// nextWords lists what the command among the typed words takes: subcommands,
// flags, and the arguments that its usage spells out, such as [codex].
func nextWords(app *cli.App, typed []string) []string {
	command := &cli.Command{Subcommands: app.Commands, Flags: app.Flags}
	for _, word := range typed {
		if sub := command.Command(word); sub != nil {
			command = sub
		}
	}
	var words []string
	for _, sub := range command.Subcommands {
		if !sub.Hidden {
			words = append(words, sub.Name)
		}
	}
	for argument := range strings.FieldsSeq(command.ArgsUsage) {
		word := strings.Trim(argument, "[]")
		literal := strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") == "" // A placeholder is in capitals.
		if word != argument && literal {
			words = append(words, word)
		}
	}
	for _, flag := range command.VisibleFlags() {
		words = append(words, "--"+flag.Names()[0])
	}
	return slices.DeleteFunc(words, func(word string) bool { return slices.Contains(typed, word) })
}
