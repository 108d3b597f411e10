package graph

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/scratch"
)

// Most sweeps soon come to a join with the same formula as an earlier one, and would end as that did.

// ending is how a sweep ended. Only one that sought a shortcut has the last three fields.
// Unsure covers the whole of that sweep. A later one that adopts it may so be unsure without need, which only costs time.
type ending struct {
	found     bool
	shortcut  *Node
	unsure    bool
	waypoints []waypoint
}

// crossing is a join at which all that a sweep had left to ask was one formula.
type crossing struct {
	// state is a hash of all that, and visits how many the sweep took to get there.
	state  uint64
	visits int
}

// worthRecalling is how many visits an ending must save.
const worthRecalling = 6

// recall gives how an earlier sweep ended that had only cond at n left to ask, as this one has. It gives nil if none is known.
func (s *sweep) recall(n *Node, cond Cond) *ending {
	if n.joined == nil || len(s.frontier) > 0 || s.since != never || cond == False {
		return nil
	}
	now := scratch.Mix(s.Fingerprint(cond), s.Passed(n).Key())
	if last := s.lastFailure(n); last != 0 {
		now = scratch.Mix(now, scratch.Key(s.smooth.from, last))
	}
	s.crossings = append(s.crossings, crossing{now, s.visits})
	return s.endings.At(now)
}

// adopt ends the search for a shortcut as an earlier one from n on did.
func (s *sweep) adopt(n *Node, earlier *ending) {
	s.found, s.shortcut, s.skipped = earlier.found, earlier.shortcut, s.skipped || earlier.unsure
	for _, to := range earlier.waypoints {
		if to.node.Before(n) {
			s.waypoints = append(s.waypoints, waypoint{to.node, to.cond, to.unsure || s.isUnsure()})
		}
	}
}

// remember keeps the ending for the joins that the sweep crossed.
func (s *sweep) remember() {
	crossings := slices.DeleteFunc(s.crossings, func(c crossing) bool { return s.visits-c.visits < worthRecalling })
	if s.crossings = s.crossings[:0]; len(crossings) == 0 || s.exhausted {
		return
	}
	end := &ending{s.found, s.shortcut, s.isUnsure(), s.waypoints}
	for _, c := range crossings {
		s.endings.Set(c.state, end)
	}
}
