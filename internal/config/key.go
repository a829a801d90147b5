package config

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A key reads and writes one field of a Settings. Its set function takes a value
// as TOML decodes it, or a string as the environment holds it.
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

// boolean makes a key that takes true or false.
func boolean(name string, field *bool) key {
	return scalar(name, field, func(s string) (bool, error) {
		b, err := strconv.ParseBool(strings.ToLower(s))
		if err != nil {
			return false, fmt.Errorf("must be true or false, not %q", s)
		}
		return b, nil
	})
}

// number makes a key that takes a whole number from least up.
func number(name string, field *int, least int) key {
	return scalar(name, field, func(s string) (int, error) {
		n, err := strconv.Atoi(s)
		if err != nil || n < least {
			return 0, fmt.Errorf("must be a whole number from %d up, not %q", least, s)
		}
		return n, nil
	})
}

// duration makes a key that takes a length of time from least up.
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

// choice makes a key that takes one of a few words, in any letter case.
func choice(name string, field *string, choices ...string) key {
	return scalar(name, field, func(s string) (string, error) {
		if !slices.Contains(choices, strings.ToLower(s)) {
			return "", fmt.Errorf("must be one of %s, not %q", strings.Join(choices, ", "), s)
		}
		return strings.ToLower(s), nil
	})
}

// checkedText makes a key that takes any text that check accepts.
func checkedText(name string, field *string, check func(string) error) key {
	return scalar(name, field, func(s string) (string, error) { return s, check(s) })
}

// list makes a key that takes an array of strings, or one string with an item on
// each line. Blank items are dropped.
func list(name string, field *[]string) key {
	return key{
		name: name,
		get:  func() any { return append([]string{}, *field...) }, // An empty list prints as [], not null.
		set: func(value any) error {
			items, err := listItems(value)
			if err != nil {
				return err
			}
			*field = nil
			for _, item := range items {
				item = strings.TrimSpace(item)
				if item != "" {
					*field = append(*field, item)
				}
			}
			return nil
		},
	}
}

func listItems(value any) ([]string, error) {
	if lines, ok := value.(string); ok {
		return strings.Split(lines, "\n"), nil
	}
	array, ok := value.([]any)
	if !ok {
		return nil, errors.New(`must be a list, such as ["one", "two"]`)
	}
	var items []string
	for _, element := range array {
		item, ok := element.(string)
		if !ok {
			return nil, fmt.Errorf("must hold only quoted text, not %v", element)
		}
		items = append(items, item)
	}
	return items, nil
}
