// Package walk is a symbolic interpreter of Go. It runs a function and the helpers that it calls,
// and builds the graph of their paths. What libraries do is left to a [Domain].
//
// There is one state for all paths. A store on some paths leaves a [Choice] in the variable: the new
// value if the path came through the store, and else the old one. So each statement runs once for
// each call of its function, however many paths lead to it, and a join forgets nothing.
package walk

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/finalizerlint/finalizerlint/internal/bdd"
	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
)

// MaxSteps is how many statements one walk may run.
const MaxSteps = 3_000_000

// ErrTooLong is the value of the panic by which a walk gives up after its step limit.
var ErrTooLong = fmt.Errorf("following it takes more than %d steps", MaxSteps)

// WithinLimits runs work, which may walk or ask a graph questions, and returns the limit that stopped it, if any.
func WithinLimits(work func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			if err, _ = cause.(error); !errors.Is(err, ErrTooLong) && !errors.Is(err, bdd.ErrTooLarge) {
				panic(cause)
			}
		}
	}()
	work()
	return nil
}

// Domain gives meaning to what Go itself does not define.
type Domain interface {
	// Call runs a call whose target is settled, by [Walker.Enter] or otherwise. It may leave out results that are unknown.
	Call(c *Call) []*Value
	// Describe adds to a new unknown value, field or struct. Owner is what a field or an element is part of.
	Describe(v, owner *Value, n *ir.Node)
	// Eval gives the value of a Copy, of a Const that has syntax, or of a Concat. It may give nil for the last two.
	Eval(n *ir.Node, operands []*Value) *Value
	// Load and Store stand in for the memory of a Metadata field, and Overwrite for a Whole assignment.
	Load(owner *Value, field *ir.Node) *Value
	Store(owner *Value, field *ir.Node, v *Value, assign *ir.Node)
	Overwrite(target, source *Value, assign *ir.Node)
	// Changed is told that something that v points to has been set, and Escaped that v went where the walk cannot follow it.
	Changed(v *Value)
	Escaped(v *Value)
	// Stored is told of each store to a field that is no Metadata.
	Stored(field *ir.Node, v *Value)
	// Decide answers a test, if it knows better than the interpreter. Y is nil for IsZero.
	Decide(form graph.Form, x, y *Value) (graph.Cond, bool)
	// DoubtOf says why a test of a value from the sources cannot be trusted to go either way, or gives nil.
	DoubtOf(from graph.Source, root *Value) *graph.Doubt
	// Notices reports whether tests of values from the sources matter. Tested is told of each such test on which the coming branch depends.
	Notices(from graph.Source) bool
	Tested(t *Test, decides graph.Cond)
	// Returned is told of each return statement, with the results set.
	Returned(fn *ir.Func, stmt *ir.Node, results []*Value)
	// Signature gives what tells a value apart as an argument, where the interpreter cannot see it.
	Signature(v *Value) uint64
}

// Walker runs one root.
type Walker struct {
	*graph.Graph
	Program ir.Program
	// Here is where the paths now are. It is nil in code that no path reaches.
	Here *graph.Node
	// StepLimit is [MaxSteps], unless it is changed.
	StepLimit int
	Nil       *Value

	domain Domain
	frame  *frame
	// syntax is that of the statement that is running.
	syntax int32
	steps  int
	// aside is true while code runs that is no part of the root's paths, and initial if that gives something its first value.
	aside, initial bool
	deferred       bool
	// backdated is set while a question is put to a value that was made earlier, and is where that was.
	backdated *graph.Node
	// unordered counts the loops now running whose elements are not known.
	unordered int
	// loops holds where each running loop began.
	loops []*graph.Node

	values
	tests
	calls
}

// frame is one running call.
type frame struct {
	*graph.Frame
	caller *frame
	key    uint64
	// isRunning is false for the frame that stands for the root before and after its call.
	isRunning bool
	locals    []*Value
	// jumps holds, by label, the paths that are on their way there.
	jumps    [][]*graph.Node
	returned []*graph.Node
	defers   []deferredCall
}

// New returns a walker at the start of the root.
func New(program ir.Program, root *ir.Func, domain Domain) *Walker {
	w := &Walker{
		Graph: graph.New(root), Program: program, StepLimit: MaxSteps, domain: domain,
		frame:  &frame{Frame: &graph.Frame{Func: root}},
		values: values{globals: map[string]*Value{}},
		calls:  calls{guesses: map[string]guess{}, stmt: &ir.Node{}},
	}
	w.isInDoubt.Holds = func(v *Value) graph.Cond { return bdd.Const(v.From.Has(inDoubt)) }
	w.Here, w.syntax, w.Nil = w.Start(), root.Syntax, w.newValue(Nil, ir.Other)
	return w
}

// Free takes back the walker's memory. None of its values may be used again. The graph holds none of them, and stays.
func (w *Walker) Free() {
	w.values.free()
	w.tests.free()
	w.calls.free()
}

// Run runs the root with the arguments, and gives its results. No path may be left afterwards.
func (w *Walker) Run(args []*Value) []*Value {
	root := w.frame
	results := w.inline(&frame{Frame: root.Frame}, args, nil)
	w.frame, w.syntax = root, w.Root.Syntax
	return results
}

