// Package ir is the summary of a function that the walk runs: its control flow and the
// operations that a rule could care about. It refers to no syntax tree, type or position,
// so it travels between packages as an analysis fact.
package ir

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/library"
)

// Class is the part that a Go type plays.
type Class = library.Class

// The classes that Go itself gives. Package library has those of Kubernetes too.
const (
	Other     = library.Other
	Bool      = library.Bool
	Number    = library.Number
	String    = library.String
	Error     = library.Error
	Context   = library.Context
	Function  = library.Func
	Slice     = library.Slice
	Map       = library.Map
	Channel   = library.Channel
	Struct    = library.Struct
	Interface = library.Interface
)

// Op is the operation of a [Node].
type Op uint8

// Expressions. They never branch: calls are hoisted into statements. X and Y are the first two operands.
const (
	Opaque  Op = iota // some function of the operands, named by Text if it is always the same one
	Const             // Text
	Zero              // nil, or the zero value of Class
	Local             // the variable in slot N
	Box               // a pointer to a new variable that holds X
	Address           // of the Field X
	Global            // the package variable Text
	FuncRef           // the function Text or Meaning, bound to the receiver X if there is one
	Closure           // the function literal Text; the operands are what it captures
	Field             // X.Text
	Index             // X[Y]
	HasKey            // the map X has the key Y
	Reslice           // X[low:high]; the operands are X, low and high, with Zero for one that is left out
	Deref             // *X
	Receive           // <-X
	Copy              // a copy of the API object X
	Convert           // X as the named type Type
	Literal           // the operands are Entry nodes, or the elements of a slice
	Entry             // the field Text, with JSON name Type, is X; in a map, Y is the key
	Append            // append(operands...)
	Len               // len(X)
	Concat            // X + Y
	Not               // !X
	Equal             // X == Y
	Less              // X < Y
	All               // every operand is true
	Is                // X has the dynamic type Type, or the methods that the other operands name
)

// Conditions and statements.
const (
	And    Op = iota + Is + 1 // X && Y, where And, Or and Not combine Test nodes
	Or                        // X || Y
	Test                      // runs Setup, then branches on Value
	Seq                       // the operands in order
	Assign                    // Target = Value
	Call                      // Results = Callee(Args)
	Send                      // X <- Y
	Delete                    // delete(X, Y)
	If                        // if Cond { Then } else { Else }
	Loop                      // for Cond { Body }
	Range                     // for Key, Element := range X { Body }
	Jump                      // to the Label N, which comes later
	Label                     // N
	Return                    // the operands, if any
	Stop                      // the process or goroutine ends
)

// Flag qualifies a [Node].
type Flag uint32

// The flags.
const (
	Spread      Flag = 1 << iota // the last operand of the Append is followed by "..."
	Dynamic                      // the FuncRef is the interface method Text; N indexes [Func.Targets]
	FirstParty                   // that interface is the project's own
	Outside                      // the Call takes a context and can fail: it may talk to another system
	Tail                         // the function returns just what the Call does
	Unused                       // the results of the Call are dropped
	Deferred                     // the Call runs when the function returns
	Started                      // the Call is that of a go statement
	Metadata                     // the Field is one of an API object's metadata
	Immutable                    // the Field is one that the API refuses to change
	ByValue                      // the Field is a struct, not a pointer to one; the Copy is shallow
	OmitEmpty                    // the Entry is left out of JSON when empty
	Declares                     // the Assign gives a new variable its first value
	Whole                        // the Assign replaces the API object that its target points to
	Endless                      // the Loop has no condition
	Carried                      // the Loop or Range tests something that an earlier pass may have set
	Final                        // the Return is the last statement of its function
	NoContext                    // the FuncRef lacks the context parameter that others of its Meaning have
	MayEdit                      // the Call hands an object to a helper out of view that is about finalizers
	GivesClient                  // an argument of the Call, other than its receiver, is a client of the cluster
	Counted                      // the node is one of [Func.Sites]
)

// Node is an expression, a condition or a statement.
type Node struct {
	Op      Op
	Meaning library.Meaning
	Class   Class
	Flags   Flag
	N       int32
	// Syntax indexes the syntax table of the function's package; 0 is none.
	Syntax int32
	Text   string
	// Type is "path.Name" for a value of a named concrete type. For an API object, and
	// for a method of a typed client, it is the kind.
	Type     string
	Operands []Node
}

// Has reports whether the node has any of the flags.
func (n *Node) Has(flags Flag) bool { return n.Flags&flags != 0 }

// X is the first operand.
func (n *Node) X() *Node { return &n.Operands[0] }

// Y is the second operand.
func (n *Node) Y() *Node { return &n.Operands[1] }

// High is the upper bound of a Reslice, whose lower bound is Y.
func (n *Node) High() *Node { return &n.Operands[2] }

// Target is the place that an Assign stores to.
func (n *Node) Target() *Node { return n.X() }

// Value is what an Assign stores, or what a Test branches on.
func (n *Node) Value() *Node { return n.Y() }

// Setup holds the calls that a Test makes.
func (n *Node) Setup() []Node { return n.X().Operands }

// Results are the variables that a Call sets.
func (n *Node) Results() []Node { return n.X().Operands }

// Args are the arguments of a Call, with the receiver first and the variadic ones as a slice.
func (n *Node) Args() []Node { return n.Y().Operands }

// Callee is the function of a Call.
func (n *Node) Callee() *Node { return &n.Operands[2] }

// Cond is the condition of an If or a Loop.
func (n *Node) Cond() *Node { return n.X() }

// Then is what an If does when its condition holds.
func (n *Node) Then() []Node { return n.Y().Operands }

// Else is what an If does otherwise.
func (n *Node) Else() []Node { return n.Operands[2].Operands }

// Body is the body of a Loop or a Range.
func (n *Node) Body() []Node { return n.Y().Operands }

// Key is the variable that a Range sets to each index or key.
func (n *Node) Key() *Node { return &n.Operands[2] }

// Element is the variable that a Range sets to each element.
func (n *Node) Element() *Node { return &n.Operands[3] }

// Inspect calls visit for each of the nodes and all nodes below them, parents first.
func Inspect(nodes []Node, visit func(*Node)) {
	for i := range nodes {
		visit(&nodes[i])
		Inspect(nodes[i].Operands, visit)
	}
}

// Any reports whether any of the nodes, or any node below them, matches.
func Any(nodes []Node, matches func(Node) bool) bool {
	return slices.ContainsFunc(nodes, func(n Node) bool { return matches(n) || Any(n.Operands, matches) })
}

// IsScalar reports whether values of the class point to nothing that code could change through them.
func IsScalar(class Class) bool {
	return class == Bool || class == Number || class == String || class == Context || class == Error
}
