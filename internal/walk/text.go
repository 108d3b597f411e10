package walk

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/patchbody"
)

// maxText is the longest text that is tracked. Doubling a string in helper after helper must not run away.
const maxText = 1 << 14

// written gives the value of a constant in the source.
func (w *walker) written(n *ir.Node) *Value {
	if n.Site != 0 && strings.ContainsAny(n.Text, `{"/`) && patchLike(n.Text) {
		v := w.template(n.Text, nil, w.place(n.Site))
		v.node = n
		return v
	}
	v := w.constant(n.Text, n.Class)
	if n.Named != "" && v.weight == 0 && n.Text != "" && n.Text != "0" && n.Named != "time.Duration" {
		v.weight = minor(identityWeight(v)) // a value of an enumeration
	}
	return v
}

// patchLike reports whether text could be part of a patch's body, and is not, say, a finalizer's name.
func patchLike(text string) bool {
	return strings.HasPrefix(text, "/metadata/") || strings.Contains(text, `":`) || strings.Contains(text, `{"`) ||
		strings.Contains(text, `"finalizers"`) || strings.Contains(text, patchbody.ListHole)
}

func (w *walker) template(text string, lists []*Value, at *Place) *Value {
	v := w.fresh(template, library.String)
	v.text, v.elems, v.at, v.birth = text, lists, at, 0
	if patchbody.Mentions(text) || len(lists) > 0 {
		h := hashText(text)
		for _, l := range lists {
			h = mix(h, l.weight)
		}
		v.weight = major(h)
	}
	return v
}

// composer puts text together from values.
type composer struct {
	text  []byte
	lists []*Value
	holes bool
}

func (c *composer) write(text string) { c.text = append(c.text, text...) }

func (c *composer) add(v *Value) {
	switch {
	case v.kind == constant || v.kind == template:
		c.write(v.text)
		c.lists, c.holes = append(c.lists, v.elems...), c.holes || v.kind == template
	case v.kind == list:
		c.write(patchbody.ListHole)
		c.lists, c.holes = append(c.lists, v), true
	case v.class != library.Number && v.kind != candidate && v.plural && (v.from&FromFinalizers != 0 || v.class == library.String && v.text != joinedName):
		c.write(patchbody.ListHole)
		c.holes = true
	default:
		c.write(patchbody.Hole)
		c.holes = true
	}
}

// finish gives the text as a value, or nil if it is neither constant nor part of a patch.
func (w *walker) finish(c *composer, site int32) *Value {
	switch text := string(c.text); {
	case len(text) > maxText:
		return nil
	case patchLike(text) && strings.ContainsAny(text, `{["/`):
		return w.template(text, c.lists, w.place(site))
	case !c.holes:
		return w.constant(text, library.String)
	}
	return nil
}

func (w *walker) concat(n *ir.Node, x, y *Value) *Value {
	if n.Class == library.String && (x.kind == constant || x.kind == template || y.kind == constant || y.kind == template) {
		var c composer
		c.add(x)
		c.add(y)
		if v := w.finish(&c, n.Site); v != nil {
			for _, part := range []*Value{y, x} {
				if v.kind == template && part.kind == template {
					v.at = part.at
				}
			}
			return v
		}
	}
	return w.computed("+", n, x, y)
}

var verb = regexp.MustCompile(`%(?:\[(\d+)\])?[-+# 0-9.]*([a-zA-Z%])`)

// expand goes through a format, and gives each piece of text, and each verb with its argument.
func expand(format string, args *Value, onText func(string), onVerb func(letter string, arg *Value)) {
	next, end := 0, 0
	for _, match := range verb.FindAllStringSubmatchIndex(format, -1) {
		onText(format[end:match[0]])
		end = match[1]
		if match[2] >= 0 {
			next, _ = strconv.Atoi(format[match[2]:match[3]])
			next--
		}
		switch letter := format[match[4]:match[5]]; {
		case letter == "%":
			onText(letter)
			continue
		case 0 <= next && next < len(args.elems):
			onVerb(letter, args.elems[next])
		default:
			onVerb(letter, args)
		}
		next++
	}
	onText(format[end:])
}

