package kube

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/bdd"
	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

// helperCall runs a library's helper that writes an object. All but Upsert have that as their third argument.
func (d *domain) helperCall(c *walk.Call) []*walk.Value {
	if c.Ref.Meaning == library.Upsert {
		return d.upsert(c)
	}
	return d.eachObject(c.Arg(2), func(o *object) []*walk.Value {
		switch meaning := c.Ref.Meaning; meaning {
		case library.EnsureFinalizer:
			return d.ensure(o, c.Arg(3))
		case library.SavedAdd, library.SavedRemove:
			changed := d.editOne(o, d.Computed("own", &stringNode, c.Arg(0)), opOf(meaning), true)
			return values(d.saveIf(changed, o, graph.MutateUpdate))
		case library.PatcherAdd, library.PatcherRemove:
			return d.patchFinalizers(c, o)
		case library.PatcherStatus, library.PatcherSpec:
			write := &graph.Write{Verb: graph.Patch, Style: graph.PatchHelper, Status: meaning == library.PatcherStatus, Locked: graph.True, Mixed: graph.True}
			return values(d.reportOfChange(), d.send(write, o))
		default:
			return d.mutate(c, o)
		}
	})
}

func opOf(meaning library.Meaning) graph.Op {
	if meaning == library.SavedRemove || meaning == library.PatcherRemove {
		return graph.Remove
	}
	return graph.Add
}

// reportOfChange gives the result by which a helper says whether it changed anything.
func (d *domain) reportOfChange() *walk.Value {
	v := d.Fresh(&boolNode)
	v.From = graph.FromChange
	return v
}

// saveIf writes the edited object if the list has changed, and gives the error.
func (d *domain) saveIf(changed graph.Cond, o *object, style graph.Style) *walk.Value {
	return d.Branch(changed, func() []*walk.Value {
		write := &graph.Write{Verb: graph.Patch, Style: style, Locked: bdd.Const(style == graph.MutateUpdate), Saves: d.possibleEdits(o)}
		return values(d.send(write, o))
	}, func() []*walk.Value { return values(d.Nil) })[0]
}

// ensure is cluster-api's EnsureFinalizer, which leaves a deleting object alone.
func (d *domain) ensure(o *object, name *walk.Value) []*walk.Value {
	return d.Branch(d.testDeletion(o), func() []*walk.Value { return values(d.Boolean(graph.False), d.Nil) }, func() []*walk.Value {
		added := d.editOne(o, d.Resolve(name), graph.Add, true)
		err := d.saveIf(added, o, graph.PatchHelper)
		return values(d.Boolean(d.And(added, d.IsZero(err))), err)
	})
}

// unlockedPatcher is a patcher that leaves the resourceVersion out.
type unlockedPatcher struct{}

func (unlockedPatcher) Signature() uint64 { return walk.Hash("unlocked patcher") }

func (d *domain) withOptions(patcher, options *walk.Value) *walk.Value {
	if d.Possible(d.IsZero(d.field(options, library.PatcherUnlocked, ir.Bool))) {
		return patcher
	}
	return d.NewModel(unlockedPatcher{}, ir.Interface)
}

// patchFinalizers sends the list of an edited copy, and leaves the object alone. A removal forgives NotFound.
func (d *domain) patchFinalizers(c *walk.Call, o *object) []*walk.Value {
	sent, op, changed, style := d.copyObject(o, c.Stmt), opOf(c.Ref.Meaning), graph.False, graph.MutateUpdate
	if _, unlocked := modelOf[unlockedPatcher](d.Resolve(c.Arg(0))); unlocked {
		style = graph.PatchHelper
	}
	for _, item := range d.LiveItems(c.Arg(3)) {
		name := item.Value
		if item.Spread {
			name = d.Computed("one of", &stringNode, name)
		}
		changed = d.Or(changed, d.Truth(d.Branch(item.When,
			func() []*walk.Value { return values(d.Boolean(d.edit(sent.value, name, op, true))) },
			func() []*walk.Value { return values(d.Boolean(graph.False)) })[0]))
	}
	err := d.saveIf(changed, sent, style)
	if op == graph.Add {
		return values(d.Boolean(changed), err)
	}
	return values(d.Choose(d.Test(&d.errors.notFound, err), d.Nil, err))
}

// upsert creates or updates an object. Its results end in an error.
func (d *domain) upsert(c *walk.Call) []*walk.Value {
	write := &graph.Write{Verb: graph.Create, Style: graph.MutateUpdate, Kind: c.Ref.Type, Locked: graph.True, Mixed: graph.True}
	var o *object
	if i := slices.IndexFunc(c.Args, isObject); i >= 0 {
		if o = d.objectOf(c.Args[i]); o.self() == d.subject {
			write.Verb = graph.Patch
		}
		write.Saves = d.possibleEdits(o)
	}
	err, results := d.send(write, o), make([]*walk.Value, max(1, len(c.Results)))
	for i, result := range c.Results {
		if result.Class == ir.Bool {
			results[i] = d.reportOfChange()
		}
	}
	results[len(results)-1] = err
	return results
}

// mutate is CreateOrUpdate and CreateOrPatch: (ctx, client, object, function).
func (d *domain) mutate(c *walk.Call, o *object) []*walk.Value {
	name := d.Resolve(d.meta(o, "Name"))
	if same := d.bearer(name, o.kind()); same != nil {
		o.becomeCopyOf(same)
	}
	read := &graph.Read{Verb: graph.Get, Object: o.self().Object, Name: d.operand(name), Kind: o.kind(), Again: true, Discards: d.possibleEdits(o)}
	d.lastRead = d.Emit(&graph.Event{Read: read})
	d.fill(o)
	err := d.Nil
	if change := c.Arg(3); change.Kind != walk.Nil {
		if err = d.errorOf(d.Invoke(change)); d.Here == nil {
			return nil
		}
	}
	return d.Branch(d.IsZero(err), func() []*walk.Value {
		write := &graph.Write{Verb: graph.Create, Style: graph.MutateUpdate, Locked: graph.True, Saves: d.possibleEdits(o), Mixed: graph.True}
		if c.Ref.Meaning == library.CreateOrPatch {
			write.Style, write.Locked = graph.MutatePatch, graph.False
		}
		if o.self() == d.subject {
			write.Verb = graph.Patch
		}
		if status := library.StatusField; o.value.Has(status) { // whatever the function was lent, the response has the server's
			fresh := d.Fresh(&otherNode)
			fresh.From, fresh.Root, fresh.Within = graph.FromStatus, o.value, o.value
			d.Set(o.value, status, &otherNode, fresh)
		}
		return values(nil, d.send(write, o))
	}, func() []*walk.Value { return values(nil, err) })
}
