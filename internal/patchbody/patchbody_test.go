package patchbody

import (
	"bytes"
	"encoding/json"
	"testing"
)

var cases = map[string]Body{
	`{"metadata":{"finalizers":null}}`:                                          {Effect: Nullifies},
	`{"metadata":{"\u0066inalizers" : [ ]}}`:                                    {Effect: Empties},
	`{"finalizers":null}`:                                                       {Effect: Nullifies, Bare: true},
	`{"metadata":{"finalizers":["` + Hole + `"]}}`:                              {Effect: Fixed},
	`{"metadata":{"finalizers":` + Hole + `}}`:                                  {Effect: Unclear},
	`{"metadata":{"finalizers":` + ListHole + `,"resourceVersion":""}}`:         {Effect: Resends},
	`{"metadata":{"finalizers":` + ListHole + `,"resourceVersion":"7"}}`:        {Effect: Resends, Versioned: true},
	`{"kind":"Pod","metadata":{"finalizers":["a"]}}`:                            {Effect: Fixed, Manifest: true},
	`{"metadata":{"$deleteFromPrimitiveList/finalizers":["a"]}}`:                {Effect: Removes},
	`{"metadata":{"labels":{"finalizers":null}}}`:                               {},
	`[{"op":"remove","path":"/spec/finalizers"}]`:                               {Operations: true},
	`[{"op":"remove","path":"/metadata/finalizers","value":["a"]}]`:             {Operations: true, Effect: Nullifies},
	`[{"op":"add","path":"/metadata/finalizers/-","value":"a"}]`:                {Operations: true, Effect: Appends},
	`[` + Hole + `,{"op":"remove","path":"/metadata/finalizers/0"}]`:            {Operations: true, Effect: Unclear},
	`{"Steps":[{"Verb":"remove","At":"/metadata/finalizers/` + Hole + `"}]}`:    {Operations: true, Effect: ByIndex},
	`[{"op":"test","path":"/metadata/finalizers/1"},` + removeFirst + `]`:       {Operations: true, Effect: ByIndex},
	`[{"op":"test","path":"/metadata/finalizers/0"},` + removeFirst + `]`:       {Operations: true, Effect: ByIndex, Tested: true},
	`[{"op":"replace","path":"/metadata/resourceVersion"},` + removeFirst + `]`: {Operations: true, Effect: ByIndex, Versioned: true},
}

const removeFirst = `{"op":"remove","path":"/metadata/finalizers/0"}`

func TestParse(t *testing.T) {
	for text, want := range cases {
		if got, ok := Parse(text); !ok || got != want {
			t.Errorf("Parse(%s) = %+v, %v; want %+v", text, got, ok, want)
		}
	}
	for _, text := range []string{"", "null", `send {"finalizers":null}`, `{"metadata":{"finalizers":null}`} {
		if _, ok := Parse(text); ok {
			t.Errorf("Parse accepts %q", text)
		}
	}
}

// The layout of a patch never changes what it says.
func FuzzParse(f *testing.F) {
	for text := range cases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		body, ok := Parse(text)
		var spaced bytes.Buffer
		if json.Indent(&spaced, []byte(text), " ", "\t") != nil {
			return
		}
		if again, stillOK := Parse(spaced.String()); again != body || stillOK != ok {
			t.Errorf("%s gives %+v, %v; indented it gives %+v, %v", text, body, ok, again, stillOK)
		}
	})
}
