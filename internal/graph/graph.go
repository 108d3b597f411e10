package graph

import (
	"slices"
	"strconv"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/scratch"
)

// Graph is everything that can happen in one call of a function.
type Graph struct {
	*Flow
	Root *ir.Func
	// Events are in an order in which each comes before those that can follow it.
	Events []*Event
	// Subject is the object being reconciled, or nil.
	Subject *Object
	// Gone is the condition that the request's own object was not found.
	Gone Cond
	// DeletionTests are the tests of the subject's deletion timestamp.
	DeletionTests []*Event
	// ActsOnTime is true if some branch depends on how long ago something happened to an object.
	ActsOnTime bool
	// HandlesUpdates is true for a webhook whose code shows that it is called for updates.
	HandlesUpdates bool
	Setup
	// Reached holds the sites that some path gets to, and Entered the functions.
	Reached map[Site]bool
	Entered map[*ir.Func]bool
	// Skipped are the calls of functions in view that the walk did not enter.
	Skipped []SkippedCall
	// Guessed holds the calls that may have entered a function that they never run.
	Guessed map[Place]*Doubt

	// ends are the events at which paths end.
	ends []*Event
	// removedNames are the constant names that are taken off the subject.
	removedNames []*Operand
	// saved holds the edits that some write may send, sent those that one is seen to, created
	// those that a Create sends, and lost those that a write leaves out.
	saved, sent, created, lost map[Place]bool
	// doers and outlooks hold what has been worked out for some actions.
	doers    map[Action][]*Event
	outlooks map[prospect]*outlook
}

// Site is a piece of syntax that must be judged.
type Site struct {
	Func   *ir.Func
	Syntax int32
}

// Site gives the code at the place, whichever calls led there.
func (p Place) Site() Site { return Site{Func: p.Func, Syntax: p.Syntax} }

// Key names the site in a way that holds in every package.
func (s Site) Key() string { return s.Func.Package + " " + strconv.Itoa(int(s.Syntax)) }

// SkippedCall is a call that the walk did not enter.
type SkippedCall struct {
	At     Place
	Callee *ir.Func
	Why    string
}

// New returns the graph of a walk that has not begun.
func New(root *ir.Func) *Graph {
	return &Graph{Flow: NewFlow(), Root: root, Reached: map[Site]bool{}, Entered: map[*ir.Func]bool{}, Guessed: map[Place]*Doubt{}}
}

// Free takes back the graph's memory. No question may be put to it or to its events again.
func (g *Graph) Free() {
	for _, outlook := range g.outlooks {
		scratch.Free(outlook.conds)
	}
	g.Flow.Free()
	g.outlooks = nil
}

// Add puts an event after a node, and gives the event's node.
func (g *Graph) Add(after *Node, e *Event) *Node {
	g.AddAside(after, e)
	g.Events = append(g.Events, e)
	return e.node
}

// AddAside is as Add, for an event of a trial run. No question sees it.
func (g *Graph) AddAside(after *Node, e *Event) *Node {
	e.graph, e.node = g, g.Step(after)
	return e.node
}

// Finish works out what depends on the whole walk. No event may be added after it.
func (g *Graph) Finish() {
	if g.Subject == nil {
		g.Subject = g.guessSubject()
	}
	slices.Sort(g.failures)
	g.saved, g.sent, g.created, g.lost = map[Place]bool{}, map[Place]bool{}, map[Place]bool{}, map[Place]bool{}
	g.doers, g.outlooks = map[Action][]*Event{}, map[prospect]*outlook{}
	for _, e := range g.Events {
		switch {
		case e.Kind == Exit || e.Kind == Restart:
			g.ends = append(g.ends, e)
		case e.Read != nil && e.Read.Object != nil:
			if e.Read.Object = e.Read.Object.Identity(); e.Read.Kind == "" {
				e.Read.Kind = e.Read.Object.Kind() // a generic getter's caller may have told since
			}
		case e.Edit != nil && e.Edit.Op == Remove && e.Edit.Object() == g.Subject && e.Edit.Name.IsConst():
			if !slices.Contains(g.removedNames, e.Edit.Name) {
				g.removedNames = append(g.removedNames, e.Edit.Name)
			}
		case e.Write != nil:
			e.Write.Saves, e.Write.Loses = g.heldAt(e, e.Write.Saves), g.heldAt(e, e.Write.Loses)
			for _, edit := range e.Write.Loses {
				g.lost[edit.At] = true
			}
			for _, edit := range e.Write.Saves {
				g.saved[edit.At], g.sent[edit.At] = true, g.sent[edit.At] || e.Write.Style != Unreadable && !e.Write.Status
				g.created[edit.At] = g.created[edit.At] || e.Write.Verb == Create && e.Write.Style == WholeObject
			}
		case e.testsDeletionOf(g.Subject):
			g.DeletionTests = append(g.DeletionTests, e)
		}
	}
}

