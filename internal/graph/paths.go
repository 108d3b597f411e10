package graph

import (
	"cmp"
	"iter"
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/bdd"
	"github.com/finalizerlint/finalizerlint/internal/scratch"
)

// Paths are the paths through an event on which a condition holds. Rules ask their questions of these.
// There may be no such path: then nothing can happen on them.
type Paths struct {
	*Event
	// Given is the condition. By itself it leaves out what [Paths.SmoothSince] has added.
	Given Cond
	// smooth is where no call fails.
	smooth stretch
}

// All gives all paths, from the start. Their event is at no place.
func (g *Graph) All() Paths { return (&Event{graph: g, node: g.Start()}).Paths() }

// Paths gives all paths through the event.
func (e *Event) Paths() Paths { return Paths{Event: e, Given: True} }

// When gives the paths through the event on which the conditions hold.
func (e *Event) When(conds ...Cond) Paths { return e.Paths().And(conds...) }

// Side gives the paths on which a test decides its branch, and has the answer.
func (e *Event) Side(holds bool) Paths {
	if holds {
		return e.When(e.Test.Decides, e.Test.Holds)
	}
	return e.When(e.Test.Decides, e.Test.Holds.Not())
}

// Missing gives the paths on which a read's object is not found.
func (e *Event) Missing() Paths { return e.When(e.Read.Missing) }

// Found gives the paths on which a read succeeds.
func (e *Event) Found() Paths { return e.When(e.Read.Missing.Not(), e.Read.Failed.Not()) }

// And keeps the paths on which the conditions hold too.
func (p Paths) And(conds ...Cond) Paths {
	p.Given = p.graph.And(p.Given, conds...)
	return p
}

// Then keeps the paths that go on to a later event.
func (p Paths) Then(later *Event) Paths {
	return Paths{later, p.graph.And(p.Given, p.Passed()), p.smooth}
}

// Smoothly keeps the paths that go on to a later event with no call failing on the way.
func (p Paths) Smoothly(later *Event) Paths { return p.Then(later).SmoothSince(p.Event) }

// SmoothSince keeps the paths on which no call has failed since the earlier event. If they had a smooth stretch before, this one extends it.
func (p Paths) SmoothSince(earlier *Event) Paths {
	p.smooth = stretch{min(earlier.node.id, cmp.Or(p.smooth.from, never)), p.node.id}
	return p
}

// Exist reports whether there is any such path, if the doubts go the right way.
func (p Paths) Exist() bool { return p.graph.possible(p.node, p.Given, p.smooth) }

// Always reports whether cond holds on all of the paths.
func (p Paths) Always(cond Cond) bool { return !p.And(cond.Not()).Exist() }

// Doubt gives a decision that the walk could not read, and on which it depends that the paths exist.
// It gives nil if they do in any case. A finding needs that.
func (p Paths) Doubt() *Doubt {
	for call := p.At.Caller; call.Valid() && len(p.graph.Guessed) > 0; call = call.Caller {
		if doubt := p.graph.Guessed[call]; doubt != nil {
			return doubt
		}
	}
	return p.graph.doubtOf(p.node, p.Given, p.smooth, p.graph.Start())
}

// DoubtSince is as Doubt, but takes for granted that the earlier event is reached. It suits
// a defect that is complete from there on, and that no decision before it can undo.
func (p Paths) DoubtSince(earlier *Event) *Doubt {
	return p.graph.doubtOf(p.node, p.Given, p.smooth, earlier.node)
}

// Able keeps the paths that can go on to do any of the things. The event itself counts.
func (p Paths) Able(things Action) Paths {
	if p.Given == False {
		return p
	}
	return p.And(p.graph.outlookAt(p.node, prospect{things: things}))
}

// Can reports whether some path goes on to do any of the things. If none can, no doubt changes that.
func (p Paths) Can(things Action) bool { return p.Able(things).Exist() }

