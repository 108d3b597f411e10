package kube

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

func (d *domain) emitEdit(o *object, edit *graph.Edit) {
	edit.Target = o.Object
	d.edits++
	for _, list := range d.lists {
		if list.owner == o.self() && list.nonEmpty != graph.False && list.doubt == nil {
			edit.WasEmpty = list.nonEmpty.Not()
		}
	}
	if e := d.Emit(&graph.Event{Edit: edit}); d.Possible(edit.Changes) {
		o.pending = append(o.pending, graph.Carried{Event: e, When: d.And(e.Passed(), edit.Changes)})
	}
}

// possibleEdits gives the unsaved edits that the copy can hold here.
func (d *domain) possibleEdits(o *object) graph.Edits {
	return slices.DeleteFunc(slices.Clone(o.pending), func(edit graph.Carried) bool { return !d.Possible(edit.When) })
}

// dropPending records that the copy has no unsaved edit on the paths through here.
func (d *domain) dropPending(o *object) {
	if len(d.possibleEdits(o)) == 0 {
		return
	}
	d.Here = d.Step(d.Here)
	for i := range o.pending {
		o.pending[i].When = d.And(o.pending[i].When, d.Passed(d.Here).Not())
	}
}

// commit records that the copy's list is now the server's.
func (d *domain) commit(o *object) {
	d.storedList(o)
	d.Set(o.self().value, storedSlot, &sliceNode, d.finalizers(o))
	d.dropPending(o)
}

// edit adds or removes a name unless that would change nothing, and gives the condition that it did.
func (d *domain) edit(target, name *walk.Value, op graph.Op, resultUsed bool) graph.Cond {
	return d.Truth(d.eachObject(target, func(o *object) []*walk.Value {
		return d.Each(name, func(name *walk.Value) []*walk.Value {
			return values(d.Boolean(d.editOne(o, name, op, resultUsed)))
		})
	})[0])
}

func (d *domain) editOne(o *object, name *walk.Value, op graph.Op, resultUsed bool) graph.Cond {
	list := d.finalizers(o)
	if _, anyEntry := modelOf[*others](name); anyEntry && !o.built {
		if op == graph.Remove { // each entry of the list in turn
			d.setFinalizers(o, d.NewList(slices.DeleteFunc(d.LiveItems(list), func(item walk.Item) bool { return item.GroupOf() != nil })), false)
		} else {
			d.setFinalizers(o, d.Fresh(&sliceNode, list), false)
		}
		return graph.True
	}
	was := d.Contains(d.Items(list), name)
	changes := was
	if op == graph.Add {
		changes = was.Not()
	}
	if d.Possible(changes) {
		list = d.With(list, walk.Item{When: changes, Value: name, Removes: op == graph.Remove})
	}
	if o.built {
		d.Set(o.value, library.FinalizersField, &sliceNode, list)
	} else {
		d.emitEdit(o, &graph.Edit{Op: op, Name: d.operand(name), Changes: changes, Was: was, ResultUsed: resultUsed})
		d.setList(o, list)
	}
	return changes
}

// setFinalizers stores a list in a copy, and records the edits by which it differs from the one before.
func (d *domain) setFinalizers(o *object, list *walk.Value, given bool) {
	before := d.finalizers(o)
	if o.adopted = o.adopted || hasLiveEntries(list); o.built {
		d.Set(o.value, library.FinalizersField, &sliceNode, list)
		return
	}
	if d.adopts(o, list) {
		return
	}
	unreadable, fromCaller := graph.False, false
	items := slices.DeleteFunc(d.LiveItems(list), func(item walk.Item) bool {
		foreign := item.Spread || item.GroupOf() != nil && groupOf(item).list.owner.self() != o.self()
		if foreign {
			unreadable, fromCaller = d.Or(unreadable, item.When), item.Value.Given
		}
		return foreign
	})
	d.Branch(unreadable, func() []*walk.Value {
		doubt := &graph.Doubt{Reason: "the finalizers are set to a list that cannot be read", At: d.Place()}
		d.emitEdit(o, &graph.Edit{Op: graph.Change, Changes: d.Doubtful(doubt), Given: fromCaller})
		d.setList(o, d.newList(o.self(), doubt))
		return nil
	}, func() []*walk.Value {
		d.emitDifferences(o, d.LiveItems(before), items, given)
		d.setList(o, list)
		return nil
	})
}

