package graph

import "github.com/finalizerlint/finalizerlint/internal/patchbody"

// Action is a set of things that can happen.
type Action uint32

// What can happen. "Own" is of the graph's subject. Deferred writes do not count as writes.
const (
	Work          Action = 1 << iota // a write of another object, or a call to another system
	Creates                          // a Create
	Builds                           // work other than a Delete
	OwnWrite                         // a write of the subject, other than of its status
	StatusWrite                      // a write of a status
	OwnAdd                           // a finalizer is added to the subject
	OwnRemoval                       // a finalizer is taken off the subject as it is deleted
	AnyOwnRemoval                    // the same at any time
	DeletionTest                     // the subject's deletion timestamp is tested
	Hidden                           // code out of view may edit or save the subject's finalizers
	Restarts                         // the code starts over, and can then do anything that it could before
	IdleExit                         // the root returns no error and asks for no retry
	RetryExit                        // it returns no error, and asks for a retry
	FailedExit                       // it returns an error
	TerminalExit                     // it returns an error that is not retried

	// CleanExit is any way of ending without being retried for an error.
	CleanExit = IdleExit | RetryExit | TerminalExit | Restarts

	requests = Work | Creates | Builds | OwnWrite | StatusWrite
)

// Does gives the condition under which the event does any of the things.
func (e *Event) Does(things Action) Cond {
	g, does := e.graph, False
	when := func(action Action, cond Cond) {
		if things&action != 0 {
			does = g.Or(does, cond)
		}
	}
	when(e.alwaysDoes(), True)
	switch r := e.Return; {
	case e.Kind == Exit && things >= IdleExit:
		when(TerminalExit, r.Terminal)
		when(FailedExit, g.And(r.Fails, r.Terminal.Not()))
		when(RetryExit, g.And(r.Fails.Not(), g.Or(r.Delay, r.Requeue, r.Queued)))
		when(RetryExit, g.And(r.Terminal, r.Queued))
		when(IdleExit, e.Idle())
	case e.testsDeletionOf(g.Subject) && !e.Deferred:
		when(DeletionTest, e.Test.Decides)
	case e.Edit == nil || e.Edit.Object() != g.Subject:
		if e.Write != nil && e.isOwnWrite() && e.Write.Body.Effect > patchbody.Appends {
			when(OwnRemoval|AnyOwnRemoval, g.whileDeleting())
		}
	case e.Edit.Op == Add:
		when(OwnAdd, True)
	case e.Edit.Op == Remove || g.saved[e.At]: // else it is a copy that is only compared
		when(AnyOwnRemoval, e.leavesAbsent())
		if g.sent[e.At] || e.Edit.Op == Remove && !g.lost[e.At] {
			when(OwnRemoval, g.And(e.Edit.Changes, g.whileDeleting()))
		}
	}
	return does
}

// leavesAbsent is the condition that an edit, which is no add, does not keep the name that it is about.
func (e *Event) leavesAbsent() Cond {
	if e.Edit.Op != Remove {
		return True
	}
	return e.graph.Or(e.Edit.Changes, e.Edit.Was.Not())
}

// whileDeleting is the condition that the subject is being deleted. Code that never tests for that leaves it to its callers.
func (g *Graph) whileDeleting() Cond {
	if len(g.DeletionTests) == 0 {
		return True
	}
	return g.Deleting()
}

// Idle is the condition that a return asks for nothing more.
func (e *Event) Idle() Cond {
	return e.graph.Or(e.Return.Delay, e.Return.Requeue, e.Return.Queued, e.Return.Fails).Not()
}

// alwaysDoes gives what the event does on every path through it.
func (e *Event) alwaysDoes() Action {
	switch {
	case e.Kind == Restart:
		return Restarts
	case e.Kind == Requeued:
		return RetryExit
	case e.Call != nil:
		return e.callDoes()
	case e.Deferred:
		return 0
	case e.Kind == Outside:
		return Work | Builds
	case e.Read != nil && e.Read.Verb == Delete:
		return Work
	case e.Write == nil || e.Write.Verb == Handover || e.Write.Loss == DryRun:
		return 0
	case e.Write.Status:
		return StatusWrite
	case e.Write.Verb == Create:
		return Work | Builds | Creates
	case e.isOwnWrite():
		return OwnWrite
	}
	return Work | Builds
}

func (e *Event) callDoes() Action {
	if call := e.Call; !call.summed {
		for _, earlier := range call.Like {
			call.does |= earlier.alwaysDoes() & (requests | RetryExit)
		}
		if e.Deferred {
			call.does = 0
		}
		if e.MayEdit(e.graph.Subject) {
			call.does |= Hidden
		}
		call.summed = true
	}
	return e.Call.does
}

func (e *Event) isOwnWrite() bool {
	subject, write := e.graph.Subject, e.Write
	switch {
	case subject == nil:
		return false
	case write.Object != nil:
		return write.Object.Identity() == subject
	}
	return write.Kind == subject.Kind() || write.Body.Effect != patchbody.None
}

// Doers gives the events that may do any of the things.
func (g *Graph) Doers(things Action) []*Event {
	doers, ok := g.doers[things]
	if !ok {
		for _, e := range g.Events {
			if e.Does(things) != False {
				doers = append(doers, e)
			}
		}
		g.doers[things] = doers
	}
	return doers
}
