package walk

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/library"
)

// step is one change to a finalizer list. Its event is nil until the list is stored in an object.
type step struct {
	op   Op
	name *Value
	was  Answer
	// tentative marks a list that a loop has given the strangers but not yet the candidate.
	tentative bool
	event     *Event
}

// listOf gives the finalizers of an object, by its identity, after the steps.
func (w *walker) listOf(object *Value, steps []step) *Value {
	if len(steps) == 0 {
		v, _ := w.intern(valueKey{kind: list, x: object}, library.Slice)
		v.from, v.root, v.weight = FromFinalizers, object, identityWeight(v)
		return v
	}
	v := w.fresh(list, library.Slice)
	v.x, v.steps, v.from, v.root, v.birth = object, steps, FromFinalizers, object, object.birth
	h := identityWeight(object)
	for _, st := range steps {
		h = mix(h, uint64(st.op)<<8|uint64(st.was))
		if st.name != nil {
			h = mix(h, identityWeight(st.name))
		}
		if st.event != nil {
			h = mix(h, uint64(st.event.At.Site)) //nolint:gosec // Sites are not negative.
		}
	}
	v.weight = major(h)
	return v
}

func (w *walker) then(l *Value, next step) *Value {
	return w.listOf(l.x, append(slices.Clip(l.steps), next))
}

// finalizers reads an object's list. That of an object made here is an ordinary slice.
func (w *walker) finalizers(s *state, object *Value) *Value {
	v := s.load(w.part(object, finalizersField))
	switch {
	case object.built && v == nil:
		if v = object.entry(finalizersField); v == nil {
			v = w.slice(nil, false)
		}
	case v == nil:
		v = w.listOf(object.self(), nil)
	case !object.built && v.kind != list:
		s.unsure = true
		v = w.listOf(object.self(), []step{{op: Change}})
	}
	return v
}

// holds gives the test that the list has the name.
func (w *walker) holds(s *state, l, name *Value) *Value {
	if l.kind != list {
		if l.kind == literal && !l.open && (len(l.elems) == 0 || slices.Contains(l.elems, name)) {
			return w.boolean(len(l.elems) > 0)
		}
		return w.computed("holds", &boolNode, l, name)
	}
	for _, st := range slices.Backward(l.steps) {
		switch {
		case st.op == Wipe:
			return w.boolean(st.name == name)
		case st.op == Change || st.name == nil:
			return w.computed("holds", &boolNode, l, name)
		case st.name == name:
			return w.boolean(st.op == Add)
		}
	}
	if s.knows(w.test(empty, w.listOf(l.x, nil), nil)) == Yes {
		return w.no
	}
	return w.test(present, l.x, name)
}

func (w *walker) answerOf(s *state, test *Value) Answer {
	if test.kind == constant {
		return answer(test == w.yes)
	}
	return s.knows(test)
}

func (w *walker) isEmpty(s *state, l *Value) *Value {
	if len(l.steps) > 0 && l.steps[len(l.steps)-1].op == Add {
		return w.no
	}
	if len(l.steps) == 0 && slices.ContainsFunc(s.facts, func(f fact) bool { return f.test.kind == present && f.test.x == l.x && f.holds }) {
		return w.no
	}
	if len(l.steps) == 0 && s.knows(w.test(deleting, l.x, nil)) == Yes && library.GoesAtOnce(l.x.Kind()) {
		return w.no
	}
	return w.test(empty, l, nil)
}

// growth gives how many entries longer b is than a, if both are lists of one object with known steps.
func (w *walker) growth(a, b *Value) (int, bool) {
	if a.kind != list || b.kind != list || a.x != b.x {
		return 0, false
	}
	growth := 0
	for sign, l := range map[int]*Value{-1: a, 1: b} {
		for _, st := range l.steps {
			switch st.op {
			case Add:
				growth += sign
			case Remove:
				growth -= sign
			default:
				return 0, false
			}
		}
	}
	return growth, true
}

func (w *walker) entryOf(l *Value, k kind) *Value {
	v, _ := w.intern(valueKey{kind: k, x: l}, library.String)
	v.weight = identityWeight(v)
	return v.derive(l)
}

func (w *walker) entryEquals(s *state, entry, name *Value) *Value {
	if name.from&FromFinalizers != 0 {
		return w.test(equal, entry, name)
	}
	if s.sought == nil {
		s.sought = name
	} else if s.sought != name {
		s.sought = w.null // several names
	}
	if entry.kind == stranger {
		return w.no
	}
	return w.holds(s, entry.x, name)
}

