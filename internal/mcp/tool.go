package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
)

// A tool is listed to the host as it stands. Its result is plain text, which
// hosts would drop beside structured content.
type tool struct {
	Name        string `json:"name"`
	Title       string `json:"title"`
	Description string `json:"description"`
	Input       object `json:"inputSchema"`
	Annotations object `json:"annotations,omitempty"`
	Meta        object `json:"_meta,omitempty"`

	run func(c *call, ctx context.Context, arguments string) (string, error)
}

// alwaysLoaded asks Claude Code to show a tool to the model without a search for it.
func alwaysLoaded() object { return object{"anthropic/alwaysLoad": true} }

// readOnly annotates a tool that changes nothing, so a host need not ask the user about it.
func readOnly() object { return object{"readOnlyHint": true} }

// nonDestructive annotates a tool that makes changes which a host need not ask the user about.
func nonDestructive() object { return object{"destructiveHint": false, "openWorldHint": false} }

// withHandler completes a tool with its handler. The fields of In are its arguments,
// described by their doc tags. Hosts do not check arguments, so the handler does.
func withHandler[In any](run func(*call, context.Context, In) (string, error), t tool) tool {
	properties := object{}
	for field := range reflect.TypeFor[In]().Fields() {
		schema := schemaOf(field.Type)
		schema["description"] = field.Tag.Get("doc")
		properties[field.Tag.Get("json")] = schema
	}
	if t.Annotations == nil {
		t.Annotations = object{}
	}
	t.Annotations["title"] = t.Title // Claude Code's dialog looks for it here.
	t.Input = object{"type": "object", "properties": properties, "additionalProperties": false}
	t.run = func(c *call, ctx context.Context, arguments string) (string, error) {
		var in In
		decoder := json.NewDecoder(strings.NewReader(cmp.Or(arguments, "{}")))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&in); err != nil {
			return "", fmt.Errorf("the arguments do not fit the tool's schema: %w", err)
		}
		return run(c, ctx, in)
	}
	return t
}

// schemaOf returns the JSON schema of an argument's type.
func schemaOf(t reflect.Type) object {
	switch t.Kind() {
	case reflect.Bool:
		return object{"type": "boolean"}
	case reflect.Int:
		return object{"type": "integer"}
	case reflect.Slice:
		return object{"type": "array", "items": schemaOf(t.Elem())}
	default:
		return object{"type": "string"}
	}
}
