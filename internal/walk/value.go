package walk

import (
	"hash/maphash"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
)

type kind uint8

const (
	unknown  kind = iota
	constant      // text
	template      // text with holes; elems are the lists in it
	null
	field   // the place x.text, and what it holds until it is stored to
	cell    // a variable that lives on the heap
	address // points to the cell x, or to the metadata field text of x
	literal // a struct or map with entries, or a slice with elems
	function
	failure // an error that is not nil
	result  // a reconcile result with RequeueAfter x and Requeue y
	length  // of x

	timestamp // of the object x
	list      // the finalizers of the object x, after steps
	listPart  // some of the list x
	stranger  // an entry of the list x that equals no name
	candidate // an entry of the list x that equals any name the list holds
	position  // of the name y in the list x
	iteration // the index of the element x

	// Tests.
	not
	zero
	equal
	less
	deleting // the object x
	present  // the name y, in the finalizers of the object x as read
	empty    // the list x

	patch
	snapshot // the object x as it stood, with its list y
	diff     // between the snapshots x and y
	statusClient
	builder
	predicates // all or any of elems
)

// Source is a set of the places that a value comes from.
type Source uint32

// The sources.
const (
	FromRequest Source = 1 << iota
	FromConfig         // the root's receiver, a package variable or the environment
	FromParam          // another parameter of the root
	FromName           // of an object, as are the next ones
	FromSpec
	FromStatus
	FromData   // of a Secret or a ConfigMap
	FromLabels // or annotations
	FromGeneration
	FromFinalizers
	FromDeletion
	FromObject // any other part of an object, or all of it
	FromItems  // of a list of objects
	FromOutside
	FromCheck     // the verdict of a function that only inspects its arguments
	FromOwner     // the owner that an owner reference names
	FromPause     // the cluster-api pause helpers
	FromImmutable // a field that the API refuses to change
	FromNewness   // a field that is empty until the object is created
	FromJoin      // flags that paths disagreed on before they were joined
	FromError
	FromChange // something that this call of the root has itself changed

	// ObjectSources are the parts of an object.
	ObjectSources = FromName | FromSpec | FromStatus | FromData | FromLabels | FromGeneration | FromObject | FromItems
)

// Has reports whether any of the sources is in the set.
func (s Source) Has(sources Source) bool { return s&sources != 0 }

// Value is a symbolic value. Equal values are the same pointer wherever that matters.
type Value struct {
	id int32
	// birth is that of the youngest frame that the value depends on.
	birth int32
	// swept is the last sweep that kept the value.
	swept int32
	kind  kind
	class library.Class
	from  Source
	// weight is non-zero if paths that differ in this value must be kept apart.
	weight uint64
	// named is the value's exact type; hint is a kind that it was seen as.
	named, hint string
	text        string
	x, y        *Value
	elems       []*Value
	entries     []entry
	steps       []step
	// root is the object that the value comes from, and within the one that it points into.
	root, within *Value
	at           *Place
	frame        *frame
	node         *ir.Node
	controller   *Controller
	meaning      library.Meaning
	fault        fault
	style        Style
	lock         Answer

	// What has been learnt of an object, on any path.
	identity *Value
	read     *Event
	built    bool // a literal that no request has filled
	solid    bool // not nil
	item     bool // an element of a list
	handed   bool // a parameter of the root
	shared   bool // code out of view may hold it

	open     bool // a slice with more elements than elems
	refilled bool // a list that a loop copied entry by entry
	plural   bool // text made from a slice
}

type entry struct {
	node  *ir.Node
	value *Value
}

// From says where the value comes from.
func (v *Value) From() Source { return v.from }

// Class is the part that the value's type plays.
func (v *Value) Class() library.Class { return v.class }

// Object is the identity of the object that the value comes from, or nil.
func (v *Value) Object() *Value {
	if v.root == nil {
		return nil
	}
	return v.root.self()
}

// Const gives the text of a constant.
func (v *Value) Const() (string, bool) {
	if v == nil || v.kind != constant {
		return "", false
	}
	return v.text, true
}

// Kind is the kind of an object, or of the objects in a list; it is "" if not known.
func (v *Value) Kind() string {
	for _, name := range []string{v.named, v.hint, v.self().named, v.self().hint} {
		if name != "" {
			return name
		}
	}
	return ""
}

// Stored reports whether the value is simply what a field holds, or its length, and not computed from it.
func (v *Value) Stored() bool { return v.kind == field || v.kind == length }

// Field is the name of the field that holds the value, or "".
func (v *Value) Field() string {
	if v.kind != field {
		return ""
	}
	return v.text
}

