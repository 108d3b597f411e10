package kube

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

// Call implements [walk.Domain].
func (d *domain) Call(c *walk.Call) []*walk.Value {
	if results, isSync := d.followKey(c); isSync {
		return results
	}
	switch {
	case c.Ref != nil && c.Ref.Has(ir.NoContext):
		aligned := *c
		aligned.Args = slices.Insert(slices.Clone(c.Args), 1, d.Nil)
		return d.libraryCall(&aligned)
	case c.Ref != nil && c.Ref.Meaning != library.Unknown:
		return d.libraryCall(c)
	case c.Func == nil:
		return d.opaque(c)
	}
	if why := d.whyNotEnter(c); why != "" {
		d.noteSkipped(c, why)
		return d.opaque(c)
	}
	defer d.handOverIfLost(c, len(d.Events))
	results, summary := d.Enter(c, d.stateFor(c.Func), d.budget)
	if summary != nil {
		d.noteSkipped(c, "an earlier call like it stands for it")
		return d.repeat(c, summary)
	}
	return results
}

// libraryCall runs a call whose meaning the library gives.
func (d *domain) libraryCall(c *walk.Call) []*walk.Value {
	switch m := c.Ref.Meaning; {
	case m.CallsAPI():
		return d.clientCall(c)
	case m.HandlesErrors():
		return d.errorCall(c)
	case m.Patches():
		return d.patchCall(c)
	case m.Wires():
		return d.wiringCall(c)
	case m.OnCollection():
		return d.collectionCall(c)
	case m.TouchesFinalizers():
		return d.finalizerCall(c)
	case library.Retry <= m && m <= library.GroupWait:
		return d.controlCall(c)
	}
	return d.simpleCall(c)
}

func (d *domain) finalizerCall(c *walk.Call) []*walk.Value {
	switch used := !c.Stmt.Has(ir.Unused); c.Ref.Meaning {
	case library.AddFinalizer:
		return values(d.Boolean(d.edit(c.Arg(0), c.Arg(1), graph.Add, used)))
	case library.RemoveFinalizer:
		return values(d.Boolean(d.edit(c.Arg(0), c.Arg(1), graph.Remove, used)))
	case library.ContainsFinalizer:
		list := d.Map(c.Arg(0), func(v *walk.Value) *walk.Value { return d.finalizers(d.objectOf(v)) })
		return values(d.Boolean(d.Contains(d.Items(list), d.Resolve(c.Arg(1))), list))
	case library.ConfigFinalizers:
		return d.configCall(c)
	default:
		return d.runFinalizers(c)
	}
}

// groupSlot, on an errgroup, holds the first error of its functions.
const groupSlot = "$error"

// controlCall runs a library function that calls a function for us.
func (d *domain) controlCall(c *walk.Call) []*walk.Value {
	callback := c.Arg(len(c.Args) - 1)
	switch c.Ref.Meaning {
	case library.Retry:
		return d.InvokeRepeatedly(callback)
	case library.Poll:
		results := d.InvokeRepeatedly(callback)
		err, timeout := d.errorOf(results), d.newFailure(&failure{custom: graph.True})
		return values(d.Choose(d.IsZero(err), d.Choose(d.Truth(d.Nth(results, 0)), d.Nil, timeout), err))
	default:
		return d.EachPointee(c.Arg(0), func(group *walk.Value) []*walk.Value {
			d.Init(group, groupSlot, d.Nil)
			first := d.Get(group, groupSlot, &errorNode)
			if c.Ref.Meaning == library.GroupGo {
				if err := d.errorOf(d.Invoke(callback)); d.Here != nil {
					d.Set(group, groupSlot, &errorNode, d.Choose(d.IsZero(first), err, first))
				}
				return nil
			}
			return values(first)
		})
	}
}

func (d *domain) simpleCall(c *walk.Call) []*walk.Value {
	switch c.Ref.Meaning {
	case library.Same:
		return values(c.Arg(0), d.Nil)
	case library.DerefOr:
		if len(c.Results) > 0 {
			return values(d.Deref(c.Arg(0), &c.Results[0]))
		}
	case library.ChangesFirst:
		d.disturb(c.Arg(0), false)
	case library.ChangesSecond:
		d.eachObject(c.Arg(1), func(o *object) []*walk.Value { d.note(o, changedSpec); return nil })
	case library.SetKind:
		d.setKind(c.Arg(0), c.Arg(1))
	case library.SetNested:
		d.setNested(c.Arg(0), c.Arg(1), c.Arg(2))
		return values(d.Nil)
	case library.RemoveNested:
		d.setNested(c.Arg(0), d.Nil, c.Arg(1))
	case library.ObjectKey:
		return values(d.objectKey(c.Arg(0)))
	case library.Equal:
		return values(d.deepEqual(c))
	case library.IsZero:
		delay, requeue := d.requeues(c.Arg(0))
		return values(d.Boolean(d.Or(delay, requeue).Not()))
	case library.ConditionHolds, library.ConditionFails:
		return d.conditionTest(c)
	case library.Marshal:
		return d.marshal(c)
	case library.Decode:
		return d.decodeCopy(c)
	case library.Sprintf, library.Appendf:
		return d.sprintf(c)
	case library.Setting:
		return d.marked(c, graph.FromConfig)
	case library.Paused:
		return d.marked(c, graph.FromPause)
	case library.KeyOf, library.SplitKey, library.QueueKey, library.QueueAdd, library.Enqueuer:
		return d.queueCall(c)
	case library.NewConfig, library.ConfigField:
		return d.configCall(c)
	case library.DryRunClient:
		return values(d.NewModel(dryRunClient{}, ir.Interface))
	case library.PatcherOptions:
		return values(d.withOptions(c.Arg(0), c.Arg(1)))
	case library.Allow, library.Deny, library.AllowIf:
		return d.answer(c)
	case library.GetMeta, library.SetMeta, library.DeepCopy, library.DeepCopyInto:
		return d.accessorCall(c)
	default:
	}
	return d.results(c, false)
}

// accessorCall runs an object's accessor that was deferred, or is called as a function value.
func (d *domain) accessorCall(c *walk.Call) []*walk.Value {
	field := &ir.Node{Op: ir.Field, Flags: ir.Metadata, Text: c.Ref.Text[min(len("Get"), len(c.Ref.Text)):]}
	return d.eachObject(c.Arg(0), func(o *object) []*walk.Value {
		switch c.Ref.Meaning {
		case library.GetMeta:
			return values(d.meta(o, field.Text))
		case library.SetMeta:
			d.Store(o.value, field, c.Arg(1), c.Stmt)
		case library.DeepCopy:
			return values(d.copyObject(o, c.Stmt).value)
		default:
			d.Overwrite(d.objectOf(c.Arg(1)).value, o.value, c.Stmt)
		}
		return nil
	})
}

// marked gives results that come from the call's own source, and not from its arguments.
func (d *domain) marked(c *walk.Call, from graph.Source) []*walk.Value {
	results := make([]*walk.Value, len(c.Results))
	for i := range results {
		if results[i] = d.Fresh(&c.Results[i]); results[i].Class == ir.Error {
			results[i].From = graph.FromError
		} else {
			results[i].From = from
		}
	}
	return results
}
