package kube

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/patchbody"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

// marshal is json.Marshal.
func (d *domain) marshal(c *walk.Call) []*walk.Value {
	v := c.Arg(0)
	if v.Kind == walk.Pointer || v.IsBox() {
		v = d.Deref(v, &otherNode)
	}
	return d.EachPointee(v, func(v *walk.Value) []*walk.Value {
		switch {
		case v.Class == library.Object && !d.objectOf(v).built:
			return values(d.NewModel(d.snapshot(d.objectOf(v)), ir.Slice), d.Nil)
		case (v.Kind == walk.Struct || v.Kind == walk.List) && !isObject(v):
			return values(d.render(v), d.Nil)
		}
		return d.results(c, false)
	})
}

// decodeCopy is json.Unmarshal and its kin. An object that is filled from the JSON or the content of another is a copy of that.
func (d *domain) decodeCopy(c *walk.Call) []*walk.Value {
	from, into := d.Resolve(c.Arg(len(c.Args)-2)), d.Resolve(c.Arg(len(c.Args)-1))
	var source *object
	if marshalled, ok := modelOf[*snapshot](from); ok {
		source = marshalled.of
	} else if from.Class == ir.Map && from.From == graph.FromObject && from.Root != nil && from.X == from.Root {
		source = d.objectOf(from.Root)
	}
	if source == nil || source.built || into.Class != library.Object || into.Kind != walk.Struct {
		return d.opaque(c)
	}
	d.Overwrite(into, source.value, c.Stmt)
	return values(d.Nil)
}

// holdsPatchText reports whether v holds the path or the text of a patch of finalizers.
func (d *domain) holdsPatchText(v *walk.Value) (found bool) {
	d.EachHeld(v, func(held *walk.Value) {
		_, isTemplate := modelOf[*template](held)
		found = found || isTemplate
	})
	return found
}

// renderer writes the JSON of a value, with holes.
type renderer struct {
	composer
	d *domain
	// open is a condition on which the text depends and that the paths do not settle. The text then has all that it may have.
	open graph.Cond
}

// render gives the JSON of a value. Where that depends on the path and names finalizers, the paths are split.
func (d *domain) render(v *walk.Value) *walk.Value {
	const maxSplits = 5
	return d.renderWithin(v, maxSplits)
}

func (d *domain) renderWithin(v *walk.Value, splits int) *walk.Value {
	r := renderer{d: d}
	r.value(v, 0)
	if r.text, r.at = r.out.String(), d.Place(); len(r.text) > maxText {
		return d.Fresh(&sliceNode, v)
	}
	switch again := func() []*walk.Value { return values(d.renderWithin(v, splits-1)) }; {
	case r.open == graph.False || !patchbody.NamesFinalizers(r.text) && !strings.Contains(r.text, patchbody.ListHole):
		return d.newTemplate(&r.template)
	case splits > 0:
		return d.Branch(r.open, again, again)[0]
	}
	r.text = `{"metadata":{"finalizers":` + patchbody.Hole + `}}`
	return d.newTemplate(&r.template)
}

// may reports whether cond can hold, and notes if it can fail to as well.
func (r *renderer) may(cond graph.Cond) bool {
	cond = r.d.Decided(r.d.Here, cond)
	if cond != graph.True && r.open == graph.False {
		r.open = cond
	}
	return cond != graph.False
}

// settle gives one thing that v can be: one that has structure, if there is one.
func (r *renderer) settle(v *walk.Value) *walk.Value {
	cases := r.d.Cases(v)
	i := slices.IndexFunc(cases, func(c walk.Case) bool {
		return c.Value.Kind != walk.Unknown && c.Value.Kind != walk.Field && c.Value.Kind != walk.Bool
	})
	if len(cases) == 1 {
		return cases[0].Value
	}
	if i < 0 || !v.Active && (v.Class == ir.Number || v.Class == ir.Bool) {
		return r.d.Fresh(&ir.Node{Class: v.Class}, v)
	}
	if active := slices.IndexFunc(cases, func(c walk.Case) bool { return c.Value.Active }); active >= 0 {
		i = active
	}
	r.may(cases[i].When)
	return cases[i].Value
}

