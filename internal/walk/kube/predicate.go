package kube

import (
	"slices"
	"strings"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

// Hand-written predicates and handlers are read by trying them on made-up events.

// events are those that are tried, with the names that predicates and handlers have for them.
var events = []struct {
	drop               graph.Drops
	predicate, handler string
}{
	{graph.Creation, "Create", "Add"},
	{graph.QuietUpdate, "Update", "Update"},
	{graph.DeletionUpdate, "Update", "Update"},
	{graph.Removal, "Delete", "Delete"},
}

// predicates are all, or any, of a list.
type predicates struct {
	list *walk.Value
	all  bool
	at   graph.Place
}

func (*predicates) Signature() uint64 { return walk.Hash("predicates") }

// probe is one trial, and what the code did in it.
type probe struct {
	now *object
	// queues are those that it added to, and addsItself is true if it added the event's own object.
	queues     []*walk.Value
	addsItself bool
	// unfollowed is true if it made a call, for its effect, that the walk did not enter.
	unfollowed bool
	// filtering is true while a filter runs, which has no effects.
	filtering bool
}

func (p *probe) noteAdd(queues []walk.Case, args []*walk.Value) {
	for _, queue := range queues {
		p.queues = append(p.queues, queue.Value)
	}
	p.addsItself = p.addsItself || slices.ContainsFunc(args, func(arg *walk.Value) bool {
		return slices.ContainsFunc(leavesOf(arg), func(v *walk.Value) bool { return v == p.now.value || v.Text == keyOf && v.X == p.now.value })
	})
}

// try runs code off the paths, on the old and new objects of an event of the kind.
func (d *domain) try(event graph.Drops, kind string, run func(old, now *walk.Value)) *probe {
	outer, outerUpdate := d.probe, d.update
	defer func() { d.probe, d.update = outer, outerUpdate }()
	d.Aside(func() {
		typed := &ir.Node{Class: library.Object, Type: kind}
		old, now := d.objectOf(d.Fresh(typed)), d.objectOf(d.Fresh(typed))
		old.value.NonZero, now.value.NonZero, old.Deleting = true, true, graph.False
		if d.probe = (&probe{now: now}); event == graph.DeletionUpdate {
			d.startDeletion(old, now)
		} else {
			d.changeQuietly(old, now)
		}
		run(old.value, now.value)
	})
	return d.probe
}

// changeQuietly makes two live objects differ in no more than their status, their data and their finalizers.
func (d *domain) changeQuietly(old, now *object) {
	now.becomeCopyOf(old)
	for _, name := range []string{"Generation", "Labels", "Annotations", "OwnerReferences"} {
		d.Init(now.value, name, d.meta(old, name))
	}
	d.Init(now.value, "Spec", d.field(old.value, "Spec", ir.Struct))
	d.setList(now, d.newList(old, nil))
}

// startDeletion makes two objects differ in only what the server changes when it sets the deletion timestamp.
func (d *domain) startDeletion(old, now *object) {
	differs := []string{library.DeletionField, "DeletionGracePeriodSeconds", library.VersionField}
	if !library.HasNoGeneration(now.kind()) {
		differs = append(differs, "Generation")
	}
	if now.kind() == library.NamespaceKind {
		differs = append(differs, library.StatusField)
	}
	d.makeUpdate(old, now, differs...)
	if !library.IsBuiltInKind(now.kind()) { // the server's own finalizers soon go, which is another update
		d.setList(old, d.finalizers(now))
	}
}

// filterOfAll gives what the predicates in a list, of those that are there on every path, do together.
// Only a walk of the wiring asks.
func (d *domain) filterOfAll(list *walk.Value, kind string) (filter graph.Filter) {
	if !d.WiringOnly {
		return filter
	}
	for _, item := range d.Items(list) {
		if !d.Possible(item.When.Not()) {
			filter = filter.And(d.filterOf(item.Value, kind))
		}
	}
	return filter
}

// filterOf gives the events, of an object of the kind, that a predicate certainly drops.
func (d *domain) filterOf(predicate *walk.Value, kind string) graph.Filter {
	predicate = d.Resolve(predicate)
	filter := graph.Filter{By: predicate.At}
	passes := library.PredicatePasses(predicate.Type)
	if predicate.Kind == walk.Unknown { // the name of a call's result ends in its number
		passes = library.PredicatePasses(strings.TrimSuffix(predicate.Text, "0"))
	}
	switch several, ok := modelOf[*predicates](predicate); {
	case ok && several.all:
		return d.filterOfAll(several.list, kind)
	case ok:
		filter = graph.Filter{Drops: graph.AllEvents, By: several.at}
		for _, item := range d.Items(several.list) {
			filter.Drops &= d.filterOf(item.Value, kind).Drops
		}
	case passes == library.NewGeneration && !library.HasNoGeneration(kind):
		filter.Drops = graph.QuietUpdate
	case passes != 0:
		filter.Drops = graph.QuietUpdate | graph.DeletionUpdate
	case predicate.Kind == walk.Struct:
		for _, event := range events {
			if d.alwaysRefuses(predicate, event.predicate, event.drop, kind) {
				filter.Drops |= event.drop
			}
		}
	}
	return filter
}

// alwaysRefuses tries one method of a hand-written predicate.
func (d *domain) alwaysRefuses(predicate *walk.Value, method string, event graph.Drops, kind string) (refuses bool) {
	d.try(event, kind, func(old, now *walk.Value) {
		made := d.NewStruct(&ir.Node{Op: ir.Literal, Class: ir.Struct})
		d.Init(made, "Object", now)
		d.Init(made, "ObjectOld", old)
		d.Init(made, "ObjectNew", now)
		var results []*walk.Value
		if !library.IsPredicateFuncs(predicate.Type) {
			results, _ = d.InvokeMethod(predicate, method, made)
		} else if test := d.field(predicate, method+"Func", ir.Function); isFunction(test) {
			results = d.Invoke(test, made)
		}
		refuses = len(results) == 1 && results[0] != nil && d.Here != nil && !d.Possible(d.Truth(results[0]))
	})
	return refuses
}
