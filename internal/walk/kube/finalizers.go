package kube

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

// A finalizer list is an ordinary slice to the interpreter, with one element that stands for all
// that the object had when it was read. So hand-written searches and filters, sets and maps need
// no patterns: what they did is found by comparing the list that is stored with the one before.

// finalizerList is what an object's list held when the walk first saw it.
type finalizerList struct {
	d     *domain
	owner *object
	// doubt is set if the list is not one that the server sent, but the result of code that cannot be read.
	doubt   *graph.Doubt
	names   []*walk.Value
	present []graph.Cond
	// computed is the condition that the path has looked for a name that is not constant.
	computed graph.Cond
	// nonEmpty, and foreign (it has an entry that the code does not name), are False until they are asked for.
	nonEmpty, foreign graph.Cond
	value             *walk.Value
}

// others stands for the entries of a list, but for some names. In a loop it is one that equals no name.
type others struct {
	list   *finalizerList
	except []*walk.Value
	// sought are the names that a loop compared it with.
	sought         []*walk.Value
	looped, inLoop bool
}

func (*others) Signature() uint64 { return walk.Hash("others") }

func (d *domain) newList(owner *object, doubt *graph.Doubt) *walk.Value {
	list := &finalizerList{d: d, owner: owner, doubt: doubt}
	list.value = d.ListOf(d.newOthers(&others{list: list}))
	d.lists = append(d.lists, list)
	return list.value
}

func (d *domain) newOthers(group *others) *walk.Value {
	v := d.NewModel(group, ir.String)
	v.From, v.Root = graph.FromFinalizers, group.list.owner.value
	return v
}

func (l *finalizerList) unknown() graph.Cond {
	if l.doubt != nil {
		return l.d.Doubtful(l.doubt)
	}
	return l.d.Unknown()
}

// holds gives the condition that the list had the name.
func (l *finalizerList) holds(name *walk.Value) graph.Cond {
	d, i := l.d, slices.Index(l.names, name)
	if i < 0 {
		var present graph.Cond
		if name.Kind != walk.Const && d.Possible(l.computed) || name.From.Has(graph.FromFinalizers) {
			present = d.Doubtful(&graph.Doubt{Reason: "two finalizer names that are not constant may be the same", At: d.Place()})
		} else {
			present = l.unknown()
		}
		d.names[name] = true
		i, l.names, l.present = len(l.names), append(l.names, name), append(l.present, present)
		d.Announce(&walk.Test{Form: graph.IsPresent, X: l.value, Y: name, Holds: present})
		if l.doubt == nil {
			l.owner.Finalizers = append(l.owner.Finalizers, graph.Presence{Name: d.operand(name), Present: present})
		}
	}
	if name.Kind != walk.Const && d.Here != nil {
		l.computed = d.Or(l.computed, d.Passed(d.Here))
	}
	l.constrain()
	return l.present[i]
}

func (l *finalizerList) hasEntries() graph.Cond {
	if l.nonEmpty == graph.False {
		l.nonEmpty = l.unknown()
		l.d.Announce(&walk.Test{Form: graph.IsZero, X: l.value, Holds: l.nonEmpty.Not()})
	}
	l.constrain()
	return l.nonEmpty
}

func (l *finalizerList) hasForeign() graph.Cond {
	if l.foreign == graph.False {
		l.foreign = l.d.Unknown()
	}
	l.constrain()
	return l.foreign
}

// constrain drops the paths on which the list is empty and yet has something in it.
// A deleting object with an empty list would have gone.
func (l *finalizerList) constrain() {
	if d := l.d; l.nonEmpty != graph.False && d.Here != nil {
		some := d.Or(l.foreign, l.present...)
		if library.GoesAtOnce(l.owner.kind()) && l.doubt == nil {
			some = d.Or(some, l.owner.Deleting)
		}
		d.Assume(d.Or(some.Not(), l.nonEmpty))
	}
}

// isKept gives the condition that a list with the item has lost none of the group. With no foreign entry, a loop has none to lose.
func (g *others) isKept(kept graph.Cond) graph.Cond {
	if g.looped {
		return g.list.d.Or(kept, g.list.foreign.Not())
	}
	return kept
}

func (g *others) Includes(kept graph.Cond, name *walk.Value) graph.Cond {
	if slices.Contains(g.except, name) {
		return graph.False
	}
	return g.list.d.And(g.isKept(kept), g.list.holds(name))
}

func (g *others) NonEmpty(kept graph.Cond, removed func(*walk.Value) graph.Cond, anyRemoved graph.Cond) graph.Cond {
	l, d := g.list, g.list.d
	if !g.looped && !d.Possible(anyRemoved) {
		return d.And(kept, l.hasEntries())
	}
	some := d.And(kept, l.hasForeign())
	for _, name := range l.names {
		some = d.Or(some, d.And(g.Includes(kept, name), removed(name).Not()))
	}
	return some
}

