package walk

import (
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/patchbody"
)

// Graph is everything that can happen in one call of a function.
type Graph struct {
	Root *ir.Func
	// Events are in an order in which each comes before those that follow it.
	Events []*Event
	// Subject is the object being reconciled, or nil.
	Subject *Value
	// TestsDeletion is true if some path tests the subject's deletion timestamp.
	TestsDeletion bool
	// Controllers are those that the function sets up.
	Controllers []*Controller
	// Entered are the functions that the walk ran.
	Entered map[*ir.Func]int
	// Exhausted is true if the walk gave up, and the graph is not to be used.
	Exhausted bool

	saved map[*Place]bool
}

// Place is a site in a function, together with the calls that led there.
type Place struct {
	// Caller is the call of Func, and nil in the root.
	Caller *Place
	// Definer is where Func was written, if it is a function literal.
	Definer *Place
	Func    *ir.Func
	Site    int32
	// Deferred is true inside a deferred call.
	Deferred bool
}

// Answer is what is known of a condition.
type Answer uint8

// The answers.
const (
	Maybe Answer = iota
	Yes
	No
)

func answer(holds bool) Answer {
	if holds {
		return Yes
	}
	return No
}

// Event is a step on some paths. At most one of its detail fields is set;
// with none, and no Kind, it only joins paths.
type Event struct {
	At   *Place
	Kind EventKind
	Next []*Event
	// Twin is the other side of a Test, or the other outcome of a Read.
	Twin *Event
	// Reach is what can happen from here on, this event included.
	Reach Reach
	// Unsure is true after a decision about the finalizers that the walk could not read.
	Unsure bool
	// Gone is true once the request's own object was not found.
	Gone bool
	// Blurred is true once unlike paths were joined to save time. Such an event proves no defect.
	Blurred bool

	Test   *Test
	Read   *Read
	Edit   *Edit
	Write  *Write
	Return *Return

	facts []fact
}

// EventKind tells the events that have no detail apart.
type EventKind uint8

// The kinds.
const (
	Detailed EventKind = iota
	Outside            // a call that may talk to another system
	Unseen             // code that matters runs, but the walk does not follow it
	Requeued           // a key is put on a work queue by hand
	Repeats            // a loop goes on to its next element, with no error in hand
	Exit               // the root returns; Return has the results
)

// Form is the shape of a [Test].
type Form uint8

// The forms.
const (
	IsTrue     Form = iota // Left
	IsZero                 // Left is nil, empty or 0
	IsEqual                // Left and Right
	IsLess                 // Left than Right
	IsDeleting             // the object Left
	IsPresent              // the finalizer Right is on the object Left
)

// Test is one side of a decision that could go either way. A test of the
// deletion timestamp is recorded even when its answer is known.
type Test struct {
	Form        Form
	Holds       bool
	Left, Right *Value
}

// Read is one outcome of a Get, a List or a Delete.
type Read struct {
	// Object is the identity of what was asked for; Name is its name.
	Object, Name *Value
	Kind         string
	Verb         Verb
	Missing      bool
	// Requested is true for the Get of the request's own object.
	Requested bool
	// Again is true if the object had been read or handed over before.
	Again bool
	// Failed is the outcome of any other error.
	Failed *Event
	// Discards are the unsaved edits that the response overwrites.
	Discards []*Event
}

// Verb is the kind of a request.
type Verb uint8

// The verbs.
const (
	Get Verb = iota
	List
	Delete
	Create
	Update
	Patch
	Handover // no request is seen: the object or a patch goes to code out of view
)

// Op is what an edit does to the list.
type Op uint8

// The operations.
const (
	Add Op = iota
	Remove
	Wipe   // replaces it with something not derived from it
	Change // anything else
)

// Edit is a change of an object's finalizers in memory, or an attempt at one.
type Edit struct {
	Op Op
	// Object is the identity, and Target the copy that was edited.
	Object, Target *Value
	// Name is nil if not known.
	Name *Value
	// Was says whether the name was in the list before.
	Was Answer
	// Given is true if the new list is a parameter, and so the caller's choice.
	Given bool
	// Heeded is true if the code uses the result by which the edit says so.
	Heeded bool
	// WasEmpty says whether the list as read was empty.
	WasEmpty Answer
}

// Style is how a write says what changed.
type Style uint8

