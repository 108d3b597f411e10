package walk

import (
	"hash/maphash"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/scratch"
)

// Kind is what the walk knows of a [Value].
type Kind uint8

// The kinds.
const (
	Unknown  Kind = iota // some function of its operands, named by Text
	Const                // Text
	Nil                  // or any other zero value
	Bool                 // true when Cond holds
	Choice               // X when Cond holds, and else Y
	Field                // what the field Text of X held before the walk
	Struct               // a struct, map, channel or boxed variable that the walk saw being made
	List                 // a slice with Items; also the contents of a map or a channel
	Func                 // the function Node, bound to the receiver X; a literal's captures are in Items
	Pointer              // to the field Node of X
	Length               // of X
	Position             // the index of the element X in the list Y; X is nil for an element of an unknown list
	Modelled             // what Model says
)

// Model is a value that only the [Domain] understands.
type Model interface {
	// Signature is the same for models that a helper would treat alike.
	Signature() uint64
}

// Value is a symbolic value. Values that must be equal are the same pointer.
type Value struct {
	Kind  Kind
	Class ir.Class
	// NonZero is true for a value that is known not to be nil or empty.
	NonZero bool
	// Escaped is true for a Struct whose fields code out of view may have set.
	Escaped bool
	// Active is true for what the walk must not lose sight of: code that matters, a Model, or what holds one.
	Active bool
	// Given is true for a parameter of the root, and for what is reached from one.
	Given bool
	// plain is true for a Choice of unknown data only. Tests treat it as one unknown, as no rule asks which side it is.
	plain bool
	// hasKnownSide is true for a Choice that may be a flag, an error, a struct that the walk saw made, or a thing of the domain's.
	hasKnownSide bool
	From         graph.Source
	Cond         graph.Cond
	// Type is the value's exact named type, and Hint one that it was asserted or converted to.
	Type, Hint string
	Text       string
	X, Y       *Value
	// Root is the thing that the value comes from, and Within the one that it points into. The domain says what things are.
	Root, Within *Value
	Items        []Item
	Node         *ir.Node
	// At is where a Struct or a function literal was made.
	At    graph.Place
	Model Model

	slots []slot
	// lentAt is the condition that a Struct has been lent to code out of view, if that is all by which it Escaped.
	lentAt graph.Cond
	// born is where the value was made. For a Choice, node is the one whose being passed is its condition, and for a Struct where it was last lent.
	born, node *graph.Node
	signature  uint64
	choice     *choiceCache
	// seq numbers the values by age. mark is the traversal that last met this one, and answer what that found.
	seq, mark int32
	answer    graph.Cond
	// constants counts those that the value has been compared with.
	constants int32
}

type values struct {
	// All values, and what belongs to them, are made in these.
	arena  scratch.Arena[Value]
	caches scratch.Arena[choiceCache]
	slots  scratch.Arena[slot]
	// lists are of arguments, results and variables.
	lists     scratch.Arena[*Value]
	made      int32
	interned  scratch.Memo[*Value]
	globals   map[string]*Value
	isInDoubt Predicate
	// marks numbers the traversals, and lastItem the items.
	marks, lastItem int32
}

// valueKey identifies a value that is the same each time that it is computed.
type valueKey struct {
	kind Kind
	cond graph.Cond
	text string
	x, y *Value
}

func (v *values) free() {
	v.arena.Free()
	v.caches.Free()
	v.slots.Free()
	v.lists.Free()
	v.interned.Free()
	v.isInDoubt.Free()
}

func (w *Walker) newValue(kind Kind, class ir.Class) *Value {
	v := w.arena.New()
	w.made++
	v.Kind, v.Class, v.born, v.seq = kind, class, w.birthplace(), w.made
	return v
}

// Key gives the key for v, which may be nil, in a memo of one walk.
func (v *Value) Key() uint64 {
	if v == nil {
		return 0
	}
	return uint64(v.seq) //nolint:gosec // It is positive.
}

// intern gives the one value with the key, and reports whether it has just been made.
func (w *Walker) intern(key valueKey, class ir.Class) (*Value, bool) {
	hash := scratch.Mix(key.x.Key()<<32|key.y.Key(), scratch.Key(key.cond, int32(key.kind)))
	if key.text != "" {
		hash = scratch.Mix(hash, Hash(key.text))
	}
	if v := w.interned.At(hash); v != nil {
		return v, false
	}
	v := w.newValue(key.kind, class)
	v.Cond, v.Text, v.X, v.Y = key.cond, key.text, key.x, key.y
	w.interned.Set(hash, v)
	return v, true
}

// Derive records that v is computed from the operands, and returns v.
func (v *Value) Derive(operands ...*Value) *Value {
	for _, operand := range operands {
		if v.From |= operand.From; v.Root == nil {
			v.Root = operand.Root
		}
	}
	return v
}

func (w *Walker) describe(v, owner *Value, n *ir.Node) *Value {
	v.Class, v.Type = n.Class, n.Type
	w.domain.Describe(v, owner, n)
	return v
}

