// Package graph holds what can happen in one call of a function, and answers questions about it.
//
// A [Flow] is the control-flow graph of the function with its helpers inlined and its loops
// unrolled, so it has no cycles. Each branch has a condition: a formula over variables that stand
// either for an unknown, such as "this Get fails", or for "the path came through this node". The
// second kind is how a value that was set on one path stays tied to that path after a join. No
// join loses anything, and a question costs only as much as the code that bears on its answer.
//
// A [Graph] adds the events that rules ask about: reads, tests, edits, writes and returns.
package graph

import (
	"github.com/finalizerlint/finalizerlint/internal/bdd"
	"github.com/finalizerlint/finalizerlint/internal/scratch"
)

// Cond is a condition on a path.
type Cond = bdd.Cond

// The conditions that always and never hold.
const (
	True  = bdd.True
	False = bdd.False
)

// Node is a point in a [Flow]. Some path reaches every node.
type Node struct {
	// id orders nodes and unknowns by age. It is also the variable "the path came through here".
	id bdd.Var
	// cond must hold to get here from the one predecessor.
	cond Cond
	// index numbers the nodes without gaps.
	index int32
	// unknowns counts the variables that came into being here.
	unknowns uint8
	// unsure counts the shortcuts from here to the start that rest on a doubt.
	unsure int32
	// pending is the formula that the running sweep has brought here.
	pending Cond
	// joined holds the predecessors of a join. Any other node's is its dominator.
	joined []*Node
	// dominator is the nearest node that every path to here passes. shortcut is the nearest
	// from which some path gets here whatever happened before it, so a sweep can skip to it.
	dominator, shortcut ancestry
	waypoints           []waypoint
}

// Doubt is a decision that the walk could not read. It may depend on anything, so a path
// proves something only if it exists whichever way the decision goes.
type Doubt struct {
	Reason string
	At     Place
	// Limit is true if the cause is a limit of the walk's own.
	Limit bool
}

// TooComplex gives the doubt of a condition that costs too much to follow.
func TooComplex(at Place) *Doubt {
	return &Doubt{Reason: "a condition is too complex to follow", At: at, Limit: true}
}

// Flow is a control-flow graph, built in the order of execution.
type Flow struct {
	*bdd.Table
	nodes  []*Node
	doubts map[bdd.Var]*Doubt
	// failures are the variables that say that a call fails. They are sorted once the walk is over.
	failures  []bdd.Var
	lastDoubt bdd.Var
	// The nodes, and their lists of predecessors, are made in these.
	made       scratch.Arena[Node]
	joins      scratch.Arena[*Node]
	frontier   frontier
	eliminated scratch.Memo[Cond]
	// stepEffort is what the question at the next branch may cost.
	stepEffort int
	// conceivable holds the answers of [Flow.Conceivable], and costly the conditions for which it found none.
	conceivable, costly scratch.Memo[bool]
	// endings holds how sweeps ended, by each state that they were in. Crossings are the states of the running one.
	endings   scratch.Memo[*ending]
	crossings []crossing
}

// A variable's number is the index of the node at which it came into being, then its rank among those of
// that node, and then its kind. That keeps each unknown next to the branches that choose it, and formulas small.
const (
	passedVar bdd.Var = iota
	freeVar
	doubtVar
	failureVar // an unknown that says that some call fails

	kindBits = 2
	rankBits = 5
	maxNodes = bdd.MaxVar>>(rankBits+kindBits) - 1
)

func kindOf(v bdd.Var) bdd.Var { return v & (1<<kindBits - 1) }

// NewFlow returns a flow with only its start.
func NewFlow() *Flow {
	f := &Flow{Table: bdd.New(), stepEffort: maxStepEffort, doubts: map[bdd.Var]*Doubt{}}
	start := f.newNode(True)
	start.dominator.jump, start.shortcut.jump = start, start
	return f
}

// Free takes back the flow's memory. Neither it nor any of its nodes may be used again.
func (f *Flow) Free() {
	f.Table.Free()
	scratch.Free(f.nodes)
	f.made.Free()
	f.joins.Free()
	f.eliminated.Free()
	f.conceivable.Free()
	f.costly.Free()
	f.endings.Free()
	*f = Flow{}
}

// Start is where every path begins.
func (f *Flow) Start() *Node { return f.nodes[0] }

// Size is the number of nodes.
func (f *Flow) Size() int { return len(f.nodes) }

// newVar gives a variable that comes into being at n or, if that has too many, at a later node that no path passes.
func (f *Flow) newVar(n *Node, kind bdd.Var) bdd.Var {
	if n.unknowns == 1<<rankBits-1 {
		if n = f.nodes[len(f.nodes)-1]; n.unknowns == 1<<rankBits-1 {
			n = f.Step(n)
		}
	}
	n.unknowns++
	return n.id | bdd.Var(n.unknowns)<<kindBits | kind
}

// UnknownAt gives a new condition that can go either way, and that nothing before n depends on.
func (f *Flow) UnknownAt(n *Node) Cond { return f.Is(f.newVar(n, freeVar)) }

