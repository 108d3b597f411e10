// Package ir is the summary of a function that the walk runs: its control flow
// and the operations that a rule could care about. It refers to no syntax, type
// or position, so it travels between packages as an analysis fact.
package ir

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/library"
)

// Op is the operation of a [Node].
type Op uint8

// Expressions. They never fork the walk: calls are hoisted into statements.
const (
	Opaque  Op = iota // some function of Kids, named by Text if it is always the same one
	Const             // Text
	Zero              // nil or the zero value of Type
	Local             // slot N
	Cell              // slot N of the function Depth closures out, shared or addressed
	Address           // of the Cell in Kids[0]
	Global            // the package variable Text
	FuncRef           // the function Text or Meaning, bound to Kids[0] if there is one
	Closure           // the function literal Text
	Field             // Kids[0].Text
	Meta              // the metadata field Text of the object Kids[0]
	Index             // Kids[0][Kids[1]]
	Reslice           // Kids[0][:]; Flags has Emptied for [:0]
	Deref             // *Kids[0]
	Copy              // a copy of the object Kids[0]
	Literal           // Kids are Entry nodes, or the elements of a slice
	Entry             // key Text, with JSON name Named, and value Kids[0]
	Append            // append(Kids...)
	Len
	Concat
	Not
	Equal
	Less
	Is // Kids[0] has the dynamic type Type
)

// Conditions and statements.
const (
	And    Op = iota + Is + 1
	Or        // And, Or and Not combine Test nodes
	Test      // run Kids[0], then branch on Kids[1]
	Seq       // Kids in order
	Assign    // Kids[0] = Kids[1]
	Call      // Kids are the Seq of result slots, the Seq of arguments, and the function value if Text and Meaning do not name one
	If        // condition, then, else
	Block     // Kids[0], left by Break N
	Loop      // condition and body; Break N leaves it and Continue N ends the body
	Range     // operand, key, value and body
	Break
	Continue
	Return
	Stop // the process or goroutine ends
	Lost // control goes where the summary cannot follow
)

// Flag qualifies a [Node].
type Flag uint16

// The flags.
const (
	Spread    Flag = 1 << iota // the last argument is followed by "..."
	Dynamic                    // the call is of the interface method Named; Text is its one implementation, if known
	Outside                    // the call takes a context and can fail: it may talk to another system
	Unused                     // the call's results are dropped
	OneTarget                  // the call changes only argument N
	Emptied
	Immutable // the Field is one that the API refuses to change
	OmitEmpty // the Entry is left out of JSON when empty
	Whole     // the Assign replaces the object that Kids[0] points to
	Endless   // the Loop has no condition
	Final     // the Return is the last statement of its function
)

// Node is an expression, a condition or a statement.
type Node struct {
	Op      Op
	Meaning library.Meaning
	Class   library.Class
	Depth   uint8
	Flags   Flag
	N       int32
	// Site indexes the syntax table of the function's package; 0 is none.
	Site int32
	// End orders statements against [Func.LastUse].
	End   int32
	Text  string
	Named string
	Kids  []Node
}

// Has reports whether the node has the flag.
func (n *Node) Has(flag Flag) bool { return n.Flags&flag != 0 }

// Any reports whether any of the nodes, or any node below them, matches.
func Any(nodes []Node, matches func(Node) bool) bool {
	return slices.ContainsFunc(nodes, func(n Node) bool { return matches(n) || Any(n.Kids, matches) })
}

// Trait is something that a function does, itself or through what it calls.
type Trait uint16

// The traits.
const (
	Finalizers    Trait = 1 << iota // reads or edits a finalizer list, or holds a patch of one
	Deletion                        // reads a deletion timestamp
	API                             // calls the API server
	Patches                         // prepares a patch
	Wiring                          // sets up a controller
	Requeues                        // returns a reconcile result
	Writes                          // writes an object, other than its status
	Nodes                           // handles a Node
	CallsOutside                    // makes a call flagged Outside
	Mutates                         // may change what its arguments point to
	CallsBack                       // calls a function value or an interface method
	ComparesTimes                   // looks at how much time has passed

	// The rest describe the function's own body only.

	Branches
	SetsCaptured
	PullsQueue // takes keys from a work queue
	TooLarge   // has more than MaxSize nodes, and no Body

	// Inherited are the traits that pass to callers.
	Inherited = Branches - 1
	// Relevant are the traits that make a function worth following whatever its arguments.
	Relevant = Finalizers | Deletion | API | Patches | Wiring | Requeues
)

// MaxSize is the most nodes that a function may have and still be analysed.
const MaxSize = 100_000

// Func is a function, a function literal or the initialiser of a package variable.
type Func struct {
	// ID is "path.Name" or "path.Type.Method", with "$n" added for each enclosing literal.
	ID      string
	Package string
	Role    library.Role
	Traits  Trait
	// Site is the declaration.
	Site int32
	Size int32
	// Params, with the receiver first, and Results are Local or Cell nodes.
	Params, Results []Node
	Method          bool
	// Body is nil for a function of which only the traits are kept.
	Body []Node
	// Defers pairs a Local that the defer statement sets with its Call.
	Defers []Node
	// LastUse gives, for each slot, the End of the last statement that needs it.
	LastUse []int32
	// Uses lists the functions and package variables that Body names.
	Uses []string
}

// Is reports whether the function has any of the traits.
func (f *Func) Is(traits Trait) bool { return f.Traits&traits != 0 }

// Returns gives the index of the function's last result of the class, or -1.
func (f *Func) Returns(class library.Class) int {
	for i := range slices.Backward(f.Results) {
		if f.Results[i].Class == class {
			return i
		}
	}
	return -1
}

// Program is the functions in view, by ID.
type Program map[string]*Func
