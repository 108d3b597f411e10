package kube

import (
	"slices"
	"strings"

	"github.com/finalizerlint/finalizerlint/internal/bdd"
	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

// failure is an error that is not nil.
type failure struct {
	// notFound is the condition that IsNotFound accepts it, terminal that it is
	// not retried, and custom that it is or wraps an error of the code's own.
	notFound, terminal, custom graph.Cond
	// conflict is the condition that it is a write's conflict.
	conflict graph.Cond
	// requeue is the condition that it only asks for a retry. Event is that it is itself
	// an event to be recorded, and normal that it is or wraps one that reports no trouble.
	requeue, event, normal graph.Cond
	// fromServer is true for the error of a request.
	fromServer bool
	// wraps are the errors that errors.Is finds in it. hides is true if errors.As, and so IsNotFound, does not.
	wraps []walk.Item
	hides bool
}

func (f *failure) Signature() uint64 { return uint64(min(f.notFound, 2)) } //nolint:gosec // It is not negative.

func (d *domain) newFailure(f *failure, from ...*walk.Value) *walk.Value {
	v := d.NewModel(f, ir.Error)
	v.From = graph.FromError
	for _, source := range from {
		v.From |= source.From & graph.FromNotFound
	}
	return v
}

// sentinel gives an error that a package keeps in a variable, to which the library may give a meaning.
func (d *domain) sentinel(meaning library.Meaning) *failure {
	d.hasSignals = d.hasSignals || meaning == library.RequeueError
	return &failure{custom: graph.True, terminal: bdd.Const(meaning == library.Terminal), requeue: bdd.Const(meaning == library.RequeueError)}
}

// errorTests are the questions that are put to errors again and again.
type errorTests struct{ notFound, terminal, custom, fromRead, requeue, event, normal walk.Predicate }

func (t *errorTests) free() {
	for _, each := range []*walk.Predicate{&t.notFound, &t.terminal, &t.custom, &t.fromRead, &t.requeue, &t.event, &t.normal} {
		each.Free()
	}
}

func (d *domain) newErrorTests() errorTests {
	ofModel := func(get func(*failure) graph.Cond, ofOther func(*walk.Value) graph.Cond) walk.Predicate {
		return walk.Predicate{Holds: func(v *walk.Value) graph.Cond {
			if f, ok := modelOf[*failure](v); ok {
				return get(f)
			}
			return ofOther(v)
		}}
	}
	fails := func(v *walk.Value) graph.Cond { return d.IsZero(v).Not() }
	return errorTests{
		notFound: ofModel(func(f *failure) graph.Cond { return f.notFound }, func(v *walk.Value) graph.Cond {
			return d.inUnknown(v, errorSearch{name: "is NotFound", forReason: true}, func(inner *walk.Value) graph.Cond { return d.Test(&d.errors.notFound, inner) })
		}),
		terminal: ofModel(func(f *failure) graph.Cond { return f.terminal }, never),
		requeue:  ofModel(func(f *failure) graph.Cond { return f.requeue }, never),
		event:    ofModel(func(f *failure) graph.Cond { return f.event }, never),
		normal:   ofModel(func(f *failure) graph.Cond { return f.normal }, never),
		custom:   ofModel(func(f *failure) graph.Cond { return f.custom }, fails),
		fromRead: walk.Predicate{Holds: func(v *walk.Value) graph.Cond { return bdd.Const(v.From.Has(graph.FromNotFound)) }},
	}
}

// errorSearch is a question that is put to an error and to those that it wraps.
type errorSearch struct {
	name string
	// forReason is true if only the server's errors can match, and throughAggregates if it looks into an aggregate.
	forReason, throughAggregates bool
}

// inUnknown answers a question about an error that is no failure: nil, one of the code's own types, or unknown.
func (d *domain) inUnknown(err *walk.Value, question errorSearch, ofWrapped func(*walk.Value) graph.Cond) graph.Cond {
	switch {
	case err.Kind == walk.Nil || question.forReason && err.From.Has(graph.FromCheck):
		return graph.False
	case err.Kind == walk.Struct && d.Program.Types[err.Type] != nil && !d.HasMethod(err.Type, "Status") && !d.HasMethod(err.Type, "Is"):
		holds := graph.False
		for _, name := range err.Fields() {
			if inner := d.Get(err, name, &otherNode); inner.Class == ir.Error && d.HasMethod(err.Type, "Unwrap") && inner != err {
				holds = d.Or(holds, ofWrapped(inner))
			}
		}
		return holds
	}
	answer := d.Computed(question.name, &boolNode, err)
	answer.From = answer.From&^graph.FromCheck | graph.FromError
	return d.And(d.IsZero(err).Not(), d.Truth(answer))
}

// searchChain gives the condition that matches holds of the error or of one that it wraps.
// For the error of a request, ofServer has the answer.
func (d *domain) searchChain(err *walk.Value, question errorSearch, matches, ofServer func(*walk.Value) graph.Cond) graph.Cond {
	var search walk.Predicate
	defer search.Free()
	inner := func(v *walk.Value) graph.Cond { return d.Test(&search, v) }
	done := map[*walk.Value]graph.Cond{}
	search.Holds = func(v *walk.Value) graph.Cond {
		found, ok := done[v]
		if ok {
			return found
		}
		done[v] = graph.False // it may hold itself
		switch f, isFailure := modelOf[*failure](v); {
		case !isFailure:
			if found = matches(v); found != graph.True {
				found = d.Or(found, d.inUnknown(v, question, inner))
			}
		case f.fromServer:
			found = ofServer(v)
		default:
			found = matches(v)
			for _, wrapped := range f.wraps {
				if !f.hides || question.throughAggregates {
					found = d.Or(found, d.And(wrapped.When, inner(wrapped.Value)))
				}
			}
		}
		done[v] = found
		return found
	}
	return inner(err)
}

func never(*walk.Value) graph.Cond { return graph.False }

// hasOtherReason gives the answer of a test such as IsConflict.
func (d *domain) hasOtherReason(err *walk.Value, test string) graph.Cond {
	return d.searchChain(err, errorSearch{name: test, forReason: true}, never, func(v *walk.Value) graph.Cond {
		f, _ := modelOf[*failure](v)
		if f.notFound == graph.True {
			return graph.False
		}
		if test == library.IsConflict {
			return f.conflict
		}
		return d.And(f.notFound.Not(), f.conflict.Not(), d.Truth(d.Computed(test, &boolNode, v)))
	})
}

func (d *domain) errorIs(err, target *walk.Value) graph.Cond {
	target = d.Resolve(target)
	_, isSentinel := modelOf[*failure](target)
	return d.searchChain(err, errorSearch{name: "is " + target.Text + target.Type, throughAggregates: true}, func(v *walk.Value) graph.Cond {
		if v == target || isSentinel || v.Kind == walk.Nil || v.Kind == walk.Modelled && v.Node == nil {
			return bdd.Const(v == target)
		}
		return d.And(d.IsZero(v).Not(), d.Truth(d.Computed("is", &boolNode, v, target)))
	}, never)
}

// equalErrors gives the condition that a failure is another value, which it is not known to be.
func (d *domain) equalErrors(other *walk.Value) graph.Cond {
	if other.Kind == walk.Modelled || other.Kind == walk.Struct {
		return graph.False
	}
	return d.And(d.IsZero(other).Not(), d.Truth(d.Fresh(&boolNode, other)))
}

// errorAs gives the condition that errors.As finds an error of the target's type, and what it then finds.
func (d *domain) errorAs(err *walk.Value, target *ir.Node) (graph.Cond, *walk.Value) {
	found := d.Fresh(target, err)
	found.NonZero, found.X, found.From = true, err, found.From&graph.FromNotFound|graph.FromError
	result := found
	matches := func(v *walk.Value) graph.Cond {
		if v.Kind == walk.Struct && v.Type == target.Type {
			result = v
		}
		return bdd.Const(v.Kind == walk.Struct && v.Type == target.Type)
	}
	holds := d.searchChain(err, errorSearch{name: "as " + target.Type}, matches, func(v *walk.Value) graph.Cond {
		if d.Program.Types[target.Type] != nil {
			return graph.False // the server does not send the project's own types
		}
		if f, _ := modelOf[*failure](v); f.notFound == graph.True && (target.Type == library.StatusErrorType || target.Class == ir.Interface) {
			return graph.True
		}
		return d.Truth(d.Computed("as "+target.Type, &boolNode, v))
	})
	return holds, result
}

// errorBehind gives the error that v is, or is a part or a function of, or nil.
func errorBehind(v *walk.Value) *walk.Value {
	for v != nil && v.Class != ir.Error {
		if v.Kind != walk.Unknown && v.Kind != walk.Field {
			return nil
		}
		v = v.X
	}
	return v
}

// hasStatus answers a comparison of an error's reason or code with a constant. It reports whether x is such a thing.
func (d *domain) hasStatus(x *walk.Value, constant string) (graph.Cond, bool) {
	err := errorBehind(x)
	switch {
	case err == nil || !err.From.Has(graph.FromNotFound) || err == x:
		return graph.False, false
	case constant == library.NotFoundReason || constant == library.NotFoundCode:
		return d.Test(&d.errors.notFound, err), true
	}
	return d.hasOtherReason(err, constant), !strings.Contains(constant, " ")
}

// textHas answers a search for a constant in the text of an error that may be a read's NotFound. It reports whether it can.
func (d *domain) textHas(text *walk.Value, sought string) (graph.Cond, bool) {
	isNotFound := strings.TrimSpace(sought) == library.NotFoundText
	err := errorBehind(text)
	if err == nil || !isNotFound && strings.Contains(strings.ToLower(sought), "found") {
		return graph.False, false
	}
	ofOthers := d.Computed("has "+sought, &boolNode, text)
	ofOthers.From = graph.FromError
	return d.If(d.Test(&d.errors.fromRead, err), bdd.Const(isNotFound), d.Truth(ofOthers)), true
}

func (d *domain) errorCall(c *walk.Call) []*walk.Value {
	err := c.Arg(0)
	answer := func(cond graph.Cond) []*walk.Value { return values(d.Boolean(cond)) }
	switch c.Ref.Meaning {
	case library.NewError:
		return values(d.newFailure(&failure{}, c.Args...))
	case library.NewEvent:
		d.hasSignals = true
		return values(d.newFailure(&failure{event: graph.True, normal: d.Equal(c.Arg(0), d.Constant(library.NormalEvent, ir.String))}, c.Args...))
	case library.RequeueError:
		return values(d.newFailure(d.sentinel(library.RequeueError)))
	case library.FromList:
		return values(d.Choose(d.IsZero(err), d.Nil, d.newFailure(&failure{}, err)))
	case library.NewNotFound:
		return values(d.newFailure(&failure{notFound: graph.True, fromServer: true}))
	case library.Errorf:
		return values(d.wrapping(d.wrappedBy(d.Resolve(c.Arg(0)), c.Arg(1)), c.Arg(1)))
	case library.Join, library.Aggregate:
		return values(d.joined(c))
	case library.Terminal:
		wrapper := d.wrapping(d.Items(d.ListOf(err)), err)
		wrapper.Model.(*failure).terminal = graph.True
		return values(wrapper)
	case library.IsNotFound:
		return answer(d.Test(&d.errors.notFound, err))
	case library.IsOtherReason:
		return answer(d.hasOtherReason(err, c.Ref.Text))
	case library.IgnoreNotFound:
		return values(d.Choose(d.Test(&d.errors.notFound, err), d.Nil, err))
	case library.IgnoreOtherReason:
		return values(d.Choose(d.hasOtherReason(err, c.Ref.Text), d.Nil, err))
	case library.ErrorIs:
		return answer(d.errorIs(err, c.Arg(1)))
	case library.ErrorAs:
		holds, found := d.errorAs(err, pointeeType(c.Arg(1)))
		if target := c.Arg(1); target.IsBox() || target.Kind == walk.Pointer {
			d.When(holds, func() { d.StoreThrough(target, found, c.Stmt) })
		} else {
			d.disturb(target, false)
		}
		return answer(holds)
	case library.ErrorAsType:
		if len(c.Results) == 0 {
			return nil
		}
		holds, found := d.errorAs(err, &c.Results[0])
		return values(d.Choose(holds, found, d.Nil), d.Boolean(holds))
	default:
		return values(err)
	}
}

// pointeeType gives a node with the type of what a pointer points to.
func pointeeType(pointer *walk.Value) *ir.Node {
	switch {
	case pointer.IsBox():
		return pointer.Node.X()
	case pointer.Kind == walk.Pointer:
		return pointer.Node
	}
	return &ir.Node{Class: pointer.Class, Type: pointer.Type}
}

// wrappedBy gives the arguments that a format wraps, or may wrap if it is not known.
func (d *domain) wrappedBy(format, args *walk.Value) []walk.Item {
	text, known := textOf(format)
	elements, listed := d.Elements(args)
	if !known || !listed {
		return slices.DeleteFunc(slices.Clone(d.Items(args)), func(item walk.Item) bool { return item.Value.Class != ir.Error })
	}
	var wrapped []walk.Item
	expand(text, elements, func(string) {}, func(letter byte, arg *walk.Value) {
		if letter == 'w' && arg != nil {
			wrapped = append(wrapped, walk.Item{When: graph.True, Value: arg})
		}
	})
	return wrapped
}

// wrapping gives an error that wraps the items, and whose text is made from source.
func (d *domain) wrapping(wrapped []walk.Item, source *walk.Value) *walk.Value {
	f := &failure{wraps: wrapped}
	for _, item := range wrapped {
		f.notFound = d.Or(f.notFound, d.And(item.When, d.Test(&d.errors.notFound, item.Value)))
		f.terminal = d.Or(f.terminal, d.And(item.When, d.Test(&d.errors.terminal, item.Value)))
		if f.custom = d.Or(f.custom, d.And(item.When, d.Test(&d.errors.custom, item.Value))); d.hasSignals {
			f.requeue = d.Or(f.requeue, d.And(item.When, d.Test(&d.errors.requeue, item.Value)))
			f.normal = d.Or(f.normal, d.And(item.When, d.Test(&d.errors.normal, item.Value)))
		}
	}
	return d.newFailure(f, source)
}

// joined is errors.Join and its kin, which give nil if all their errors are nil.
func (d *domain) joined(c *walk.Call) *walk.Value {
	all := d.NewList(nil)
	for _, arg := range c.Args {
		if arg.Class != ir.Slice {
			arg = d.ListOf(arg)
		}
		all = d.Append(all, arg)
	}
	fails := graph.False
	for _, item := range all.Items {
		fails = d.Or(fails, d.And(item.When, d.IsZero(item.Value).Not()))
	}
	err := d.wrapping(all.Items, all)
	if f := err.Model.(*failure); c.Ref.Meaning == library.Aggregate {
		f.notFound, f.hides = graph.False, true
	}
	return d.Choose(fails, err, d.Nil)
}