// Fresh gives a new unknown value of the node's type.
func (w *Walker) Fresh(n *ir.Node, operands ...*Value) *Value {
	v := w.newValue(Unknown, n.Class)
	for _, operand := range operands {
		v.Derive(w.asOperand(operand))
	}
	return w.describe(v, nil, n)
}

// asOperand gives v without the things that it cannot be here. An error can be very many, so it is only asked whether any of those would put a test in doubt.
func (w *Walker) asOperand(v *Value) *Value {
	switch {
	case v.Class != ir.Error || !v.IsCompound():
		return w.Resolve(v)
	case !v.From.Has(inDoubt) || w.Possible(w.Test(&w.isInDoubt, v)):
		return v
	}
	trusted, _ := w.intern(valueKey{text: "trusted", x: v}, ir.Error)
	trusted.From, trusted.Root = v.From&^inDoubt, v.Root
	return trusted
}

// inDoubt are the sources of an error by which a test of something made of it cannot be trusted.
const inDoubt = graph.FromNotFound | graph.FromUnseen | graph.FromLimit

// Computed gives the unknown result of the named operation, which is the same for the same operands.
func (w *Walker) Computed(name string, n *ir.Node, operands ...*Value) *Value {
	key := valueKey{text: name}
	for i, operand := range operands {
		switch operand = w.asOperand(operand); i {
		case 0:
			key.x = operand
		case 1:
			key.y = operand
		default:
			pair, _ := w.intern(valueKey{text: ",", x: key.x, y: key.y}, ir.Other)
			key.x, key.y = pair.Derive(key.x, key.y), operand
		}
	}
	v, made := w.intern(key, n.Class)
	if made {
		for _, operand := range [...]*Value{key.x, key.y} {
			if operand != nil {
				v.Derive(operand)
			}
		}
		w.describe(v, nil, n)
	}
	return v
}

// Constant gives a string, a number or a bool as the source writes it.
func (w *Walker) Constant(text string, class ir.Class) *Value {
	key := valueKey{kind: Const, text: text}
	if class != ir.String {
		key.x = w.Nil
	}
	v, _ := w.intern(key, class)
	return v
}

// Boolean gives the value that is true when cond holds.
func (w *Walker) Boolean(cond graph.Cond, operands ...*Value) *Value {
	switch cond {
	case graph.True:
		return w.Constant("true", ir.Bool)
	case graph.False:
		return w.Constant("false", ir.Bool)
	}
	v := w.newValue(Bool, ir.Bool)
	v.Cond = cond
	return v.Derive(operands...)
}

// NewModel gives a value that the domain understands.
func (w *Walker) NewModel(model Model, class ir.Class) *Value {
	v := w.newValue(Modelled, class)
	v.Model, v.NonZero, v.Active = model, true, true
	return v
}

// Zero gives the zero value of a class.
func (w *Walker) Zero(class ir.Class) *Value {
	switch class {
	case ir.Bool:
		return w.Boolean(graph.False)
	case ir.String:
		return w.Constant("", ir.String)
	case ir.Number:
		return w.Constant("0", ir.Number)
	case ir.Slice:
		return w.NewList(nil)
	default:
		return w.Nil
	}
}

// IsZeroConstant reports whether v is nil, or a constant that is its type's zero value.
func (v *Value) IsZeroConstant() bool {
	return v.Kind == Nil || v.Kind == Const && (v.Text == "" || v.Class != ir.String && (v.Text == "0" || v.Text == "false"))
}

// Hashes only tell things apart, so the seed decides no order.
var seed = maphash.MakeSeed()

// Hash gives the signature of a text.
func Hash(text string) uint64 { return maphash.String(seed, text) }

// signatureOf gives a hash that is the same for values that a helper would most likely treat alike.
// There are few of them however long the program, which is what bounds the entries of a helper.
func (w *Walker) signatureOf(v *Value) uint64 {
	if v.signature != 0 {
		return scratch.Mix(v.signature, w.domain.Signature(v))
	}
	h := uint64(v.Kind) + 1
	switch v.Kind {
	case Const:
		if v.Class != ir.String {
			h = Hash(v.Text)
		}
	case Choice:
		if h = w.signatureOf(v.X); v.Y.Kind != Choice {
			h |= w.signatureOf(v.Y)
		}
	case Modelled:
		h = v.Model.Signature()
	case Func, Struct, List:
		h = w.contentSignature(v)
	default:
		h = scratch.Mix(h, uint64(v.From))
	}
	v.signature = h | 1
	return w.signatureOf(v)
}

func (w *Walker) contentSignature(v *Value) uint64 {
	v.signature = 1 // it may hold itself
	h := scratch.Mix(Hash(v.Type), Hash(v.Text))
	add := func(part *Value) {
		if part != nil && (part.Active || part.Kind == Const || part.Kind == Struct) {
			h = scratch.Mix(h, w.signatureOf(part))
		}
	}
	add(v.X)
	for i := range v.Items {
		if v.Items[i].Value.Active {
			add(v.Items[i].Value)
		}
	}
	for i := range v.slots {
		add(v.slots[i].value)
	}
	return h
}
