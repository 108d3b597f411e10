package graph

import "github.com/finalizerlint/finalizerlint/internal/patchbody"

// Event is something that happens on the paths through one node. At most one of its pointers is set.
type Event struct {
	At   Place
	Kind EventKind
	// Deferred is true inside a deferred call.
	Deferred bool

	Test   *Test
	Read   *Read
	Edit   *Edit
	Write  *Write
	Return *Return
	Call   *Call
	Phase  *Phase

	graph *Graph
	node  *Node
}

// EventKind marks the events that their detail does not describe.
type EventKind uint8

// The kinds.
const (
	Detailed    EventKind = iota
	Outside               // a call that may talk to another system
	Requeued              // the key is put back on a work queue by hand
	NextElement           // a loop goes on to its next element
	Restart               // the code starts over, in an endless loop or by recursion; the path ends here
	Exit                  // the root returns; Return has the results
)

// Form is the shape of a [Test].
type Form uint8

// The forms.
const (
	IsTrue     Form = iota // Left
	IsZero                 // Left is nil, empty or 0
	IsEqual                // Left and Right
	IsLess                 // Left than Right
	IsDeleting             // the object of Left
	IsPresent              // the finalizer Right is on the object of Left
)

// Test is one question on whose answer a branch depends. The event stands just before the branch.
type Test struct {
	Form        Form
	Left, Right *Operand
	// Holds is the answer, and Decides the condition that the branch does depend on it.
	Holds, Decides Cond
}

// Read is a Get, a List or a Delete: a request whose object may be missing.
type Read struct {
	Verb Verb
	// Object is the identity of what was asked for. It may be nil for a Delete.
	Object *Object
	// Name is the name that a Get asks for.
	Name *Operand
	Kind string
	// Requested is true for the Get of the request's own object.
	Requested bool
	// Again is true if the object had been read or handed over before.
	Again bool
	// Missing is the outcome NotFound, and Failed any other error.
	Missing, Failed Cond
	// Discards are the unsaved edits that the response overwrites.
	Discards Edits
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
	Wipe   // drops the entries of other controllers
	Change // anything that cannot be read
)

// Edit is a change of an object's finalizers in memory, or an attempt at one.
type Edit struct {
	Op Op
	// Target is the copy that was edited.
	Target *Object
	// Name is nil for a wipe or a change.
	Name *Operand
	// Changes is the condition that the list does change, and Was that it held the name before.
	Changes, Was Cond
	// WasEmpty is the condition that the list, as read, was tested and found empty.
	WasEmpty Cond
	// Given is true if the new list is a parameter, and so the caller's choice.
	Given bool
	// ResultUsed is true if the code uses the result by which the edit says whether it changed anything.
	ResultUsed bool
	// Implicit is true for the removal that a framework makes after the entry has returned.
	Implicit bool
}

// Object is the identity of the edited object.
func (e *Edit) Object() *Object { return e.Target.Identity() }

// Carried is an edit that an object or a patch holds, on the paths where When is true.
type Carried struct {
	*Event
	When Cond
}

// Edits are in the order in which they were made.
type Edits []Carried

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
	Applied             // server-side apply, which changes only the sender's own entries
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
	StrategicMerges // a raw strategic patch adds the entries that it lists, and removes none
	EmptyOmitted    // the whole object is sent as a merge patch, without a list that has become empty
	DryRun
	VersionRequired // a custom resource refuses an Update with no resourceVersion
	ListAbsent      // a JSON patch cannot append to a list that is not there
)

// Write is a request that changes an object.
type Write struct {
	Verb   Verb
	Style  Style
	Status bool
	// Typed is true for client-go.
	Typed bool
	// Updates is true for a handover to a request whose name says that it updates the object.
	Updates bool
	// Object is the identity, or nil if only a name is given.
	Object *Object
	Kind   string
	// Locked is the condition that the write carries a resourceVersion.
	Locked Cond
	// Source is the copy that is sent, or nil.
	Source *Object
	// Fails is the condition that the request fails, and Conflicts that it does so with a conflict.
	Fails, Conflicts Cond
	// Repeated is true if a loop may make the write again with the same copy or the same base.
	Repeated bool
	// Made is where the patch was made, and Base where its base was copied.
	Made, Base Place
	// Saves are the edits that the write sends, and Loses those that it leaves out, for the reason Loss.
	Saves, Loses Edits
	Loss         Loss
	// Fruitless is the condition that what the Body says of finalizers is not done, for the reason Loss.
	Fruitless Cond
	// Overwrites is set for an Update of an object that was not read, but took the resourceVersion of one that was.
	Overwrites *Overwrite
	// Mixed is the condition that the object may have changed in other ways too, and
	// MixedStatus that its status may have, which counts only without a status subresource.
	Mixed, MixedStatus Cond
	// Altered is the part of Mixed that the walk saw happen. The rest is what code that it did not follow may have done.
	Altered Cond
	// Stale is the condition that a request of our own may have outdated the resourceVersion of the base, or of the whole object.
	Stale Cond
	// Editor is code out of view that was handed the object since the base was copied, or nil.
	// In a handover it is the code that gets it, and nil if that is the root's caller.
	Editor *Doubt
	// Body is what a raw patch says, and Text the patch if it is a constant.
	Body patchbody.Body
	Text string
}

// Overwrite is an Update that replaces a live object with one that the code made.
type Overwrite struct {
	// Stamped is where the resourceVersion was taken over.
	Stamped Place
	// When is the condition that it was, and that the finalizers were not.
	When Cond
	// Generic is true if the call sends objects of any kind.
	Generic bool
	// Doubt is set if code out of view may have copied the finalizers.
	Doubt *Doubt
}

// Return is the outcome of a return statement, in a function that returns a Result or an error.
type Return struct {
	// Delay is the condition that RequeueAfter is set, and Requeue that Requeue is.
	Delay, Requeue Cond
	// Queued is the condition that the code has put its key back on the queue by hand.
	Queued Cond
	// Fails is the condition that the error is not nil. Terminal errors are not retried, IsNotFound
	// accepts those that are NotFound, and Custom ones are the code's own, which callers can test for.
	Fails, Terminal, NotFound, Custom Cond
	// FromRead is the condition that the error is made from that of a read, in whatever way.
	FromRead Cond
	// Early is false for the function's last statement.
	Early bool
}

// Call is a call that matters, but that the walk did not enter.
type Call struct {
	// Like are the events of an earlier call of the same helper in the same state, which this one repeats.
	Like []*Event
	// Doubt is set if the call may edit or save the finalizers of Objects. With no Objects, of any object.
	Doubt   *Doubt
	Objects []*Object
	// Site is true if the call is known to be about finalizers, and so is a site that cannot be judged.
	Site bool

	does   Action
	summed bool
}

// Phase is a constant that is stored to a field, where a status field of that name has been compared with one.
type Phase struct{ Field, Text string }