// DoubtOfReaching gives a doubt, after the event, on which it depends that a path does any of the things, or nil.
func (p Paths) DoubtOfReaching(things Action) *Doubt {
	g, surely := p.graph, prospect{things, true}
	if g.lastDoubt < p.node.id || p.And(g.outlookAt(p.node, surely)).Exist() {
		return nil
	}
	blaming := g.newOutlook(surely) // the one that is kept may have gone on to earlier doubts
	defer scratch.Free(blaming.conds)
	blaming.at(p.node)
	return blaming.doubt
}

// later gives the events after p's, whether or not a path leads to them.
func (p Paths) later() []*Event {
	events := p.graph.Events
	i, _ := slices.BinarySearchFunc(events, p.node.id+1, func(e *Event, id bdd.Var) int { return int(e.node.id - id) })
	return events[i:]
}

// Following yields, in order, the paths that go on to each later event that matches.
func (p Paths) Following(matches func(*Event) bool) iter.Seq[Paths] {
	return func(yield func(Paths) bool) {
		for _, e := range p.later() {
			if matches(e) {
				if next := p.Then(e); next.Exist() && !yield(next) {
					return
				}
			}
		}
	}
}

// Next is as Following, but keeps only the paths on which the event is the first to match.
func (p Paths) Next(matches func(*Event) bool) iter.Seq[Paths] {
	return func(yield func(Paths) bool) {
		rest := p
		for _, e := range p.later() {
			if !matches(e) {
				continue
			}
			if next := rest.Then(e); next.Exist() {
				if !yield(next) {
					return
				}
				if rest = rest.And(e.Passed().Not()); !rest.goOn() {
					return
				}
			}
		}
	}
}

// goOn reports whether there are any such paths, given that their condition mentions later events.
func (p Paths) goOn() bool {
	return slices.ContainsFunc(p.graph.ends, func(end *Event) bool { return p.Before(end) && p.Then(end).Exist() })
}

// Reaches reports whether some path goes on to a later event at which goal gives a condition that holds.
func (p Paths) Reaches(goal func(*Event) Cond) bool { return p.Find(goal) != nil }

// Find gives the first later event that some path gets to with the goal's condition true, or nil.
func (p Paths) Find(goal func(*Event) Cond) *Event {
	for _, e := range p.later() {
		if cond := goal(e); cond != False && p.Then(e).And(cond).Exist() {
			return e
		}
	}
	return nil
}

// First gives the first event, from p's own on, at which some path does any of the things, or nil.
func (p Paths) First(things Action) *Event {
	if !p.Can(things) {
		return nil
	}
	doers := p.graph.Doers(things)
	for _, e := range doers[:len(doers)-1] {
		if e == p.Event && p.And(e.Does(things)).Exist() || p.Before(e) && p.Then(e).And(e.Does(things)).Exist() {
			return e
		}
	}
	return doers[len(doers)-1]
}

// Last gives the latest earlier event that matches and that some of the paths passed, or nil.
func (p Paths) Last(matches func(*Event) bool) *Event {
	events := p.graph.Events
	for _, e := range slices.Backward(events[:len(events)-len(p.later())-1]) {
		if matches(e) && p.And(e.Passed()).Exist() {
			return e
		}
	}
	return nil
}

// Returns gives the ways in which the frame returns after p.
func (p Paths) Returns(frame *Frame) []Paths {
	return slices.Collect(p.Next(func(e *Event) bool { return e.Return != nil && e.Kind != Exit && e.At.Frame == frame }))
}

// Known gives the finalizers of the object that all of the paths have found present, or absent.
func (p Paths) Known(object *Object, present bool) []*Operand {
	var names []*Operand
	for _, finalizer := range object.Finalizers {
		cond := finalizer.Present
		if !present {
			cond = cond.Not()
		}
		if p.Always(cond) {
			names = append(names, finalizer.Name)
		}
	}
	return names
}
