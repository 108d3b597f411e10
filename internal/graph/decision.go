package graph

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
)

// Decision is one outcome of a test or a read, and the other one to compare it with.
type Decision struct {
	Paths
	Other Paths
	// Holds is the test's answer on the paths. For a read it is true if the object is found.
	Holds bool
}

// Decisions gives both ways in which a test or a read of one object can go. It gives none for another event.
func (e *Event) Decisions() []Decision {
	var yes, no Paths
	switch {
	case e.Test != nil:
		yes, no = e.Side(true), e.Side(false)
	case e.Read != nil && e.Read.Missing != False:
		yes, no = e.Found(), e.Missing()
	default:
		return nil
	}
	return []Decision{{yes, no, true}, {no, yes, false}}
}

// NotFound gives the decision that a read's object is missing.
func (e *Event) NotFound() Decision { return Decision{e.Missing(), e.Found(), false} }

// Assuming keeps, on both sides, the paths on which the conditions hold.
func (d Decision) Assuming(conds ...Cond) Decision {
	return Decision{d.And(conds...), d.Other.And(conds...), d.Holds}
}

// WhileDeleting keeps the paths on which the subject is being deleted.
func (d Decision) WhileDeleting() Decision { return d.Assuming(d.graph.whileDeleting()) }

// BlocksRemoval reports whether the decision keeps the subject's finalizer on, where the other outcome takes it off.
// Code out of view may still remove it: see [Paths.HiddenCode].
func (d Decision) BlocksRemoval() bool {
	return d.Other.Can(OwnRemoval) && d.Exist() && (!d.Can(AnyOwnRemoval|Restarts) || d.blocksOneOfSeveral())
}

// blocksOneOfSeveral reports whether the decision keeps one of the subject's finalizers on, though it lets another go.
func (d Decision) blocksOneOfSeveral() bool {
	names := d.graph.removedNames
	return len(names) > 1 && !d.Can(Restarts) && slices.ContainsFunc(names, func(name *Operand) bool {
		removes := func(things Action, orAny bool) func(*Event) Cond {
			return func(e *Event) Cond {
				if e.Edit != nil && e.Edit.Name == name || orAny && (e.Edit == nil || !e.Edit.Name.IsConst()) {
					return e.Does(things)
				}
				return False
			}
		}
		return !d.Reaches(removes(AnyOwnRemoval, true)) && d.Other.Reaches(removes(OwnRemoval, false))
	})
}

// InStatesThatBlock keeps, of a read's NotFound, the states of the program in which no path goes on to
// the removal although one would if the object were found. What is decided after the read may go either way.
func (d Decision) InStatesThatBlock() Decision {
	g, missing := d.graph, d.graph.Top(d.Read.Missing)
	ifMissing := g.Restrict(d.Event.Paths().Able(AnyOwnRemoval|Restarts).Given, missing, true)
	return d.Assuming(ifMissing.Not())
}

// HiddenCode gives the doubt of a call that the paths reach, and that may edit or save the object's finalizers, or nil.
func (p Paths) HiddenCode(object *Object) *Doubt {
	if object == p.graph.Subject && !p.Can(Hidden) {
		return nil
	}
	for call := range p.Following(func(e *Event) bool { return e.MayEdit(object) }) {
		return call.Call.Doubt
	}
	return nil
}

// QuietReturn gives the one return statement, of those that count, by which the decision's paths stop with no
// retry asked for, unless some call fails. The other outcome must be able to end well without it.
// A helper's return that both outcomes take leaves the choice to its caller.
func (d Decision) QuietReturn(counts func(*Event) bool) (exit Paths, found bool) {
	for exit = d.Paths; ; {
		if exit, found = exit.soleQuietReturn(counts); !found || exit.Can(RetryExit|Restarts) || !exit.Can(IdleExit|TerminalExit) {
			return exit, false
		}
		if d.Other.endsWellWithout(exit.At) {
			return exit, true
		}
		if !exit.At.Caller.Valid() {
			return exit, false
		}
	}
}

func (p Paths) soleQuietReturn(counts func(*Event) bool) (exit Paths, found bool) {
	g := p.graph
	for next := range p.Next(func(e *Event) bool { return e.Return != nil && counts(e) }) {
		quiet := next.And(g.Or(next.Return.Fails.Not(), next.Return.Terminal))
		if !quiet.Exist() {
			continue
		}
		switch quiet = quiet.SmoothSince(p.Event); {
		case !quiet.Exist():
		case !found:
			exit, found = quiet, true
		case exit.At != quiet.At:
			return exit, false
		}
	}
	return exit, found
}

func (p Paths) endsWellWithout(at Place) bool {
	for _, e := range p.later() {
		switch {
		case e.At == at && e.Kind != Exit:
			p = p.And(e.Passed().Not())
		case e.Kind == Restart && p.Smoothly(e).Exist(), e.Kind == Exit && p.Smoothly(e).And(e.Return.Fails.Not()).Exist():
			return true
		}
	}
	return false
}

// ReturnsResult reports whether the event is in a function that returns a reconcile result, or what the root does.
func (e *Event) ReturnsResult() bool {
	return e.At.Func.Returns(library.Result) >= 0 || !e.At.Caller.Valid() || e.At.Tail
}

// LeavesHelperOf reports whether the event is an early return, of only an error, from the call that holds the decision.
func (e *Event) LeavesHelperOf(decision *Event) bool {
	return e.Return.Early && e.At.Frame == decision.At.Frame && len(e.At.Func.Results) == 1
}

// LeavesCallOf is as [Event.LeavesHelperOf], but the decision may also lie in a helper that the call has asked.
func (e *Event) LeavesCallOf(decision *Event) bool {
	return e.Return.Early && decision.At.Within(e.At.Frame) && len(e.At.Func.Results) == 1
}

// HandsBack reports whether the frame is a getter that, when the read's object is missing, returns an error that is still NotFound.
func (e *Event) HandsBack(frame *Frame) bool {
	if frame.Func.Returns(library.Object) < 0 && !e.isThinWrapper(frame) {
		return false
	}
	returns := e.Missing().Returns(frame)
	return len(returns) > 0 && !slices.ContainsFunc(returns, func(r Paths) bool { return !r.Always(r.Return.NotFound) })
}

// isThinWrapper reports whether the frame only fills an object that it is given.
func (e *Event) isThinWrapper(frame *Frame) bool {
	if !slices.ContainsFunc(frame.Func.Params, func(p ir.Node) bool { return p.Class == library.Object && p.Type == "" }) {
		return false
	}
	for next := range e.Found().Next(func(*Event) bool { return true }) {
		return next.Return != nil
	}
	return false
}

// ListTestBefore gives the last test of the edited object's finalizers on the way to an edit, or nil.
func (e *Event) ListTestBefore() *Event {
	return e.Paths().Last(func(other *Event) bool {
		t := other.Test
		return t != nil && other.At != e.At && t.Left.Object() == e.Edit.Object() && (t.Form == IsPresent || t.Left.From == FromFinalizers)
	})
}

// Complete gives where the defect of a raw patch is complete: at the write, if the same call makes the body, and else where that is made.
func (e *Event) Complete() Place {
	made := e.Write.Made
	switch {
	case !made.Valid() || made.Func.Is(ir.Initialiser):
		return e.At
	case e.Write.Verb == Handover:
		return made
	}
	if _, send := Meet(made, e.At); send.Frame == made.Frame {
		return send
	}
	return made
}
