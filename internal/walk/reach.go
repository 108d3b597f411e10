package walk

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/patchbody"
)

// Reach is a set of things that can still happen.
type Reach uint32

// What can happen. "Own" is of the graph's subject. Deferred writes do not count as writes.
const (
	Work          Reach = 1 << iota // a write of another object, or a call to another system
	Creates                         // a Create
	Builds                          // work other than a Delete
	OwnWrite                        // a write of the subject, other than of its status
	StatusWrite                     // a write of a status
	OwnAdd                          // a finalizer is added to the subject
	OwnRemoval                      // a finalizer is taken off the subject as it is deleted
	AnyOwnRemoval                   // the same at any time
	DeletionTest                    // the subject's deletion timestamp is tested
	Hidden                          // code that the walk does not follow
	IdleExit                        // the root returns no error and asks for no retry
	RetryExit                       // it returns no error, and asks for a retry or may do so
	FailedExit                      // it returns an error
	TerminalExit                    // it returns an error that is not retried

	// CleanExit is any way of ending without being retried for an error.
	CleanExit = IdleExit | RetryExit | TerminalExit | Hidden
)

// Any reports whether any of the things can happen.
func (r Reach) Any(things Reach) bool { return r&things != 0 }

func (g *Graph) settle() {
	if g.Subject == nil {
		g.Subject = g.guessSubject()
	}
	g.saved = map[*Place]bool{}
	for _, e := range g.Events {
		if e.Read != nil && e.Read.Kind == "" && e.Read.Object != nil {
			e.Read.Kind = e.Read.Object.Kind() // a generic getter's caller may have told since
		}
		for i := 0; e.Write != nil && i < len(e.Write.Saves); i++ {
			g.saved[e.Write.Saves[i].At] = true
		}
	}
	g.TestsDeletion = g.testsDeletion(g.Subject)
	for _, e := range slices.Backward(g.Events) {
		e.Reach = g.Does(e)
		for _, next := range e.Next {
			e.Reach |= next.Reach
		}
	}
}

func (g *Graph) testsDeletion(object *Value) bool {
	return slices.ContainsFunc(g.Events, func(e *Event) bool { return e.Test != nil && e.Test.Form == IsDeleting && e.Test.Left == object })
}

// guessSubject picks the object whose finalizers and deletion the code looks after.
func (g *Graph) guessSubject() *Value {
	var handed *Value
	for _, e := range g.Events {
		var object *Value
		if e.Edit != nil {
			object = e.Edit.Object
		} else if e.Test != nil && e.Test.Form == IsPresent {
			object = e.Test.Left
		}
		if object == nil || object.item {
			continue
		}
		if g.testsDeletion(object) {
			return object
		}
		if handed == nil && object.read == nil && object.handed {
			handed = object
		}
	}
	return handed
}

// Does gives what the event itself does.
func (g *Graph) Does(e *Event) Reach {
	switch {
	case e.Kind == Unseen:
		return Hidden
	case e.Kind == Requeued:
		return RetryExit
	case e.Kind == Outside && !e.At.Deferred:
		return Work | Builds
	case e.Kind == Exit:
		return exitReach(e.Return)
	case e.Test != nil && e.Test.Form == IsDeleting && e.Test.Left == g.Subject && !e.At.Deferred:
		return DeletionTest
	case e.Edit != nil && e.Edit.Object == g.Subject:
		if e.Edit.Op == Add {
			return OwnAdd
		}
		if e.Edit.Op != Remove && !g.saved[e.At] {
			return 0 // a copy that is only compared
		}
		if deleting := e.Deleting(g.Subject); e.Edit.Was != No && (deleting == Yes || deleting == Maybe && !g.TestsDeletion) {
			return OwnRemoval | AnyOwnRemoval
		}
		return AnyOwnRemoval
	case e.Read != nil && e.Read.Verb == Delete && !e.At.Deferred:
		return Work
	case e.Write != nil:
		return g.writeReach(e)
	}
	return 0
}

func exitReach(r *Return) (reach Reach) {
	switch {
	case r.Terminal:
		return TerminalExit
	case r.Fails == Yes:
		return FailedExit
	case r.Fails == Maybe:
		reach = FailedExit
	}
	if r.Delay == No && r.Requeue == No {
		return reach | IdleExit
	}
	return reach | RetryExit
}

func (g *Graph) writeReach(e *Event) (reach Reach) {
	write := e.Write
	own := g.Subject != nil && (write.Object == g.Subject || write.Object == nil && (write.Kind == g.Subject.Kind() || write.Body.Effect != patchbody.None))
	if own && write.Body.Effect > patchbody.Appends && e.Deleting(g.Subject) == Yes {
		reach = OwnRemoval | AnyOwnRemoval
	}
	switch {
	case e.At.Deferred || write.Verb == Handover:
		return reach
	case write.Status:
		return reach | StatusWrite
	case write.Verb == Create:
		return reach | Work | Builds | Creates
	case own:
		return reach | OwnWrite
	}
	return reach | Work | Builds
}
