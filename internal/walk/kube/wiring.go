package kube

import (
	"slices"
	"strings"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

// controller is a builder, or the controller that it builds. It gathers the
// watches of all paths, as any of them may be the one that wakes a gate.
type controller struct{ *graph.Controller }

// predicates are all, or any, of a list.
type predicates struct {
	list *walk.Value
	all  bool
}

// source is a source of the events of one kind.
type source struct{ graph.Watch }

func (c *controller) Signature() uint64 { return walk.Mix(uint64(len(c.Watches)), uint64(c.At.Syntax)) } //nolint:gosec // It is not negative.
func (*predicates) Signature() uint64   { return walk.Hash("predicates") }
func (s *source) Signature() uint64     { return walk.Hash(s.Kind) }

// wiringCall runs a call that sets up a controller.
func (d *domain) wiringCall(c *walk.Call) []*walk.Value {
	switch c.Ref.Meaning {
	case library.NewBuilder:
		return values(d.NewModel(&controller{&graph.Controller{At: d.Place()}}, ir.Struct))
	case library.NewController:
		wired := &controller{&graph.Controller{}}
		d.complete(wired, d.field(c.Arg(len(c.Args)-1), "Reconciler", ir.Interface))
		return values(d.NewModel(wired, ir.Interface), d.Nil)
	case library.AllPredicates, library.AnyPredicate:
		return values(d.NewModel(&predicates{c.Arg(0), c.Ref.Meaning == library.AllPredicates}, ir.Interface))
	case library.AsReconciler:
		return values(c.Arg(1))
	case library.KindSource:
		return values(d.NewModel(&source{d.watchOf(c.Arg(1), c.Arg(2), c.Arg(3))}, ir.Interface))
	default:
		return d.EachPointee(c.Arg(0), func(builder *walk.Value) []*walk.Value { return d.builderCall(c, builder) })
	}
}

func (d *domain) builderCall(c *walk.Call, builder *walk.Value) []*walk.Value {
	wired, known := modelOf[*controller](builder)
	d.EachHeld(builder, func(held *walk.Value) { // a struct may embed it
		if !known {
			wired, known = modelOf[*controller](held)
		}
	})
	if !known {
		if c.Ref.Meaning == library.Complete {
			d.complete(&controller{&graph.Controller{Unreadable: true}}, c.Arg(1))
		}
		return nil
	}
	options := c.Arg(len(c.Args) - 1)
	switch c.Ref.Meaning {
	case library.For, library.Watches:
		for _, kind := range d.Pointees(c.Arg(1)) {
			watch := d.watchOf(kind.Value, d.Nil, options)
			watch.Primary = c.Ref.Meaning == library.For
			wired.add(watch)
		}
	case library.WatchesRaw:
		wired.add(d.rawWatch(c.Arg(1), c.Arg(2), options))
		if len(c.Results) > 0 && c.Results[0].Class == ir.Error {
			return values(d.Nil)
		}
	case library.EventFilter:
		wired.Filter |= d.drops(c.Arg(1), "")
	default:
		if d.complete(wired, c.Arg(len(c.Args)-1)); len(c.Results) < 2 {
			return nil
		}
	}
	return values(builder, d.Nil)
}

func (c *controller) add(watch graph.Watch) {
	c.Watches, c.Unreadable = append(c.Watches, watch), c.Unreadable || watch.Kind == "" && !watch.Periodic
}

// watchOf describes the watch of the object's kind, with a handler and a list of options or predicates.
func (d *domain) watchOf(object, handler, options *walk.Value) graph.Watch {
	watch := graph.Watch{Primary: strings.HasSuffix(handler.Type, "EnqueueRequestForObject")}
	if object = d.Resolve(object); object.Class == library.Object && object.Kind != walk.Choice {
		watch.Kind = d.objectOf(object).kind()
	} else if object.Kind == walk.Struct || object.Kind == walk.Modelled {
		return d.rawWatch(object, handler, options) // before v0.15, Watches took a source
	}
	if options.Class == ir.Slice {
		watch.Drops = d.dropsOfAll(options, watch.Kind)
	}
	return watch
}

func (d *domain) rawWatch(from, handler, options *walk.Value) graph.Watch {
	from = d.Resolve(from)
	if known, ok := modelOf[*source](from); ok {
		watch := known.Watch
		if options.Class == ir.Slice {
			watch.Drops |= d.dropsOfAll(options, watch.Kind)
		}
		return watch
	}
	if from.Kind == walk.Struct && from.Has("Type") && from.Class == ir.Struct {
		return d.watchOf(d.field(from, "Type", library.Object), handler, options)
	}
	start := d.Program.Funcs[d.MethodOf(from.Type, "Start")]
	return graph.Watch{Periodic: start != nil && start.Is(ir.Ticks)}
}

// complete records the controller, with the reconciler and all that it wraps.
func (d *domain) complete(wired *controller, reconciler *walk.Value) {
	listed := map[*walk.Value]bool{} // what a list holds is told of things, or run as a step, and is not wrapped
	d.EachHeld(reconciler, func(held *walk.Value) {
		for i := 0; held.Kind == walk.List && i < len(held.Items); i++ {
			d.EachHeld(held.Items[i].Value, func(element *walk.Value) { listed[element] = element != reconciler })
		}
		id := d.MethodOf(held.Type, "Reconcile")
		if held.Kind == walk.Func {
			id = held.Text
		}
		if fn := d.Program.Funcs[id]; fn != nil && fn.IsEntry() && !listed[held] {
			wired.Reconcilers = append(wired.Reconcilers, id)
		}
	})
	if wired.At = d.Place(); !slices.Contains(d.Controllers, wired.Controller) {
		d.Controllers = append(d.Controllers, wired.Controller)
	}
}

// loseControllersIn records that code out of view may add watches to the controllers that the values hold.
func (d *domain) loseControllersIn(holders []*walk.Value) {
	for _, v := range holders {
		if len(d.Controllers) == 0 {
			return
		}
		d.EachHeld(v, func(held *walk.Value) {
			if wired, ok := modelOf[*controller](held); ok {
				wired.Unreadable = true
			}
		})
	}
}

func (d *domain) dropsOfAll(list *walk.Value, kind string) (dropped graph.Drops) {
	for _, item := range d.Items(list) {
		if !d.Possible(item.When.Not()) {
			dropped |= d.drops(item.Value, kind)
		}
	}
	return dropped
}

// drops gives the events, of an object of the kind, that a predicate certainly drops.
func (d *domain) drops(predicate *walk.Value, kind string) graph.Drops {
	predicate = d.Resolve(predicate)
	switch several, ok := modelOf[*predicates](predicate); {
	case ok && several.all:
		return d.dropsOfAll(several.list, kind)
	case ok:
		dropped := graph.Creation | graph.QuietUpdate | graph.Removal
		for _, item := range d.Items(several.list) {
			dropped &= d.drops(item.Value, kind)
		}
		return dropped
	case library.DropsQuietUpdates(predicate.Type):
		return graph.QuietUpdate
	case predicate.Kind != walk.Struct:
		return 0
	}
	var dropped graph.Drops
	for _, event := range []struct {
		method string
		drop   graph.Drops
	}{{"Create", graph.Creation}, {"Update", graph.QuietUpdate}, {"Delete", graph.Removal}} {
		if d.alwaysRefuses(predicate, event.method, kind) {
			dropped |= event.drop
		}
	}
	return dropped
}

// alwaysRefuses tries a method of a hand-written predicate on a made-up event.
func (d *domain) alwaysRefuses(predicate *walk.Value, method, kind string) (refuses bool) {
	d.Aside(func() {
		d.probes++
		defer func() { d.probes-- }()
		var results []*walk.Value
		if event := d.madeUpEvent(kind); !library.IsPredicateFuncs(predicate.Type) {
			results, _ = d.InvokeMethod(predicate, method, event)
		} else if test := d.field(predicate, method+"Func", ir.Function); test.Kind == walk.Func {
			results = d.Invoke(test, event)
		}
		refuses = len(results) == 1 && results[0] != nil && d.Here != nil && !d.Possible(d.Truth(results[0]))
	})
	return refuses
}

func (d *domain) probing() bool { return d.probes > 0 }

// madeUpEvent gives an event whose old and new objects are live, and differ only in status and finalizers.
func (d *domain) madeUpEvent(kind string) *walk.Value {
	typed := &ir.Node{Class: library.Object, Type: kind}
	old, now := d.objectOf(d.Fresh(typed)), d.objectOf(d.Fresh(typed))
	old.value.NonZero, now.value.NonZero, old.Deleting = true, true, graph.False
	now.becomeCopyOf(old)
	for _, name := range []string{"Generation", "Labels", "Annotations", "OwnerReferences"} {
		d.Init(now.value, name, d.meta(old, name))
	}
	d.Init(now.value, "Spec", d.field(old.value, "Spec", ir.Struct))
	d.setList(now, d.newList(old, nil))
	event := d.NewStruct(&ir.Node{Op: ir.Literal, Class: ir.Struct})
	d.Init(event, "Object", now.value)
	d.Init(event, "ObjectOld", old.value)
	d.Init(event, "ObjectNew", now.value)
	return event
}
