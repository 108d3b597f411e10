package graph

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/bdd"
)

// "No call fails on the way" could be one more formula, but it would name every call. So the sweep takes it as given.

// stretch is the variables that came into being from one node on, and before another. The zero stretch has none.
type stretch struct{ from, to bdd.Var }

// assumeSmooth gives cond with no call failing in the sweep's smooth stretch.
func (s *sweep) assumeSmooth(cond Cond) Cond {
	if s.smooth.to == 0 {
		return cond
	}
	return s.RestrictAll(cond, s.smooth.from, false, func(v bdd.Var) bool { return kindOf(v) == failureVar && v < s.smooth.to })
}

// lastFailure gives the youngest failure before n that the smooth stretch rules out, or 0.
// No shortcut may pass it, as the path that a shortcut stands for may need it.
func (s *sweep) lastFailure(n *Node) bdd.Var {
	if s.smooth.to == 0 {
		return 0
	}
	if i, _ := slices.BinarySearch(s.failures, min(n.id, s.smooth.to)); i > 0 && s.failures[i-1] >= s.smooth.from {
		return s.failures[i-1]
	}
	return 0
}