func (r *renderer) value(v *walk.Value, depth int) {
	const maxDepth = 8
	if v.Class != ir.Slice || !v.From.Has(graph.FromFinalizers) || !r.isFinalizerList(v) {
		v = r.settle(v)
	}
	text, isText := textOf(v)
	switch {
	case depth > maxDepth || r.out.Len() > maxText || isObject(v):
		r.out.WriteString(patchbody.Hole)
	case v.Kind == walk.Nil:
		r.out.WriteString("null")
	case v.Kind == walk.Pointer || v.IsBox():
		r.value(r.d.Deref(v, &otherNode), depth+1)
	case isText && v.Class == ir.String:
		r.out.WriteString(quote(text))
	case v.Kind == walk.List && !r.isFinalizerList(v):
		r.elements(v, depth)
	case v.Class == ir.Map && v.Kind == walk.Struct:
		r.entries(v, depth)
	case v.Kind == walk.Struct:
		r.fields(v, depth)
	case v.Kind == walk.Const || v.Class == ir.Slice:
		r.d.compose(&r.composer, v)
	default:
		r.out.WriteString(patchbody.Hole)
	}
}

// isFinalizerList reports whether a slice is derived from an object's finalizers, on every path.
func (r *renderer) isFinalizerList(v *walk.Value) bool {
	derived := graph.False
	for _, item := range r.d.Items(v) {
		if item.GroupOf() != nil {
			derived = r.d.Or(derived, groupOf(item).isKept(item.When))
		} else if item.Spread && item.Value.From.Has(graph.FromFinalizers) {
			derived = r.d.Or(derived, item.When)
		}
	}
	return derived != graph.False && (v.Kind == walk.List && r.d.Possible(derived) || !r.d.Possible(derived.Not()))
}

func (r *renderer) elements(v *walk.Value, depth int) {
	if !v.Active && slices.ContainsFunc(v.Items, func(item walk.Item) bool { return item.Spread }) {
		r.out.WriteString(patchbody.Hole)
		return
	}
	separator := "["
	for i, item := range v.Items {
		if r.may(r.d.Stays(v.Items, i)) {
			r.out.WriteString(separator)
			r.value(item.Value, depth+1)
			separator = ","
		}
	}
	r.close(separator, "[", "]")
}

func (r *renderer) close(separator, opening, closing string) {
	if separator == opening {
		r.out.WriteString(opening)
	}
	r.out.WriteString(closing)
}

func (r *renderer) entries(v *walk.Value, depth int) {
	separator, items := "{", r.d.Items(v)
	for i, item := range items {
		if !r.may(r.d.Stays(items, i)) {
			continue
		}
		key, known := textOf(item.Member())
		if !known || item.Spread {
			key = patchbody.Hole
		}
		r.out.WriteString(separator + quote(key) + ":")
		r.value(item.Value, depth+1)
		separator = ","
	}
	r.close(separator, "{", "}")
}

func (r *renderer) fields(v *walk.Value, depth int) {
	separator := "{"
	for _, name := range v.Fields() {
		value := r.d.Get(v, name, &otherNode)
		key := strings.ToLower(name[:1]) + name[1:] // unless the literal names the field, its tag is out of view
		if i := slices.IndexFunc(v.Node.Operands, func(entry ir.Node) bool { return entry.Text == name }); i >= 0 {
			entry := &v.Node.Operands[i]
			if key = entry.Type; entry.Has(ir.OmitEmpty) && r.d.IsZero(value) == graph.True {
				continue
			}
		}
		r.out.WriteString(separator + quote(key) + ":")
		r.value(value, depth+1)
		separator = ","
	}
	r.close(separator, "{", "}")
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) //nolint:errchkjson // A string always marshals.
	return string(quoted)
}
