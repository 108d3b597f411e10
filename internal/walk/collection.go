package walk

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/finalizerlint/finalizerlint/internal/bdd"
	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
)

// A slice, and the contents of a map, a set or a channel, is a log of additions and removals, each with
// the condition under which it was made. So ten optional appends make ten items, and not a thousand slices.

// Item is one entry of the log.
type Item struct {
	When graph.Cond
	// Key is nil in a slice and in a channel.
	Value, Key *Value
	// Spread is true if Value is an unknown collection, all of whose elements are added.
	Spread bool
	// Removes is true if the item takes its member out.
	Removes bool
	// Unique is true if the item comes from a set, and so adds nothing that is there already.
	Unique bool

	id int32
}

// Member is what a search of the collection finds: the key if there is one, and else the value.
func (item *Item) Member() *Value { return cmp.Or(item.Key, item.Value) }

// SameAs reports whether two items record the same addition or removal.
func (item *Item) SameAs(other Item) bool { return item.id == other.id }

// Group is a [Model] that stands, in a collection, for any number of its members.
// In each method, kept is the condition of the group's item.
type Group interface {
	Model
	// Includes gives the condition that the member is one of the group.
	Includes(kept graph.Cond, member *Value) graph.Cond
	// NonEmpty gives the condition that the group has members, where removed gives that of one having been taken out.
	NonEmpty(kept graph.Cond, removed func(member *Value) graph.Cond, anyRemoved graph.Cond) graph.Cond
	// Visit runs the body of a loop for enough members to stand for all.
	Visit(kept graph.Cond, body func(when graph.Cond, member *Value))
}

// GroupOf gives the group that the item adds, or nil.
func (item *Item) GroupOf() Group {
	group, _ := item.Member().Model.(Group)
	return group
}

// A longer log is cut down to one unknown collection, unless it holds something active.
const (
	maxOptionalItems = 3 // if any is there on some paths only
	maxItems         = 32
	maxActiveItems   = 512
)

// NewList gives the slice with the items.
func (w *Walker) NewList(items []Item) *Value {
	if len(items) == 0 {
		v, _ := w.intern(valueKey{kind: List}, ir.Slice)
		return v
	}
	v := w.newValue(List, ir.Slice)
	for i := range items {
		item := &items[i]
		if item.id == 0 {
			w.lastItem++
			item.id = w.lastItem
		}
		if v.Derive(item.Value, item.Member()); item.Spread && v.Within == nil {
			v.Within = item.Value.Within
		}
		v.Active = v.Active || item.Value.Active || item.Member().Active
	}
	if v.Items = items; !isTooLong(items) {
		return v
	}
	return w.NewList([]Item{{When: graph.True, Value: w.blur(v), Spread: true}})
}

func isTooLong(items []Item) bool {
	if len(items) <= maxOptionalItems {
		return false
	}
	if slices.ContainsFunc(items, func(item Item) bool { return item.Value.Active || item.Member().Active || item.Value.Class == ir.Error }) {
		return len(items) > maxActiveItems
	}
	return len(items) > maxItems || slices.ContainsFunc(items, func(item Item) bool { return item.When != graph.True })
}

// blur gives an unknown collection in place of a list whose elements are no longer told apart.
func (w *Walker) blur(list *Value) *Value {
	v := w.newValue(Unknown, ir.Slice).Derive(list)
	if v.Within = list.Within; list.Active {
		v.From |= graph.FromLimit
	}
	v.NonZero = !slices.ContainsFunc(list.Items, func(item Item) bool { return item.Removes }) &&
		slices.ContainsFunc(list.Items, func(item Item) bool { return item.When == graph.True && (!item.Spread || item.Value.NonZero) })
	for i := range list.Items {
		if w.domain.Escaped(list.Items[i].Value); w.isRecord(list.Items[i].Value) {
			v.From |= graph.FromRecord
		}
	}
	return v
}

// isRecord reports whether v is a struct that the code has made, with methods in view, and no part of an API object.
func (w *Walker) isRecord(v *Value) bool {
	for v.Kind == Choice {
		v = v.X
	}
	return v.Kind == Struct && v.Within == nil && w.Program.Types[v.Type] != nil
}

// ListOf gives the slice with the elements.
func (w *Walker) ListOf(elements ...*Value) *Value {
	items := make([]Item, len(elements))
	for i, element := range elements {
		items[i] = Item{When: graph.True, Value: element}
	}
	return w.NewList(items)
}

