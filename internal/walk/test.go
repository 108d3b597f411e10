package walk

import (
	"slices"
	"strconv"

	"github.com/finalizerlint/finalizerlint/internal/bdd"
	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/scratch"
)

// Test is a question about values that can go either way.
type Test struct {
	Form  graph.Form
	X, Y  *Value
	Holds graph.Cond
}

type tests struct {
	atoms scratch.Memo[graph.Cond]
	// byCond holds the tests by their conditions, and byVar by the highest variables of those.
	byCond, byVar scratch.Memo[*Test]
	// sides holds where the paths went on which a condition held, when the code last tested it.
	sides scratch.Memo[*graph.Node]
}

func (t *tests) free() {
	t.atoms.Free()
	t.byCond.Free()
	t.byVar.Free()
	t.sides.Free()
}

func atomKey(form graph.Form, x, y *Value) uint64 {
	return scratch.Mix(x.Key()<<32|y.Key(), uint64(form))
}

// maxExclusive is how many constants one value is known not to equal at once.
const maxExclusive = 32

// Atom gives the condition of a test that nothing decides. It is the same each time.
func (w *Walker) Atom(form graph.Form, x, y *Value) graph.Cond {
	key := atomKey(form, x, y)
	cond, ok := w.atoms.Get(key)
	if ok {
		return cond
	}
	both := Value{From: x.From, Root: x.Root}
	if y != nil {
		both.Derive(y)
	}
	switch doubt := w.domain.DoubtOf(both.From, both.Root); {
	case doubt != nil:
		cond = w.Doubtful(doubt)
	case form == graph.IsZero && x.Class == ir.Error:
		cond = w.Failure().Not()
	default:
		cond = w.Unknown()
	}
	variable := w.Top(cond)
	if form == graph.IsZero && (x.Class == ir.String || x.Class == ir.Number) || form == graph.IsEqual && y.Kind == Const {
		cond = w.excludeOtherConstants(x, cond)
	}
	w.atoms.Set(key, cond)
	if w.domain.Notices(both.From) {
		w.announce(variable, &Test{form, x, y, cond})
	}
	return cond
}

// excludeOtherConstants makes the condition that x equals one constant false whenever it equals an earlier one.
func (w *Walker) excludeOtherConstants(x *Value, equal graph.Cond) graph.Cond {
	key := atomKey(graph.IsEqual, x, nil)
	earlier := w.atoms.At(key)
	if x.constants++; x.constants > maxExclusive {
		return equal
	}
	w.atoms.Set(key, w.Or(earlier, equal))
	return w.And(equal, earlier.Not())
}

// WasTestedForZero reports whether the code has compared an unknown value with zero.
func (w *Walker) WasTestedForZero(v *Value) bool {
	_, ok := w.atoms.Get(atomKey(graph.IsZero, v, nil))
	return ok
}

// Announce makes a condition of the domain's own a test, of which it is told when a branch depends on it.
func (w *Walker) Announce(t *Test) { w.announce(w.Top(t.Holds), t) }

func (w *Walker) announce(v bdd.Var, t *Test) {
	w.byVar.Set(w.Is(v).Key(), t)
	w.byCond.Set(t.Holds.Key(), t)
}

func (w *Walker) testOf(v bdd.Var) *Test { return w.byVar.At(w.Is(v).Key()) }

// maxCondition is the most nodes that the formula of a branch may have.
const maxCondition = 3000

func (w *Walker) tooComplex() graph.Cond { return w.Doubtful(graph.TooComplex(w.Place())) }

// Fork splits the paths on a condition that the code tests.
func (w *Walker) Fork(cond graph.Cond) (yes, no *graph.Node) {
	if w.Exceeds(cond, maxCondition) {
		cond = w.tooComplex()
	}
	w.Tell(cond)
	if yes, no = w.split(w.Here, cond); yes != nil && no != nil {
		w.sides.Set(cond.Key(), yes)
		w.sides.Set(cond.Not().Key(), no)
	}
	return yes, no
}

