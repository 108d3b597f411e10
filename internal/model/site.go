package model

import (
	"fmt"
	"go/ast"
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/walk"
)

// Site is where a defect stands, with the places that explain it.
type Site struct {
	Node ast.Node
	// Function is the name of the function around Node.
	Function string
	Trail    []Step
	// Strict is true for a defect that respected projects ship on purpose.
	Strict bool
}

// Step is a place that explains a defect.
type Step struct {
	Node ast.Node
	Text string
}

// inquiry is the questions' view of one walk.
type inquiry struct {
	*analyser
	*walk.Graph
	// partial is true if the root has callers that the walk could not start from.
	// Only a defect that no caller can undo is reported then.
	partial bool
	// claimed holds the places whose defect a rule of higher precedence has.
	claimed map[*walk.Place]bool
}

func (a *analyser) isLocal(p *walk.Place) bool {
	return p.Func.Package == a.pass.Pkg.Path() && p.Site != 0
}

// local gives p if it is in this package, and otherwise the call that leads from this package to it.
func (a *analyser) local(p *walk.Place) *walk.Place {
	for p != nil && !a.isLocal(p) {
		p = p.Caller
	}
	return p
}

// syntax gives the node at p, or nil if p is not in this package.
func (a *analyser) syntax(p *walk.Place) ast.Node {
	if p == nil || !a.isLocal(p) {
		return nil
	}
	return a.lowered.Sites[p.Site]
}

func siteKey(question string, strict bool, p *walk.Place) string {
	return fmt.Sprint(question, " ", strict, " ", p.Func.Package, " ", p.Site)
}

// site gives the site of a defect at p, unless it has been reported already: here,
// or by an imported package in which it was complete.
func (a *analyser) site(question string, p *walk.Place, strict bool) (Site, bool) {
	for ; p != nil; p = p.Caller {
		key := siteKey(question, strict, p)
		if a.reported[key] || a.reported[siteKey(question, false, p)] {
			break
		}
		if a.isLocal(p) {
			a.reported[key] = true
			return Site{Node: a.syntax(p), Function: describeFunc(p.Func), Strict: strict}, true
		}
	}
	return Site{}, false
}

// explain adds a place to the site's trail.
func (a *analyser) explain(site *Site, p *walk.Place, text string) {
	node := a.syntax(a.local(p))
	if node != nil && node != site.Node && !slices.ContainsFunc(site.Trail, func(s Step) bool { return s.Node == node }) {
		site.Trail = append(site.Trail, Step{node, text})
	}
}

// chain lists the places from the root down to p. A function literal counts
// as running where it was written, as that is where its author put it.
func chain(p *walk.Place) []*walk.Place {
	var places []*walk.Place
	for p != nil {
		places = append(places, p)
		if p.Definer != nil && p.Caller.Func != p.Definer.Func {
			p = callAround(p)
		} else {
			p = p.Caller
		}
	}
	slices.Reverse(places)
	return places
}

// callAround gives the call, in the function that wrote p's function literal, during which p runs.
func callAround(p *walk.Place) *walk.Place {
	for call := p.Caller; call != nil; call = call.Caller {
		if sameCall(call, p.Definer) {
			return call
		}
	}
	return p.Caller
}

func sameCall(a, b *walk.Place) bool { return a.Func == b.Func && a.Caller == b.Caller }

// meet gives the places that lead to a and to b in the innermost call that holds both.
func meet(a, b *walk.Place) (towardsA, towardsB *walk.Place) {
	as, bs := chain(a), chain(b)
	i := 0
	for i+1 < len(as) && i+1 < len(bs) && as[i] == bs[i] && sameCall(as[i+1], bs[i+1]) {
		i++
	}
	return as[i], bs[i]
}

// byPlace groups the chosen events by their place, in the order in which the places first occur.
func (q *inquiry) byPlace(chosen func(*walk.Event) bool) [][]*walk.Event {
	var groups [][]*walk.Event
	index := map[*walk.Place]int{}
	for _, e := range q.Events {
		if !chosen(e) {
			continue
		}
		i, ok := index[e.At]
		if !ok {
			i, index[e.At], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], e)
	}
	return groups
}

// first gives the nearest event after e that does one of the things, or nil.
func (q *inquiry) first(e *walk.Event, things walk.Reach) *walk.Event {
	var found *walk.Event
	e.Search(func(next *walk.Event) bool {
		if found == nil && q.Does(next).Any(things) {
			found = next
		}
		return found == nil && next.Reach.Any(things)
	})
	return found
}

// isUnavoidable reports whether every path passes p, so that no decision before it matters.
func (q *inquiry) isUnavoidable(p *walk.Place) bool {
	avoids := map[*walk.Event]bool{}
	for _, e := range slices.Backward(q.Events) {
		avoids[e] = e.At != p && (len(e.Next) == 0 || slices.ContainsFunc(e.Next, func(next *walk.Event) bool { return avoids[next] }))
	}
	for _, e := range q.Events {
		for _, next := range e.Next {
			avoids[next] = false // leaves only the events that paths start with
		}
	}
	return !slices.ContainsFunc(q.Events, func(e *walk.Event) bool { return avoids[e] })
}

func all[T any](list []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(list, func(v T) bool { return !holds(v) })
}

// certain reports whether an event can prove a defect in the handling of finalizers.
func certain(e *walk.Event) bool { return !e.Unsure && !e.Blurred }