// heldAt drops the edits that no path to e has. The walk keeps those that it could not rule out cheaply.
func (g *Graph) heldAt(e *Event, edits Edits) Edits {
	return slices.DeleteFunc(slices.Clone(edits), func(edit Carried) bool {
		s := g.newSweep(maxStepEffort)
		return !s.solve(e.node, edit.When) && !s.exhausted
	})
}

func (e *Event) testsDeletionOf(object *Object) bool {
	return e.Test != nil && e.Test.Form == IsDeleting && e.Test.Left.Object() == object
}

// guessSubject picks the object whose finalizers and deletion the code looks after.
func (g *Graph) guessSubject() *Object {
	tested := map[*Object]bool{}
	for _, e := range g.Events {
		if e.Test != nil && e.Test.Form == IsDeleting {
			tested[e.Test.Left.Object()] = true
		}
	}
	var given *Object
	for _, e := range g.Events {
		var object *Object
		if e.Edit != nil {
			object = e.Edit.Object()
		} else if e.Test != nil && e.Test.Form == IsPresent {
			object = e.Test.Left.Object()
		}
		switch {
		case object == nil || object.Item:
		case tested[object]:
			return object
		case given == nil && object.Fetched == nil && object.Param:
			given = object
		}
	}
	return given
}

// Deleting is the condition that the subject has a deletion timestamp.
func (g *Graph) Deleting() Cond {
	if g.Subject == nil {
		return False
	}
	return g.Subject.Deleting
}

// AfterDeletionTest is the condition that the subject's deletion timestamp has been tested on the way to e.
func (g *Graph) AfterDeletionTest(e *Event) Cond {
	tested := False
	for _, test := range g.DeletionTests {
		switch {
		case !test.Before(e):
		case test.node.Dominates(e.node) && test.Test.Decides == True:
			return True
		default:
			tested = g.Or(tested, g.And(test.Passed(), test.Test.Decides))
		}
	}
	return tested
}

// AnyOf is the condition that at least one of the edits is there.
func (g *Graph) AnyOf(edits Edits) Cond {
	some := False
	for _, edit := range edits {
		some = g.Or(some, edit.When)
	}
	return some
}

// Where gives the edits that match.
func (edits Edits) Where(matches func(*Event) bool) Edits {
	return slices.DeleteFunc(slices.Clone(edits), func(edit Carried) bool { return !matches(edit.Event) })
}

// IsSaved reports whether some write, on some path, sends an edit made at p.
func (g *Graph) IsSaved(p Place) bool { return g.saved[p] }

// IsSent reports whether a write that can be read does so.
func (g *Graph) IsSent(p Place) bool { return g.sent[p] }

// IsCreated reports whether a Create does so.
func (g *Graph) IsCreated(p Place) bool { return g.created[p] }

// Find gives the first event that matches, or nil.
func (g *Graph) Find(matches func(*Event) bool) *Event {
	if i := slices.IndexFunc(g.Events, matches); i >= 0 {
		return g.Events[i]
	}
	return nil
}

// Has reports whether any event matches.
func (g *Graph) Has(matches func(*Event) bool) bool { return slices.ContainsFunc(g.Events, matches) }

// ByPlace groups the events that match by their place, in the order in which the places first occur.
func (g *Graph) ByPlace(matches func(*Event) bool) [][]*Event {
	var groups [][]*Event
	index := map[Place]int{}
	for _, e := range g.Events {
		if !matches(e) {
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

// Before reports whether e comes before other in [Graph.Events].
func (e *Event) Before(other *Event) bool { return e.node.Before(other.node) }

// Dominates reports whether every path to other passes e.
func (e *Event) Dominates(other *Event) bool { return e.node.Dominates(other.node) }

// Passed is the condition that the path came through e.
func (e *Event) Passed() Cond { return e.graph.Passed(e.node) }

// IsAddOrRemove reports whether e is an edit of one name.
func (e *Event) IsAddOrRemove() bool { return e.Edit != nil && e.Edit.Op <= Remove }

// IsWrite reports whether e is a write or a handover.
func (e *Event) IsWrite() bool { return e.Write != nil }

// MayEdit reports whether e is a call out of view that may edit or save the finalizers of the object.
func (e *Event) MayEdit(object *Object) bool {
	if e.Call == nil || e.Call.Doubt == nil {
		return false
	}
	return len(e.Call.Objects) == 0 || slices.ContainsFunc(e.Call.Objects, func(o *Object) bool { return o.Identity() == object })
}