// narrow gives v with what the last test of it for nil has shown, if every path to here took the same side of that.
// A caller's test of the result then need not look into all the calls that it came out of.
func (w *Walker) narrow(v *Value) *Value {
	if !v.IsCompound() || v.choice == nil || !v.choice.hasZero {
		return v
	}
	if side := w.sides.At(v.choice.zero.Key()); side != nil && side.Dominates(w.Here) && v.Class == ir.Error {
		return w.Nil
	}
	if side := w.sides.At(v.choice.zero.Not().Key()); side == nil || !side.Dominates(w.Here) {
		return v
	}
	known := w.newValue(Choice, v.Class)
	known.Cond, known.X, known.Y = graph.True, v, v
	*w.cacheOf(known) = choiceCache{zero: graph.False, hasZero: true}
	return known.inherit()
}

// Tell tells the domain of the tests that cond depends on.
func (w *Walker) Tell(cond graph.Cond) {
	if cond == graph.True || cond == graph.False || w.aside {
		return
	}
	for _, form := range [...]graph.Cond{cond, cond.Not()} {
		if t := w.byCond.At(form.Key()); t != nil {
			w.domain.Tested(t, graph.True)
			return
		}
	}
	var vars []bdd.Var
	w.Support(cond, func(v bdd.Var) {
		if w.testOf(v) != nil {
			vars = append(vars, v)
		}
	})
	slices.Sort(vars)
	vars = slices.Compact(vars)
	for i, v := range vars {
		t := w.testOf(v)
		// A comparison with one constant mentions those with earlier ones.
		if t.Form <= graph.IsEqual && slices.ContainsFunc(vars[i+1:], func(later bdd.Var) bool { return w.testOf(later).X == t.X }) {
			continue
		}
		if decides := w.Xor(w.Restrict(cond, v, true), w.Restrict(cond, v, false)); w.Possible(decides) {
			w.domain.Tested(t, decides)
		}
	}
}

// Truth gives the condition that a bool is true.
func (w *Walker) Truth(v *Value) graph.Cond { return w.IsZero(v).Not() }

// IsZero gives the condition that v is nil, empty, false or 0.
func (w *Walker) IsZero(v *Value) graph.Cond {
	switch v.Kind {
	case Nil, Const:
		return bdd.Const(v.IsZeroConstant())
	case Bool:
		return v.Cond.Not()
	case Choice:
		if v.plain {
			break
		}
		c := w.cacheOf(v)
		if !c.hasZero {
			otherwise := w.ask(w.IsZero, v.Y)
			c.zero, c.hasZero = w.either(v, w.ask(w.IsZero, v.X), otherwise), true
		}
		return c.zero
	case Length:
		return w.IsZero(v.X)
	case List:
		return w.isEmpty(v)
	case Struct, Func, Pointer:
		return graph.False
	default:
	}
	if v.plain && w.backdated == nil {
		if v = w.Resolve(v); !v.plain {
			return w.IsZero(v)
		}
	}
	if cond, ok := w.domain.Decide(graph.IsZero, v, nil); ok {
		return cond
	}
	switch {
	case v.NonZero:
		return graph.False
	case v.Class == ir.Bool:
		return w.Atom(graph.IsTrue, v, nil).Not()
	}
	return w.Atom(graph.IsZero, v, nil)
}

// compare puts a question to each pair of things that x and y can be.
func (w *Walker) compare(x, y *Value, holds func(x, y *Value) graph.Cond) graph.Cond {
	if x.Kind != Choice && y.Kind != Choice {
		return holds(x, y)
	}
	if x.Kind == Choice && y.Kind == Choice || x.plain || y.plain {
		x, y = w.Resolve(x), w.Resolve(y)
	}
	if x.Kind != Const && y.Kind != Const && !x.Active && !y.Active && x.Class != ir.Error {
		return holds(x, y) // data is compared with data
	}
	return w.Fold(x, func(x *Value) graph.Cond {
		return w.Fold(y, func(y *Value) graph.Cond { return holds(x, y) })
	})
}

