package text

import "strings"

// urlPassword finds the password in a URL whose scheme ends at the given byte.
func urlPassword(s string, at int) secret {
	if !strings.HasPrefix(s[at:], "://") {
		return secret{}
	}
	// A web address may have an @ in its path. Any other is likelier to have a / in its password.
	isWeb := endsIn(s[:at], "http") || endsIn(s[:at], "https")
	at += len("://")
	const longestAuthority = 512
	authority := Head(s[at:], longestAuthority)
	authority = authority[:span(authority, func(c byte) bool { return isVisible(c) && (c != '/' || !isWeb) })]
	colon := strings.IndexByte(authority, ':')
	if slash := strings.IndexByte(authority, '/'); slash >= 0 && (slash < colon || strings.Contains(authority[:slash], "@")) {
		authority = authority[:slash]
	}
	host := strings.LastIndexByte(authority, '@')
	if colon < 0 || host < colon {
		return secret{}
	}
	return secret{at + colon + 1, at + host}
}

// A passwordCommand is a program that takes a password as an argument.
type passwordCommand struct {
	program  string // how its name starts
	flag     string
	longFlag string // another name for the flag, if it has one
	attached bool   // The password follows the flag with no space.
	withUser bool   // The argument is "user:password".
}

var passwordCommands = []passwordCommand{
	{program: "mysql", flag: "-p", attached: true},
	{program: "mariadb", flag: "-p", attached: true},
	{program: "7z", flag: "-p", attached: true},
	{program: "mongo", flag: "-p"},
	{program: "sshpass", flag: "-p"},
	{program: "login", flag: "-p"},
	{program: "redis-cli", flag: "-a"},
	{program: "sqlcmd", flag: "-P"},
	{program: "zip", flag: "-P"},
	{program: "unzip", flag: "-P"},
	{program: "curl", flag: "-u", longFlag: "--user", withUser: true},
}

// commandPassword finds the password that the word m.text[at:end] announces as a
// flag. If the word names a program instead, it remembers the program.
func (m *masker) commandPassword(at, end int) secret {
	word := m.text[at:end]
	if word[0] != '-' {
		for i := range passwordCommands {
			program := passwordCommands[i].program
			if word[0] == program[0] && strings.HasPrefix(word, program) {
				m.command = &passwordCommands[i]
			}
		}
		return secret{}
	}
	if m.command == nil {
		return secret{}
	}
	command := *m.command
	switch {
	case word == command.longFlag:
		at = end
	case strings.HasPrefix(word, command.flag):
		at += len(command.flag)
	default:
		return secret{}
	}
	if !command.attached {
		at += span(m.text[at:], isBlank)
	}
	at, v := readValue(m.text, at)
	if command.withUser {
		user, password, _ := strings.Cut(v.text, ":")
		at += len(user) + 1
		v.text = password
	}
	if v.text == "" {
		return secret{}
	}
	m.command = nil // A later flag of that name belongs to another program, as in "sshpass -p X ssh -p 22".
	if v.isPlaceholder() && !strings.EqualFold(v.text, "password") {
		return secret{}
	}
	return v.place(m.text, at)
}
