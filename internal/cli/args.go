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
	var path, flags, rest []string
	var known []cli.Flag
	for i := 0; i < len(args); i++ {
		arg := args[i]
		name, _, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		sub := slices.IndexFunc(commands, func(c *cli.Command) bool { return c.HasName(arg) })
		switch {
		case arg == "--":
			rest, i = append(rest, args[i+1:]...), len(args)
		case strings.HasPrefix(arg, "-") && name != "" && !strings.ContainsAny(name, " \t\n"):
			flags = append(flags, arg)
			if !hasValue && takesValue(known, name) {
				if i++; i == len(args) {
					return slices.Concat(path, flags) // reported as a missing value
				}
				flags = append(flags, args[i])
			}
		case sub >= 0 && len(rest) == 0:
			path, known, commands = append(path, arg), append(known, commands[sub].Flags...), commands[sub].Subcommands
		default:
			rest = append(rest, arg)
		}
	}
	if len(rest) > 0 {
		flags = append(flags, "--")
	}
	return slices.Concat(path, flags, rest)
}

func takesValue(flags []cli.Flag, name string) bool {
	return slices.ContainsFunc(flags, func(f cli.Flag) bool {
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
