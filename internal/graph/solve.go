package graph

import (
	"math"

	"github.com/finalizerlint/finalizerlint/internal/bdd"
	"github.com/finalizerlint/finalizerlint/internal/scratch"
)

// A question "can a path get to this node with this formula true?" is answered by a sweep that
// carries the formula backwards, as a weakest precondition. It picks up the condition of each branch,
// and drops each variable where that came into being, so the formula stays small.

// never is younger than every variable: no doubt from then on counts.
const never bdd.Var = math.MaxInt32

// sweep is one backward pass.
type sweep struct {
	*Flow
	// since is the age from which a doubt must not matter. An older one is like any unknown.
	since bdd.Var
	// smooth is where no call fails.
	smooth stretch
	// floor keeps shortcuts from leaving a region before the paths through it have met.
	floor bdd.Var
	// doubt is a doubt that made a difference, and skipped is true if a shortcut passed one.
	doubt    *Doubt
	skipped  bool
	shortcut *Node
	// found is true once some path is.
	found bool
	// exhausted is true if the sweep ran out of effort, and so has no answer.
	exhausted bool
	// visits counts the nodes visited, and noted is what that was at the last of the waypoints.
	visits, noted int
	waypoints     []waypoint
}

// How many steps of the formula table one sweep may take.
const (
	// guessEffort is for the walk's questions that only save work.
	guessEffort = 600
	// retryEffort is for such a question that has had no answer before. A branch just above may settle it.
	retryEffort = 40
	// maxStepEffort is for the walk's question at each branch, which is in doubt if there is no answer.
	// In a flow where that keeps happening, the effort falls to minStepEffort.
	maxStepEffort, minStepEffort = 20_000, 600
)

// questionEffort is for the rules, which give up the whole walk if there is no answer. It allows for a sweep of every node.
func (f *Flow) questionEffort() int { return 300_000 + 100*len(f.nodes) }

func (f *Flow) newSweep(effort int) sweep {
	f.Try(effort)
	return sweep{Flow: f, since: never}
}

func (f *Flow) tire() { f.stepEffort = max(f.stepEffort-f.stepEffort/5, minStepEffort) }

// finish ends a sweep, and notes whether it ran out of effort.
func (s *sweep) finish() {
	if s.exhausted = s.Overrun(); s.exhausted {
		s.waypoints = nil
	}
	s.frontier.clear()
	kept := make([]*Cond, 0, 8)
	for i := range s.waypoints {
		kept = append(kept, &s.waypoints[i].cond)
	}
	s.Discard(kept...)
	s.remember()
}

// isUnsure reports whether what the sweep has found may rest on a doubt.
func (s *sweep) isUnsure() bool { return s.doubt != nil || s.skipped }

// goesOn reports whether the sweep has nodes left to visit, and may.
func (s *sweep) goesOn() bool {
	return len(s.frontier) > 0 && !s.Overrun()
}

// insist gives up the question if the sweep has run out of effort.
func (s *sweep) insist() {
	if s.exhausted {
		panic(bdd.ErrTooLarge)
	}
}

// Possible reports whether some path gets to n with cond true.
func (f *Flow) Possible(n *Node, cond Cond) bool { return f.possible(n, cond, stretch{}) }

func (f *Flow) possible(n *Node, cond Cond, smooth stretch) bool {
	if cond == False {
		return false
	}
	s := f.newSweep(f.questionEffort())
	s.smooth = smooth
	defer s.insist()
	return s.solve(n, cond)
}

// Conceivable is as Possible, but also says yes if that is costly to find out.
func (f *Flow) Conceivable(n *Node, cond Cond) bool {
	if cond == True || cond == False {
		return cond == True
	}
	n = climb(n, f.Top(cond), shortcutOf)
	question := scratch.Key(n.id, cond)
	answer, known := f.conceivable.Get(question)
	if !known {
		effort := guessEffort
		if f.costly.At(cond.Key()) {
			effort = retryEffort
		}
		s := f.newSweep(effort)
		if answer = s.solve(n, cond); s.exhausted {
			answer = true
			f.costly.Set(cond.Key(), true)
		}
		f.conceivable.Set(question, answer)
	}
	return answer
}

// Decided gives True or False if cond has that value on every path to n, and otherwise cond.
func (f *Flow) Decided(n *Node, cond Cond) Cond {
	switch {
	case !f.Conceivable(n, cond):
		return False
	case !f.Conceivable(n, cond.Not()):
		return True
	}
	return cond
}

// doubtOf gives a doubt, raised after since, on which it depends that a path gets to n with cond true.
// It gives nil if there is such a path whichever way the doubts go. Some path must be possible.
func (f *Flow) doubtOf(n *Node, cond Cond, smooth stretch, since *Node) *Doubt {
	if len(f.doubts) == 0 {
		return nil
	}
	s := f.newSweep(f.questionEffort())
	defer s.insist()
	if s.since, s.smooth = since.id, smooth; s.solve(n, cond) {
		return nil
	}
	return s.doubt
}