// Fetched gives the read that filled the object during the walk, or nil.
func (v *Value) Fetched() *Event { return v.read }

// Shared reports whether code out of view may hold the object.
func (v *Value) Shared() bool { return v.shared || v.handed }

// Item reports whether the object is an element of a list.
func (v *Value) Item() bool { return v.item }

// self is the identity that an object shares with its copies.
func (v *Value) self() *Value {
	if v.identity != nil {
		return v.identity
	}
	return v
}

func (v *Value) isObject() bool { return v.class == library.Object || v.class == library.ObjectList }

// isText reports whether the value is a string that cannot be empty.
func (v *Value) isText() bool {
	return v.class == library.String && (v.solid || v.kind == template || v.kind == constant && v.text != "")
}

// derive records that v is computed from the operands.
func (v *Value) derive(operands ...*Value) *Value {
	for _, operand := range operands {
		v.from |= operand.from
		if operand.isObject() {
			v.from |= FromObject
		}
		if v.root == nil {
			v.root = operand.root
		}
	}
	return v
}

// valueKey identifies a value that is the same each time it is computed.
type valueKey struct {
	kind  kind
	text  string
	x, y  *Value
	node  *ir.Node
	frame *frame
}

func (w *walker) fresh(k kind, class library.Class) *Value {
	w.lastID++
	return &Value{id: w.lastID, birth: w.frame.birth, kind: k, class: class}
}

// intern gives the one value with the key, and reports whether it has just been made.
func (w *walker) intern(key valueKey, class library.Class) (*Value, bool) {
	if v := w.values[key]; v != nil {
		return v, false
	}
	v := w.fresh(key.kind, class)
	v.text, v.x, v.y, v.node, v.frame, v.birth = key.text, key.x, key.y, key.node, key.frame, 0
	if key.frame != nil {
		v.birth = key.frame.birth
	}
	for _, operand := range [...]*Value{key.x, key.y} {
		if operand != nil {
			v.birth = max(v.birth, operand.birth)
		}
	}
	w.values[key] = v
	return v, true
}

// tuple gives one value that stands for the sequence, to key others by.
func (w *walker) tuple(values []*Value) *Value {
	var all *Value
	for _, v := range values {
		if all == nil {
			all = v
		} else {
			all, _ = w.intern(valueKey{text: ",", x: all, y: v}, library.Other)
		}
	}
	return all
}

// shape gives a new symbolic value the type of node.
func shape(v *Value, node *ir.Node) *Value {
	v.class, v.named = node.Class, node.Named
	if v.isObject() {
		v.root, v.within, v.from, v.weight = v, v, 0, minor(uint64(v.id)) //nolint:gosec // IDs are positive.
	}
	return v
}

// here gives the unknown value that node yields in this call, on every path.
func (w *walker) here(node *ir.Node, operands ...*Value) *Value {
	v, made := w.intern(valueKey{node: node, frame: w.frame}, node.Class)
	if made {
		shape(v.derive(operands...), node)
	}
	return v
}

// computed gives the unknown result of the named operation, the same for the same operands.
func (w *walker) computed(name string, node *ir.Node, operands ...*Value) *Value {
	v, made := w.intern(valueKey{text: name, x: w.tuple(operands)}, node.Class)
	if made {
		shape(v.derive(operands...), node)
		for _, operand := range operands {
			v.plural = v.plural || operand.plural || operand.class == library.Slice && operand.kind != literal
		}
	}
	return v
}

func (w *walker) constant(text string, class library.Class) *Value {
	key := valueKey{kind: constant, text: text}
	if class != library.String {
		key.x = w.null
	}
	v, made := w.intern(key, class)
	if made && class == library.Bool {
		v.weight = minor(hashText(text))
	}
	return v
}

func (w *walker) boolean(holds bool) *Value {
	if holds {
		return w.yes
	}
	return w.no
}

// A minor weight is even, and the first to be given up when there are too many paths.
func minor(h uint64) uint64 { return (mix(h, 1) | 2) &^ 1 }
func major(h uint64) uint64 { return mix(h, 2) | 1 }

func identityWeight(v *Value) uint64 { return major(uint64(v.id)) } //nolint:gosec // IDs are positive.

func mix(a, b uint64) uint64 {
	h := (a ^ b*0x9E3779B97F4A7C15) * 0xD6E8FEB86659FD93
	return h ^ h>>32
}

// Weights only group paths, so the seed decides no order.
var seed = maphash.MakeSeed()

func hashText(text string) uint64 { return maphash.String(seed, text) }
