package graph

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/bdd"
)

// A node whose being reached depends on something long before it has only a long shortcut, which is of no use to a
// question about anything in between. So it also keeps what the sweep that found the shortcut knew along the way.

// waypoint says that a path gets from a node to a later one just if cond holds there.
type waypoint struct {
	node *Node
	cond Cond
	// unsure is true if that rests on a doubt.
	unsure bool
}

const (
	// waypointSpacing is how many visits the first waypoint must save. The later ones lie ever farther apart.
	waypointSpacing = 3
	// maxWaypointSize is the most nodes that the formula of one may have.
	maxWaypointSize = 12
)

// noteWaypoint records that all that the sweep has left to ask is cond at n, if that saves enough and is cheap to keep.
func (s *sweep) noteWaypoint(n *Node, cond Cond) {
	if s.visits-s.noted >= waypointSpacing+s.noted/2 && cond != False && !s.Exceeds(cond, maxWaypointSize) {
		s.noted, s.waypoints = s.visits, append(s.waypoints, waypoint{n, cond, s.isUnsure()})
	}
}

// leap carries cond from n to the farthest of its waypoints that is not older than floor, and reports whether there is one.
func (s *sweep) leap(n *Node, cond Cond, floor bdd.Var) bool {
	for _, to := range slices.Backward(n.waypoints) {
		if to.node.id >= floor && (!to.unsure || n.id <= s.since) {
			s.skipped = s.skipped || to.unsure
			s.push(to.node, s.And(cond, s.assumeSmooth(to.cond)))
			return true
		}
	}
	return false
}
