package graph_test

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/testenv"
)

// condition is a formula together with the set of runs in which it holds. Six unknowns make 64 runs.
type condition struct {
	cond graph.Cond
	runs uint64
}

// point is a node together with the set of runs that get there.
type point struct {
	node *graph.Node
	runs uint64
}

// randomFlow builds a flow, and works out beside it by brute force what happens in each run.
type randomFlow struct {
	*graph.Flow
	*rand.Rand
	t      *testing.T
	conds  []condition
	points []point
}

func (f *randomFlow) condition() condition {
	a, b := f.conds[f.IntN(len(f.conds))], f.conds[f.IntN(len(f.conds))]
	if f.IntN(2) == 0 {
		return a
	}
	return condition{f.Or(a.cond, b.cond.Not()), a.runs | ^b.runs}
}

func (f *randomFlow) block(at point, depth int) point {
	for i := 0; i < 3 && depth > 0 && at.node != nil; i++ {
		test := f.condition()
		yes, no := f.Split(at.node, test.cond, graph.Place{})
		sides := []point{{yes, at.runs & test.runs}, {no, at.runs &^ test.runs}}
		for i, side := range sides {
			if (side.node != nil) != (side.runs != 0) {
				f.t.Fatalf("a side that the runs %x take has the node %v", side.runs, side.node)
			}
			if side.node != nil {
				f.points, f.conds = append(f.points, side), append(f.conds, condition{f.Passed(side.node), side.runs})
				sides[i] = f.block(side, depth-1)
			}
		}
		if f.IntN(4) == 0 {
			sides[0] = point{} // it returns
		}
		at = point{f.Join(sides[0].node, sides[1].node), sides[0].runs | sides[1].runs}
	}
	return at
}

func TestPossibleAgreesWithBruteForce(t *testing.T) {
	for seed := range uint64(300) {
		f := &randomFlow{Flow: graph.NewFlow(), Rand: rand.New(rand.NewPCG(seed, 0)), t: t} //nolint:gosec // A repeatable sample.
		for v := range 6 {
			unknown := condition{cond: f.UnknownAt(f.Start())}
			for run := range 64 {
				if run>>v&1 == 1 {
					unknown.runs |= 1 << run
				}
			}
			f.conds = append(f.conds, unknown)
		}
		end := f.block(point{f.Start(), 1<<64 - 1}, 3)
		for i := 0; i < 50 && end.node != nil; i++ {
			asked := f.condition()
			if got, want := f.Possible(end.node, asked.cond), end.runs&asked.runs != 0; got != want {
				t.Fatalf("seed %d: Possible is %t, want %t", seed, got, want)
			}
		}
		for _, p := range f.points {
			if end.node != nil && p.node.Dominates(end.node) && end.runs&^p.runs != 0 {
				t.Fatalf("seed %d: a node dominates the end, but some run avoids it", seed)
			}
		}
	}
}

// randomCalls builds a graph of calls that may fail, and branches that test that.
type randomCalls struct {
	*graph.Graph
	*rand.Rand
	conds []graph.Cond
	// failures holds, for each of the events, the condition that its call fails.
	failures []graph.Cond
}

func (g *randomCalls) block(at *graph.Node, depth int) *graph.Node {
	for range 3 {
		at = g.Add(at, &graph.Event{Kind: graph.Outside})
		fails := g.FailureAt(at)
		if g.failures, g.conds = append(g.failures, fails), append(g.conds, fails, g.Passed(at)); depth == 0 {
			return at
		}
		yes, no := g.Split(at, g.Xor(g.conds[g.IntN(len(g.conds))], g.And(fails, g.UnknownAt(at))), graph.Place{})
		if yes != nil {
			yes = g.block(yes, depth-1)
		}
		if at = g.Join(yes, no); yes != nil && g.IntN(4) == 0 {
			at = yes // the other side returns
		}
	}
	return at
}

