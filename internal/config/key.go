package config

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// A key reads and writes one field of a Settings. set takes a value as TOML
// decodes it, or a string as the environment holds it.
type key struct {
	name string
	get  func() any
	set  func(any) error
}

// scalar makes a key whose value is parsed from its printed form.
func scalar[T any](name string, field *T, parse func(string) (T, error)) key {
	return key{
		name: name,
		get:  func() any { return *field },
		set: func(value any) (err error) {
			switch value.(type) {
			case []any, map[string]any:
				return errors.New("takes a single value")
			}
			*field, err = parse(strings.TrimSpace(fmt.Sprint(value)))
			return err
		},
	}
}

func boolean(name string, field *bool) key {
	return scalar(name, field, func(s string) (bool, error) {
		b, err := strconv.ParseBool(strings.ToLower(s))
		if err != nil {
			return false, fmt.Errorf("must be true or false, not %q", s)
		}
		return b, nil
	})
}

func number(name string, field *int, least int) key {
	return scalar(name, field, func(s string) (int, error) {
		n, err := strconv.Atoi(s)
		if err != nil || n < least {
			return 0, fmt.Errorf("must be a whole number from %d up, not %q", least, s)
		}
		return n, nil
	})
}

func duration(name string, field *time.Duration, least time.Duration) key {
	k := scalar(name, field, func(s string) (time.Duration, error) {
		d, err := time.ParseDuration(strings.ToLower(s))
		if err != nil || d < least {
			return 0, fmt.Errorf(`must be a length of time with its unit, such as "90s" or "10m", not %q`, s)
		}
		return d, nil
	})
	k.get = func() any { return field.String() }
	return k
}

func choice(name string, field *string, choices ...string) key {
	return scalar(name, field, func(s string) (string, error) {
		if !slices.Contains(choices, strings.ToLower(s)) {
			return "", fmt.Errorf("must be one of %s, not %q", strings.Join(choices, ", "), s)
		}
		return strings.ToLower(s), nil
	})
}

func checkedText(name string, field *string, check func(string) error) key {
	return scalar(name, field, func(s string) (string, error) { return s, check(s) })
}

// list takes an array of strings, or one string with an item on each line.
func list(name string, field *[]string) key {
	return key{
		name: name,
		get:  func() any { return append([]string{}, *field...) },
		set: func(value any) error {
			items, isArray := value.([]any)
			if s, ok := value.(string); ok {
				for line := range strings.Lines(s) {
					items = append(items, line)
				}
			} else if !isArray {
				return errors.New(`must be a list, such as ["one", "two"]`)
			}
			*field = nil
			for _, item := range items {
				s, ok := item.(string)
				if !ok {
					return fmt.Errorf("must hold only quoted text, not %v", item)
				}
				if s = strings.TrimSpace(s); s != "" {
					*field = append(*field, s)
				}
			}
			return nil
		},
	}
}

func filled(s string) error {
	if s == "" {
		return errors.New("must not be empty")
	}
	return nil
}

func word(s string) error {
	if len(s) > 64 || strings.ContainsAny(s, "\r\n") {
		return errors.New("must be a word or a short phrase, 64 bytes at most")
	}
	return filled(s)
}

func distroName(s string) error {
	const allowed = "abcdefghijklmnopqrstuvwxyz0123456789._-"
	if strings.Trim(strings.ToLower(s), allowed) != "" {
		return fmt.Errorf("must be a name from `wsl.exe -l`, not %q", s)
	}
	return nil
}

func httpURL(s string) error {
	u, err := url.Parse(s)
	if s != "" && (err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https") {
		return errors.New("must be an http:// or https:// address")
	}
	return nil
}

func temperature(s string) (string, error) {
	if t, err := strconv.ParseFloat(s, 64); err == nil && t >= 0 && t <= 2 {
		return strconv.FormatFloat(t, 'f', -1, 64), nil
	} else if s != "" {
		return "", fmt.Errorf("must be a number from 0 to 2, not %q", s)
	}
	return "", nil
}

// hasControl finds what TOML makes of "C:\temp": a control character within a line.
func hasControl(value any) bool {
	if items, ok := value.([]any); ok {
		return slices.ContainsFunc(items, hasControl)
	}
	text, _ := value.(string)
	return slices.ContainsFunc(strings.Split(text, "\n"), func(line string) bool {
		return strings.ContainsFunc(strings.TrimSpace(line), unicode.IsControl)
	})
}
