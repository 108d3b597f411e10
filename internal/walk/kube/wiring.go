package kube

import (
	"slices"
	"strings"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/scratch"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

// wiring is what a walk keeps while it reads how controllers are set up.
type wiring struct {
	wired     []*controller
	listeners []*listener
	// worker is the latest of the workers.
	worker  *worker
	workers []*worker
	// structs are those that the walk has made, of the project's own types.
	structs []*walk.Value
	// probe is the trial that is running, or nil.
	probe *probe
}

// controller is a builder, or the controller that it builds. It gathers the
// watches of all paths, as any of them may be the one that wakes a gate.
type controller struct {
	*graph.Controller
	// queue is what informers' handlers add to, or nil if the framework has handlers of its own.
	queue *walk.Value
	// filters are the predicates for all its watches but the raw ones, whose indexes are in raw.
	filters []walk.Item
	raw     []int
	// isClosed is true if whoever holds it can add no more watches.
	isClosed bool
}

// source is a source of the events of one kind.
type source struct{ graph.Watch }

func (c *controller) Signature() uint64 {
	return scratch.Mix(uint64(len(c.Watches)), uint64(c.At.Syntax)) //nolint:gosec // It is not negative.
}

func (s *source) Signature() uint64 { return walk.Hash(s.Kind) }

// wiringCall runs a call that sets up a controller.
func (d *domain) wiringCall(c *walk.Call) []*walk.Value {
	switch c.Ref.Meaning {
	case library.NewBuilder:
		return values(d.NewModel(&controller{Controller: &graph.Controller{At: d.Place()}}, ir.Struct))
	case library.NewController:
		wired := &controller{Controller: &graph.Controller{}}
		d.complete(wired, d.field(c.Arg(len(c.Args)-1), "Reconciler", ir.Interface))
		return values(d.NewModel(wired, ir.Interface), d.Nil)
	case library.AllPredicates, library.AnyPredicate:
		return values(d.NewModel(&predicates{c.Arg(0), c.Ref.Meaning == library.AllPredicates, d.Place()}, ir.Interface))
	case library.AsReconciler:
		return values(c.Arg(1))
	case library.KindSource:
		return values(d.NewModel(&source{d.watchOf(c.Arg(1), c.Arg(2), c.Arg(3))}, ir.Interface))
	case library.For, library.Watches, library.WatchesRaw, library.EventFilter, library.Complete, library.WithSync, library.WithInformers, library.ResyncEvery:
		return d.EachPointee(c.Arg(0), func(builder *walk.Value) []*walk.Value { return d.builderCall(c, builder) })
	default:
		return d.registerCall(c)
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
		if c.Ref.Meaning != library.Complete && c.Ref.Meaning != library.WithSync {
			return nil
		}
		wired = &controller{Controller: &graph.Controller{Unreadable: true}}
		builder = d.NewModel(wired, ir.Struct)
	}
	options := c.Arg(len(c.Args) - 1)
	switch c.Ref.Meaning {
	case library.For, library.Watches:
		for _, kind := range d.Pointees(c.Arg(1)) {
			watch := d.watchOf(kind.Value, d.Nil, options)
			wired.Unreadable = wired.Unreadable || watch.Kind == ""
			watch.Primary = c.Ref.Meaning == library.For
			wired.add(watch)
		}
	case library.WatchesRaw:
		wired.raw = append(wired.raw, len(wired.Watches))
		wired.add(d.rawWatch(c.Arg(1), c.Arg(2), options))
		if len(c.Results) > 0 && c.Results[0].Class == ir.Error {
			return values(d.Nil)
		}
	case library.EventFilter:
		wired.filters = append(wired.filters, walk.Item{When: d.Passed(d.Here), Value: c.Arg(1)})
	case library.WithSync:
		d.register(wired, c.Arg(1), library.ContractOf(library.WithSync))
		d.enrol(wired) // another function may complete it
	case library.WithInformers:
		for _, item := range d.Items(options) {
			wired.add(graph.Watch{Kind: d.kindOfInformer(item.Value), At: d.Place()})
		}
	case library.ResyncEvery:
		wired.add(graph.Watch{Periodic: true})
	default:
		if d.complete(wired, c.Arg(len(c.Args)-1)); len(c.Results) < 2 && !wired.isClosed {
			return nil
		}
	}
	return values(builder, d.Nil)
}

func (c *controller) add(watch graph.Watch) {
	c.Watches, c.Unreadable = append(c.Watches, watch), c.Unreadable || watch.Kind == "" && !watch.Periodic && !watch.Primary
}

// lose records that code out of view has the controller.
func (c *controller) lose() { c.Unreadable = c.Unreadable || !c.isClosed }

// watchOf describes the watch of the object's kind, with a handler and a list of options or predicates.
func (d *domain) watchOf(object, handler, options *walk.Value) graph.Watch {
	watch := graph.Watch{Primary: strings.HasSuffix(handler.Type, "EnqueueRequestForObject"), At: d.Place()}
	if object = d.Resolve(object); object.Class == library.Object && object.Kind != walk.Choice {
		watch.Kind = d.objectOf(object).kind()
	} else if object.Kind == walk.Struct || object.Kind == walk.Modelled {
		return d.rawWatch(object, handler, options) // before v0.15, Watches took a source
	}
	if options.Class == ir.Slice {
		watch.Filter = d.filterOfAll(options, watch.Kind)
	}
	return watch
}

func (d *domain) rawWatch(from, handler, options *walk.Value) graph.Watch {
	from = d.Resolve(from)
	if known, ok := modelOf[*source](from); ok {
		watch := known.Watch
		if options.Class == ir.Slice {
			watch.Filter = watch.And(d.filterOfAll(options, watch.Kind))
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
		if wrapped := ir.WrappedEntry(held.Type); d.Program.Funcs[wrapped] != nil && !slices.Contains(wired.Reconcilers, wrapped) {
			wired.Reconcilers = append(wired.Reconcilers, wrapped)
		}
		if held.Kind == walk.Func {
			id = held.Text
		}
		if fn := d.Program.Funcs[id]; fn != nil && fn.IsEntry() && !listed[held] {
			wired.Reconcilers = append(wired.Reconcilers, id)
		}
	})
	for i := range wired.Watches {
		if watch := &wired.Watches[i]; len(wired.filters) > 0 && !slices.Contains(wired.raw, i) {
			watch.Filter = watch.And(d.filterOfAll(d.NewList(slices.Clone(wired.filters)), watch.Kind))
		}
	}
	wired.isClosed = wired.Contract != nil
	d.enrol(wired)
}

func (d *domain) enrol(wired *controller) {
	if wired.At = d.Place(); !slices.Contains(d.wired, wired) {
		d.wired, d.Controllers = append(d.wired, wired), append(d.Controllers, wired.Controller)
	}
}

// loseControllersIn records that code out of view may add watches to the controllers that the values hold.
func (d *domain) loseControllersIn(holders []*walk.Value) {
	for _, v := range holders {
		if len(d.Controllers) == 0 {
			return
		}
		d.EachHeld(v, func(held *walk.Value) {
			if wired, ok := modelOf[*controller](held); ok && wired.queue == nil {
				wired.lose()
			}
		})
	}
}