// adopts stores the list of a live object in one that was not read, and reports whether that is what the list is.
func (d *domain) adopts(o *object, list *walk.Value) bool {
	items := d.LiveItems(list)
	if o.Fetched != nil || o.self() == d.subject || len(items) != 1 || items[0].GroupOf() == nil || groupOf(items[0]).list.owner.self() == o.self() {
		return false
	}
	d.setList(o, d.newList(o.self(), nil))
	return true
}

func (d *domain) emitDifferences(o *object, before, after []walk.Item, given bool) {
	dropped := d.And(d.keepsOthers(before), d.keepsOthers(after).Not())
	if d.Possible(dropped) {
		foreign := groupOf(groupsIn(before)[0]).list.hasForeign()
		if d.Possible(d.And(dropped, foreign)) {
			d.emitEdit(o, &graph.Edit{Op: graph.Wipe, Changes: dropped, Was: foreign, Given: given})
			if !d.Possible(dropped.Not()) {
				return
			}
		}
	}
	if slices.ContainsFunc(before, func(old walk.Item) bool {
		return !old.Unique && !old.Removes && old.GroupOf() == nil && slices.ContainsFunc(after, func(now walk.Item) bool { return now.Unique && now.SameAs(old) })
	}) {
		d.emitEdit(o, &graph.Edit{Op: graph.Change}) // repeated entries are dropped
	}
	added := slices.DeleteFunc(slices.Clone(after), func(item walk.Item) bool { return slices.ContainsFunc(before, item.SameAs) })
	for _, name := range namesIn(before, after) {
		had, has := d.Contains(before, name), d.Contains(after, name)
		appended, sought := d.attempts(added, name)
		loses, gains := d.And(had, has.Not()), d.Or(d.And(had.Not(), has), appended)
		if d.Possible(loses) || sought && !d.Possible(has) {
			d.emitEdit(o, &graph.Edit{Op: graph.Remove, Name: d.operand(name), Changes: loses, Was: had})
		}
		if d.Possible(gains) || d.wasInserted(added, name) {
			d.emitEdit(o, &graph.Edit{Op: graph.Add, Name: d.operand(name), Changes: gains, Was: had})
		}
	}
}

// attempts says what the new items of a list were meant to do about a name. It gives the condition that it was
// appended, other than by a loop that copies the entries, and reports whether code looked for it to take it out.
func (d *domain) attempts(added []walk.Item, name *walk.Value) (appended graph.Cond, sought bool) {
	copied := false
	for i, item := range added {
		switch {
		case item.GroupOf() != nil:
			copied, sought = copied || slices.Contains(groupOf(item).except, name), sought || slices.Contains(groupOf(item).sought, name)
		case item.Member() != name:
		case item.Removes:
			sought = true
		case !item.Unique:
			appended = d.Or(appended, d.Stays(added, i))
		}
	}
	if copied {
		return graph.False, sought
	}
	return appended, sought
}

// wasInserted reports whether the name was put in a set that the list is made from, whether or not that changed it.
func (d *domain) wasInserted(added []walk.Item, name *walk.Value) bool {
	return slices.ContainsFunc(added, func(item walk.Item) bool {
		return item.Unique && item.Member() == name && !item.Removes && !slices.ContainsFunc(groupsIn(added), func(group walk.Item) bool {
			return slices.Contains(groupOf(group).except, name)
		})
	})
}

// runFinalizers models controller-runtime's registry, which adds its names to
// a live object and takes them off a deleting one, in memory.
func (d *domain) runFinalizers(c *walk.Call) []*walk.Value {
	name := d.Computed("registered", &stringNode, c.Arg(0))
	return d.eachObject(c.Arg(2), func(o *object) []*walk.Value {
		deleting := d.testDeletion(o)
		run := func(op graph.Op) func() []*walk.Value {
			return func() []*walk.Value {
				updated := d.editOne(o, name, op, false)
				report := d.NewStruct(&ir.Node{Op: ir.Literal, Class: ir.Struct})
				d.Init(report, "Updated", d.Boolean(updated))
				if op == graph.Remove { // the hooks run
					d.Init(report, "StatusUpdated", d.Boolean(d.And(updated, d.Unknown())))
				}
				return values(report, d.Nil)
			}
		}
		return d.Branch(d.Failure(),
			func() []*walk.Value { return values(nil, d.newFailure(&failure{custom: graph.True})) },
			func() []*walk.Value { return d.Branch(deleting, run(graph.Remove), run(graph.Add)) })
	})
}

// testDeletion gives the condition that the object is being deleted, and records that a library tests it here.
func (d *domain) testDeletion(o *object) graph.Cond {
	deleting := d.IsZero(d.meta(o, library.DeletionField)).Not()
	d.Tell(deleting)
	return deleting
}