func TestSmoothlyAgreesWithFormula(t *testing.T) {
	answers := map[bool]int{}
	for seed := range uint64(200) {
		g := &randomCalls{Graph: graph.New(&ir.Func{}), Rand: rand.New(rand.NewPCG(seed, 0))} //nolint:gosec // A repeatable sample.
		g.block(g.Start(), 3)
		g.Finish()
		for range 100 {
			to := g.IntN(len(g.Events))
			from := g.IntN(to + 1)
			paths := g.Events[from].When(g.conds[g.IntN(2*from+1)])
			want := paths.Then(g.Events[to]).And(g.Or(graph.False, g.failures[from:to]...).Not()).Exist()
			if got := paths.Smoothly(g.Events[to]).Exist(); got != want {
				t.Fatalf("seed %d, events %d to %d: got %t, want %t", seed, from, to, got, want)
			}
			answers[want]++
		}
	}
	if min(answers[true], answers[false]) < 1000 {
		t.Errorf("the sample is one-sided: %v", answers)
	}
}

// cleanup is the graph of: get a Node; if that fails and a test in doubt holds, fail; else call out, and end.
type cleanup struct {
	*graph.Graph
	read, failure, work, exit *graph.Event
	doubt                     *graph.Doubt
}

func newCleanup() cleanup {
	c := cleanup{Graph: graph.New(&ir.Func{ID: "p.cleanup"}), doubt: &graph.Doubt{Reason: "unreadable"}}
	frame, line := &graph.Frame{Func: c.Root}, int32(0)
	add := func(after *graph.Node, e *graph.Event) (*graph.Event, *graph.Node) {
		line++
		e.At = graph.Place{Frame: frame, Syntax: line}
		return e, c.Add(after, e)
	}
	var here, failed *graph.Node
	missing := c.UnknownAt(c.Start())
	c.read, here = add(c.Start(), &graph.Event{Read: &graph.Read{Object: &graph.Object{Type: "v1.Node"}, Missing: missing}})
	failed, here = c.Split(here, c.And(missing, c.DoubtAt(here, c.doubt)), c.read.At)
	c.failure, failed = add(failed, &graph.Event{Return: &graph.Return{Fails: graph.True}})
	c.work, here = add(here, &graph.Event{Kind: graph.Outside})
	c.exit, _ = add(c.Join(failed, here), &graph.Event{Kind: graph.Exit, Return: &graph.Return{Fails: c.failure.Passed()}})
	c.Finish()
	return c
}

func TestQuestions(t *testing.T) {
	c := newCleanup()
	for claim, holds := range map[string]bool{
		"a found Node cannot fail":             !c.read.Found().Can(graph.FailedExit),
		"a missing one can":                    c.read.Missing().Can(graph.FailedExit),
		"the failure needs a missing Node":     c.failure.Paths().Always(c.read.Read.Missing),
		"the failure and the work exclude":     !c.failure.Paths().Then(c.work).Exist(),
		"the failure is in doubt":              c.failure.Paths().Doubt() == c.doubt,
		"the work is not":                      c.work.Paths().Doubt() == nil,
		"but it is with the Node missing":      c.read.Missing().DoubtOfReaching(graph.Work) == c.doubt,
		"the doubt ends where the paths meet":  c.exit.When(c.read.Read.Missing).Doubt() == nil,
		"the first work is found":              c.read.Found().First(graph.Work) == c.work,
		"a clean exit comes after no failure":  c.exit.When(c.exit.Idle()).Last(func(e *graph.Event) bool { return e.Return != nil }) == nil,
		"the read dominates the exit":          c.read.Dominates(c.exit),
		"the work does not dominate that exit": !c.work.Dominates(c.exit),
	} {
		if !holds {
			t.Errorf("want that %s", claim)
		}
	}
}

func TestDump(t *testing.T) {
	var out strings.Builder
	newCleanup().Dump(&out, func(*graph.Event) bool { return true }, func(p graph.Place) string { return "line " + strconv.Itoa(int(p.Syntax)) })
	testenv.Golden(t, "testdata/cleanup.golden", out.String())
}
