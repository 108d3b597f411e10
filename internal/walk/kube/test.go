package kube

import (
	"github.com/finalizerlint/finalizerlint/internal/bdd"
	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

// worthAnEvent are the sources of the tests that a rule could ask about.
const worthAnEvent = graph.ObjectSources | graph.FromFinalizers | graph.FromDeletion | graph.FromOutside | graph.FromCheck | graph.FromOwner | graph.FromPause

func isWorthAnEvent(from graph.Source) bool {
	return from.Has(worthAnEvent) && (!from.Has(graph.FromError) || from.Has(graph.FromCheck))
}

// Notices implements [walk.Domain].
func (d *domain) Notices(from graph.Source) bool {
	return isWorthAnEvent(from) || from.Has(graph.FromTime)
}

// Tested implements [walk.Domain].
func (d *domain) Tested(t *walk.Test, decides graph.Cond) {
	from := t.X.From
	if t.Y != nil {
		from |= t.Y.From
	}
	d.ActsOnTime = d.ActsOnTime || from.Has(graph.FromTime) && from.Has(graph.ObjectSources|graph.FromNewness)
	if t.Form == graph.IsEqual && t.Y.Kind == walk.Const && t.X.Kind == walk.Field && t.X.From == graph.FromStatus {
		d.phases[t.X.Text] = true
	}
	if isWorthAnEvent(from) && !d.WiringOnly {
		d.Emit(&graph.Event{Test: &graph.Test{Form: t.Form, Left: d.operand(t.X), Right: d.operand(t.Y), Holds: t.Holds, Decides: decides}})
	}
}

// Stored implements [walk.Domain].
func (d *domain) Stored(field *ir.Node, v *walk.Value) {
	if d.phases[field.Text] {
		if v = d.Resolve(v); v.Kind == walk.Const && v.Class == ir.String {
			d.Emit(&graph.Event{Phase: &graph.Phase{Field: field.Text, Text: v.Text}})
		}
	}
}

// operand describes a value to the rules. It gives nil for nil.
func (d *domain) operand(v *walk.Value) *graph.Operand {
	if v == nil {
		return nil
	}
	v = d.Resolve(v)
	o := d.operands.At(v.Key())
	if o != nil {
		return o
	}
	o = &graph.Operand{Class: v.Class, From: v.From, Const: v.Kind == walk.Const, Stored: v.Kind == walk.Field || v.Kind == walk.Length}
	switch v.Kind {
	case walk.Const:
		o.Text = v.Text
	case walk.Field:
		o.Field = v.Text
	default:
	}
	if v.Root != nil {
		o.Origin = d.objectOf(v.Root).Object
	}
	d.operands.Set(v.Key(), o)
	return o
}

// DoubtOf implements [walk.Domain].
func (d *domain) DoubtOf(from graph.Source, root *walk.Value) *graph.Doubt {
	doubt := &graph.Doubt{}
	switch {
	case from.Has(graph.FromLimit):
		doubt.Reason, doubt.Limit = "a test depends on something that the walk left out", true
	case from.Has(graph.FromUnseen):
		doubt.Reason = "a test depends on code that is not followed"
	case from.Has(graph.FromOld):
		doubt.Reason = "a test of the old object cannot be read"
	case from.Has(graph.FromFinalizers):
		doubt.Reason = "a test of the finalizer list cannot be read"
	case from.Has(graph.FromNotFound):
		doubt.Reason = "an error is tested in a way that cannot be read"
	case from.Has(graph.FromDeletion) && (root == nil || d.Possible(d.objectOf(root).self().Deleting.Not())):
		doubt.Reason = "a test of the deletion timestamp cannot be read"
	case from == graph.FromNewness:
		doubt.Reason = "a test tells whether the object exists yet"
	default:
		return nil
	}
	doubt.At = d.Place()
	return doubt
}

// Decide implements [walk.Domain].
func (d *domain) Decide(form graph.Form, x, y *walk.Value) (graph.Cond, bool) {
	if cond, ok := d.decideOfOld(form, x, y); ok {
		return cond, true
	}
	if form == graph.IsZero {
		return d.decideZero(x)
	}
	if x.Kind == walk.Length && y.Kind == walk.Length {
		if grown, shrunk, ok := d.compareLists(x.X, y.X); ok {
			if form == graph.IsLess {
				return d.And(grown, shrunk.Not()), true
			}
			return d.Xor(grown, shrunk).Not(), true
		}
	}
	if form != graph.IsEqual {
		return graph.False, false
	}
	if d.names[x] && d.names[y] {
		return graph.False, true // as in a search of the list, where only the same value is the same name
	}
	if y.Kind == walk.Const && x.From.Has(graph.FromNotFound) {
		return d.hasStatus(x, y.Text)
	}
	for _, pair := range [...][2]*walk.Value{{x, y}, {y, x}} {
		switch model, other := pair[0].Model, pair[1]; model := model.(type) {
		case *others:
			if !other.From.Has(graph.FromFinalizers) {
				model.seek(other)
				return graph.False, true
			}
		case updateOperation:
			return d.isOperation(other)
		case *failure:
			return d.equalErrors(other), true
		case *diff:
			if other.Kind == walk.Const && other.Text == "{}" {
				return d.isEmptyDiff(model), true
			}
		}
	}
	return graph.False, false
}

func (d *domain) decideZero(v *walk.Value) (graph.Cond, bool) {
	if _, isDiff := v.Model.(*diff); isDiff {
		return d.Atom(graph.IsZero, v, nil), true
	}
	if v.From.Has(graph.FromNotFound) && library.IsTextSearch(v.Text) && v.Y.Kind == walk.Const {
		has, ok := d.textHas(v.X, v.Y.Text)
		return has.Not(), ok
	}
	if v.Kind != walk.Field || !isObject(v.X) {
		return graph.False, false
	}
	switch o := d.objectOf(v.X); {
	case v.Text == library.DeletionField && !o.built:
		return o.self().Deleting.Not(), true
	case v.Text == "Name" && o.Fetched != nil:
		return d.filled(o).Not(), true // what the server sends has a name
	case v.From == graph.FromNewness && d.wasFound(o):
		return graph.False, true // and a UID, a resourceVersion and a creation time
	}
	return graph.False, false
}

// wasFound reports whether the one read of the object has succeeded. A read that cannot miss is that of a helper which also creates.
func (d *domain) wasFound(o *object) bool {
	return o.reads == 1 && o.Fetched != nil && o.Fetched.Read.Missing != graph.False && !d.Possible(d.Or(o.Fetched.Read.Missing, o.Fetched.Read.Failed))
}

// filled gives the condition that the read of the object succeeded.
func (d *domain) filled(o *object) graph.Cond {
	if read := o.Fetched.Read; (o.value.Kind == walk.Struct || o.emptyOnError) && o.reads == 1 {
		return d.Or(read.Missing, read.Failed).Not()
	}
	return graph.True
}

// deepEqual compares two values, which for an object and its copy tells whether an edit changed anything.
func (d *domain) deepEqual(c *walk.Call) *walk.Value {
	args := c.Args
	if last := len(args) - 1; len(args) > 2 && args[last].Kind == walk.List && len(args[last].Items) == 0 {
		args = args[:last] // options
	}
	a, b, _ := d.counterparts(d.Resolve(args[len(args)-2]), d.Resolve(args[len(args)-1]))
	if grown, shrunk, ok := d.compareLists(a, b); ok {
		return d.Boolean(d.Or(grown, shrunk).Not(), a, b)
	}
	return d.Boolean(d.Fold(a, func(a *walk.Value) graph.Cond {
		return d.Fold(b, func(b *walk.Value) graph.Cond {
			if a.Class == library.Object && b.Class == library.Object && a != b && d.probe == nil && d.update == nil {
				return d.equalObjects(d.objectOf(a), d.objectOf(b))
			}
			return d.Or(bdd.Const(a == b), d.perhapsEqual(a, b))
		})
	}))
}

func (d *domain) perhapsEqual(a, b *walk.Value) graph.Cond {
	if a == b {
		return graph.True
	}
	verdict := d.Fresh(&boolNode, a, b)
	verdict.From |= graph.FromChange
	return d.Truth(verdict)
}

func (d *domain) equalObjects(a, b *object) graph.Cond {
	grown, shrunk, ok := d.compareLists(d.finalizers(a), d.finalizers(b))
	if a.self() != b.self() || !ok {
		if len(a.pending)+len(b.pending) > 0 || a.Fetched == nil && !a.built && !b.built {
			return d.Truth(d.Fresh(&boolNode, d.finalizers(a), d.finalizers(b)))
		}
		return d.perhapsEqual(a.value, b.value)
	}
	since := max(a.copied, b.copied)
	changed := d.Or(d.happened(a, since, changedSpec|changedStatus), d.happened(b, since, changedSpec|changedStatus))
	return d.And(grown.Not(), shrunk.Not(), d.Or(changed.Not(), d.perhapsEqual(a.value, b.value)))
}

// conditionTest gives the answer of a helper that looks up a status condition.
func (d *domain) conditionTest(c *walk.Call) []*walk.Value {
	if len(c.Results) == 0 {
		return nil
	}
	conditions := c.Arg(0)
	if isObject(conditions) {
		conditions = d.field(conditions, library.StatusField, ir.Struct)
	}
	v := d.Computed(c.Ref.Text, &c.Results[0], conditions, c.Arg(1))
	if c.Ref.Meaning == library.ConditionFails {
		v = d.Boolean(d.IsZero(v), v)
	}
	return values(v)
}
