package graph

import "github.com/finalizerlint/finalizerlint/internal/ir"

// Source is a set of the places that a value comes from.
type Source uint32

// The sources.
const (
	FromConfig     Source = 1 << iota // the root's receiver, a package variable or the environment
	FromParam                         // another parameter of the root
	FromUnseen                        // a call that matters, but that the walk did not enter
	FromLimit                         // something that the walk left out to stay within its limits
	FromRequest                       // the reconcile request
	FromName                          // an object's name or namespace
	FromSpec                          // its spec
	FromStatus                        // its status
	FromData                          // the data of a Secret or a ConfigMap
	FromLabels                        // its labels or annotations
	FromGeneration                    // its generation
	FromFinalizers                    // its finalizers
	FromDeletion                      // the deletion timestamp
	FromObject                        // any other part of an object, or all of it
	FromItems                         // of a list of objects
	FromOutside                       // another system
	FromCheck                         // the verdict of a function that only inspects its arguments
	FromOwner                         // the owner that an owner reference names
	FromPause                         // a framework's pause helper
	FromImmutable                     // a field that the API refuses to change
	FromNewness                       // a field that is empty until the object is created
	FromError                         // any error
	FromNotFound                      // the error of a read that may be NotFound
	FromTime                          // how much time has passed
	FromOld                           // the old object of an update that the walk made up
	FromRecord                        // values of the project's own types that the walk saw being made, and no longer tells apart
	FromChange                        // something that this call of the root has itself changed

	// ObjectSources are the parts of an object.
	ObjectSources = FromName | FromSpec | FromStatus | FromData | FromLabels | FromGeneration | FromObject | FromItems
)

// Has reports whether any of the sources is in the set.
func (s Source) Has(sources Source) bool { return s&sources != 0 }

// Operand describes a value that an event uses. One value has one Operand.
type Operand struct {
	Class ir.Class
	From  Source
	// Text is the value of a constant.
	Text  string
	Const bool
	// Field names the field that holds the value, if it is simply what a field holds.
	Field string
	// Stored is true for what a field holds, or its length, and false for anything computed from that.
	Stored bool
	// Origin is the copy of an object that the value comes from, or nil.
	Origin *Object
}

// Object is the object that the value comes from, or nil.
func (o *Operand) Object() *Object {
	if o == nil || o.Origin == nil {
		return nil
	}
	return o.Origin.Identity()
}

// IsConst reports whether o is a constant. A nil Operand is none.
func (o *Operand) IsConst() bool { return o != nil && o.Const }

// Object is one copy in memory of an API object, or of a list of them.
type Object struct {
	// Original is the first copy of the same object, and nil in that one.
	Original *Object
	// Type is the kind, as "path.Name", as far as this copy shows it.
	Type string
	// Fetched is the read that filled the copy during the walk, or nil.
	Fetched *Event
	// Item is true for an element of a list, and Param for something that the root was given.
	Item, Param bool
	// Shared is true if code out of view may hold the copy.
	Shared bool
	// Kept is true if the walk saw it go to such code, which may change it at any time.
	Kept bool
	// Cached is true for an informer's own copy, which all its readers share.
	Cached bool

	// Deleting is the condition that the object has a deletion timestamp. It and Finalizers are valid in the identity.
	Deleting Cond
	// Finalizers are the names that the walk looked for on the object.
	Finalizers []Presence
}

// Presence is the condition that a finalizer was on an object when the walk first saw it.
type Presence struct {
	Name    *Operand
	Present Cond
}

// Identity is the copy that stands for all copies of the object.
func (o *Object) Identity() *Object {
	for o.Original != nil {
		o = o.Original
	}
	return o
}

// Kind is the kind of the object, or of the objects in the list. It is "" if not known.
func (o *Object) Kind() string {
	if o.Type != "" {
		return o.Type
	}
	return o.Identity().Type
}
