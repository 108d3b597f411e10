package ir

import (
	"slices"
	"strings"

	"github.com/finalizerlint/finalizerlint/internal/library"
)

// Trait is something that a function does, itself or through what it calls.
type Trait uint32

// The traits.
const (
	Finalizers    Trait = 1 << iota // reads or edits a finalizer list, or holds a patch of one
	Deletion                        // reads a deletion timestamp
	API                             // calls the API server
	Patches                         // prepares a patch
	Wiring                          // sets up a controller, or makes a predicate for one
	Requeues                        // returns a reconcile result
	Writes                          // writes an object, other than its status
	Nodes                           // handles a Node
	CallsOutside                    // makes a call flagged Outside
	CallsBack                       // calls a function value or an interface method
	Ticks                           // does something at intervals
	Enqueues                        // adds a key to a work queue
	Registers                       // makes an entry of a function, or runs a queue's worker
	Versions                        // sets an object's resourceVersion
	ComparesTimes                   // looks at how much time has passed

	// The rest describe the function itself only.

	Branches
	PullsQueue  // takes keys from a work queue
	FinishesKey // tells a work queue that a key is done
	TooLarge    // has more than MaxSize nodes, and no Body
	Support     // lies in a file that supports tests: it is followed as a helper, and nothing more
	Synthetic   // is no function of the source: it builds a base reconciler round a type, and runs it
	Initialiser // is no function of the source: it gives a package variable or a field its value

	// Inherited are the traits that pass to callers.
	Inherited = Branches - 1
	// Relevant are the traits that make a function worth following whatever its arguments.
	Relevant = Finalizers | Deletion | API | Patches | Wiring | Requeues
)

// MaxSize is the most nodes that a function may have and still be analysed.
const MaxSize = 400_000

// Func is a function, a function literal or an initialiser.
type Func struct {
	// ID is "path.Name" or "path.Type.Method", with "$n" added for each enclosing literal.
	ID      string
	Package string
	Role    library.Role
	// Contract is nil unless the function is a reconcile entry.
	Contract *library.Contract
	Traits   Trait
	// Syntax is the declaration.
	Syntax int32
	// Size counts the nodes, Slots the variables and Labels the labels.
	Size, Slots, Labels int32
	// Weight is about the size with all that it calls inlined, up to MaxSize.
	Weight int32
	// Params has the receiver first. Captures are the variables that a literal takes from round it.
	Params, Captures []Node
	// Results are the places that a Return sets.
	Results []Node
	Method  bool
	// Body is nil for a function of which only the traits and effects are kept.
	Body []Node
	// Targets holds, for each Dynamic node, the implementations in view.
	Targets [][]Target
	// Uses lists the functions and initialisers that Body may run, and Builds the types of its literals.
	Uses, Builds []string
	// Sites are the places in the body that must be judged.
	Sites []Site
	// Changes are the parameters through which the function may change something, and Aliases
	// those that its results may point into. Captures count as further parameters.
	Changes, Aliases Params
}

// Params is a set of parameters. Each is in it as a whole, or only by its Status field.
type Params uint64

const statusShift = 32

// Param gives the set of the one parameter. Those past the last bit share it.
func Param(i int) Params { return 1 << min(i, statusShift-1) }

// Status gives the Status fields of the parameters.
func (p Params) Status() Params { return (p<<statusShift | p) >> statusShift << statusShift }

// Has reports whether the set holds the whole parameter.
func (p Params) Has(i int) bool { return p&Param(i) != 0 }

// HasStatus reports whether the set holds the parameter's Status field.
func (p Params) HasStatus(i int) bool { return p&Param(i).Status() != 0 }

// Target is a type that can stand behind an interface, and the method that a call then runs.
type Target struct{ Type, Func string }

// Site is a place that must be judged.
type Site struct {
	Syntax int32
	Kind   SiteKind
}

// SiteKind says what is at a [Site].
type SiteKind uint8

// The kinds.
const (
	EditSite  SiteKind = iota + 1 // an edit of an object's finalizers
	BodySite                      // a patch body that names finalizers
	NodeSite                      // a read of a Node
	EntrySite                     // a reconcile entry, for its deletion branch and its gates
)

// Is reports whether the function has any of the traits.
func (f *Func) Is(traits Trait) bool { return f.Traits&traits != 0 }

// Returns gives the index of the function's last result of the class, or -1.
func (f *Func) Returns(class Class) int {
	for i := range slices.Backward(f.Results) {
		if f.Results[i].Class == class {
			return i
		}
	}
	return -1
}

// Arguments are the parameters other than the receiver.
func (f *Func) Arguments() []Node {
	if f.Method {
		return f.Params[1:]
	}
	return f.Params
}

// IsLiteral reports whether the function is a function literal.
func (f *Func) IsLiteral() bool { return strings.Contains(f.ID, "$") && !f.Is(Initialiser) }

// IsEntry reports whether a framework can call the function to reconcile an object.
func (f *Func) IsEntry() bool { return f.Role == library.Reconciler }

// MakeEntry records that a framework calls the function under the contract.
func (f *Func) MakeEntry(contract *library.Contract) {
	f.Role, f.Contract, f.Sites = library.Reconciler, contract, append(f.Sites, Site{Syntax: f.Syntax, Kind: EntrySite})
}

// Name is that of the declaration that is, or holds, the function.
func (f *Func) Name() string {
	name, _, _ := strings.Cut(f.ID[strings.LastIndexByte(f.ID, '.')+1:], "$")
	name, _, _ = strings.Cut(name, "#")
	return name
}

// WrappedEntry gives the ID of the [Synthetic] entry for a type.
func WrappedEntry(named string) string { return named + ".Reconcile#wrapped" }

// Type is a named type with methods in view.
type Type struct {
	ID string
	// Methods are the IDs of those that it declares.
	Methods []string
	Embeds  []Embed
}

// Embed is an embedded field, as a Field node with no operand, and the methods that it promotes.
type Embed struct {
	Field   Node
	Methods []string
}

// Program is the code in view.
type Program struct {
	Funcs map[string]*Func
	Types map[string]*Type
	// Stores maps "path.Type.field" to the initialisers that store functions, implementations, or lists or maps of steps, in that field.
	Stores map[string][]string
}

// NewProgram returns an empty program.
func NewProgram() Program {
	return Program{map[string]*Func{}, map[string]*Type{}, map[string][]string{}}
}

// StoresTo gives the initialisers of the field that the node selects.
func (p Program) StoresTo(field *Node) []string {
	if len(p.Stores) == 0 || !HoldsSteps(field.Class) || len(field.Operands) == 0 {
		return nil
	}
	return p.Stores[field.X().Type+"."+field.Text]
}

// HoldsSteps reports whether a field of the class can have initialisers.
func HoldsSteps(class Class) bool {
	return class == Function || class == Interface || class == Slice || class == Map
}