func (s *state) removal() step {
	if s.sought == nil || s.sought.kind == null {
		return step{op: Remove, was: Yes}
	}
	return step{op: Remove, name: s.sought, was: Yes}
}

// grown gives append(to, v) if that concerns a finalizer list, and otherwise nil.
func (w *walker) grown(s *state, to, v *Value) *Value {
	isEntry := v.kind == stranger || v.kind == candidate
	switch {
	case v.kind == stranger && (to.kind == null || to.kind == literal && len(to.elems) == 0 && !to.open):
		next := s.removal()
		next.tentative = true
		return w.then(v.x, next)
	case v.kind == candidate && to.kind == list && len(to.steps) > 0 && to.steps[len(to.steps)-1].tentative:
		same := *v.x
		same.refilled = s.sought != nil
		return &same
	case isEntry:
		return w.then(v.x, step{op: Change})
	case to.kind == list:
		return w.then(to, step{op: Add, name: v, was: w.answerOf(s, w.holds(s, to, v))})
	}
	return nil
}

// spliced gives append(to, tail...) if that concerns a finalizer list, and otherwise nil.
func (w *walker) spliced(s *state, to, tail *Value) *Value {
	switch {
	case to.kind == listPart && tail.kind == listPart:
		return w.then(to.x, s.removal())
	case tail.kind == list && (to.kind == null || to.kind == literal && !to.open):
		for _, name := range to.elems {
			tail = w.grown(s, tail, name)
		}
		return tail
	case to.kind == list && (tail.kind != literal || tail.open) && tail.kind != null:
		return w.then(to, step{op: Change})
	}
	return nil
}

func (w *walker) emitEdit(s *state, object *Value, st step, site int32) *Event {
	return w.emit(s, &Event{At: w.place(site), Edit: &Edit{
		Op: st.op, Object: object.self(), Target: object, Name: st.name, Was: st.was,
		WasEmpty: s.knows(w.test(empty, w.listOf(object.self(), nil), nil)),
	}})
}

func (w *walker) setFinalizers(s *state, object, v *Value, site int32) {
	if object.built {
		s.store(w.part(object, finalizersField), v)
		return
	}
	current := w.finalizers(s, object)
	switch fixed := v.kind == null || v.kind == literal && !v.open && v.from&FromFinalizers == 0; {
	case v.kind == list && v.x == current.x:
	case fixed:
		v = w.replaced(s, current, v.elems)
	default:
		v = w.then(current, step{op: Change})
	}
	if v.refilled && s.sought != nil && s.sought.kind != null {
		w.emitEdit(s, object, step{op: Remove, name: s.sought, was: w.answerOf(s, w.holds(s, v, s.sought))}, site)
	}
	steps := slices.Clone(v.steps)
	for i := range steps {
		if steps[i].event == nil {
			steps[i].tentative = false
			steps[i].event = w.emitEdit(s, object, steps[i], site)
		}
	}
	if len(steps) == 0 {
		s.store(w.part(object, finalizersField), nil)
	} else {
		s.store(w.part(object, finalizersField), w.listOf(current.x, steps))
	}
}

// replaced gives the list after fixed names are stored over it. That drops nothing if it is known to be empty.
func (w *walker) replaced(s *state, current *Value, names []*Value) *Value {
	for _, f := range slices.Backward(s.facts) {
		if f.test.kind == empty && f.holds && f.test.x.x == current.x {
			l := f.test.x
			if len(l.steps) == 0 || slices.EqualFunc(l.steps, current.steps, func(a, b step) bool { return a.op == b.op && a.name == b.name }) {
				l = current
			}
			for _, name := range names {
				l = w.then(l, step{op: Add, name: name, was: No})
			}
			return l
		}
	}
	wipe := step{op: Wipe}
	if len(names) == 1 {
		wipe.name = names[0]
	}
	return w.then(current, wipe)
}

