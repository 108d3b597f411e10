// Package walk runs a function symbolically, through its helpers, and records
// what can happen as a graph of events.
//
// Every path is followed, but paths that agree on all that a rule can ask about
// (whether an object is being deleted, which finalizers it has, unsaved edits,
// errors, results and flags) are joined. Two events are thus connected only if
// one can really follow the other, and "assume this, and see what can be
// reached" is a look at one event.
package walk

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
)

// MaxSteps is how many statements one walk may run, counted once for each state.
const MaxSteps = 5_000_000

// frame is one call of a function, shared by all the states inside it.
type frame struct {
	fn    *ir.Func
	birth int32
	// caller is the frame that made the call, and outer the one whose variables a closure shares.
	caller, outer   *frame
	call, definer   *Place
	deferred, ended bool
	returned        []*state
	// jumped holds the states that are on their way to a Break or Continue target.
	jumped map[jump][]*state
}

type jump struct {
	op     ir.Op
	target int32
}

type walker struct {
	program ir.Program
	graph   *Graph
	frame   *frame
	Options
	// probing is true while a predicate is tried on a made-up event.
	probing bool

	values        map[valueKey]*Value
	places        map[Place]*Place
	globals       map[string]*Value
	null, yes, no *Value
	// blank is a resourceVersion that has been cleared.
	blank, request         *Value
	lastID, births, sweeps int32
	steps, stamped         int
	lastStamp              *Value
}

// Options say what is known of a root, and what is wanted of its walk.
type Options struct {
	// Primary is the kind that a reconciler is wired for, or "".
	Primary string
	// WritesOnly is true if no question will be asked about reads or exits.
	WritesOnly bool
}

// Run walks root.
func Run(program ir.Program, root *ir.Func, options Options) *Graph {
	w := &walker{
		program: program,
		graph:   &Graph{Root: root, Entered: map[*ir.Func]int{}},
		frame:   &frame{},
		Options: options,
		values:  map[valueKey]*Value{},
		places:  map[Place]*Place{},
		globals: map[string]*Value{},
	}
	w.null = w.fresh(null, library.Other)
	w.null.weight = minor(identityWeight(w.null))
	w.blank = w.fresh(constant, library.String)
	w.blank.weight = identityWeight(w.blank)
	w.yes, w.no = w.constant("true", library.Bool), w.constant("false", library.Bool)

	start := &state{last: &Event{}}
	for _, end := range w.inline(&frame{fn: root}, []outcome{{start, w.parameters(root)}}) {
		at := w.intoPlace(Place{Func: root, Site: root.Site})
		w.handOver(end.state, end.values, at)
		w.emit(end.state, &Event{At: at, Kind: Exit, Return: w.describe(root, end.values)})
	}
	w.graph.Exhausted = w.steps > MaxSteps
	w.graph.settle()
	return w.graph
}

func (w *walker) parameters(root *ir.Func) []*Value {
	params := make([]*Value, len(root.Params))
	for i := range root.Params {
		v := w.fresh(unknown, library.Other)
		v.from = FromParam
		if i == 0 && root.Method {
			v.from = FromConfig
		}
		shape(v, &root.Params[i]).handed = true
		if root.Role == library.Reconciler && i == len(params)-1 {
			if v.solid = true; v.class == library.Object {
				w.graph.Subject = v
			} else {
				v.from, w.request = FromRequest, v
			}
		}
		params[i] = v
	}
	return params
}

func (w *walker) place(site int32) *Place {
	f := w.frame
	return w.intoPlace(Place{Caller: f.call, Definer: f.definer, Func: f.fn, Site: site, Deferred: f.deferred})
}

func (w *walker) intoPlace(key Place) *Place {
	place := w.places[key]
	if place == nil {
		place = &key
		w.places[key] = place
	}
	return place
}

// emit appends an event to the paths of s.
func (w *walker) emit(s *state, e *Event) *Event {
	e.facts, e.Unsure, e.Blurred, e.Gone = s.facts, s.unsure || s.locals.guessed, s.blurred, s.gone
	s.last.Next = append(s.last.Next, e)
	s.last = e
	if !w.probing {
		w.graph.Events = append(w.graph.Events, e)
	}
	return e
}

// run executes statements and returns the states that reach their end.
func (w *walker) run(nodes []ir.Node, states []*state) []*state {
	for i := range nodes {
		if w.steps += len(states); len(states) == 0 || w.steps > MaxSteps {
			return nil
		}
		states = w.statement(&nodes[i], states)
	}
	return states
}

func (w *walker) statement(n *ir.Node, states []*state) []*state {
	switch n.Op {
	case ir.Assign:
		for _, s := range states {
			w.assign(s, n)
		}
		return states
	case ir.Call:
		return w.merge(w.call(n, states), n.End)
	case ir.If:
		yes, no := w.condition(&n.Kids[0], states)
		return w.merge(append(w.run(n.Kids[1].Kids, yes), w.run(n.Kids[2].Kids, no)...), n.End)
	case ir.Block:
		return w.merge(append(w.run(n.Kids[0].Kids, states), w.landed(ir.Break, n)...), n.End)
	case ir.Loop:
		return w.merge(w.loop(n, states), n.End)
	case ir.Range:
		return w.merge(w.ranging(n, states), n.End)
	case ir.Break, ir.Continue:
		if w.frame.jumped == nil {
			w.frame.jumped = map[jump][]*state{}
		}
		key := jump{n.Op, n.N}
		w.frame.jumped[key] = append(w.frame.jumped[key], states...)
	case ir.Return:
		w.returning(n, states)
	case ir.Lost:
		w.lose(n, states)
	default:
	}
	return nil
}

