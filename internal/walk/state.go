package walk

import (
	"cmp"
	"slices"
	"strings"

	"github.com/finalizerlint/finalizerlint/internal/library"
)

// state is what is known on a set of paths that are alike in all that matters.
type state struct {
	locals locals
	// heap and facts are sorted by ID, and shared until one of them changes.
	heap  []stored
	facts []fact
	last  *Event
	// sought is the name that an entry of a finalizer list was last compared with.
	sought                *Value
	unsure, blurred, gone bool
}

// locals are the live variables of one call, sorted by slot. Those of callers never change.
type locals struct {
	slots  []slot
	caller *locals
	// guessed is true once this call, or a caller, has decided on a flag whose value was lost in a join.
	guessed bool
	// keys caches the callers' share of the key at each grain.
	keys [grains]uint64
}

type slot struct {
	index int32
	value *Value
}

type stored struct{ place, value *Value }

type fact struct {
	test  *Value
	holds bool
}

func (s *state) fork() *state {
	twin := *s
	twin.locals.slots = slices.Clone(s.locals.slots)
	return &twin
}

func (l *locals) find(index int32) (int, bool) {
	return slices.BinarySearchFunc(l.slots, index, func(s slot, index int32) int { return cmp.Compare(s.index, index) })
}

func (l *locals) get(index int32) *Value {
	if i, ok := l.find(index); ok {
		return l.slots[i].value
	}
	return nil
}

func (l *locals) set(index int32, v *Value) {
	if i, ok := l.find(index); ok {
		l.slots[i].value = v
	} else {
		l.slots = slices.Insert(l.slots, i, slot{index, v})
	}
}

func (s *state) findPlace(place *Value) (int, bool) {
	return slices.BinarySearchFunc(s.heap, place.id, func(e stored, id int32) int { return cmp.Compare(e.place.id, id) })
}

func (s *state) load(place *Value) *Value {
	if i, ok := s.findPlace(place); ok {
		return s.heap[i].value
	}
	return nil
}

// store sets a place, or with a nil value forgets it.
func (s *state) store(place, v *Value) {
	switch i, ok := s.findPlace(place); {
	case !ok && v == nil, ok && s.heap[i].value == v:
	case !ok:
		s.heap = slices.Concat(s.heap[:i], []stored{{place, v}}, s.heap[i:])
	case v == nil:
		s.heap = slices.Concat(s.heap[:i], s.heap[i+1:])
	default:
		s.heap = slices.Clone(s.heap)
		s.heap[i].value = v
	}
}

func (s *state) findFact(test *Value) (int, bool) {
	return slices.BinarySearchFunc(s.facts, test.id, func(f fact, id int32) int { return cmp.Compare(f.test.id, id) })
}

func (s *state) knows(test *Value) Answer {
	if i, ok := s.findFact(test); ok {
		return answer(s.facts[i].holds)
	}
	return Maybe
}

func (s *state) learn(test *Value, holds bool) {
	i, ok := s.findFact(test)
	rest := s.facts[i:]
	if ok {
		rest = rest[1:]
	}
	s.facts = slices.Concat(s.facts[:i], []fact{{test, holds}}, rest)
}

// without is slices.DeleteFunc for a slice that others share.
func without[T any](shared []T, drop func(T) bool) []T {
	if !slices.ContainsFunc(shared, drop) {
		return shared
	}
	return slices.DeleteFunc(slices.Clone(shared), drop)
}

// replace swaps a symbolic value, wherever this call holds it, for what a test has shown it to be.
func (s *state) replace(old, now *Value) {
	for i := range s.locals.slots {
		if s.locals.slots[i].value == old {
			s.locals.slots[i].value = now
		}
	}
	for _, e := range s.heap {
		if e.value == old {
			s.store(e.place, now)
		}
	}
}

// grain is how much must agree for two states to be joined.
type grain uint8

const (
	fine    grain = iota // every weight
	coarse               // major weights only
	blurred              // only whether the subject is being deleted
	grains
)

// Beyond these many states at one point, the walk joins them at the next grain.
var crowd = [grains]int{fine: 16, coarse: 96}

func (g grain) weigh(v *Value) uint64 {
	if g == fine || g == coarse && v.weight&1 == 1 {
		return v.weight
	}
	return 0
}

func (l *locals) key(g grain) uint64 {
	h := l.keys[g]
	for _, s := range l.slots {
		if weight := g.weigh(s.value); weight != 0 {
			h = mix(mix(h, uint64(s.index)), weight) //nolint:gosec // Slots are not negative.
		}
	}
	return h
}

func (w *walker) key(s *state, g grain) uint64 {
	h := s.locals.key(g)
	for _, e := range s.heap {
		// What was stored in an object's spec or status, or only a closure still holds, is not worth a path of its own.
		if weight := g.weigh(e.value); weight != 0 && (e.place.within == nil || weight&1 == 1) && (e.place.kind != cell || !e.place.frame.ended) {
			h = mix(mix(h, identityWeight(e.place)), weight)
		}
	}
	for _, f := range s.facts {
		if w.matters(f.test, g) {
			h = mix(mix(h, identityWeight(f.test)), uint64(answer(f.holds)))
		}
	}
	return h
}

