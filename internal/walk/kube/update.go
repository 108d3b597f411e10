package kube

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

// Predicates and webhooks compare an old object with a new one. In an update that the walk makes up, a test of
// a part of the old one is put to the same part of the new one. Any other test of the old one is in doubt.

// update is two versions of an object that are the same but for their finalizers and some fields.
type update struct {
	old, now *object
	differs  []string
}

func (d *domain) makeUpdate(old, now *object, differs ...string) {
	old.value.From |= graph.FromOld
	d.update = &update{old, now, differs}
}

// counterpart gives what v would be if it were taken from the new object, or nil if that is not sure to be the same.
func (d *domain) counterpart(v *walk.Value) *walk.Value {
	if v == nil || !v.From.Has(graph.FromOld) {
		return v
	}
	if v = d.Resolve(v); v.Kind == walk.Choice {
		return nil
	} else if !v.From.Has(graph.FromOld) {
		return v
	}
	u, typed := d.update, &ir.Node{Class: v.Class, Type: v.Type}
	if v.Kind == walk.Field && v.X == u.old.value {
		switch {
		case slices.Contains(u.differs, v.Text):
			return nil
		case library.IsMetaField(v.Text):
			return d.meta(u.now, v.Text)
		}
		return d.Get(u.now.value, v.Text, typed)
	}
	x, y := d.counterpart(v.X), d.counterpart(v.Y)
	switch {
	case x == nil || v.Y != nil && y == nil || x.Kind == walk.Choice:
	case v.IsElement():
		return d.Element(x, y, typed)
	case v.Kind == walk.Field:
		return d.Get(x, v.Text, typed)
	case v.Kind == walk.Length:
		return d.Len(x)
	case v.IsContents():
		if items := d.Items(x); len(items) == 1 {
			return items[0].Value
		}
	case v.Kind != walk.Unknown || v.Text == "" || d.isOfNew(v.X) || d.isOfNew(v.Y):
	case y == nil:
		return d.Computed(v.Text, typed, x)
	default:
		return d.Computed(v.Text, typed, x, y)
	}
	return nil
}

func (d *domain) isOfNew(v *walk.Value) bool {
	return v != nil && v.Root != nil && !v.From.Has(graph.FromOld)
}

// counterparts gives the values as they are in the new object, and reports whether any was of the old one and all have one.
func (d *domain) counterparts(x, y *walk.Value) (newX, newY *walk.Value, ok bool) {
	if d.update == nil || !x.From.Has(graph.FromOld) && (y == nil || !y.From.Has(graph.FromOld)) {
		return x, y, false
	}
	if newX, newY = d.counterpart(x), d.counterpart(y); newX == nil || y != nil && newY == nil {
		return x, y, false
	}
	return newX, newY, true
}

// decideOfOld answers a test of the old object by the same test of the new one, if it can.
func (d *domain) decideOfOld(form graph.Form, x, y *walk.Value) (graph.Cond, bool) {
	switch x, y, ok := d.counterparts(x, y); {
	case !ok:
		return graph.False, false
	case form == graph.IsZero:
		return d.IsZero(x), true
	case form == graph.IsEqual:
		return d.Equal(x, y), true
	default:
		return d.Less(x, y), true
	}
}