func (s *sweep) solve(from *Node, cond Cond) bool {
	for s.push(from, s.assumeSmooth(cond)); s.goesOn(); {
		n, cond := s.pop()
		if s.found = cond == True && (n.unsure == 0 || n.id <= s.since) && s.lastFailure(n) == 0; s.found {
			break
		}
		if earlier := s.recall(n, cond); earlier != nil {
			s.found = earlier.found
			break
		}
		s.retreat(n, cond)
	}
	s.finish()
	return s.found
}

// converge finds the nearest node from which, whatever happened before it, some path meets what the frontier asks.
// It leaves the shortcut nil if no path does at all.
func (s *sweep) converge() {
	for s.goesOn() {
		n, cond := s.pop()
		if len(s.frontier) == 0 {
			if cond == True {
				s.found, s.shortcut = true, n
				break
			}
			s.noteWaypoint(n, cond)
			if earlier := s.recall(n, cond); earlier != nil && (earlier.shortcut != nil || !earlier.found) {
				s.adopt(n, earlier)
				break
			}
		}
		s.retreat(n, cond)
	}
	s.finish()
}

// retreat carries cond from n to earlier nodes, by shortcuts as far as cond does not care.
func (s *sweep) retreat(n *Node, cond Cond) {
	if cond == False {
		return
	}
	if len(s.frontier) == 0 {
		s.floor = 0
	}
	floor := max(s.Top(cond), s.floor, s.lastFailure(n))
	to := climb(n, floor, shortcutOf)
	if to.unsure != n.unsure && n.id > s.since {
		if to = n.shortcut.parent; to.unsure != n.unsure {
			to = n
		}
	}
	if to == n {
		if !s.leap(n, cond, floor) {
			s.stepBack(n, cond)
		}
		return
	}
	s.skipped = s.skipped || to.unsure != n.unsure
	s.push(to, cond)
}

func (s *sweep) stepBack(n *Node, cond Cond) {
	if n.joined == nil {
		s.push(n.dominator.parent, s.And(cond, s.assumeSmooth(n.cond)))
		return
	}
	if top := n.dominator.parent.id; s.floor == 0 || top < s.floor {
		s.floor = top
	}
	for _, from := range n.joined {
		s.push(from, cond)
	}
}

// arrive gives cond as it stands on a path that is at n: with n passed, and with no younger variable.
func (s *sweep) arrive(n *Node, cond Cond) Cond {
	if s.Top(cond) < n.id {
		return cond
	}
	s.eliminated.Clear()
	return s.eliminate(n.id, cond)
}

func (s *sweep) eliminate(at bdd.Var, cond Cond) Cond {
	for {
		v := s.Top(cond)
		if v < at {
			return cond
		}
		low, high := s.Branches(cond)
		switch {
		case v == at:
			return high
		case kindOf(v) == passedVar:
			cond = low // the path went another way
		case s.Top(low) < at && s.Top(high) < at:
			return s.quantify(v, low, high)
		default:
			result, ok := s.eliminated.Get(cond.Key())
			if !ok {
				result = s.quantify(v, s.eliminate(at, low), s.eliminate(at, high))
				s.eliminated.Set(cond.Key(), result)
			}
			return result
		}
	}
}

// quantify drops v. An unknown may go the way that suits, but a doubt must do either way.
func (s *sweep) quantify(v bdd.Var, low, high Cond) Cond {
	if kindOf(v) != doubtVar || low == high {
		return s.Or(low, high)
	}
	if v < s.since {
		if s.since == never {
			s.doubt = s.doubts[v]
		}
		return s.Or(low, high)
	}
	both := s.And(low, high)
	if s.doubt == nil || both == False {
		s.doubt = s.doubts[v]
	}
	return both
}

// frontier is a heap of the nodes that a sweep has yet to visit, youngest first.
type frontier []*Node

func (s *sweep) push(n *Node, cond Cond) {
	if cond == False {
		return
	}
	queued := n.pending != False
	if n.pending = s.Or(n.pending, cond); queued {
		return
	}
	heap := append(s.frontier, n) //nolint:gocritic // It is stored back below.
	for i := len(heap) - 1; i > 0 && heap[(i-1)/2].id < n.id; i = (i - 1) / 2 {
		heap[i], heap[(i-1)/2] = heap[(i-1)/2], n
	}
	s.frontier = heap
}

func (s *sweep) pop() (*Node, Cond) {
	s.visits++
	heap, last := s.frontier, len(s.frontier)-1
	n, cond := heap[0], heap[0].pending
	heap[0], n.pending = heap[last], False
	heap = heap[:last]
	for i, child := 0, 1; child < last; i, child = child, 2*child+1 {
		if child+1 < last && heap[child+1].id > heap[child].id {
			child++
		}
		if heap[i].id > heap[child].id {
			break
		}
		heap[i], heap[child] = heap[child], heap[i]
	}
	s.frontier = heap
	return n, s.arrive(n, cond)
}

func (f *frontier) clear() {
	for _, n := range *f {
		n.pending = False
	}
	*f = (*f)[:0]
}

// Reset makes the flow ready for the next question after one was given up.
func (f *Flow) Reset() {
	f.frontier.clear()
	f.crossings = f.crossings[:0]
	f.Discard()
}
