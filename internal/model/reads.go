package model

import (
	"go/ast"
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

// MissingRead is a Get or a Delete whose NotFound outcome is mishandled.
type MissingRead struct {
	Site
	// Kind is "the Node" or the like.
	Kind   string
	Delete bool
	// Blocks names the object whose finalizer removal lies behind the read, or is "".
	Blocks string
	// Return is the only statement by which the NotFound leaves the reconciler, if it returns no other call's error.
	Return ast.Node
}

func (q *inquiry) isReconcile() bool { return q.Root.Role == library.Reconciler }

// alwaysFails reports whether every path from e ends in an error, where its twin's need not.
func alwaysFails(e *walk.Event) bool {
	return e.Reach.Any(walk.FailedExit) && !e.Reach.Any(walk.CleanExit) && e.Twin.Reach.Any(walk.CleanExit)
}

// retriesAnyway reports whether the other side of e always ends in a retry with backoff too.
func retriesAnyway(e *walk.Event) bool {
	always := !e.Twin.Reach.Any(walk.IdleExit | walk.TerminalExit | walk.Hidden)
	e.Twin.Search(func(next *walk.Event) bool {
		always = always && (next.Kind != walk.Exit || next.Return.Fails == walk.Yes || next.Return.Requeue == walk.Yes)
		return always
	})
	return always
}

// triesNext reports whether a loop round e drops its error and goes on: the next element may do better.
func triesNext(e *walk.Event) (found bool) {
	places := chain(e.At)
	e.Search(func(next *walk.Event) bool {
		found = found || next.Kind == walk.Repeats && slices.ContainsFunc(places, func(p *walk.Place) bool { return sameCall(p, next.At) })
		return !found
	})
	return found
}

// blocksRemoval reports whether e's side keeps the subject's finalizer on, where its twin's takes it off.
func blocksRemoval(e *walk.Event) bool {
	return e.Twin.Reach.Any(walk.OwnRemoval) && !e.Reach.Any(walk.AnyOwnRemoval|walk.Hidden)
}

func isMissing(e *walk.Event) bool {
	return e.Read != nil && e.Read.Missing && !e.Blurred && !e.At.Deferred
}

func (q *inquiry) askMissingReads() {
	if q.Root.Role == library.Peripheral {
		return
	}
	// Those that block a removal go first, so that a read reached in both ways says so.
	for _, blocking := range []bool{true, false} {
		for _, e := range q.Events {
			if isMissing(e) && q.blocks(e) == blocking {
				q.askMissingRead(e, blocking)
			}
		}
	}
}

// blocks reports whether e is another object's being gone, which keeps the subject's finalizer on.
// Without a request to tell by, any read of the subject's kind may be of the subject.
func (q *inquiry) blocks(e *walk.Event) bool {
	return blocksRemoval(e) && e.Read.Object != q.Subject && (q.isReconcile() || e.Read.Kind != q.Subject.Kind())
}

func (q *inquiry) askMissingRead(e *walk.Event, blocks bool) {
	read := e.Read
	switch {
	case read.Verb == walk.Get && read.Kind == library.NodeKind && alwaysFails(e) && !triesNext(e):
		secondRead := read.Again && (read.Object == q.Subject || read.Object.Fetched() != nil)
		if blocks || !secondRead && namesAnyNode(read.Name) && !q.isOwnNode(read.Name) && !q.leavesItToCallers(e) && !retriesAnyway(e) {
			q.reportMissing(&q.result.MissingNodes, "node", e, blocks, false)
		}
	case read.Requested && q.isReconcile() && alwaysFails(e):
		q.reportMissing(&q.result.MissingRequests, "request", e, false, false)
	case blocks && read.Kind != library.NamespaceKind && !e.Reach.Any(walk.Creates):
		// What has just been read is lost only by a race, which costs one retry.
		strict := read.Again || q.wasReadBefore(e) || read.Verb == walk.Get && (q.isSurrounding(e) || q.isCredential(e))
		q.reportMissing(&q.result.MissingOnCleanup, "cleanup", e, true, strict)
	}
}

// wasReadBefore reports whether another read of the same object stands in the way of e already.
func (q *inquiry) wasReadBefore(e *walk.Event) bool {
	return e.Read.Name != nil && slices.ContainsFunc(q.Events[:slices.Index(q.Events, e)], func(other *walk.Event) bool {
		return isMissing(other) && other.Read.Name == e.Read.Name && other.Read.Kind == e.Read.Kind && other.At != e.At && q.blocks(other)
	})
}

// isSurrounding reports whether a Get is of something that operators count on to outlive the subject:
// its owner, what a third object names, or, above the deletion branch, a fixture of the installation.
func (q *inquiry) isSurrounding(e *walk.Event) bool {
	switch name := e.Read.Name; {
	case name.From().Has(walk.FromOwner), e.Read.Kind == "" && !name.Stored():
		return true
	case name.Object() != nil:
		return name.Object() != q.Subject
	default:
		above := e.Twin.Reach.Any(walk.DeletionTest) ||
			slices.ContainsFunc(q.Events, func(other *walk.Event) bool { return other.At == e.At && other.Deleting(q.Subject) == walk.No })
		return !name.From().Has(walk.FromRequest|walk.FromParam) && (above || e.Read.Kind == "")
	}
}

// isCredential reports whether a Get is of what the cleanup needs to call another system: a Secret,
// the object that names one, or whatever a helper reads to make a client.
func (q *inquiry) isCredential(e *walk.Event) bool {
	makesClient := slices.ContainsFunc(chain(e.At)[1:], func(p *walk.Place) bool { return p.Func.Returns(library.Interface) >= 0 })
	return makesClient || e.Read.Kind == library.SecretKind || e.Twin.Reach.Any(walk.DeletionTest) &&
		slices.ContainsFunc(q.Events, func(next *walk.Event) bool {
			return next.Read != nil && next.Read.Kind == library.SecretKind && next.Read.Verb == walk.Get && next.Read.Name.Object() == e.Read.Object
		})
}

// handsBack reports whether the function around p returns an object, and after e an error that is still NotFound.
func handsBack(e *walk.Event, p *walk.Place) bool {
	if p.Func.Returns(library.Object) < 0 && !isThinWrapper(e, p) {
		return false
	}
	returns := returnsOf(e, p)
	return len(returns) > 0 && all(returns, func(r *walk.Event) bool { return r.Return.NotFound })
}

// isThinWrapper reports whether the function around p only fills an object that it is given.
func isThinWrapper(e *walk.Event, p *walk.Place) bool {
	takesObject := false
	for _, param := range p.Func.Params {
		takesObject = takesObject || param.Class == library.Object && param.Named == ""
	}
	return takesObject && len(e.Twin.Next) == 1 && e.Twin.Next[0].Return != nil
}

// returnsOf gives the ways in which the call around p returns after e.
func returnsOf(e *walk.Event, p *walk.Place) []*walk.Event {
	var returns []*walk.Event
	e.Search(func(next *walk.Event) bool {
		done := next.Return != nil && next.Kind != walk.Exit && sameCall(next.At, p)
		if done {
			returns = append(returns, next)
		}
		return !done
	})
	return returns
}

func (q *inquiry) reportMissing(defects *[]MissingRead, question string, e *walk.Event, blocks, strict bool) {
	// A getter that hands back a testable error has done its part: its caller has the choice.
	at := e.At
	for at.Caller != nil && handsBack(e, at) {
		at = at.Caller
	}
	site, ok := q.site(question, at, strict)
	if !ok {
		return
	}
	defect := MissingRead{Kind: describeKind(e.Read.Kind), Delete: e.Read.Verb == walk.Delete}
	q.explain(&site, e.At, "the request is made here")
	for call := at.Caller; call != nil; call = call.Caller {
		q.explain(&site, call, "the error passes through this call")
	}
	if blocks {
		defect.Blocks = describeKind(q.Subject.Kind())
		q.explain(&site, q.first(e.Twin, walk.OwnRemoval).At, "this finalizer removal is never reached")
	}
	if returns := returnsOf(e, at); at.Caller == nil && len(returns) == 1 && returns[0].Return.NotFound &&
		!slices.ContainsFunc(returnsOf(e.Twin, at), func(other *walk.Event) bool { return other.At == returns[0].At }) {
		defect.Return = q.syntax(returns[0].At)
	}
	defect.Site = site
	*defects = append(*defects, defect)
	q.claimed[e.At] = true
}
