package kube

import (
	"strconv"
	"strings"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/patchbody"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

// maxText is the longest text that is tracked. Doubling a string in helper after helper must not run away.
const maxText = 1 << 14

// maxTexts is the most things that a string may be and still be followed through a concatenation.
const maxTexts = 4

// template is text that may be part of a patch, with holes where it is not known.
type template struct {
	text string
	at   graph.Place
	// constant is true if the source has the text as it is.
	constant bool
	// owner is the object whose finalizers are in it, or nil.
	owner *object
}

func (t *template) Signature() uint64 { return walk.Hash(t.text) }

func (d *domain) newTemplate(t *template) *walk.Value {
	v := d.NewModel(t, ir.String)
	v.Active = patchbody.Mentions(t.text) || strings.Contains(t.text, patchbody.ListHole)
	return v
}

// textOf gives the text of a constant or a template.
func textOf(v *walk.Value) (string, bool) {
	if t, ok := modelOf[*template](v); ok {
		return t.text, true
	}
	return v.Text, v.Kind == walk.Const
}

// composer puts text together from values.
type composer struct {
	template
	out   strings.Builder
	holes bool
}

func (d *domain) compose(c *composer, v *walk.Value) {
	t, isTemplate := modelOf[*template](v)
	switch {
	case v.Kind == walk.Const:
		c.out.WriteString(v.Text)
		return
	case isTemplate:
		c.out.WriteString(t.text)
		if t.owner != nil {
			c.owner = t.owner
		}
		if !c.at.Valid() {
			c.at = t.at
		}
	case v.Class != ir.Number && v.Kind != walk.Modelled && (v.From.Has(graph.FromFinalizers) || v.Class == ir.String && isMadeOfSlice(v, maxTexts)):
		if c.out.WriteString(patchbody.ListHole); v.Root != nil {
			c.owner = d.objectOf(v.Root)
		}
	default:
		c.out.WriteString(patchbody.Hole)
	}
	c.holes = true
}

// isMadeOfSlice reports whether text is computed from a slice that is not known, as by strings.Join.
func isMadeOfSlice(v *walk.Value, depth int) bool {
	return v != nil && depth > 0 && v.Kind == walk.Unknown &&
		(v.Class == ir.Slice && depth < maxTexts || isMadeOfSlice(v.X, depth-1) || isMadeOfSlice(v.Y, depth-1))
}

// finish gives the text as a value, or nil if it is neither constant nor part of a patch.
func (d *domain) finish(c *composer) *walk.Value {
	switch c.text = c.out.String(); {
	case len(c.text) > maxText:
		return nil
	case patchbody.Resembles(c.text):
		if !c.at.Valid() {
			c.at = d.Place()
		}
		return d.newTemplate(&c.template)
	case !c.holes:
		return d.Constant(c.text, ir.String)
	}
	return nil
}

// eachText gives the result of an operation on each thing that a string can be, if there are few and one is known.
func (d *domain) eachText(v *walk.Value, operation func(*walk.Value) *walk.Value) *walk.Value {
	if v.Kind == walk.Choice {
		cases := d.Cases(v)
		for _, c := range cases {
			if _, known := textOf(c.Value); known && len(cases) <= maxTexts {
				return d.Map(v, operation)
			}
		}
	}
	return operation(d.Resolve(v))
}

func (d *domain) concat(n *ir.Node, x, y *walk.Value) *walk.Value {
	if n.Class != ir.String {
		return nil
	}
	return d.eachText(x, func(x *walk.Value) *walk.Value {
		return d.eachText(y, func(y *walk.Value) *walk.Value {
			left, leftKnown := textOf(x)
			right, rightKnown := textOf(y)
			if leftKnown || rightKnown {
				var c composer
				d.compose(&c, x)
				d.compose(&c, y)
				if v := d.finish(&c); v != nil {
					return v
				}
			}
			v := d.Computed("+", n, x, y)
			v.NonZero = leftKnown && left != "" || rightKnown && right != "" || x.NonZero || y.NonZero
			return v
		})
	})
}

// expand goes through a format, and gives each piece of text, and each verb with its argument, which is nil if there is none.
func expand(format string, args []*walk.Value, onText func(string), onVerb func(letter byte, arg *walk.Value)) {
	for next := 0; ; next++ {
		text, rest, _ := strings.Cut(format, "%")
		onText(text)
		end := strings.IndexFunc(rest, func(r rune) bool { return !strings.ContainsRune("[]-+# .0123456789", r) })
		if end < 0 {
			return
		}
		if index, _, explicit := strings.Cut(strings.TrimPrefix(rest[:end], "["), "]"); explicit {
			next, _ = strconv.Atoi(index)
			next--
		}
		switch format = rest[end+1:]; {
		case rest[end] == '%':
			onText("%")
			next--
		case 0 <= next && next < len(args):
			onVerb(rest[end], args[next])
		default:
			onVerb(rest[end], nil)
		}
	}
}

// sprintf is fmt.Sprintf, and fmt.Appendf to an empty slice.
func (d *domain) sprintf(c *walk.Call) []*walk.Value {
	args := c.Args
	if c.Ref.Meaning == library.Appendf {
		if args = args[1:]; d.IsZero(c.Arg(0)) != graph.True {
			d.handOver(c.Args, nil)
			return d.results(c, false)
		}
	}
	operands, listed := d.Elements(args[1])
	if !listed {
		operands = values(args[1])
	}
	return values(d.eachText(args[0], func(format *walk.Value) *walk.Value { return d.format(format, operands, 0) }))
}

// format gives the text of a format. Of its operands, those before number settled are no Choice of texts.
func (d *domain) format(format *walk.Value, operands []*walk.Value, settled int) *walk.Value {
	text, known := textOf(format)
	isPatch := known && patchbody.Resembles(text)
	for i := settled; isPatch && i < len(operands); i++ {
		if operands[i].Kind == walk.Choice && operands[i].Class == ir.String {
			return d.eachText(operands[i], func(operand *walk.Value) *walk.Value {
				chosen := values(operands...)[:i:i]
				return d.format(format, append(append(chosen, operand), operands[i+1:]...), i+1)
			})
		}
	}
	allKnown := known
	for _, operand := range operands {
		allKnown = allKnown && (operand.Kind == walk.Const || operand.Kind == walk.Modelled && operand.Class == ir.String)
	}
	if isPatch || allKnown {
		if v := d.formatted(text, operands); v != nil {
			return v
		}
	}
	v := d.Computed("sprintf", &stringNode, append(values(format), operands...)...)
	if known {
		expand(text, nil, func(text string) { v.NonZero = v.NonZero || text != "" }, func(byte, *walk.Value) {})
	}
	return v
}

func (d *domain) formatted(format string, operands []*walk.Value) *walk.Value {
	c := composer{template: template{at: d.Place()}}
	expand(format, operands, func(text string) { c.out.WriteString(text) }, func(letter byte, arg *walk.Value) {
		if arg == nil {
			arg = d.Fresh(&stringNode)
		}
		quote := ""
		if letter == 'q' && arg.Class != ir.Slice {
			quote = `"`
		}
		c.out.WriteString(quote)
		d.compose(&c, d.Resolve(arg))
		c.out.WriteString(quote)
	})
	return d.finish(&c)
}
