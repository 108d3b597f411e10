// Package patchbody reads the text of a patch and says what it does to an
// object's finalizers. The text may have holes where a value is not constant.
package patchbody

import (
	"encoding/json"
	"slices"
	"strings"
)

// Holes are private-use characters, which no real patch contains.
const (
	// Hole stands for text that is not known.
	Hole = "\uE000"
	// ListHole stands for a list derived from the object's own finalizers.
	ListHole = "\uE001"
)

// Effect is what a patch does to the list.
type Effect uint8

// The effects, from the mildest to the worst.
const (
	None      Effect = iota
	Unclear          // touches the list in a way that cannot be read
	Appends          // adds one entry
	Removes          // removes one entry by its name
	ByIndex          // removes or replaces one entry by its position
	Resends          // replaces the list with one derived from it
	Fixed            // replaces the list with constant entries
	Empties          // replaces the list with []
	Nullifies        // deletes the list
)

// Wipes reports whether the effect replaces the list with something not derived from it.
func (e Effect) Wipes() bool { return e >= Fixed }

// Body is what a patch says.
type Body struct {
	Effect Effect
	// Operations is true for a JSON patch and false for a merge patch.
	Operations bool
	// Bare is true when "finalizers" stands at the top of a merge patch, outside "metadata".
	Bare bool
	// Manifest is true for a whole object, with its kind, as sent to create or apply.
	Manifest bool
	// Directed is true when a strategic patch has directives, by which the list may be more than merged.
	Directed bool
	// Versioned is true when the patch carries a resourceVersion.
	Versioned bool
	// Tested is true when a test operation covers the entries that change.
	Tested bool
}

// Mentions reports whether text could be part of a patch that matters here.
func Mentions(text string) bool {
	return strings.Contains(text, "finalizers") || strings.Contains(text, "resourceVersion") || strings.Contains(text, `\u00`)
}

// Resembles reports whether text has the syntax of part of a patch, and is not, say, a finalizer's name.
func Resembles(text string) bool {
	return strings.HasPrefix(text, "/metadata/") || strings.Contains(text, `":`) || strings.Contains(text, `{"`) ||
		strings.Contains(text, `"finalizers"`) || strings.Contains(text, ListHole) && strings.ContainsAny(text, `{["/`)
}

// NamesFinalizers reports whether text has the finalizer list as a key or a path.
func NamesFinalizers(text string) bool {
	return strings.Contains(text, `finalizers"`) || strings.Contains(text, listPath)
}

const (
	listPath    = "/metadata/finalizers"
	versionPath = "/metadata/resourceVersion"
)

type object = map[string]json.RawMessage

// Parse reads a patch. It returns false for text that is not one.
func Parse(text string) (Body, bool) {
	data := []byte(quoteHoles(text))
	if operations, ok := decode[[]json.RawMessage](data); ok {
		return parseOperations(operations), true
	}
	top, ok := decode[object](data)
	if !ok {
		return Body{}, false
	}
	if body, ok := parseEnvelope(top); ok {
		return body, true
	}
	return parseMerge(top), true
}

func decode[T any](data []byte) (value T, ok bool) {
	var decoded *T // stays nil for null
	if json.Unmarshal(data, &decoded) != nil || decoded == nil {
		return value, false
	}
	return *decoded, true
}

// quoteHoles makes a string of each hole that stands where a value should.
func quoteHoles(text string) string {
	var out strings.Builder
	inString, escaped := false, false
	for _, r := range text {
		switch {
		case escaped:
			escaped = false
		case inString && r == '\\':
			escaped = true
		case r == '"':
			inString = !inString
		case !inString && (string(r) == Hole || string(r) == ListHole):
			out.WriteString(`"` + string(r) + `"`)
			continue
		}
		out.WriteRune(r)
	}
	return out.String()
}

func parseMerge(top object) Body {
	_, manifest := top["kind"]
	metadata, nested := decode[object](top["metadata"])
	if !nested {
		metadata = top
	}
	body := Body{Bare: !nested, Manifest: manifest}
	if version, ok := decode[string](metadata["resourceVersion"]); ok && version != "" {
		body.Versioned = true
	}
	if list, ok := metadata["finalizers"]; ok {
		body.Effect = replacement(list)
		for key := range metadata {
			body.Directed = body.Directed || strings.HasPrefix(key, "$") || key == Hole
		}
	} else if _, ok := metadata["$deleteFromPrimitiveList/finalizers"]; ok {
		body.Effect = Removes
	}
	if _, open := metadata[Hole]; open && body.Effect == Resends {
		body.Effect = Unclear // the unknown key may be the resourceVersion
	}
	return body
}

func replacement(value json.RawMessage) Effect {
	entries, isList := decode[[]json.RawMessage](value)
	switch {
	case strings.Contains(string(value), ListHole):
		return Resends
	case string(value) == "null":
		return Nullifies
	case !isList:
		return Unclear
	case len(entries) == 0:
		return Empties
	}
	return Fixed
}

// parseEnvelope reads a JSON patch that a client library wraps in a request of its own.
func parseEnvelope(top object) (Body, bool) {
	var found []Body
	for _, value := range top {
		if operations, ok := decode[[]json.RawMessage](value); ok {
			if body := parseOperations(operations); body.Effect > Unclear {
				found = append(found, body)
			}
		}
	}
	if len(found) != 1 {
		return Body{}, false
	}
	return found[0], true
}

func parseOperations(operations []json.RawMessage) Body {
	body := Body{Operations: true}
	var tests, changes []string
	unreadable := false
	for _, raw := range operations {
		op, path, value := parseOperation(raw)
		switch {
		case op == "" || path == "":
			unreadable = true
		case path == versionPath:
			body.Versioned = true
			body.Tested = body.Tested || op == "test"
		case path != listPath && !strings.HasPrefix(path, listPath+"/"):
		case op == "test":
			tests = append(tests, path)
		default:
			changes = append(changes, path)
			body.Effect = max(body.Effect, operationEffect(op, path, value))
		}
	}
	untested := func(path string) bool { return !strings.HasSuffix(path, "/-") && !slices.Contains(tests, path) }
	if slices.Contains(tests, listPath) || len(tests) > 0 && !slices.ContainsFunc(changes, untested) {
		body.Tested = true
	}
	if unreadable && body.Effect != None {
		body.Effect = Unclear // the operation that cannot be read may be the test
	}
	return body
}

// parseOperation finds the verb and the path by their values, as the structs
// that projects define for an operation name these fields in many ways.
func parseOperation(raw json.RawMessage) (op, path string, value json.RawMessage) {
	fields, _ := decode[object](raw)
	for key, field := range fields {
		text, _ := decode[string](field)
		switch {
		case strings.EqualFold(key, "value"):
			value = field
		case slices.Contains([]string{"add", "remove", "replace", "test"}, text):
			op = max(op, text)
		case strings.HasPrefix(text, "/"):
			path = max(path, text)
		}
	}
	return op, path, value
}

func operationEffect(op, path string, value json.RawMessage) Effect {
	switch {
	case path == listPath && op == "remove":
		return Nullifies
	case path == listPath:
		return replacement(value)
	case op == "add":
		return Appends
	}
	return ByIndex
}
