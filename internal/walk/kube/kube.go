// Package kube tells the interpreter what API objects, clients, patches, finalizer lists,
// errors and controller wiring do, and records the events that rules ask about.
package kube

import (
	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

// Options say what is known of a root, and what is wanted of its walk.
type Options struct {
	// Primary holds the kinds that a reconciler is wired for, if that is known.
	Primary []string
	// WiringOnly is true if only the graph's controllers are wanted.
	WiringOnly bool
	// Callers says why the root's callers were not followed to it, if it has any.
	// They may have tested anything, so a defect must then be complete inside the root.
	Callers *graph.Doubt
	// StepLimit replaces [walk.MaxSteps], if it is not 0.
	StepLimit int
}

// domain implements [walk.Domain].
type domain struct {
	*walk.Walker
	Options

	objects  map[*walk.Value]*object
	inOrder  []*object
	operands map[*walk.Value]*graph.Operand
	lists    []*finalizerList
	params   []*walk.Value
	// names holds the values that are finalizer names, and phases the fields of a status that are compared with a constant.
	names  map[*walk.Value]bool
	phases map[string]bool
	// request is the root's request, and seen the condition that its object has been fetched.
	request  *walk.Value
	seen     graph.Cond
	subject  *object
	lastRead *graph.Event
	found    map[lookup][]found
	// probes counts the predicates that are being tried on a made-up event, and edits the edits that the walk has run.
	probes, edits int
	// lending is true while changes are recorded that code which is not followed may have made.
	lending bool
	// clock orders the entries of the objects' histories.
	clock     int
	errors    errorTests
	summaries map[*walk.Summary]digest
}

// Walk runs root. The error names the limit that stopped it, if one did.
func Walk(program ir.Program, root *ir.Func, options Options) (*graph.Graph, error) {
	d := &domain{
		Options: options, objects: map[*walk.Value]*object{}, operands: map[*walk.Value]*graph.Operand{}, summaries: map[*walk.Summary]digest{},
		names: map[*walk.Value]bool{}, phases: map[string]bool{}, found: map[lookup][]found{},
	}
	d.Walker = walk.New(program, root, d)
	d.errors = d.newErrorTests()
	if options.StepLimit > 0 {
		d.Walker.StepLimit = options.StepLimit
	}
	return d.Graph, walk.WithinLimits(d.run)
}

func (d *domain) run() {
	d.params = d.parameters()
	if d.Callers != nil {
		d.Assume(d.Doubtful(d.Callers))
	}
	if results := d.Run(d.params); d.Here != nil {
		exit := &graph.Event{Kind: graph.Exit, Return: d.describeReturn(d.Root, results)}
		d.handOver(results, nil)
		if !d.Root.IsEntry() && !d.Root.IsLiteral() {
			d.handOver(d.params, d.Callers)
		}
		d.loseControllersIn(results)
		d.loseControllersIn(d.params)
		d.Emit(exit)
	}
	for _, o := range d.inOrder {
		o.kind()
	}
	if d.subject != nil {
		d.Subject = d.subject.Object
	}
	d.Finish()
}

func (d *domain) parameters() []*walk.Value {
	root := d.Root
	params := make([]*walk.Value, len(root.Params))
	for i := range root.Params {
		v := d.Fresh(&root.Params[i])
		switch params[i], v.Given = v, true; {
		case isObject(v):
			d.objectOf(v)
		case i == 0 && root.Method:
			v.From = graph.FromConfig
		default:
			v.From = graph.FromParam
		}
		if root.IsEntry() && i == len(params)-1 {
			if v.NonZero = true; v.Class == library.Object {
				d.subject = d.objectOf(v)
			} else {
				v.From, d.request = graph.FromRequest, v
			}
		}
	}
	return params
}

// Types for the values that no node describes.
var (
	boolNode   = ir.Node{Class: ir.Bool}
	stringNode = ir.Node{Class: ir.String}
	numberNode = ir.Node{Class: ir.Number}
	errorNode  = ir.Node{Class: ir.Error}
	sliceNode  = ir.Node{Class: ir.Slice}
	objectNode = ir.Node{Class: library.Object}
	otherNode  = ir.Node{}
)

// field reads a field that no node describes.
func (d *domain) field(owner *walk.Value, name string, class ir.Class) *walk.Value {
	return d.Map(owner, func(owner *walk.Value) *walk.Value { return d.Get(owner, name, &ir.Node{Class: class}) })
}

func values(list ...*walk.Value) []*walk.Value { return list }

// modelOf gives what v is, if it is a T.
func modelOf[T walk.Model](v *walk.Value) (T, bool) {
	model, ok := v.Model.(T)
	return model, ok
}

// Eval implements [walk.Domain].
func (d *domain) Eval(n *ir.Node, operands []*walk.Value) *walk.Value {
	switch n.Op {
	case ir.Const:
		return d.newTemplate(&template{text: n.Text, at: d.PlaceOf(n.Syntax), constant: true})
	case ir.Copy:
		return d.Map(operands[0], func(source *walk.Value) *walk.Value { return d.copyObject(d.objectOf(source), n).value })
	default:
		return d.concat(n, operands[0], operands[1])
	}
}

// Signature implements [walk.Domain].
func (d *domain) Signature(v *walk.Value) uint64 {
	if !isObject(v) {
		return 0
	}
	o := d.objects[v]
	switch {
	case o == nil && v.Type != library.NodeKind:
		return 0
	case o == nil || o.kind() == library.NodeKind:
		return 1
	case o.built && v.Has(library.FinalizersField):
		return 2
	case len(d.possibleEdits(o)) > 0:
		return 3
	case o.self() == d.subject:
		return 4
	}
	return 0
}

// Returned implements [walk.Domain].
func (d *domain) Returned(fn *ir.Func, stmt *ir.Node, results []*walk.Value) {
	if i := fn.Returns(ir.Struct); i >= 0 && fn.Is(ir.Deletion) {
		d.doubtAnswer(results[i])
	}
	if d.WiringOnly || fn.Returns(library.Result) < 0 && fn.Returns(ir.Error) < 0 {
		return
	}
	r := d.describeReturn(fn, results)
	r.Early = !stmt.Has(ir.Final)
	d.Emit(&graph.Event{At: d.PlaceOf(stmt.Syntax), Return: r})
}

// doubtAnswer puts in doubt what cannot be read of a struct that is made only for a deleting subject.
// That may be how the helper tells its caller of the deletion.
func (d *domain) doubtAnswer(answer *walk.Value) {
	if answer.Kind != walk.Struct || d.subject == nil || d.Possible(d.subject.Deleting.Not()) {
		return
	}
	for _, name := range answer.Fields() {
		if v := d.Get(answer, name, &otherNode); v.Kind == walk.Unknown && v.Class != ir.Error && !isObject(v) {
			v.From |= graph.FromUnseen
		}
	}
}

func (d *domain) describeReturn(fn *ir.Func, results []*walk.Value) *graph.Return {
	r := &graph.Return{}
	if i := fn.Returns(library.Result); i >= 0 {
		r.Delay, r.Requeue = d.requeues(results[i])
	}
	if i := fn.Returns(ir.Error); i >= 0 && results[i].Kind != walk.Nil {
		err := results[i]
		r.Fails, r.Terminal, r.NotFound = d.IsZero(err).Not(), d.Test(&d.errors.terminal, err), d.Test(&d.errors.notFound, err)
		r.Custom, r.FromRead = d.Test(&d.errors.custom, err), d.Test(&d.errors.fromRead, err)
	}
	return r
}

// requeues gives the conditions that a Result sets RequeueAfter and Requeue. A delay that the
// code computes counts as set, but one that is copied from an unknown Result may be zero.
func (d *domain) requeues(result *walk.Value) (delay, requeue graph.Cond) {
	ofField := func(name string, n *ir.Node, isSet func(*walk.Value) graph.Cond) graph.Cond {
		return d.Fold(result, func(result *walk.Value) graph.Cond {
			if result.Kind == walk.Nil || result.Kind == walk.Struct && !result.Escaped && !result.Has(name) {
				return graph.False
			}
			return d.Fold(d.Get(result, name, n), isSet)
		})
	}
	delay = ofField(library.RequeueAfter, &numberNode, func(v *walk.Value) graph.Cond {
		if v.Kind == walk.Const || v.Kind == walk.Nil || v.Kind == walk.Field && v.Text == library.RequeueAfter || d.WasTestedForZero(v) {
			return d.Truth(v)
		}
		return graph.True
	})
	return delay, ofField(library.Requeue, &boolNode, d.Truth)
}