func (w *walker) sprintf(c *call) *Value {
	format, args := c.arg(0), c.arg(1)
	slots := c.node.Kids[0].Kids
	if len(slots) == 0 {
		return nil
	}
	known := func(v *Value) bool { return v.kind == constant }
	if format.kind == template || known(format) && (patchLike(format.text) || !slices.ContainsFunc(args.elems, func(v *Value) bool { return !known(v) })) {
		var out composer
		expand(format.text, args, out.write, func(letter string, arg *Value) {
			mark := ""
			if letter == "q" && arg.class != library.Slice {
				mark = `"`
			}
			out.write(mark)
			out.add(arg)
			out.write(mark)
		})
		if v := w.finish(&out, c.node.Site); v != nil {
			return v
		}
	}
	v := w.computed(c.name, &slots[0], append([]*Value{format}, args.elems...)...)
	if known(format) {
		expand(format.text, args, func(text string) { v.solid = v.solid || text != "" }, func(string, *Value) {})
	}
	return v
}

func (w *walker) marshal(c *call) []outcome {
	s, v := c.state, c.arg(0)
	if v.kind == address {
		v = w.deref(s, v, &otherNode)
	}
	switch {
	case v.class == library.Object && !v.built:
		return yield(s, w.snapshot(s, v, c.node.Site), w.null)
	case v.kind == list || v.kind == literal && !v.isObject():
		if text := w.render(s, v, w.place(c.node.Site)); text != nil {
			return yield(s, text, w.null)
		}
	}
	return yield(s, w.opaqueResults(c, false)...)
}

// render gives the JSON of a value, with holes, or nil if it is too long.
func (w *walker) render(s *state, v *Value, at *Place) *Value {
	var out composer
	w.renderInto(&out, s, v, 0)
	if len(out.text) > maxText {
		return nil
	}
	return w.template(string(out.text), out.lists, at)
}

func (w *walker) renderInto(out *composer, s *state, v *Value, depth int) {
	const maxDepth = 8
	fields := w.jsonFields(s, v)
	switch {
	case depth > maxDepth || len(out.text) > maxText || v.isObject():
		out.write(patchbody.Hole)
	case v.kind == null:
		out.write("null")
	case v.kind == address:
		w.renderInto(out, s, w.deref(s, v, &otherNode), depth+1)
	case v.class == library.String && (v.kind == constant || v.kind == template):
		out.write(quote(v.text))
	case v.kind == literal && v.class == library.Slice:
		w.renderElements(out, s, v, depth)
	case v.kind == literal || len(fields) > 0:
		out.write("{")
		for i, f := range fields {
			if i > 0 {
				out.write(",")
			}
			out.write(quote(f.name) + ":")
			w.renderInto(out, s, f.value, depth+1)
		}
		out.write("}")
	case v.class == library.Slice && v.from&FromFinalizers != 0 && v.kind != list:
		out.write(patchbody.ListHole)
	case v.kind == constant || v.kind == list:
		out.add(v)
	default:
		out.write(patchbody.Hole)
	}
}

func (w *walker) renderElements(out *composer, s *state, v *Value, depth int) {
	if v.open && !weighty(v.elems) {
		out.write(patchbody.Hole)
		return
	}
	out.write("[")
	for i, element := range v.elems {
		if i > 0 {
			out.write(",")
		}
		w.renderInto(out, s, element, depth+1)
	}
	if v.open {
		out.write("," + patchbody.Hole)
	}
	out.write("]")
}

type jsonField struct {
	name  string
	value *Value
}

// jsonFields gives what a struct or map holds now: its literal's entries, and what was stored since.
func (w *walker) jsonFields(s *state, v *Value) []jsonField {
	var fields []jsonField
	seen := map[string]bool{}
	for _, e := range v.entries {
		seen[e.node.Text] = true
		value := w.selected(s, v, e.node.Text, &otherNode)
		switch {
		case e.node.Has(ir.OmitEmpty) && (value.kind == null || value.kind == literal && value.class == library.Slice && len(value.elems) == 0):
		case e.node.Named == "":
			fields = append(fields, jsonField{patchbody.Hole, value})
		default:
			fields = append(fields, jsonField{e.node.Named, value})
		}
	}
	for _, e := range s.heap {
		for place, value := e.place, e.value; place.kind == field; place, value = place.x, place.x {
			if place.x == v && !seen[place.text] {
				seen[place.text] = true
				name := place.text
				if v.class != library.Map && name != "" {
					name = strings.ToLower(name[:1]) + name[1:] // the tag is out of view
				}
				fields = append(fields, jsonField{name, value})
			}
		}
	}
	if v.class == library.Map && (v.open || v.shared) {
		fields = append(fields, jsonField{patchbody.Hole, w.null})
	}
	return fields
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) //nolint:errchkjson // A string always marshals.
	return string(quoted)
}
