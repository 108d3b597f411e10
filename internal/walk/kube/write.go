package kube

import (
	"github.com/finalizerlint/finalizerlint/internal/bdd"
	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

func (d *domain) writeCall(c *walk.Call) []*walk.Value {
	switch c.Ref.Meaning {
	case library.Create, library.TypedCreate:
		return d.sendWhole(c, graph.Create, false)
	case library.Update:
		return d.sendWhole(c, graph.Update, d.isStatusClient(c.Arg(0)))
	case library.TypedUpdate:
		return d.sendWhole(c, graph.Update, len(c.Arg(4).Items) > 0)
	case library.StatusUpdate, library.TypedUpdateStatus:
		return d.sendWhole(c, graph.Update, true)
	case library.Patch, library.StatusPatch, library.HelperPatch:
		return d.eachObject(c.Arg(2), func(o *object) []*walk.Value { return d.sendPatch(c, o) })
	case library.TypedPatch:
		return d.sendTypedPatch(c)
	case library.CreateOrUpdate, library.CreateOrPatch:
		return d.eachObject(c.Arg(2), func(o *object) []*walk.Value { return d.mutate(c, o) })
	case library.EnsureFinalizer:
		return d.eachObject(c.Arg(2), func(o *object) []*walk.Value { return d.ensure(o, c.Arg(3)) })
	case library.SavedAdd, library.SavedRemove:
		op := graph.Add
		if c.Ref.Meaning == library.SavedRemove {
			op = graph.Remove
		}
		return d.eachObject(c.Arg(2), func(o *object) []*walk.Value {
			return values(d.editAndSave(o, d.Computed("own", &stringNode, c.Arg(0)), op, graph.MutateUpdate))
		})
	default:
		return values(d.send(&graph.Write{Verb: graph.Patch}, nil))
	}
}

func (d *domain) isStatusClient(client *walk.Value) bool {
	_, ok := modelOf[statusClient](d.Resolve(client))
	return ok
}

// sendWhole sends the whole object, as Create and Update do.
func (d *domain) sendWhole(c *walk.Call, verb graph.Verb, status bool) []*walk.Value {
	return d.eachObject(c.Arg(2), func(o *object) []*walk.Value {
		return d.sendBy(c, &graph.Write{
			Verb: verb, Style: graph.WholeObject, Status: status, Locked: graph.True, Saves: d.possibleEdits(o),
			Mixed: d.happened(o, 0, changedSpec|escaped), MixedStatus: d.happened(o, 0, changedStatus),
			Altered: d.happened(o, 0, altered), Stale: d.happened(o, 0, outdated),
		}, o)
	})
}

// sendBy sends a write with the client of c. A typed client returns a new copy, and leaves its argument alone.
func (d *domain) sendBy(c *walk.Call, write *graph.Write, o *object) []*walk.Value {
	if !c.Ref.Meaning.IsTyped() {
		return values(d.send(write, o))
	}
	write.Kind, write.Typed = c.Ref.Type, true
	err := d.send(write, o)
	response := d.response(c)
	if o != nil && !o.built {
		response.becomeCopyOf(o)
		response.Fetched = o.Fetched
		d.refresh(response)
	}
	return d.respond(response, err)
}

// send records a write of the copy, which may be nil, and gives its error.
func (d *domain) send(write *graph.Write, o *object) *walk.Value {
	if o != nil {
		write.Source, write.Repeated = o.Object, write.Repeated || d.isReused(o)
		if write.Object = o.self().Object; write.Kind == "" {
			write.Kind = o.kind()
		}
	}
	if custom := write.Kind != "" && !library.IsBuiltInKind(write.Kind); custom && len(write.Saves) > 0 {
		switch {
		case write.Status && write.Typed:
			write.Saves = nil // the edit stays in the argument
		case write.Status:
			write.Saves, write.Loses, write.Loss = nil, write.Saves, graph.StatusOnly
		case write.Style == graph.StrategicDiff:
			write.Saves, write.Loses, write.Loss = nil, write.Saves, graph.StrategicOnCustom
		}
	}
	conflict := d.Unknown()
	write.Fails = d.Failure()
	write.Conflicts = d.And(write.Fails, conflict)
	d.Emit(&graph.Event{Write: write})
	if o != nil {
		d.afterWrite(write, o)
	}
	return d.Choose(write.Fails, d.newFailure(&failure{notFound: d.And(conflict.Not(), d.Unknown()), conflict: conflict, fromServer: true}), d.Nil)
}

// isReused reports whether a running loop began after the copy was filled. The loop that takes an item from its list does not count.
func (d *domain) isReused(o *object) bool {
	loops := d.LoopsSince(o.filledAt)
	return loops > 1 || loops == 1 && !o.Item
}

func (d *domain) afterWrite(write *graph.Write, o *object) {
	if len(write.Saves) > 0 {
		d.commit(o)
	}
	switch {
	case write.Typed || write.Style == graph.PatchHelper:
		d.outdate(o)
	case o.built && write.Verb == graph.Create:
		o.built = false
	case !o.built:
		d.refresh(o)
	}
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

// errorOf gives the last of a callback's results, as an error.
func (d *domain) errorOf(results []*walk.Value) *walk.Value {
	if len(results) == 0 || results[len(results)-1] == nil {
		return d.unknownError()
	}
	return results[len(results)-1]
}

func (d *domain) unknownError() *walk.Value {
	err := d.Fresh(&errorNode)
	err.From = graph.FromError
	return err
}

// editAndSave is a helper that edits the list and, if that changed it, writes the object. It gives the error.
func (d *domain) editAndSave(o *object, name *walk.Value, op graph.Op, style graph.Style) *walk.Value {
	return d.Branch(d.editOne(o, d.Resolve(name), op, true), func() []*walk.Value {
		write := &graph.Write{Verb: graph.Patch, Style: style, Locked: bdd.Const(style == graph.MutateUpdate), Saves: d.possibleEdits(o)}
		return values(d.send(write, o))
	}, func() []*walk.Value { return values(d.Nil) })[0]
}

// ensure is cluster-api's EnsureFinalizer, which leaves a deleting object alone.
func (d *domain) ensure(o *object, name *walk.Value) []*walk.Value {
	return d.Branch(d.testDeletion(o), func() []*walk.Value { return values(d.Boolean(graph.False), d.Nil) }, func() []*walk.Value {
		absent := d.Contains(d.Items(d.finalizers(o)), name).Not()
		err := d.editAndSave(o, name, graph.Add, graph.PatchHelper)
		return values(d.Boolean(d.And(absent, d.IsZero(err))), err)
	})
}
