// Package kube tells the interpreter what API objects, clients, patches, finalizer lists,
// errors and controller wiring do, and records the events that rules ask about.
package kube

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/scratch"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

// Options say what is known of a root, and what is wanted of its walk.
type Options struct {
	// Primary holds the kinds that a reconciler is wired for, if that is known.
	Primary []string
	// WiringOnly is true if only the graph's controllers are wanted.
	WiringOnly bool
	// Validation is true if the root is a webhook, to be walked on the update that removes a finalizer.
	Validation bool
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

	objects  scratch.Memo[*object]
	inOrder  []*object
	operands scratch.Memo[*graph.Operand]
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
	// queued is the condition that the code has put its key back on a queue.
	queued graph.Cond
	// hasSignals is true once an error has been made that is no failure.
	hasSignals bool
	applies    []application
	// update is the made-up one that the code is looking at, or nil.
	update *update
	wiring
	// edits counts the edits that the walk has run.
	edits int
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
		Options: options, summaries: map[*walk.Summary]digest{},
		names: map[*walk.Value]bool{}, phases: map[string]bool{}, found: map[lookup][]found{},
	}
	d.Walker = walk.New(program, root, d)
	defer d.free()
	d.errors = d.newErrorTests()
	if options.StepLimit > 0 {
		d.Walker.StepLimit = options.StepLimit
	}
	return d.Graph, walk.WithinLimits(d.run)
}

func (d *domain) free() {
	d.Free()
	d.objects.Free()
	d.operands.Free()
	d.errors.free()
}

func (d *domain) run() {
	d.params = d.parameters()
	if d.Callers != nil {
		d.Assume(d.Doubtful(d.Callers))
	}
	if d.Validation {
		d.receiveUpdate()
	}
	if results := d.Run(d.params); d.Here != nil {
		if d.WiringOnly {
			d.startWorkers()
		}
		d.exit(results)
	}
	d.connectListeners()
	d.listInlineWorkers()
	d.markRemovals()
	for _, o := range d.inOrder {
		o.kind()
	}
	if d.subject != nil {
		d.Subject = d.subject.Object
	}
	d.Finish()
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
	o := d.objects.At(v.Key())
	switch {
	case o == nil && v.Type != library.NodeKind:
		return 0
	case o == nil || o.kind() == library.NodeKind:
		return 1
	case o.built && v.Has(library.FinalizersField):
		return 2
	}
	switch edits := d.possibleEdits(o); {
	case slices.ContainsFunc(edits, func(edit graph.Carried) bool { return !d.isMerge(edit.Event) }):
		return 3
	case o.self() == d.subject:
		return 4
	case len(edits) > 0: // a call that saves only these counts as saving nothing, so it may stand for no other
		return 5
	}
	return 0
}