// Steps counts the statements that have run.
func (w *Walker) Steps() int { return w.steps }

// Place is where the running statement is.
func (w *Walker) Place() graph.Place { return w.PlaceOf(w.syntax) }

// PlaceOf gives the place of a piece of the running function's syntax.
func (w *Walker) PlaceOf(syntax int32) graph.Place {
	return graph.Place{Frame: w.frame.Frame, Syntax: syntax}
}

// Emit adds an event to the paths, at the running statement unless it says where it is.
func (w *Walker) Emit(e *graph.Event) *graph.Event {
	if !e.At.Valid() {
		e.At = w.Place()
	}
	if e.Deferred = w.deferred; w.aside {
		w.Here = w.AddAside(w.Here, e)
	} else {
		w.Here = w.Add(w.Here, e)
	}
	return e
}

// Possible reports whether cond can hold here.
func (w *Walker) Possible(cond graph.Cond) bool {
	return w.Here != nil && w.Conceivable(w.Here, cond)
}

// birthplace is the node at which a new unknown comes into being.
func (w *Walker) birthplace() *graph.Node { return cmp.Or(w.backdated, w.Here, w.Start()) }

// Unknown gives a new condition that can go either way.
func (w *Walker) Unknown() graph.Cond { return w.UnknownAt(w.birthplace()) }

// Failure gives a new condition that says that some call fails.
func (w *Walker) Failure() graph.Cond { return w.FailureAt(w.birthplace()) }

// Doubtful gives a new condition that the walk could not read.
func (w *Walker) Doubtful(doubt *graph.Doubt) graph.Cond { return w.DoubtAt(w.birthplace(), doubt) }

// split gives where the paths from a node go when cond holds, and when it does not.
func (w *Walker) split(from *graph.Node, cond graph.Cond) (yes, no *graph.Node) {
	return w.Split(from, cond, w.Place())
}

// Assume drops the paths on which cond does not hold, as they cannot happen.
func (w *Walker) Assume(cond graph.Cond) {
	if holds, _ := w.split(w.Here, cond); holds != nil {
		w.Here = holds
	}
}

// Aside runs code off the paths, as a trial. It has no events, and what it stores stays off the paths too.
func (w *Walker) Aside(run func()) {
	here, aside, syntax := w.Here, w.aside, w.syntax
	w.Here, w.aside = w.Step(here), true
	run()
	w.Here, w.aside, w.syntax = here, aside, syntax
}

// outcome is where some paths end up, with the values that they give.
type outcome struct {
	node   *graph.Node
	values []*Value
}

// Branch runs then on the paths where cond holds and otherwise on the rest, and joins what they give. Either may be nil.
func (w *Walker) Branch(cond graph.Cond, then, otherwise func() []*Value) []*Value {
	yes, no := w.split(w.Here, cond)
	return w.join([]outcome{w.runAt(yes, then), w.runAt(no, otherwise)})
}

// When runs then on the paths where cond holds.
func (w *Walker) When(cond graph.Cond, then func()) {
	w.Branch(cond, func() []*Value { then(); return nil }, nil)
}

// Continue runs code, such as a worker that is started, whose never returning does not end the paths.
func (w *Walker) Continue(run func()) {
	before := w.Here
	w.Here = w.Step(before)
	if run(); w.Here == nil {
		w.Here = w.Step(before)
	}
}

// Each runs then for each thing that v can be here, and joins what they give.
func (w *Walker) Each(v *Value, then func(*Value) []*Value) []*Value {
	if v.Kind != Choice {
		return then(v)
	}
	return w.eachCase(w.Cases(v), then)
}

func (w *Walker) eachCase(cases []Case, then func(*Value) []*Value) []*Value {
	var outcomes []outcome
	rest := w.Here
	for i, c := range cases {
		taken := rest
		if i < len(cases)-1 && rest != nil {
			taken, rest = w.split(rest, c.When)
		}
		outcomes = append(outcomes, w.runAt(taken, func() []*Value { return then(c.Value) }))
	}
	return w.join(outcomes)
}

func (w *Walker) runAt(node *graph.Node, run func() []*Value) outcome {
	if node == nil || run == nil {
		return outcome{node: node}
	}
	syntax := w.syntax
	w.Here = node
	values := run()
	w.syntax = syntax
	return outcome{w.Here, values}
}

// join makes the outcomes' paths meet. A value that one of them leaves out is unknown there.
func (w *Walker) join(outcomes []outcome) []*Value {
	var (
		values []*Value
		nodes  = make([]*graph.Node, 0, len(outcomes))
	)
	for _, o := range outcomes {
		if o.node == nil {
			continue
		}
		if nodes = append(nodes, o.node); len(nodes) == 1 {
			values = o.values
			continue
		}
		joined := make([]*Value, max(len(values), len(o.values)))
		for i := range joined {
			joined[i] = w.choiceAt(o.node, w.Nth(o.values, i), w.Nth(values, i))
		}
		values = joined
	}
	w.Here = w.Join(nodes...)
	return values
}

// Nth gives one of a call's results, or an unknown value if that was left out.
func (w *Walker) Nth(results []*Value, i int) *Value {
	if i < len(results) && results[i] != nil {
		return results[i]
	}
	return w.newValue(Unknown, ir.Other)
}
