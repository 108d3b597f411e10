package model

import (
	"go/ast"
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

// ExitCause is why a reconcile ends above its deletion branch.
type ExitCause uint8

// The causes.
const (
	SkipFlag ExitCause = iota
	FailedValidation
	TerminalError
	NoOwner
)

// EarlyExit is a return that a deleting object can take, with no retry, above the deletion branch.
type EarlyExit struct {
	Site
	Object string
	Cause  ExitCause
}

// IgnoredDelay is a return of RequeueAfter, or of Requeue, with an error that is not nil.
type IgnoredDelay struct {
	Site
}

// quietReturn gives the one return statement by which the paths from e stop
// without asking for a retry, or nil. It does not follow the handling of API errors.
func (q *inquiry) quietReturn(e *walk.Event, counts func(*walk.Event) bool) *walk.Event {
	var found *walk.Event
	unique := true
	e.Search(func(next *walk.Event) bool {
		switch {
		case !unique || handlesError(next):
			return false
		case next.Return == nil || !counts(next):
			return true
		case next.Return.Fails == walk.Yes && !next.Return.Terminal:
		case found == nil:
			found = next
		default:
			unique = found.At == next.At
		}
		return false
	})
	if !unique || found == nil || !avoids(e.Twin, found.At) || found.Reach.Any(walk.RetryExit|walk.Hidden) || !found.Reach.Any(walk.IdleExit|walk.TerminalExit) {
		return nil
	}
	return found
}

// avoids reports whether some path from e ends well without passing p.
func avoids(e *walk.Event, p *walk.Place) (found bool) {
	e.Search(func(next *walk.Event) bool {
		found = found || next.Kind == walk.Unseen || next.Kind == walk.Exit && next.Return.Fails != walk.Yes
		return !found && next.At != p && !handlesError(next)
	})
	return found
}

// exitPlace gives the return that a decision leads to or, if that is in a helper that the decision calls, the call.
func exitPlace(decision, exit *walk.Event) *walk.Place {
	_, at := meet(decision.At, exit.At)
	return at
}

// handlesError reports whether the event is the side of a test on which some call has failed.
func handlesError(e *walk.Event) bool {
	t := e.Test
	return t != nil && t.Left.From().Has(walk.FromError) && t.Holds == (t.Form != walk.IsZero)
}

func (q *inquiry) returnsResult(e *walk.Event) bool {
	return e.At.Func.Returns(library.Result) >= 0 || e.At.Func == q.Root
}

// leavesHelper reports whether r is an early return of the function that holds e and gives only an error.
func leavesHelper(e, r *walk.Event) bool {
	return r.Return.Early && sameCall(r.At, e.At) && len(r.At.Func.Results) == 1
}

func (q *inquiry) askEarlyExits() {
	if q.Root.Role == library.Peripheral {
		return
	}
	for _, events := range q.byPlace(func(e *walk.Event) bool { return e.Test != nil && e.Twin != nil }) {
		sharedWithLive := slices.ContainsFunc(events, func(e *walk.Event) bool { return e.Deleting(q.Subject) == walk.No })
		for _, e := range events {
			if e.Blurred || !blocksRemoval(e) || !sharedWithLive && !e.Twin.Reach.Any(walk.DeletionTest) || q.Does(e).Any(walk.DeletionTest) {
				continue
			}
			exit := q.quietReturn(e, func(r *walk.Event) bool {
				return q.returnsResult(r) || q.Root.Returns(library.Result) < 0 && leavesHelper(e, r)
			})
			if exit == nil || !exit.Return.Idle() && !exit.Return.Terminal || q.mindsFinalizer(e) {
				continue
			}
			q.claimed[exit.At] = q.claimed[exit.At] || q.reportEarlyExit(e, exit, events)
		}
	}
}

// mindsFinalizer reports whether the code after e looks at the subject's finalizers, and so leaves them on purpose.
func (q *inquiry) mindsFinalizer(e *walk.Event) (minds bool) {
	e.Search(func(next *walk.Event) bool {
		minds = minds || next.Test != nil && next.Test.Form == walk.IsPresent && next.Test.Left == q.Subject && !next.At.Deferred
		return !minds
	})
	return minds
}

func (q *inquiry) reportEarlyExit(e, exit *walk.Event, events []*walk.Event) bool {
	cause, ok := q.exitCause(e, exit.Return)
	if !ok {
		return false
	}
	// An object that has no owner yet has no finalizer either, if that is added only further down.
	strict := cause == NoOwner && slices.ContainsFunc(events, func(other *walk.Event) bool { return other.Reach.Any(walk.OwnAdd) })
	if site, ok := q.site("exit", exitPlace(e, exit), strict); ok {
		q.explain(&site, e.At, "this test leads there")
		q.explain(&site, q.first(e.Twin, walk.OwnRemoval).At, "this finalizer removal is never reached")
		q.result.EarlyExits = append(q.result.EarlyExits, EarlyExit{site, describeKind(q.Subject.Kind()), cause})
	}
	return !strict
}

// exitCause tells the exits that an object with our finalizer can come to take from those that mean "not ours".
func (q *inquiry) exitCause(e *walk.Event, exit *walk.Return) (ExitCause, bool) {
	test := e.Test
	from, own := test.Left.From(), test.Left.Object() == q.Subject
	isSet := test.Form == walk.IsTrue && test.Holds || test.Form == walk.IsZero && !test.Holds
	if _, constant := test.Right.Const(); test.Form == walk.IsEqual && constant {
		isSet = test.Holds && from == walk.FromLabels
	}
	switch {
	case from.Has(walk.FromPause | walk.FromFinalizers | walk.FromDeletion | walk.FromImmutable):
		return 0, false
	case exit.Terminal:
		return TerminalError, true
	case from.Has(walk.FromCheck):
		return FailedValidation, isSet && own
	case from.Has(walk.FromOwner):
		return NoOwner, test.Form == walk.IsZero && test.Holds
	}
	if own && from == walk.FromSpec && test.Form != walk.IsTrue {
		// Nobody reports on the status of an object that is not theirs, or picks their own by its size.
		return FailedValidation, test.Form == walk.IsLess || e.Reach.Any(walk.StatusWrite)
	}
	return SkipFlag, own && isSet && (from == walk.FromLabels || from == walk.FromSpec && test.Form == walk.IsTrue)
}

// delayKey is a return statement, and for one in another package the call here that leads to it.
type delayKey struct {
	local ast.Node
	fn    *ir.Func
	site  int32
}

// delay is what all the walks have seen of one return statement.
type delay struct {
	at *walk.Place
	// ignored stays true while every path returns an error that the root passes on.
	ignored, timed bool
}

func (q *inquiry) askDelays() {
	// inherited holds the events after a helper has returned both, whose callers only pass them on.
	inherited := map[*walk.Event]bool{}
	for _, e := range q.Events {
		if inherited[e] || e.Return != nil && e.Return.Fails == walk.Yes && e.Return.Delay == walk.Yes {
			for _, next := range e.Next {
				inherited[next] = true
			}
		}
		if e.Return == nil || e.Kind == walk.Exit || e.At.Func.Returns(library.Result) < 0 {
			continue
		}
		node := q.syntax(q.local(e.At))
		key := delayKey{node, e.At.Func, e.At.Site}
		d := q.delayAt[key]
		if d == nil {
			d = &delay{at: e.At, ignored: true, timed: true}
			q.delayAt[key], q.delays = d, append(q.delays, d)
		}
		r := e.Return
		if r.Early && r.Idle() && !e.Gone && e.Deleting(q.Subject) != walk.Yes {
			q.result.Waits = append(q.result.Waits, node)
		}
		d.timed = d.timed && r.Delay == walk.Yes
		d.ignored = d.ignored && !inherited[e] && r.Fails == walk.Yes && (r.Delay == walk.Yes || r.Requeue == walk.Yes) && !e.Reach.Any(walk.RetryExit)
	}
}

func (a *analyser) settleDelays() {
	for _, d := range a.delays {
		if d.ignored {
			if site, ok := a.site("delay", d.at, !d.timed); ok {
				a.result.IgnoredDelays = append(a.result.IgnoredDelays, IgnoredDelay{site})
			}
		}
	}
}
