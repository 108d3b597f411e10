package model

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/rule"
	"github.com/finalizerlint/finalizerlint/internal/walk/kube"
)

// walkWiring reads how the package sets up its controllers, and makes entries of the functions that it registers.
func (r *roots) walkWiring() {
	wanted := ir.Registers
	if slices.ContainsFunc(r.funcs, func(fn *ir.Func) bool {
		return fn.IsEntry() || fn.Is(ir.Wiring) && fn.Is(ir.Registers|ir.Finalizers) && fn.Is(ir.API) && !fn.Role.IsPeripheral()
	}) {
		wanted = ir.Wiring
	}
	var loose []graph.Watch
	entered := map[*ir.Func]bool{}
	// Constructors go first: they run the methods of what they make, with its fields known.
	for _, isNext := range []func(*ir.Func) bool{
		func(fn *ir.Func) bool { return !fn.Method && !fn.IsLiteral() },
		func(fn *ir.Func) bool { return fn.Method },
		func(fn *ir.Func) bool { return fn.Is(ir.Registers) },
	} {
		for _, fn := range r.funcs {
			if !fn.Is(wanted) || !isNext(fn) || r.isCalled(fn) || fn.Is(ir.Synthetic) || entered[fn] {
				continue
			}
			g, err := kube.Walk(r.Program, fn, kube.Options{WiringOnly: true})
			if r.Wiring, loose = append(r.Wiring, g.Controllers...), append(loose, g.Loose...); err != nil {
				r.giveUpWiring(fn, err)
			}
			for other := range g.Entered {
				entered[other] = entered[other] || other.Is(ir.Registers) || g.Root.Is(ir.Registers)
			}
			r.assignRoles(g)
			g.Free()
		}
	}
	for _, controller := range r.Wiring {
		if controller.Open {
			connect(controller, loose)
		}
	}
}

func (r *roots) giveUpWiring(fn *ir.Func, why error) {
	if r.Wiring = append(r.Wiring, &graph.Controller{Unreadable: true}); fn.Is(ir.Registers) {
		r.List(rule.Unjudged{Node: r.Declaration(fn), Reason: "the controllers that it sets up are not known: " + why.Error(), Limit: true})
	}
}

// assignRoles gives the package's own functions the roles that the wiring gives them, and lists the entries that cannot be judged.
func (r *roots) assignRoles(g *graph.Graph) {
	lost := g.Lost
	for _, controller := range g.Controllers {
		for _, id := range controller.Reconcilers {
			switch fn := r.Program.Funcs[id]; {
			case controller.Contract == nil || fn.IsEntry():
			case slices.Contains(r.funcs, fn):
				fn.MakeEntry(controller.Contract)
			case fn.Package != r.Pkg.Path() && fn.Is(ir.API):
				lost = append(lost, &graph.Doubt{Reason: ir.ShortName(id) + " is made an entry here, which its own package cannot know", At: controller.At})
			}
		}
	}
	for _, id := range g.EventHandlers {
		if fn := r.Program.Funcs[id]; fn.Role == library.Helper && slices.Contains(r.funcs, fn) {
			fn.Role = library.EventHandler
		}
	}
	for _, doubt := range lost {
		r.listDoubt(doubt)
	}
}

func (r *roots) listDoubt(doubt *graph.Doubt) {
	if node := r.Syntax(r.Local(doubt.At)); node != nil {
		r.List(rule.Unjudged{Node: node, Reason: doubt.Reason})
	}
}

// connect gives a controller the watches, set up elsewhere in the package, that may feed it.
func connect(controller *graph.Controller, loose []graph.Watch) {
	own := slices.Clone(controller.Watches)
	for _, watch := range loose {
		if watch.Wakes == "" || slices.ContainsFunc(own, func(w graph.Watch) bool { return w.Primary && w.Kind == watch.Wakes }) {
			watch.Primary = watch.Primary && len(own) == 0
			controller.Watches, controller.Unreadable = append(controller.Watches, watch), controller.Unreadable || watch.Kind == "" && !watch.Primary
		}
	}
	controller.Unreadable = controller.Unreadable || len(controller.Watches) == 0
}

// walkValidators walks each webhook on the update that removes a finalizer.
func (r *roots) walkValidators() {
	for _, fn := range r.funcs {
		if fn.Role != library.Validator || slices.ContainsFunc(r.callers[fn.ID], func(caller *ir.Func) bool { return caller.Role.IsPeripheral() }) {
			continue
		}
		if g, err := kube.Walk(r.Program, fn, kube.Options{Validation: true}); err != nil {
			r.GiveUp("", fn, err)
		} else {
			r.Validations = append(r.Validations, g)
		}
	}
}
