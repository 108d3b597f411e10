package walk

import (
	"hash/maphash"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/scratch"
)

// A call is entered the first time that it is made with arguments like its own, so the entries
// grow with the program and not with its paths. A repeat is entered too while that is cheap.
// After that the first entry serves as its summary.

// maxRecursion is how often a function may be running at once with alike arguments.
// The second time takes the code after the recursive call through every way in which that can end.
const maxRecursion = 2

type calls struct {
	frames  scratch.Memo[*graph.Frame]
	entries scratch.Memo[*entry]
	// The calls and their frames are made in these.
	performed scratch.Arena[Call]
	entered   scratch.Arena[frame]
	guesses   map[string]guess
	// stmt is the Call statement that is running.
	stmt      *ir.Node
	embedding int
}

func (c *calls) free() {
	c.frames.Free()
	c.entries.Free()
	c.performed.Free()
	c.entered.Free()
}

type entryKey struct {
	stmt      *ir.Node
	fn        *ir.Func
	signature uint64
}

type entry struct {
	Summary
	// spent counts the steps of the repeats.
	spent int
	done  bool
}

// Summary is what the first of some alike calls did.
type Summary struct {
	Func    *ir.Func
	Events  []*graph.Event
	Results []*Value
}

// Enter runs the body of the call's function. State is a hash of whatever else it depends on, and budget
// says how many steps may go to repeats of a call with the summary. Past that it gives the summary, and runs nothing.
func (w *Walker) Enter(c *Call, state uint64, budget func(*Summary) int) (results []*Value, instead *Summary) {
	key := entryKey{c.Stmt, c.Func, state}
	for _, arg := range c.Args {
		key.signature = scratch.Mix(key.signature, w.signatureOf(arg))
	}
	var (
		definer  graph.Place
		captures []Item
	)
	if c.Ref.Op == ir.Closure {
		definer, captures, key.signature = c.Callee.At, c.Callee.Items, scratch.Mix(key.signature, w.signatureOf(c.Callee))
	}
	if w.running(c.Func, key.signature) >= maxRecursion {
		w.Restart()
		return nil, nil
	}
	hash := maphash.Comparable(seed, key)
	e := w.entries.At(hash)
	if e == nil {
		e = &entry{}
		w.entries.Set(hash, e)
	} else if e.done && e.spent > 0 && e.spent >= budget(&e.Summary) {
		return nil, &e.Summary
	}
	callee := w.newFrame(graph.Frame{Func: c.Func, Caller: w.PlaceOf(c.Stmt.Syntax), Definer: definer, Tail: w.IsTail(c)})
	callee.key = key.signature
	events, steps := len(w.Events), w.steps
	results = w.inline(callee, c.Args, captures)
	if e.done {
		e.spent += w.steps - steps
	} else if !w.aside {
		e.Summary, e.spent, e.done = Summary{c.Func, w.Events[events:len(w.Events):len(w.Events)], results}, w.steps-steps, true
	}
	return results, nil
}

// IsTail reports whether the root returns just what the call does.
func (w *Walker) IsTail(c *Call) bool {
	return c.Stmt.Has(ir.Tail) && (w.frame.Tail || !w.frame.Caller.Valid())
}

func (w *Walker) running(fn *ir.Func, key uint64) (times int) {
	const maxDepth = 64 // for recursion whose arguments never repeat
	depth := 0
	for f := w.frame; f != nil; f = f.caller {
		if f.runs(fn) {
			if depth++; f.key == key || f.caller == nil || depth > maxDepth {
				times++
			}
		}
	}
	return times
}

// isInside reports whether a call of the function is running.
func (w *Walker) isInside(fn *ir.Func) bool {
	for f := w.frame; f != nil; f = f.caller {
		if f.runs(fn) {
			return true
		}
	}
	return false
}

func (f *frame) runs(fn *ir.Func) bool { return f.Func == fn && f.isRunning }

func (w *Walker) newFrame(key graph.Frame) *frame {
	hash := maphash.Comparable(seed, key)
	shared := w.frames.At(hash)
	if shared == nil {
		shared = new(key)
		w.frames.Set(hash, shared)
	}
	f := w.entered.New()
	f.Frame, f.caller = shared, w.frame
	return f
}

// inline runs a function's body in a frame.
func (w *Walker) inline(f *frame, args []*Value, captures []Item) []*Value {
	fn, syntax := f.Func, w.syntax
	f.locals, f.jumps, f.isRunning = w.lists.Make(int(fn.Slots)), make([][]*graph.Node, fn.Labels), true
	for i := range min(len(fn.Params), len(args)) {
		if f.locals[fn.Params[i].N] = args[i]; args[i].Kind == Nil && fn.Params[i].Class == ir.Slice {
			f.locals[fn.Params[i].N] = w.NewList(nil)
		}
	}
	for i, capture := range captures {
		f.locals[fn.Captures[i].N] = capture.Value
	}
	if !w.aside || w.initial {
		w.Entered[fn] = true
	}
	caller := w.frame
	w.frame, w.syntax = f, fn.Syntax
	w.run(fn.Body)

	var results []*Value
	w.Here = w.Join(f.returned...)
	if w.runDeferred(); w.Here != nil {
		results = w.evalAll(fn.Results)
	}
	w.frame, w.syntax = caller, syntax
	return results
}

func (w *Walker) runDeferred() {
	f, deferred, stmt := w.frame, w.deferred, w.stmt
	w.deferred = true
	for i := len(f.defers) - 1; i >= 0 && w.Here != nil; i-- {
		d := f.defers[i]
		w.syntax, w.stmt = d.call.Stmt.Syntax, d.call.Stmt
		w.When(d.when, func() { w.perform(d.call) })
	}
	w.deferred, w.stmt = deferred, stmt
}
