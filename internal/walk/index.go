package walk

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
)

// The names of the two parts of a list that "append(list[:i], list[i+1:]...)" joins.
const (
	head = "[:i]"
	tail = "[i:]"
)

// PositionOf gives the index of an element in a list.
func (w *Walker) PositionOf(element, list *Value) *Value {
	v := w.newValue(Position, ir.Number)
	v.X, v.Y = element, list
	return v
}

// Element gives the unknown element of a collection at an index.
func (w *Walker) Element(collection, index *Value, n *ir.Node) *Value {
	v, made := w.intern(valueKey{kind: Field, text: contents, x: collection, y: w.Resolve(index)}, n.Class)
	if made {
		v.Within, v.Given = collection.Within, collection.Given
		w.describe(v.Derive(collection, v.Y), collection, n)
	}
	return v
}

// IsElement reports whether v is the element of the collection X at the index Y.
func (v *Value) IsElement() bool { return v.Kind == Field && v.Text == contents }

// index gives of[key].
func (w *Walker) index(of, key *Value, n *ir.Node) *Value {
	if of.Class == ir.Map {
		return w.lookup(w.Items(of), key, n)
	}
	return w.Map(key, func(key *Value) *Value {
		switch {
		case key.Kind != Position || !w.sameList(key.Y, of):
		case key.X == nil:
			return w.Element(key.Items[0].Value, key, n)
		default:
			return key.X
		}
		if i, ok := integer(key); ok && (of.Kind == List || of.Kind == Choice) {
			if elements, known := w.Elements(w.Resolve(of)); known && 0 <= i && i < int64(len(elements)) {
				return elements[i]
			}
		}
		return w.anyElement(w.Resolve(of), key, n)
	})
}

func (w *Walker) sameList(a, b *Value) bool {
	as, bs := w.Items(a), w.Items(b)
	return a == b || len(as) > 0 && slices.ContainsFunc(bs, as[0].SameAs)
}

// anyElement gives an element of a slice at an index that is not known.
func (w *Walker) anyElement(of, index *Value, n *ir.Node) *Value {
	elements, known := w.Elements(of)
	if !known || !of.Active || of.Kind != List {
		if of.Kind == List {
			w.domain.Escaped(of)
		}
		return w.Element(of, index, n)
	}
	// The order in which the code takes them is lost.
	chosen := elements[0]
	for _, element := range elements[1:] {
		chosen = w.Choose(w.Doubtful(&graph.Doubt{Reason: "an element of a list is taken by an index that is not known", At: w.Place()}), element, chosen)
	}
	return chosen
}

func (w *Walker) lookup(items []Item, key *Value, n *ir.Node) *Value {
	if isPlainSearch(items, key) {
		if last := items[len(items)-1]; last.When == graph.True && last.Member() == key && !last.Removes {
			return last.Value
		}
		for i := range items {
			w.domain.Escaped(items[i].Value)
		}
		return w.Element(w.contentsKey(items), key, n)
	}
	found := w.Zero(n.Class)
	if n.Class == ir.Struct {
		found = w.Nil
	}
	for i := range items {
		switch item := &items[i]; {
		case item.Spread && item.GroupOf() == nil:
			found = w.Choose(item.When, w.Element(item.Value, key, n), found)
		case item.Removes:
			found = w.Choose(w.And(item.When, w.sameMember(items, item.Member(), key)), w.Zero(n.Class), found)
		case item.GroupOf() != nil:
			found = w.Choose(w.Contains(items[i:i+1], key), item.Value, found)
		default:
			found = w.Choose(w.And(item.When, w.sameMember(items, item.Member(), key)), item.Value, found)
		}
	}
	return found
}

// setElement runs "owner[key] = v".
func (w *Walker) setElement(target *ir.Node, v *Value, assign *ir.Node) {
	of, key := w.eval(target.X()), w.eval(target.Y())
	if target.X().Class == ir.Map {
		w.AddItem(of, Item{When: graph.True, Key: key, Value: v})
		return
	}
	if of.Within != nil {
		w.domain.Changed(of)
	}
	if owner := target.X(); owner.Op == ir.Local || owner.Op == ir.Deref || owner.Has(ir.Metadata) {
		// Which element it replaces is not known, so the slice may hold any of the old ones.
		old := w.Fresh(owner, of)
		old.Within = of.Within
		w.put(owner, w.NewList([]Item{{When: graph.True, Value: old, Spread: true}, {When: graph.True, Value: v}}), assign)
	} else {
		w.domain.Escaped(v)
	}
}

func (w *Walker) reslice(n *ir.Node, of, low, high *Value) *Value {
	if high.Kind == Const && high.IsZeroConstant() {
		return w.NewList(nil)
	}
	if known := w.knownPart(of, low, high); known != nil {
		return known
	}
	part := w.Fresh(n, of)
	if part.X, part.Within = of, of.Within; low.IsZeroConstant() {
		part.Text, part.Y = head, high
	} else if high.Kind == Nil {
		part.Text = tail
	}
	if of.Active && of.Kind == List {
		part.From |= graph.FromUnseen
	}
	return part
}

// knownPart gives of[low:high] if the elements and the bounds are known, and else nil.
func (w *Walker) knownPart(of, low, high *Value) *Value {
	from, fromKnown := integer(low)
	to, toKnown := integer(high)
	if of.Kind != List || !fromKnown || !toKnown {
		return nil
	}
	elements, known := w.Elements(of)
	if high.Kind == Nil {
		to = int64(len(elements))
	}
	if !known || from > to || to > int64(len(elements)) {
		return nil
	}
	return w.ListOf(elements[from:to]...)
}

// Append gives append(to, more...).
func (w *Walker) Append(to, more *Value) *Value {
	if to.Kind == Unknown && to.Text == head && more.Kind == Unknown && more.Text == tail && w.sameList(to.X, more.X) {
		return w.WithoutPosition(to.X, to.Y)
	}
	return w.With(to, w.Items(more)...)
}

// WithoutPosition gives the list without the element at an index.
func (w *Walker) WithoutPosition(list, index *Value) *Value {
	var removals []Item
	for _, c := range w.Cases(index) {
		if c.Value.Kind != Position || c.Value.X == nil {
			return w.Fresh(&ir.Node{Class: ir.Slice}, list)
		}
		removals = append(removals, Item{When: c.When, Value: c.Value.X, Removes: true})
	}
	return w.With(list, removals...)
}

// receive gives what comes out of a channel. All that was sent is taken to be received in time,
// so of several values the first that is not zero stands for them: an error is not lost.
func (w *Walker) receive(channel *Value, n *ir.Node) *Value {
	var received *Value
	for _, item := range slices.Backward(w.LiveItems(channel)) {
		sent := item.Value
		if item.Spread {
			sent = w.Fresh(n, item.Value)
		}
		if received == nil {
			received = sent
		} else {
			received = w.Choose(w.And(item.When, w.IsZero(sent).Not()), sent, received)
		}
	}
	if received == nil {
		return w.Fresh(n)
	}
	return received
}
