package walk

import (
	"strconv"

	"github.com/finalizerlint/finalizerlint/internal/library"
)

func (w *walker) test(k kind, x, y *Value) *Value {
	v, made := w.intern(valueKey{kind: k, x: x, y: y}, library.Bool)
	if made {
		v.from, v.root = x.from, x.root
		if y != nil {
			v.derive(y)
		}
	}
	return v
}

func (w *walker) not(v *Value) *Value {
	switch v.kind {
	case constant:
		return w.boolean(v != w.yes)
	case not:
		return v.x
	default:
		return w.test(not, v, nil)
	}
}

// isZero gives the test that v is nil, empty, false or 0.
func (w *walker) isZero(s *state, v *Value) *Value {
	switch v.kind {
	case null:
		return w.yes
	case constant:
		return w.boolean(v.text == "" || v.class == library.Number && v.text == "0" || v == w.no)
	case length:
		return w.isZero(s, v.x)
	case timestamp:
		return w.not(w.test(deleting, v.x, nil))
	case list:
		return w.isEmpty(s, v)
	case literal:
		if v.class == library.Slice && (len(v.elems) > 0 || !v.open) {
			return w.boolean(len(v.elems) == 0)
		}
		if v.class != library.Slice && v.class != library.Map {
			return w.no
		}
	case template, address, function, failure, result, patch, builder:
		return w.no
	default:
	}
	if v.solid || v.Field() == "Name" && v.x.read != nil { // what the server sends has a name
		return w.no
	}
	return w.test(zero, v, nil)
}

func (w *walker) isZeroConstant(v *Value) bool {
	return v.kind == null || v.kind == constant && (v.text == "" || v.class == library.Number && v.text == "0")
}

func (w *walker) equal(s *state, x, y *Value) *Value {
	if x.kind == constant || x.kind == null || y.kind == stranger || y.kind == candidate || x.kind == result && y.kind != null {
		x, y = y, x
	}
	switch {
	case x.kind == stranger || x.kind == candidate:
		return w.entryEquals(s, x, y)
	case x.kind == constant && y.kind == constant:
		return w.boolean(x.text == y.text)
	case y == w.yes:
		return x
	case y == w.no:
		return w.not(x)
	case x.kind == position && y.text == "-1":
		return w.not(w.holds(s, x.x, x.y))
	case y.kind == result:
		return w.equalResults(x, y)
	case w.isZeroConstant(y) && x.kind != position:
		return w.isZero(s, x)
	case x.kind == failure || y.kind == failure:
		return w.sameError(x, y)
	case x.kind == length && y.kind == length:
		if growth, ok := w.growth(x.x, y.x); ok {
			return w.boolean(growth == 0)
		}
	case x == y && w.probing:
		return w.yes
	}
	return w.test(equal, x, y)
}

func (w *walker) equalResults(x, y *Value) *Value {
	if x.kind == result {
		if x.weight != y.weight && x.y.kind == constant && y.y.kind == constant {
			if delay, _ := w.requeues(x); delay != Maybe {
				return w.no
			}
		}
		if x == y {
			return w.yes
		}
	}
	return w.test(equal, x, y)
}

func (w *walker) less(s *state, x, y *Value) *Value {
	left, leftErr := strconv.ParseInt(x.text, 10, 64)
	right, rightErr := strconv.ParseInt(y.text, 10, 64)
	leftKnown, rightKnown := x.kind == constant && leftErr == nil, y.kind == constant && rightErr == nil
	switch {
	case leftKnown && rightKnown:
		return w.boolean(left < right)
	case x.kind == position && rightKnown && right == 0:
		return w.not(w.holds(s, x.x, x.y))
	case y.kind == position && leftKnown && left == -1:
		return w.holds(s, y.x, y.y)
	case x.kind == iteration && rightKnown && right == 0:
		return w.no
	case leftKnown && left == 0 && y.kind != position:
		return w.not(w.isZero(s, y))
	case x.kind == length && rightKnown && right == 1:
		return w.isZero(s, x)
	case x.kind == length && y.kind == length:
		if growth, ok := w.growth(x.x, y.x); ok {
			return w.boolean(growth > 0)
		}
	}
	return w.test(less, x, y)
}

// split gives the state in which the test holds and the one in which it does not. Either may be nil.
func (w *walker) split(s *state, test *Value, site int32) (yes, no *state) {
	known := s.knows(test)
	switch test.kind {
	case constant:
		known = answer(test == w.yes)
	case not:
		no, yes = w.split(s, test.x, site)
		return yes, no
	case deleting:
		if known == Maybe && s.knows(w.test(empty, w.listOf(test.x, nil), nil)) == Yes && library.GoesAtOnce(test.x.Kind()) {
			known = No
			s.learn(test, false)
		}
		if known != Maybe {
			w.emit(s, &Event{At: w.place(site), Test: describeTest(test, known == Yes)})
		}
	default:
	}
	switch known {
	case Yes:
		return s, nil
	case No:
		return nil, s
	default:
	}

	if test.kind < deleting && test.from.Has(FromFinalizers|FromDeletion) || test.kind == zero && test.from == FromNewness {
		s.unsure = true
	}
	s.locals.guessed = s.locals.guessed || test.from.Has(FromJoin)
	yes, no = s, s.fork()
	at := w.place(site)
	w.assume(yes, test, true)
	w.assume(no, test, false)
	taken := w.emit(yes, &Event{At: at, Test: describeTest(test, true)})
	taken.Twin = w.emit(no, &Event{At: at, Test: describeTest(test, false), Twin: taken})
	return yes, no
}

// assume records a test's answer, and sharpens the variables that it tells about.
func (w *walker) assume(s *state, test *Value, holds bool) {
	s.learn(test, holds)
	s.replace(test, w.boolean(holds))
	if test.kind != zero {
		return
	}
	switch x := test.x; {
	case x.class == library.Error && holds:
		s.replace(x, w.null)
	case x.class == library.Error:
		s.replace(x, w.unknownFailure(x))
	case x.class == library.Object && holds:
		s.replace(x, w.null)
	}
}

func describeTest(test *Value, holds bool) *Test {
	t := &Test{Holds: holds, Left: test.x, Right: test.y}
	switch test.kind {
	case zero, empty:
		t.Form = IsZero
	case equal:
		t.Form = IsEqual
	case less:
		t.Form = IsLess
	case deleting:
		t.Form = IsDeleting
	case present:
		t.Form = IsPresent
	default:
		t.Form, t.Left, t.Right = IsTrue, test, nil
	}
	return t
}

// each splits s on a test and collects what then returns for each side that can be taken.
func (w *walker) each(s *state, test *Value, site int32, then func(s *state, holds bool) []outcome) []outcome {
	var ends []outcome
	yes, no := w.split(s, test, site)
	if yes != nil {
		ends = then(yes, true)
	}
	if no != nil {
		ends = append(ends, then(no, false)...)
	}
	return ends
}

// yield is the outcome of a call that does not fork.
func yield(s *state, results ...*Value) []outcome { return []outcome{{s, results}} }

// settled gives the answer to a test as a constant, on each side that can be taken.
func (w *walker) settled(s *state, test *Value, site int32) []outcome {
	return w.each(s, test, site, func(s *state, holds bool) []outcome { return yield(s, w.boolean(holds)) })
}