// Items gives the log of a slice, or of the present contents of a map or a channel. The caller must not change it.
func (w *Walker) Items(v *Value) []Item {
	if v.plain {
		v = w.Resolve(v)
	}
	switch {
	case v.Class == ir.Map || v.Class == ir.Channel:
		if v.Kind == Nil {
			return nil
		}
		return w.Items(w.Map(v, w.contentsOf))
	case v.Kind == List || v.Kind == Nil:
		return v.Items
	case !v.IsCompound():
		if v.Items == nil {
			v.Items = w.NewList([]Item{{When: graph.True, Value: v, Spread: true}}).Items
		}
		return v.Items
	}
	c := w.cacheOf(v)
	if c.items == nil {
		if c.items = w.mergeItems(v.Cond, w.Items(v.X), w.Items(v.Y)); isTooLong(c.items) {
			c.items = w.NewList(c.items).Items
		}
	}
	return c.items
}

// LiveItems is as Items, but leaves out those that no path to here has.
func (w *Walker) LiveItems(v *Value) []Item {
	return slices.DeleteFunc(slices.Clone(w.Items(v)), func(item Item) bool { return !w.Possible(item.When) })
}

// mergeItems gives the log that is a when cond holds, and else b. Both keep their order.
// If its conditions grow too fast, it is one unknown collection.
func (w *Walker) mergeItems(cond graph.Cond, a, b []Item) []Item {
	merged, before := make([]Item, 0, max(len(a), len(b))), w.Nodes()
	for len(a) > 0 || len(b) > 0 {
		if w.Nodes()-before > maxCondition {
			return w.NewList([]Item{{When: graph.True, Value: w.blur(w.NewList(slices.Concat(merged, a, b))), Spread: true}}).Items
		}
		var item Item
		switch {
		case len(a) > 0 && len(b) > 0 && a[0].id == b[0].id:
			item = a[0]
			item.When, a, b = w.If(cond, a[0].When, b[0].When), a[1:], b[1:]
		case len(b) == 0 || len(a) > 0 && a[0].id < b[0].id:
			item = a[0]
			item.When, a = w.And(cond, item.When), a[1:]
		default:
			item = b[0]
			item.When, b = w.And(cond.Not(), item.When), b[1:]
		}
		merged = append(merged, item)
	}
	return merged
}

func (w *Walker) contentsOf(container *Value) *Value {
	switch {
	case container.Kind == Nil || container.Kind == List:
		return w.NewList(container.Items)
	case container.Has(contents):
	case container.Kind == Struct && !container.Escaped:
		w.Init(container, contents, w.NewList(nil))
	default:
		before := w.newValue(Unknown, ir.Slice).Derive(container)
		before.Within, before.Given, before.Text, before.X = container.Within, container.Given, contents, container
		w.Init(container, contents, w.NewList([]Item{{When: graph.True, Value: before, Spread: true}}))
	}
	return w.Get(container, contents, &otherNode)
}

// IsContents reports whether v is all that the map or channel X held before the walk.
func (v *Value) IsContents() bool {
	return v.Kind == Unknown && v.Text == contents && v.X != nil && (v.X.Class == ir.Map || v.X.Class == ir.Channel)
}

// AddItem adds to the contents of a map, a set or a channel.
func (w *Walker) AddItem(container *Value, item Item) {
	for _, c := range w.Pointees(container) {
		if c.Value.Kind == Nil || c.Value.Kind == Const {
			continue
		}
		if c.Value.Within != nil {
			w.domain.Changed(c.Value)
		}
		item.Unique = item.Key != nil
		w.setWhen(c.When, c.Value, contents, &otherNode, w.With(w.contentsOf(c.Value), item))
	}
}

// With gives the list with more items.
func (w *Walker) With(list *Value, more ...Item) *Value {
	items := slices.Concat(w.Items(list), more)
	for i := len(items) - len(more); i < len(items); i++ {
		if i > 0 && (items[i-1].id == 0 || items[i].id <= items[i-1].id) {
			items[i].id = 0 // a log is in the order of its IDs
		}
	}
	return w.NewList(items)
}

// sameMember gives the condition that two members are equal. Beside a group, only the same value is.
func (w *Walker) sameMember(items []Item, a, b *Value) graph.Cond {
	if slices.ContainsFunc(items, func(item Item) bool { return item.GroupOf() != nil }) {
		return w.compare(a, b, func(a, b *Value) graph.Cond { return bdd.Const(a == b) })
	}
	return w.Equal(a, b)
}

// isPlainSearch reports whether looking for the member would only compare unknown data with other data.
// The outcome is then simply unknown.
func isPlainSearch(items []Item, member *Value) bool {
	// A table of a few steps is followed whatever its keys. A long one with keys that are not known is a cache.
	matters := func(item Item) bool {
		return item.Member().Active || item.Value.Active && (len(items) <= maxPlainElements || item.Member().Kind == Const || item.Value.Class == ir.Function)
	}
	return !member.Active && !slices.ContainsFunc(items, matters) &&
		slices.ContainsFunc(items, func(item Item) bool { return !item.Spread && (item.Member().Kind != Const || member.Kind != Const) })
}