func (w *walker) matters(test *Value, g grain) bool {
	switch test.kind {
	case deleting, present:
		own := w.graph.Subject == nil || test.x == w.graph.Subject
		return g == fine || own && g == coarse || test.kind == deleting && test.x == w.graph.Subject
	case empty:
		return g == fine
	default:
		return false
	}
}

// merge drops the variables that are dead after the statement numbered end, and joins the states that are then alike.
func (w *walker) merge(states []*state, end int32) []*state {
	lastUse := w.frame.fn.LastUse
	for _, s := range states {
		s.locals.slots = slices.DeleteFunc(s.locals.slots, func(v slot) bool { return lastUse[v.index] <= end })
	}
	for g := fine; len(states) > 1; g++ {
		states = w.mergeAt(states, g)
		if g == blurred || len(states) <= crowd[g] {
			break
		}
	}
	return states
}

func (w *walker) mergeAt(states []*state, g grain) []*state {
	keys := make([]uint64, 0, len(states))
	kept := states[:0]
	for _, s := range states {
		key := w.key(s, g)
		if i := slices.Index(keys, key); i >= 0 {
			w.join(kept[i], s)
			kept[i].blurred = kept[i].blurred || g == blurred
		} else {
			keys, kept = append(keys, key), append(kept, s)
		}
	}
	return kept
}

// join makes s stand for the paths of other as well.
func (w *walker) join(s, other *state) {
	s.locals = w.joinLocals(s.locals, other.locals)
	if !slices.Equal(s.heap, other.heap) {
		s.heap = w.joinHeaps(s, other)
	}
	s.unsure, s.blurred, s.gone = s.unsure || other.unsure, s.blurred || other.blurred, s.gone || other.gone
	s.facts = without(s.facts, func(f fact) bool {
		differs := other.knows(f.test) != answer(f.holds)
		s.unsure = s.unsure || differs && f.test.kind == present
		return differs
	})
	if s.sought != other.sought {
		s.sought = nil
	}
	if s.last != other.last {
		meeting := w.emit(s, &Event{})
		other.last.Next = append(other.last.Next, meeting)
	}
}

// joinLocals may change a's slots.
func (w *walker) joinLocals(a, b locals) locals {
	kept := a.slots[:0]
	for _, s := range a.slots {
		if v := b.get(s.index); v != nil {
			kept = append(kept, slot{s.index, w.either(s.value, v)})
		}
	}
	a.slots, a.guessed = kept, a.guessed || b.guessed
	if a.caller != b.caller {
		caller := *a.caller
		caller.slots = slices.Clone(caller.slots)
		caller = w.joinLocals(caller, *b.caller)
		a.caller = &caller
	}
	return a
}

func (w *walker) joinHeaps(s, other *state) []stored {
	a, b := s.heap, other.heap
	joined := make([]stored, 0, max(len(a), len(b)))
	for len(a) > 0 || len(b) > 0 {
		var e stored
		switch {
		case len(b) == 0 || len(a) > 0 && a[0].place.id < b[0].place.id:
			e, a = stored{a[0].place, w.perhaps(a[0])}, a[1:]
		case len(a) == 0 || b[0].place.id < a[0].place.id:
			e, b = stored{b[0].place, w.perhaps(b[0])}, b[1:]
		default:
			e, a, b = stored{a[0].place, w.either(a[0].value, b[0].value)}, a[1:], b[1:]
		}
		joined = append(joined, e)
	}
	return joined
}

// perhaps gives the value of a place that only some of the paths stored to.
func (w *walker) perhaps(e stored) *Value {
	if e.place.kind == cell || e.value.text == joinedName && e.value.kind == unknown {
		return e.value // out of scope on the other paths, or unknown already
	}
	if strings.HasPrefix(e.place.text, "$") {
		return w.either(e.value, w.no) // stamps that were equal stay so
	}
	v := w.either(e.value, e.place)
	v.from |= FromChange
	return v
}

const joinedName = "either"

// either gives a value that stands for a on some paths and for b on others.
func (w *walker) either(a, b *Value) *Value {
	if a == b || a.weight == b.weight && a.weight != 0 {
		return a
	}
	if a.kind == unknown && a.text == joinedName && a.y == b {
		return a
	}
	v, made := w.intern(valueKey{text: joinedName, x: a, y: b}, max(a.class, b.class))
	if made {
		if v.from, v.plural = a.from|b.from, true; a.class == library.Bool && a.kind == constant && b.kind == constant {
			v.from |= FromJoin
		}
		if a.root == b.root || b.root == nil {
			v.root = a.root
		} else if a.root == nil {
			v.root = b.root
		}
		v.solid = a.isText() && b.isText()
		if a.within == b.within {
			v.within = a.within
		}
		if v.class == library.Object {
			v.root, v.within = v, v
			a.shared, b.shared = true, true // it may be saved under the new name
		}
	}
	return v
}