func (w *walker) lose(n *ir.Node, states []*state) {
	for _, s := range states {
		w.emit(s, &Event{At: w.place(n.Site), Kind: Unseen})
	}
}

func (w *walker) landed(op ir.Op, target *ir.Node) []*state {
	key := jump{op, target.N}
	states := w.frame.jumped[key]
	delete(w.frame.jumped, key)
	return states
}

// condition sends each state to the side, or sides, that it can take.
func (w *walker) condition(n *ir.Node, states []*state) (yes, no []*state) {
	switch n.Op {
	case ir.Not:
		no, yes = w.condition(&n.Kids[0], states)
	case ir.And:
		first, failed := w.condition(&n.Kids[0], states)
		yes, no = w.condition(&n.Kids[1], first)
		no = append(failed, no...)
	case ir.Or:
		passed, rest := w.condition(&n.Kids[0], states)
		yes, no = w.condition(&n.Kids[1], rest)
		yes = append(passed, yes...)
	default:
		for _, s := range w.run(n.Kids[0].Kids, states) {
			t, f := w.split(s, w.eval(s, &n.Kids[1]), n.Site)
			if t != nil {
				yes = append(yes, t)
			}
			if f != nil {
				no = append(no, f)
			}
		}
	}
	return w.merge(yes, n.End), w.merge(no, n.End)
}

func (w *walker) returning(n *ir.Node, states []*state) {
	fn := w.frame.fn
	for _, s := range states {
		for i, v := range w.evalAll(s, n.Kids) {
			w.put(s, &fn.Results[i], v, n.Site)
		}
		if fn.Returns(library.Result) >= 0 || fn.Returns(library.Error) >= 0 {
			outcome := w.describe(fn, w.evalAll(s, fn.Results))
			outcome.Early = !n.Has(ir.Final)
			w.emit(s, &Event{At: w.place(n.Site), Return: outcome})
		}
	}
	w.frame.returned = append(w.frame.returned, states...)
}

func (w *walker) describe(fn *ir.Func, results []*Value) *Return {
	r := &Return{Delay: No, Requeue: No, Fails: No}
	if i := fn.Returns(library.Result); i >= 0 && results[i].kind != null {
		r.Delay, r.Requeue = w.requeues(results[i])
	}
	if i := fn.Returns(library.Error); i >= 0 && results[i].kind != null {
		r.Fails = Maybe
		if results[i].kind == failure {
			r.Fails, r.Terminal, r.NotFound = Yes, results[i].fault&terminal != 0, results[i].fault&notFound != 0
			r.Custom = results[i].fault&foreign != 0 || results[i].x != nil
		}
	}
	return r
}

// outcome is a state with the arguments or the results of a call.
type outcome struct {
	state  *state
	values []*Value
}

// inline runs a function's body in a new frame.
func (w *walker) inline(callee *frame, calls []outcome) []outcome {
	fn := callee.fn
	w.births++
	w.graph.Entered[fn]++
	callee.birth, callee.caller, callee.deferred = w.births, w.frame, callee.deferred || w.frame.deferred
	w.frame = callee

	states := make([]*state, len(calls))
	for i, call := range calls {
		s := call.state
		caller := s.locals
		s.locals = locals{caller: &caller, guessed: caller.guessed}
		for g := range grains {
			s.locals.keys[g] = mix(caller.key(g), 1)
		}
		for j := range min(len(fn.Params), len(call.values)) {
			w.put(s, &fn.Params[j], call.values[j], fn.Site)
		}
		states[i] = s
	}
	w.run(fn.Body, states)
	states = w.runDeferred(callee.returned)

	ends := make([]outcome, len(states))
	for i, s := range states {
		ends[i] = outcome{s, w.evalAll(s, fn.Results)}
		w.forget(s, ends[i].values)
		s.locals = *s.locals.caller
		s.locals.slots = slices.Clone(s.locals.slots)
	}
	callee.ended, w.frame = true, callee.caller
	return ends
}

func (w *walker) runDeferred(states []*state) []*state {
	const end = 1<<31 - 2 // after every statement, and before what is pinned
	states = w.merge(states, end)
	f := w.frame
	wasDeferred := f.deferred
	f.deferred = true
	for i := len(f.fn.Defers) - 2; i >= 0; i -= 2 {
		flag := f.fn.Defers[i].N
		var due, rest []*state
		for _, s := range states {
			if s.locals.get(flag) != nil {
				due = append(due, s)
			} else {
				rest = append(rest, s)
			}
		}
		states = w.merge(append(rest, w.call(&f.fn.Defers[i+1], due)...), end)
	}
	f.deferred = wasDeferred
	return states
}