// Contains gives the condition that a slice has the element, or a map the key.
func (w *Walker) Contains(items []Item, member *Value) graph.Cond {
	if isPlainSearch(items, member) {
		if last := items[len(items)-1]; last.When == graph.True && last.Member() == member {
			return bdd.Const(!last.Removes)
		}
		return w.Truth(w.Computed("has", &boolNode, w.contentsKey(items), member))
	}
	has, before := graph.False, w.Nodes()
	for i := range items {
		if w.Nodes()-before > maxCondition {
			return w.tooComplex()
		}
		switch item, group := &items[i], items[i].GroupOf(); {
		case item.Removes:
			has = w.And(has, w.And(item.When, w.sameMember(items, item.Member(), member)).Not())
		case group != nil:
			has = w.Or(has, w.Fold(member, func(member *Value) graph.Cond { return group.Includes(item.When, member) }))
		case item.Spread:
			has = w.Or(has, w.And(item.When, w.Truth(w.Computed("has", &boolNode, item.Value, member))))
		default:
			has = w.Or(has, w.And(item.When, w.sameMember(items, item.Member(), member)))
		}
	}
	return has
}

// contentsKey gives an unknown collection that stands for the items.
func (w *Walker) contentsKey(items []Item) *Value {
	last := items[len(items)-1]
	v, made := w.intern(valueKey{text: contents, cond: last.When, x: last.Member(), y: items[0].Member()}, ir.Slice)
	for i := 0; made && i < len(items); i++ {
		if v.Derive(items[i].Value, items[i].Member()); v.Within == nil && items[i].Value.Within != items[i].Value {
			v.Within = items[i].Value.Within
		}
	}
	return v
}

// removedAfter gives the condition that an item after number i takes the member out. A nil member is any.
func (w *Walker) removedAfter(items []Item, i int, member *Value) graph.Cond {
	removed := graph.False
	for _, later := range items[i+1:] {
		switch {
		case !later.Removes:
		case member == nil:
			removed = w.Or(removed, later.When)
		case isPlainSearch([]Item{later}, member) && later.Member() != member: // taken to be another
		default:
			removed = w.Or(removed, w.And(later.When, w.sameMember(items, later.Member(), member)))
		}
	}
	return removed
}

// Stays gives the condition that item number i was added, and is still there.
func (w *Walker) Stays(items []Item, i int) graph.Cond {
	switch item := &items[i]; {
	case item.Removes:
		return graph.False
	case item.Spread:
		return item.When
	default:
		return w.And(item.When, w.removedAfter(items, i, item.Member()).Not())
	}
}

func (w *Walker) isEmpty(list *Value) graph.Cond {
	some, items := graph.False, list.Items
	for i := range items {
		switch item, group := &items[i], items[i].GroupOf(); {
		case group != nil && !item.Removes:
			removed := func(member *Value) graph.Cond { return w.removedAfter(items, i, member) }
			some = w.Or(some, group.NonEmpty(item.When, removed, removed(nil)))
		case item.Spread && w.removedAfter(items, i, nil) != graph.False:
			some = w.Or(some, w.And(item.When, w.Truth(w.Computed("some left", &boolNode, list))))
		case item.Spread:
			some = w.Or(some, w.And(item.When, w.IsZero(item.Value).Not()))
		default:
			some = w.Or(some, w.Stays(items, i))
		}
	}
	return some.Not()
}

// Elements gives the elements of a slice, if they are the same on all paths.
func (w *Walker) Elements(v *Value) ([]*Value, bool) {
	items := w.Items(v)
	elements := make([]*Value, len(items))
	for i, item := range items {
		if elements[i] = item.Value; item.When != graph.True || item.Spread || item.Removes || item.GroupOf() != nil {
			return nil, false
		}
	}
	return elements, true
}

// Len gives len(v).
func (w *Walker) Len(v *Value) *Value {
	switch {
	case v.Class == ir.Map:
		v = w.NewList(w.Items(v))
	case v.Kind == List || v.Kind == Nil:
		if elements, known := w.Elements(v); known {
			return w.Constant(strconv.Itoa(len(elements)), ir.Number)
		}
	case v.Class == ir.Channel:
		return w.Fresh(&ir.Node{Class: ir.Number})
	}
	length, _ := w.intern(valueKey{kind: Length, x: v}, ir.Number)
	return length.Derive(v)
}