// Equal gives the condition that x == y.
func (w *Walker) Equal(x, y *Value) graph.Cond {
	switch {
	case x == y:
		return graph.True
	case y.Kind == Nil:
		return w.IsZero(x)
	case x.Class == ir.Bool && y.Class == ir.Bool:
		return w.Xor(w.Truth(x), w.Truth(y)).Not()
	}
	return w.compare(x, y, w.equal)
}

func (w *Walker) equal(x, y *Value) graph.Cond {
	if x.Kind == Const || x.Kind == Nil {
		x, y = y, x
	}
	if x == y {
		return graph.True
	}
	if y.IsZeroConstant() {
		return w.IsZero(x)
	}
	if cond, ok := w.domain.Decide(graph.IsEqual, x, y); ok {
		return cond
	}
	switch {
	case x.Kind == Const || x.Kind == Nil, x.Kind == Position && y.Text == "-1":
		return graph.False
	case y.Kind != Const:
		if cond, ok := w.atoms.Get(atomKey(graph.IsEqual, y, x)); ok {
			return cond
		}
	}
	return w.Atom(graph.IsEqual, x, y)
}

// Less gives the condition that x < y.
func (w *Walker) Less(x, y *Value) graph.Cond { return w.compare(x, y, w.less) }

func (w *Walker) less(x, y *Value) graph.Cond {
	left, leftKnown := integer(x)
	right, rightKnown := integer(y)
	switch {
	case leftKnown && rightKnown:
		return bdd.Const(left < right)
	case x == y, (x.Kind == Position || x.Kind == Length) && rightKnown && right <= 0:
		return graph.False
	case y.Kind == Position && leftKnown && left < 0:
		return graph.True
	case leftKnown && left == 0:
		return w.IsZero(y).Not()
	case x.Kind == Length && rightKnown && right == 1:
		return w.IsZero(x)
	}
	if cond, ok := w.domain.Decide(graph.IsLess, x, y); ok {
		return cond
	}
	return w.Atom(graph.IsLess, x, y)
}

func integer(v *Value) (int64, bool) {
	if v.Kind != Const || v.Class == ir.String {
		return 0, v.Kind == Nil
	}
	n, err := strconv.ParseInt(v.Text, 10, 64)
	return n, err == nil
}

// hasType gives the condition that v has the type, or the methods, that an Is node names.
func (w *Walker) hasType(v *Value, n *ir.Node) graph.Cond {
	return w.Fold(v, func(v *Value) graph.Cond {
		switch methods := n.Operands[1:]; {
		case v.Kind == Nil, v.Kind == Modelled && v.Node == nil && w.Program.Types[n.Type] != nil: // a library makes none of the project's types
			return graph.False
		case v.Type != "" && n.Type != "":
			return bdd.Const(v.Type == n.Type)
		case len(methods) > 0 && w.Program.Types[v.Type] != nil:
			return bdd.Const(!slices.ContainsFunc(methods, func(method ir.Node) bool { return !w.HasMethod(v.Type, method.Text) }))
		case n.Type != "":
			return w.IsOfType(v, n.Type)
		case len(methods) == 0 && v.Class == n.Class && (v.NonZero || v.Kind != Unknown && v.Kind != Field):
			return graph.True
		}
		return w.Truth(w.aboutType(v, "is "+n.Text, &boolNode))
	})
}

// IsOfType gives the condition that an unknown value has the named type. It has only one.
func (w *Walker) IsOfType(v *Value, named string) graph.Cond {
	return w.Atom(graph.IsEqual, w.aboutType(v, "type", &stringNode), w.Constant(named, ir.String))
}

// aboutType gives an unknown that depends on the type of v, and so on none of its contents.
func (w *Walker) aboutType(v *Value, name string, n *ir.Node) *Value {
	about := w.Computed(name, n, v)
	about.From &= graph.FromUnseen | graph.FromLimit | graph.FromNotFound
	return about
}

// Types for the values that no node describes.
var (
	boolNode   = ir.Node{Class: ir.Bool}
	stringNode = ir.Node{Class: ir.String}
	otherNode  = ir.Node{}
)