// The styles.
const (
	Unreadable    Style = iota
	WholeObject         // Create and Update
	MergeDiff           // MergeFrom, or a two-object diff sent as a merge patch
	StrategicDiff       // the same as a strategic merge patch
	RawBody             // text that the code put together
	RawStrategic        // the same as a strategic merge patch
	PatchHelper         // the cluster-api and Flux helpers
	MutatePatch         // CreateOrPatch
	MutateUpdate        // CreateOrUpdate, and helpers that update only on a change
)

// Loss is why a write leaves out an edit.
type Loss uint8

// The losses.
const (
	BaseNotCopied Loss = iota + 1
	BaseCopiedLate
	BaseEdited
	StatusOnly
	StrategicOnCustom
)

// Write is a request that changes an object.
type Write struct {
	Verb   Verb
	Style  Style
	Status bool
	// Typed is true for client-go.
	Typed bool
	// Object is the identity, or nil if only a name is given.
	Object *Value
	Kind   string
	// Lock says whether the write carries a resourceVersion.
	Lock Answer
	// Made is where the patch was made.
	Made *Place
	// Saves are the edits that the write sends, and Loses those that it leaves out, for the reason Loss.
	Saves, Loses []*Event
	Loss         Loss
	// Base is where the patch's base was copied.
	Base *Place
	// Mixed is true if the object may have changed in other ways too.
	Mixed bool
	// MixedStatus is true if its status may have, which counts only without a status subresource.
	MixedStatus bool
	// Rewritten is true if a request of ours may have made the base's resourceVersion stale.
	Rewritten bool
	// Body is what a raw patch says, and Text the patch if it is a constant.
	Text string
	Body patchbody.Body
}

// Return is a return statement's outcome, for a function that returns a Result or an error.
type Return struct {
	// Delay says whether RequeueAfter is set, and Requeue whether Requeue is.
	Delay, Requeue Answer
	// Fails says whether the error is non-nil.
	Fails Answer
	// Terminal is true for an error that is not retried, and NotFound for one that IsNotFound accepts.
	Terminal, NotFound bool
	// Custom is true for an error of the code's own, which callers can test for.
	Custom bool
	// Early is false for the function's last statement.
	Early bool
}

// Idle reports whether the return asks for nothing more.
func (r *Return) Idle() bool { return r.Delay == No && r.Requeue == No && r.Fails == No }

// Deleting says whether the object is being deleted on the paths through the event.
func (e *Event) Deleting(object *Value) Answer { return e.knows(deleting, object, nil) }

// Present says whether the finalizer was on the object as last read or written.
func (e *Event) Present(object, name *Value) Answer { return e.knows(present, object, name) }

// Tested gives the finalizers of which the answer on the object is known to be a.
func (e *Event) Tested(object *Value, a Answer) []*Value {
	var names []*Value
	for _, f := range e.facts {
		if f.test.kind == present && f.test.x == object && answer(f.holds) == a {
			names = append(names, f.test.y)
		}
	}
	return names
}

func (e *Event) knows(k kind, x, y *Value) Answer {
	for _, f := range e.facts {
		if f.test.kind == k && f.test.x == x && f.test.y == y {
			return answer(f.holds)
		}
	}
	return Maybe
}

// Search calls visit once for each event that follows e, and goes on past those for which it returns true.
func (e *Event) Search(visit func(*Event) bool) {
	seen := map[*Event]bool{}
	for pending := []*Event{e}; len(pending) > 0; pending = pending[1:] {
		for _, next := range pending[0].Next {
			if !seen[next] {
				seen[next] = true
				if visit(next) {
					pending = append(pending, next)
				}
			}
		}
	}
}

// Controller is one use of the controller builder.
type Controller struct {
	// Reconciler is the ID of the function that it calls, or "".
	Reconciler string
	Watches    []Watch
	// Filter is what the controller-wide predicates drop.
	Filter Drops
	// Unreadable is true if there may be more watches.
	Unreadable bool
	At         *Place
}

// Watch is one For, Owns or Watches.
type Watch struct {
	Kind    string
	Primary bool
	Drops   Drops
}

// Drops are the events that a predicate is certain to drop.
type Drops uint8

// The events.
const (
	Creation    Drops = 1 << iota
	QuietUpdate       // changes only the status or the finalizers
	Removal
)

// BuiltIn reports whether the write is known to be of a built-in kind.
func (w *Write) BuiltIn() bool { return library.IsBuiltInKind(w.Kind) }