// edit adds or removes a name unless that would change nothing, and tells then which it was.
func (w *walker) edit(s *state, object, name *Value, op Op, site int32, then func(s *state, changed bool) []outcome) []outcome {
	object = w.asObject(s, object)
	current := w.finalizers(s, object)
	return w.each(s, w.holds(s, current, name), site, func(s *state, was bool) []outcome {
		next := step{op: op, name: name, was: answer(was)}
		changes := was == (op == Remove)
		switch {
		case object.built && changes && op == Add:
			w.setFinalizers(s, object, w.slice(append(slices.Clip(current.elems), name), current.kind != literal || current.open), site)
		case object.built:
		case changes:
			w.setFinalizers(s, object, w.then(current, next), site)
		default:
			w.emitEdit(s, object, next, site)
		}
		return then(s, changes)
	})
}

// commit records that the object's list is now the server's.
func (w *walker) commit(s *state, object *Value) {
	current := w.finalizers(s, object)
	if current.kind != list || len(current.steps) == 0 {
		return
	}
	s.facts = without(s.facts, func(f fact) bool { return f.test.kind == empty && f.test.x.x == current.x })
	for _, st := range current.steps {
		if st.name != nil && st.op <= Remove {
			s.learn(w.test(present, current.x, st.name), st.op == Add)
		} else {
			s.facts = without(s.facts, func(f fact) bool { return f.test.kind == present && f.test.x == current.x })
		}
	}
	s.store(w.part(object, finalizersField), nil)
}

// editsIn gives the edits that made the list.
func editsIn(l *Value) []*Event {
	var edits []*Event
	for _, st := range l.steps {
		if st.event != nil {
			edits = append(edits, st.event)
		}
	}
	return edits
}

// sliceCall runs a function of the slices package, or one like it, whose first argument is a finalizer list.
func (w *walker) sliceCall(c *call) []outcome {
	s, l, site := c.state, c.arg(0), c.node.Site
	switch c.meaning {
	case library.Contains:
		return w.settled(s, w.holds(s, l, c.arg(1)), site)
	case library.Index:
		s.sought = c.arg(1)
		return yield(s, w.position(l, c.arg(1)))
	case library.DeleteAt:
		return yield(s, w.then(l, s.removal()))
	case library.Without:
		name := c.arg(1)
		if len(name.elems) == 1 {
			name = name.elems[0]
		}
		s.sought = name
		return w.each(s, w.holds(s, l, name), site, func(s *state, found bool) []outcome { return yield(s, w.filtered(s, l, found)) })
	default:
	}

	s.sought = nil
	var ends []outcome
	for _, end := range w.invoke(s, c.arg(1), []*Value{w.entryOf(l, candidate)}, c.node) {
		verdict := end.result(w, 0)
		if verdict.kind != constant && verdict.kind != not && verdict.kind != present {
			end.state.unsure = true
		}
		ends = append(ends, w.each(end.state, verdict, site, func(s *state, matched bool) []outcome {
			switch {
			case c.meaning == library.ContainsFunc:
				return yield(s, w.boolean(matched))
			case c.meaning == library.IndexFunc && matched:
				return yield(s, w.constant("1", library.Number))
			case c.meaning == library.IndexFunc:
				return yield(s, w.constant("-1", library.Number))
			}
			return yield(s, w.filtered(s, l, matched == (c.meaning == library.DeleteFunc)))
		})...)
	}
	return ends
}

func (w *walker) filtered(s *state, l *Value, dropped bool) *Value {
	if dropped {
		return w.then(l, s.removal())
	}
	same := *l
	same.refilled = true
	return &same
}

func (w *walker) position(l, name *Value) *Value {
	v, _ := w.intern(valueKey{kind: position, x: l, y: name}, library.Number)
	return v.derive(l)
}

// guessListCall gives the meaning that its signature alone suggests for a
// function out of view that takes a finalizer list and a name, or nil.
func (w *walker) guessListCall(c *call) []outcome {
	results := c.node.Kids[0].Kids
	if len(c.args) != 2 || len(results) != 1 {
		return nil
	}
	l, name := c.args[0], c.args[1]
	if name.kind == list {
		l, name = name, l
	}
	if l.kind != list || name.class != library.String {
		return nil
	}
	test := w.holds(c.state, l, name)
	switch was := w.answerOf(c.state, test); {
	case results[0].Class == library.Bool:
		return w.settled(c.state, test, c.node.Site)
	case results[0].Class != library.Slice:
		return nil
	case was == Yes:
		return yield(c.state, w.then(l, step{op: Remove, name: name, was: was}))
	case was == No:
		return yield(c.state, w.then(l, step{op: Add, name: name, was: was}))
	}
	return yield(c.state, w.then(l, step{op: Change}))
}
