package kube

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/bdd"
	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

// A validation is the walk of a webhook on the update that takes a finalizer off a deleting object.

// receiveUpdate starts a validation. ValidateUpdate is given the old object and then the new one,
// or is a method of the new one. A handler is given a request from which it decodes them.
func (d *domain) receiveUpdate() {
	given := slices.DeleteFunc(slices.Clone(d.params), func(v *walk.Value) bool { return !isObject(v) })
	if len(given) < 2 {
		d.request = d.params[len(d.params)-1]
		d.request.From = graph.FromRequest
		operation := d.field(d.field(d.request, library.AdmissionRequestField, ir.Struct), library.OperationField, ir.String)
		operation.Kind, operation.Model = walk.Modelled, updateOperation{}
		return
	}
	old, now := given[len(given)-2], given[len(given)-1]
	if len(given) == 2 && d.Root.Method && old == d.params[0] {
		old, now = now, old
	}
	d.takeAsNew(d.objectOf(now))
	d.takeAsOld(d.objectOf(old))
}

// updateOperation is what a request says is being done.
type updateOperation struct{}

func (updateOperation) Signature() uint64 { return walk.Hash(library.UpdateOperation) }

// isOperation compares the request's operation with a value.
func (d *domain) isOperation(other *walk.Value) (graph.Cond, bool) {
	d.HandlesUpdates = d.HandlesUpdates || other.Text == library.UpdateOperation
	return bdd.Const(other.Text == library.UpdateOperation), other.Kind == walk.Const
}

func (d *domain) takeAsNew(o *object) {
	if o.value.NonZero = true; d.subject != nil {
		if o.becomeCopyOf(d.subject); d.update != nil {
			d.update.now, d.HandlesUpdates = o, true
		}
		return
	}
	d.subject = o
	d.Assume(o.Deleting)
}

func (d *domain) takeAsOld(o *object) {
	if d.HandlesUpdates = d.HandlesUpdates || d.subject != nil; d.subject == nil { // a deletion has only an old object
		d.takeAsNew(d.objectOf(d.Fresh(&ir.Node{Class: library.Object, Type: o.kind()})))
	}
	o.value.NonZero = true
	o.becomeCopyOf(d.subject)
	d.setList(o, d.newList(d.subject, nil))
	d.makeUpdate(o, d.subject)
}

// decode runs a call out of view that fills an object from the request, and reports whether it is one.
func (d *domain) decode(c *walk.Call) bool {
	from := slices.IndexFunc(c.Args, func(v *walk.Value) bool {
		return v == d.request || hasFieldOnPath(v, d.request, library.ObjectField, library.OldObjectField)
	})
	into := slices.IndexFunc(c.Args, isObject)
	if from < 0 || into < 0 || c.Func != nil {
		return false
	}
	o := d.objectOf(c.Args[into])
	if o.built {
		o.built = false
		o.value.Refill()
	}
	if hasFieldOnPath(c.Args[from], d.request, library.OldObjectField) {
		d.takeAsOld(o)
	} else {
		d.takeAsNew(o)
	}
	return true
}

// hasFieldOnPath reports whether v is reached from root by fields, one of which has one of the names.
func hasFieldOnPath(v, root *walk.Value, names ...string) bool {
	found := false
	for ; v.Kind == walk.Field; v = v.X {
		found = found || slices.Contains(names, v.Text)
	}
	return found && v == root
}

// answer gives a handler's response.
func (d *domain) answer(c *walk.Call) []*walk.Value {
	allowed := d.Constant("false", ir.Bool)
	switch c.Ref.Meaning {
	case library.Allow:
		allowed = d.Boolean(graph.True)
	case library.AllowIf:
		allowed = c.Arg(0)
	default:
	}
	typed := &ir.Node{Op: ir.Literal, Class: ir.Struct}
	response, inner := d.NewStruct(typed), d.NewStruct(typed)
	d.Init(inner, library.AllowedField, allowed)
	d.Init(response, library.AdmissionResponseField, inner)
	return values(response)
}

// admits gives the condition that a handler's response allows the update.
func (d *domain) admits(response *walk.Value) graph.Cond {
	return d.Fold(response, func(response *walk.Value) graph.Cond {
		return d.Truth(d.field(d.field(response, library.AdmissionResponseField, ir.Struct), library.AllowedField, ir.Bool))
	})
}