// FailureAt is as UnknownAt, for a condition that says that some call fails.
func (f *Flow) FailureAt(n *Node) Cond {
	v := f.newVar(n, failureVar)
	f.failures = append(f.failures, v)
	return f.Is(v)
}

// DoubtAt is as UnknownAt, for a condition that the walk could not read.
func (f *Flow) DoubtAt(n *Node, doubt *Doubt) Cond {
	v := f.newVar(n, doubtVar)
	f.lastDoubt = max(f.lastDoubt, v)
	f.doubts[v] = doubt
	return f.Is(v)
}

// Passed gives the condition that the path came through n.
func (f *Flow) Passed(n *Node) Cond { return f.Is(n.id) }

func (f *Flow) newNode(cond Cond) *Node {
	n := f.made.New()
	if len(f.nodes) == maxNodes {
		panic(bdd.ErrTooLarge)
	}
	n.cond, n.index = cond, int32(len(f.nodes)) //nolint:gosec // See above.
	n.id = bdd.Var(n.index+1) << (rankBits + kindBits)
	f.nodes = scratch.Append(f.nodes, n)
	return n
}

// link completes a new node with the shortcut that the sweep has found.
func (s *sweep) link(n, dominator *Node) *Node {
	n.waypoints = s.waypoints
	return link(n, dominator, s.shortcut, s.isUnsure())
}

func link(n, dominator, shortcut *Node, unsure bool) *Node {
	n.dominator, n.shortcut = below(dominator, dominatorOf), below(shortcut, shortcutOf)
	if n.unsure = shortcut.unsure; unsure {
		n.unsure++
	}
	return n
}

// Step gives a new node that always follows from.
func (f *Flow) Step(from *Node) *Node { return link(f.newNode(True), from, from, false) }

// Split gives the nodes that follow from when cond holds and when it does not.
// A side that no path can take is nil, and the other is then from itself.
// If it is too costly to find that out, the branch is taken to be one in doubt, which is blamed on the place.
func (f *Flow) Split(from *Node, cond Cond, at Place) (yes, no *Node) {
	var sides [2]sweep
	for i, side := range [...]Cond{cond, cond.Not()} {
		sides[i] = f.newSweep(f.stepEffort)
		sides[i].push(from, side)
		switch sides[i].converge(); {
		case sides[i].exhausted:
			f.tire()
			return f.Split(from, f.DoubtAt(from, TooComplex(at)), at)
		case sides[i].shortcut == nil && i == 0:
			return nil, from
		case sides[i].shortcut == nil:
			return from, nil
		}
	}
	return sides[0].link(f.newNode(cond), from), sides[1].link(f.newNode(cond.Not()), from)
}

// Join gives the node at which paths meet. It passes over nil nodes, and gives nil if all are.
func (f *Flow) Join(nodes ...*Node) *Node {
	var dominator *Node
	live := 0
	for _, n := range nodes {
		if n != nil {
			dominator, live = commonDominator(dominator, n), live+1
		}
	}
	if live <= 1 {
		return dominator
	}
	join := f.newNode(True)
	join.joined = f.joins.Make(live)[:0]
	for _, n := range nodes {
		if n != nil {
			join.joined = append(join.joined, n)
		}
	}
	join.dominator.parent = dominator
	s := f.newSweep(f.stepEffort * live)
	s.stepBack(join, True)
	if s.converge(); s.exhausted {
		s.shortcut, s.skipped = f.Start(), true // every node can be reached from there
		f.tire()
	}
	return s.link(join, dominator)
}

// Dominates reports whether every path to other passes n.
func (n *Node) Dominates(other *Node) bool { return n == other || climb(other, n.id, dominatorOf) == n }

// Before reports whether n was made before other. No path leads from a node to an older one.
func (n *Node) Before(other *Node) bool { return n.id < other.id }

// ancestry is a node's place in a tree. jump makes the search for an ancestor logarithmic,
// as in Myers's applicative random-access stack.
type ancestry struct {
	parent, jump *Node
	depth        int32
}

type tree bool

const (
	dominatorOf tree = false
	shortcutOf  tree = true
)

func (t tree) at(n *Node) *ancestry {
	if t == shortcutOf {
		return &n.shortcut
	}
	return &n.dominator
}

func below(parent *Node, t tree) ancestry {
	up := t.at(parent)
	far := t.at(up.jump)
	if up.depth-far.depth == far.depth-t.at(far.jump).depth {
		return ancestry{parent, far.jump, up.depth + 1}
	}
	return ancestry{parent, parent, up.depth + 1}
}

// climb gives the oldest of n and its ancestors that is not older than floor, or else n.
func climb(n *Node, floor bdd.Var, t tree) *Node {
	for {
		switch a := t.at(n); {
		case a.parent == nil || a.parent.id < floor:
			return n
		case a.jump.id >= floor:
			n = a.jump
		default:
			n = a.parent
		}
	}
}

func commonDominator(a, b *Node) *Node {
	for a != nil && a != b {
		if a.id > b.id {
			a, b = b, a
		}
		if b = climb(b, a.id, dominatorOf); b != a {
			b = b.dominator.parent
		}
	}
	return b
}
