package kube

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

// registerCall runs the wiring of the frameworks whose entries are plain functions, or whose events come from informers.
// Only a walk of the wiring looks at it.
func (d *domain) registerCall(c *walk.Call) []*walk.Value {
	if !d.WiringOnly || d.probe != nil {
		return d.results(c, false)
	}
	switch meaning := c.Ref.Meaning; meaning {
	case library.InformerOf:
		return values(d.NewModel(&informer{c.Ref.Type}, ir.Interface))
	case library.HandleAll:
		return values(d.NewModel(&handleAll{c.Arg(0)}, ir.Interface))
	case library.AddEventHandler:
		d.listen(c.Arg(0), c.Arg(1))
	case library.WatchRelated: // the arguments are kinds
		for _, watched := range c.Args[min(4, len(c.Args)):] {
			d.Loose = append(d.Loose, graph.Watch{Kind: watched.Text, Wakes: c.Arg(3).Text, At: d.Place()})
		}
	case library.QueueGet:
		return d.pull(c)
	case library.NewKindController, library.NewKeyController:
		return values(d.newQueueController(c))
	default:
		d.addHandler(c)
	}
	return nil
}

// newQueueController gives a controller that is its own queue, to which handlers add.
func (d *domain) newQueueController(c *walk.Call) *walk.Value {
	wired := &controller{Controller: &graph.Controller{Contract: library.ContractOf(c.Ref.Meaning), Open: true}}
	wired.queue = d.NewModel(wired, ir.Struct)
	for _, arg := range c.Args {
		for _, reconciler := range d.Pointees(arg) {
			for _, name := range library.ReconcileMethods {
				if fn := d.Program.Funcs[d.MethodOf(reconciler.Value.Type, name)]; fn != nil && fn.IsEntry() == (wired.Contract == nil) {
					wired.Reconcilers = append(wired.Reconcilers, fn.ID)
				}
			}
		}
		for _, option := range d.Items(arg) {
			if c.Ref.Meaning == library.NewKindController && isFunction(option.Value) {
				d.Invoke(option.Value, wired.queue)
			}
		}
	}
	d.enrol(wired)
	return wired.queue
}

// addHandler adds a handler to the controller that the whole program shares for a kind.
func (d *domain) addHandler(c *walk.Call) {
	wired := &controller{Controller: &graph.Controller{Open: true}}
	wired.add(graph.Watch{Kind: c.Ref.Type, Primary: true, At: d.Place()})
	for _, arg := range c.Args {
		if arg.Class == ir.Function {
			d.register(wired, arg, library.ContractOf(c.Ref.Meaning))
		}
	}
	d.enrol(wired)
	if slices.ContainsFunc(wired.Reconcilers, func(id string) bool { return d.Program.Funcs[id].Is(ir.Enqueues) }) {
		d.Loose = append(d.Loose, graph.Watch{Kind: c.Ref.Type, At: d.Place()})
	}
}

// register makes the function a controller's entry, and with it those of its shape that it wraps.
func (d *domain) register(wired *controller, function *walk.Value, contract *library.Contract) {
	wired.Contract = contract
	for _, each := range d.Pointees(function) {
		outer := d.functionOf(each.Value)
		if outer == nil {
			if !each.Value.Given || d.Root.Package != d.Place().Func.Package { // a parameter is judged where it is given
				d.Lost = append(d.Lost, &graph.Doubt{Reason: "the function that is registered here is not known", At: d.Place()})
			}
			continue
		}
		wired.Reconcilers = append(wired.Reconcilers, outer.ID)
		for _, capture := range each.Value.Items {
			if inner := d.functionOf(d.Resolve(capture.Value)); inner != nil && haveOneShape(inner, outer) {
				wired.Reconcilers = append(wired.Reconcilers, inner.ID)
			}
		}
	}
}

// functionOf gives the function in view that a value is, or nil.
func (d *domain) functionOf(v *walk.Value) *ir.Func {
	switch {
	case !isFunction(v):
		return nil
	case v.Node.Has(ir.Dynamic) && v.X != nil:
		return d.Program.Funcs[d.MethodOf(d.Resolve(v.X).Type, v.Text)]
	}
	return d.Program.Funcs[v.Text]
}

func haveOneShape(a, b *ir.Func) bool {
	alike := func(a, b ir.Node) bool { return a.Class == b.Class }
	return slices.EqualFunc(a.Arguments(), b.Arguments(), alike) && slices.EqualFunc(a.Results, b.Results, alike)
}
