package cli

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// flagsFirst reorders a command line to "command subcommand flags -- arguments",
// since urfave/cli stops reading flags at the first argument. A subcommand
// therefore lists every flag that it takes, its parent's too.
func flagsFirst(commands []*cli.Command, args []string) []string {
	if slices.Contains(args, "--generate-bash-completion") {
		return args
	}
	var path, flags, arguments []string
	var known []cli.Flag // the flags of the commands in path
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		switch {
		case arg == "--":
			arguments = append(arguments, args...)
			args = nil
		case isFlag(arg):
			flags = append(flags, arg)
			if !needsValue(known, arg) {
				continue
			}
			if len(args) == 0 {
				return slices.Concat(path, flags) // urfave/cli reports the missing value.
			}
			flags = append(flags, args[0])
			args = args[1:]
		default:
			i := slices.IndexFunc(commands, func(c *cli.Command) bool { return c.HasName(arg) })
			if i < 0 || len(arguments) > 0 {
				arguments = append(arguments, arg)
				continue
			}
			path = append(path, arg)
			known = append(known, commands[i].Flags...)
			commands = commands[i].Subcommands
		}
	}
	if len(arguments) > 0 {
		flags = append(flags, "--")
	}
	return slices.Concat(path, flags, arguments)
}

// isFlag reports whether arg is a flag. A lone dash is not, nor is a sentence that starts with one.
func isFlag(arg string) bool {
	name, _, _ := strings.Cut(strings.TrimLeft(arg, "-"), "=")
	return strings.HasPrefix(arg, "-") && name != "" && !strings.ContainsAny(name, " \t\n")
}

// needsValue reports whether the next argument is the value of the flag arg.
func needsValue(known []cli.Flag, arg string) bool {
	name := strings.TrimLeft(arg, "-") // With "=value" after it, it matches no name.
	return slices.ContainsFunc(known, func(f cli.Flag) bool {
		doc, ok := f.(cli.DocGenerationFlag)
		return ok && doc.TakesValue() && slices.Contains(f.Names(), name)
	})
}

func jsonFlag() cli.Flag {
	return &cli.BoolFlag{Name: "json", Usage: "print JSON", DisableDefaultText: true}
}

func sessionFlag() cli.Flag {
	return &cli.StringFlag{Name: "session", Usage: "the conversation's `ID`, or the start of it (default: the current one)"}
}
