package kube

import (
	"cmp"
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

// A hand-written worker takes a key from its queue and gives it to a sync function. The walk of the wiring
// follows the key to find that function, and what the worker does next to learn which outcomes it retries.

// worker is the code that runs after a queue has given out a key.
type worker struct {
	queue *walk.Value
	at    graph.Place
	syncs []*syncCall
	// synced is the condition that the key has gone to a sync function.
	synced graph.Cond
	// readsItself is true once the worker has used the key in a request of its own.
	readsItself bool
}

// syncCall is a worker's call of a sync function, with the conditions of its outcomes.
type syncCall struct {
	wired                     *controller
	notFound, fails, succeeds graph.Cond
}

// queueCall runs a call on a queue or a key.
func (d *domain) queueCall(c *walk.Call) []*walk.Value {
	switch key := c.Arg(0); c.Ref.Meaning {
	case library.KeyOf:
		return values(d.Computed(keyOf, &stringNode, key), d.Nil)
	case library.SplitKey:
		if key.From.Has(graph.FromRequest) {
			return values(d.field(key, "Namespace", ir.String), d.field(key, "Name", ir.String), d.Nil)
		}
	case library.QueueKey:
		return values(d.field(key, "Name", ir.String))
	case library.Enqueuer:
		return values(d.NewModel(&enqueuer{key}, ir.Function))
	case library.QueueAdd:
		d.enqueue(c.Arg(0), c.Args[min(1, len(c.Args)):])
	default:
	}
	return d.results(c, false)
}

// keyOf names the value that is an object's key.
const keyOf = "key"

// enqueuer is a function that adds something to a queue.
type enqueuer struct{ queue *walk.Value }

func (*enqueuer) Signature() uint64 { return walk.Hash("enqueuer") }

// enqueue records that something made of the arguments is added to a queue.
func (d *domain) enqueue(queue *walk.Value, args []*walk.Value) {
	switch {
	case d.probe != nil:
		d.probe.noteAdd(d.Pointees(queue), args)
	case d.WiringOnly:
		d.noteRetry()
	case !slices.ContainsFunc(args, d.isOfAnotherObject) || slices.ContainsFunc(args, d.isOfSubject):
		d.queued = d.Or(d.queued, d.Emit(&graph.Event{Kind: graph.Requeued}).Passed())
	}
}

func (d *domain) isOfSubject(v *walk.Value) bool {
	return v.From.Has(graph.FromRequest) || v.Root != nil && d.objectOf(v.Root).self() == d.subject
}

func (d *domain) isOfAnotherObject(v *walk.Value) bool {
	return d.subject != nil && v.Root != nil && d.objectOf(v.Root).self() != d.subject && d.objectOf(v.Root).kind() != d.subject.kind()
}

// pull starts a worker.
func (d *domain) pull(c *walk.Call) []*walk.Value {
	d.worker = &worker{queue: c.Arg(0), at: d.Place()}
	d.workers = append(d.workers, d.worker)
	key := d.Fresh(&otherNode)
	key.From, key.NonZero = graph.FromRequest, true
	return values(key)
}

func isKey(v *walk.Value) bool {
	return v.From.Has(graph.FromRequest) && v.Class != ir.Context && v.Class != ir.Error && v.Class != ir.Function
}

// followKey runs a call by which a worker may hand on its key, and reports whether it is one.
func (d *domain) followKey(c *walk.Call) ([]*walk.Value, bool) {
	w, fn := d.worker, c.Func
	if w == nil || d.probe != nil || !d.Possible(w.synced.Not()) {
		return nil, false
	}
	// A controller of one thing has no use for the key.
	isSole := fn != nil && d.Place().Frame == w.at.Frame && len(fn.Results) == 1 && fn.Results[0].Class == ir.Error
	if !isSole && !slices.ContainsFunc(c.Args, isKey) {
		return nil, false
	}
	switch {
	case fn == nil:
		w.readsItself = w.readsItself || c.Ref != nil && c.Ref.Meaning.CallsAPI()
		return nil, false
	case w.readsItself || fn.Is(ir.PullsQueue|ir.FinishesKey) || !fn.Is(ir.API|ir.CallsOutside) || slices.ContainsFunc(c.Args, isFunction):
		return nil, false
	case slices.ContainsFunc(fn.Results, isData):
		w.readsItself = true
		return nil, false
	case fn.Returns(ir.Error) < 0 && fn.Is(ir.Enqueues) && fn.Body != nil:
		// It may only wrap the sync function, and retry that.
		before := len(w.syncs)
		if results, _ := d.Enter(c, 0, d.budget); len(w.syncs) > before || d.Here == nil {
			return results, true
		}
		w.readsItself = false
	}
	return d.callSync(w, c), true
}

// isData reports whether a result is what a getter gives, and not a verdict on the key.
func isData(result ir.Node) bool {
	return result.Class == library.Object || result.Class == ir.String || result.Class == ir.Slice || result.Class == ir.Map
}

func isFunction(v *walk.Value) bool { return v.Kind == walk.Func }

// callSync makes a controller of the worker and the function that it calls, and gives that function's results.
func (d *domain) callSync(w *worker, c *walk.Call) []*walk.Value {
	contract := library.WorkQueue
	contract.Request = library.NoRequest
	contract.DropsErrors, contract.DropsNotFound = true, true // until the worker is seen to retry them
	for i, arg := range c.Args {
		if isKey(arg) && (arg.Text != "Namespace" || arg.Kind != walk.Field) {
			contract.Request = len(c.Args) - 1 - i
		}
	}
	wired := &controller{Controller: &graph.Controller{Reconcilers: []string{c.Func.ID}, Contract: &contract, Open: true}, queue: w.queue}
	wired.Shared = slices.ContainsFunc(d.Pointees(w.queue), func(queue walk.Case) bool { return queue.Value.Given })
	d.enrol(wired)

	read := &graph.Read{}
	err := d.read(read)
	ran := d.lastRead.Passed()
	call := &syncCall{wired, d.And(ran, read.Missing), d.And(ran, read.Failed), d.And(ran, d.IsZero(err))}
	w.syncs, w.synced = append(w.syncs, call), d.Or(w.synced, ran)
	results := make([]*walk.Value, len(c.Func.Results))
	if i := c.Func.Returns(ir.Error); i >= 0 {
		results[i] = err
	} else {
		call.succeeds = ran
	}
	return results
}

// noteRetry records that the worker adds to a queue here, for each outcome of a sync function that can get here.
func (d *domain) noteRetry() {
	if d.worker == nil {
		return
	}
	for _, call := range d.worker.syncs {
		contract, fn := call.wired.Contract, d.Program.Funcs[call.wired.Reconcilers[0]]
		contract.DropsNotFound = contract.DropsNotFound && !d.Possible(call.notFound)
		contract.DropsErrors = contract.DropsErrors && !d.Possible(call.fails)
		// It goes by a result of the project's own, or always comes back.
		call.wired.Unreadable = call.wired.Unreadable || d.Possible(call.succeeds) && fn.Returns(library.Result) < 0
	}
}

// startWorkers runs the methods by which the structs that the root has made will later start their workers.
func (d *domain) startWorkers() {
	for _, made := range slices.Backward(d.structs) {
		var methods []*ir.Func
		for _, id := range d.Program.Types[made.Type].Methods {
			if fn := d.Program.Funcs[id]; fn != nil && fn.Is(ir.Wiring) {
				methods = append(methods, fn)
			}
		}
		if !slices.ContainsFunc(methods, func(fn *ir.Func) bool { return fn.Is(ir.Registers) }) {
			continue
		}
		slices.SortStableFunc(methods, func(a, b *ir.Func) int { return cmp.Compare(b.Weight, a.Weight) }) // callers first
		for _, fn := range methods {
			if !d.Entered[fn] && (fn.Is(ir.Registers) || !d.isReconcileCode(fn)) {
				d.Continue(func() { d.InvokeMethod(made, fn.Name()) })
			}
		}
	}
}

// isReconcileCode reports whether the function is the entry of a controller found so far, or one that such an entry runs.
func (d *domain) isReconcileCode(fn *ir.Func) bool {
	var pending []string
	for _, wired := range d.Controllers {
		pending = append(pending, wired.Reconcilers...)
	}
	seen := map[*ir.Func]bool{nil: true}
	for ; len(pending) > 0 && !seen[fn]; pending = pending[1:] {
		if next := d.Program.Funcs[pending[0]]; !seen[next] && next.Is(ir.Wiring) {
			seen[next], pending = true, append(pending, next.Uses...)
		}
	}
	return seen[fn]
}

// listInlineWorkers records the workers that reconcile with no function to be the entry.
func (d *domain) listInlineWorkers() {
	for _, w := range d.workers {
		if w.readsItself && len(w.syncs) == 0 && w.at.Func.Package == d.Root.Package {
			d.Lost = append(d.Lost, &graph.Doubt{Reason: "the worker reads the key's object itself, so it has no sync function to judge", At: w.at})
		}
	}
}