// Visit runs the body for a foreign entry, which shows what names the body looks for, and then for each of those.
func (g *others) Visit(kept graph.Cond, body func(graph.Cond, *walk.Value)) {
	l, d := g.list, g.list.d
	entry := &others{list: l, except: slices.Clone(g.except), looped: true, inLoop: true}
	for _, name := range l.names {
		entry.leaveOut(name)
	}
	body(d.And(kept, l.hasForeign()), d.newOthers(entry))
	entry.inLoop = false
	for _, name := range entry.except[len(g.except):] {
		if d.Here != nil {
			present := g.Includes(kept, name)
			if slices.Contains(entry.sought, name) {
				d.Tell(l.holds(name))
			}
			body(present, name)
		}
	}
}

func (g *others) leaveOut(name *walk.Value) {
	if !slices.Contains(g.except, name) {
		g.except = append(g.except, name)
	}
}

// seek notes that a loop's body has compared its entry with the name.
func (g *others) seek(name *walk.Value) {
	if g.inLoop {
		g.leaveOut(name)
		name.Active, g.list.d.names[name] = true, true // the loop may put it in a new list
		g.sought = append(g.sought, name)
	}
}

// finalizers reads a copy's list.
func (d *domain) finalizers(o *object) *walk.Value {
	if o.built {
		d.Init(o.value, library.FinalizersField, d.NewList(nil))
		return d.Get(o.value, library.FinalizersField, &sliceNode)
	}
	if !o.value.Has(listSlot) {
		d.Init(o.value, listSlot, d.firstList(o.self()))
	}
	return d.Get(o.value, listSlot, &sliceNode)
}

// firstList gives the list that the object had before the walk.
func (d *domain) firstList(o *object) *walk.Value {
	if o.first == nil {
		o.first = d.newList(o, nil)
		d.Init(o.value, storedSlot, o.first)
	}
	return o.first
}

// storedList gives the list that the server has, as far as this walk has changed it.
func (d *domain) storedList(o *object) *walk.Value {
	d.firstList(o.self())
	return d.Get(o.self().value, storedSlot, &sliceNode)
}

func (d *domain) setList(o *object, list *walk.Value) {
	d.Init(o.value, listSlot, list)
	d.Set(o.value, listSlot, &sliceNode, list)
}

// groupsIn gives the items that stand for entries of a finalizer list.
func groupsIn(items []walk.Item) []walk.Item {
	return slices.DeleteFunc(slices.Clone(items), func(item walk.Item) bool { return item.GroupOf() == nil })
}

func groupOf(item walk.Item) *others { return item.GroupOf().(*others) }

// namesIn gives the names on which two versions of a list may differ.
func namesIn(lists ...[]walk.Item) []*walk.Value {
	var names []*walk.Value
	for _, item := range slices.Concat(lists...) {
		more := values(item.Member())
		if item.GroupOf() != nil {
			more = groupOf(item).except
		}
		for _, name := range more {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// keepsOthers gives the condition that the list still has the entries that the code does not name.
func (d *domain) keepsOthers(items []walk.Item) graph.Cond {
	kept := graph.False
	for _, item := range groupsIn(items) {
		kept = d.Or(kept, groupOf(item).isKept(item.When))
	}
	return kept
}

// compareLists gives the conditions that b has an entry that a lacks, and the reverse, if both come from one finalizer list.
func (d *domain) compareLists(a, b *walk.Value) (grown, shrunk graph.Cond, ok bool) {
	if !a.Active || !b.Active || !a.From.Has(graph.FromFinalizers) || !b.From.Has(graph.FromFinalizers) {
		return graph.False, graph.False, false
	}
	as, bs := d.LiveItems(a), d.LiveItems(b)
	groups := groupsIn(slices.Concat(as, bs))
	if len(groups) == 0 || slices.ContainsFunc(slices.Concat(as, bs), func(item walk.Item) bool {
		return item.Spread || item.GroupOf() != nil && groupOf(item).list != groupOf(groups[0]).list
	}) {
		return graph.False, graph.False, false
	}
	differ := func(inA, inB graph.Cond) {
		grown, shrunk = d.Or(grown, d.And(inA.Not(), inB)), d.Or(shrunk, d.And(inA, inB.Not()))
	}
	if inA, inB := d.keepsOthers(as), d.keepsOthers(bs); d.Possible(d.Xor(inA, inB)) {
		foreign := groupOf(groups[0]).list.hasForeign()
		differ(d.And(foreign, inA), d.And(foreign, inB))
	}
	for _, name := range namesIn(as, bs) {
		differ(d.Contains(as, name), d.Contains(bs, name))
	}
	return grown, shrunk, true
}
