package kube

import (
	"github.com/finalizerlint/finalizerlint/internal/bdd"
	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

// What a framework does before it calls the root, and with what the root returns.

func (d *domain) parameters() []*walk.Value {
	root := d.Root
	params := make([]*walk.Value, len(root.Params))
	for i := range root.Params {
		v := d.Fresh(&root.Params[i])
		switch params[i], v.Given = v, true; {
		case i == 0 && root.Method && !isObject(v):
			v.From = graph.FromConfig
		case root.Role == library.EventHandler && (isObject(v) || v.Class == ir.Interface):
			d.objectOf(v).Cached = true
		case isObject(v):
			d.objectOf(v)
		case root.IsEntry() && v.Class == ir.String:
			v.From = graph.FromRequest // the key, or a part of it
		default:
			v.From = graph.FromParam
		}
	}
	if root.IsEntry() && root.Contract.Request != library.NoRequest {
		d.receive(params[len(params)-1-root.Contract.Request], root.Contract)
	}
	return params
}

// receive starts the walk of an entry that is given the request, or the object.
func (d *domain) receive(request *walk.Value, contract *library.Contract) {
	if request.NonZero = !contract.MayBeNil; request.Class != library.Object {
		request.From, d.request = graph.FromRequest, request
		return
	}
	d.subject = d.objectOf(request)
	d.subject.Cached = contract.Cached
	switch {
	case contract.MayBeNil:
		d.Gone = d.IsZero(request)
		d.Assume(d.And(d.Gone, d.subject.Deleting).Not())
	case contract.Live:
		d.Assume(d.testDeletion(d.subject).Not())
	case contract.Finalizes:
		d.Assume(d.testDeletion(d.subject))
	}
}

// exit ends the paths on which the root returns.
func (d *domain) exit(results []*walk.Value) {
	outcome := d.describeReturn(d.Root, results)
	switch contract := d.Root.Contract; {
	case contract != nil:
		dropped := d.Or(bdd.Const(contract.DropsErrors), d.And(bdd.Const(contract.DropsNotFound), outcome.NotFound))
		if outcome.Terminal = d.Or(outcome.Terminal, d.And(outcome.Fails, dropped)); contract.Finalizes {
			err := d.errorOf(results)
			d.When(d.Or(d.IsZero(err), d.Test(&d.errors.normal, err)), d.release)
		}
	case d.Root.IsLiteral():
		d.handOver(results, nil)
	default:
		d.handOver(results, nil)
		d.handOver(d.params, d.Callers)
	}
	d.loseControllersIn(results)
	d.loseControllersIn(d.params)
	d.Emit(&graph.Event{Kind: graph.Exit, Return: outcome})
}

// release is the framework's removal of its own finalizer from the subject.
func (d *domain) release() {
	o := d.copyObject(d.subject, &ir.Node{Syntax: d.Root.Syntax})
	d.emitEdit(o, &graph.Edit{Op: graph.Remove, Name: d.operand(d.Fresh(&stringNode)), Changes: graph.True, Was: graph.True, Implicit: true})
	d.send(&graph.Write{Verb: graph.Patch, Style: graph.MutateUpdate, Locked: graph.True, Saves: d.possibleEdits(o)}, o)
}

// Returned implements [walk.Domain].
func (d *domain) Returned(fn *ir.Func, stmt *ir.Node, results []*walk.Value) {
	if i := fn.Returns(ir.Struct); i >= 0 && fn.Is(ir.Deletion) && !d.Validation {
		d.doubtAnswer(results[i])
	}
	if d.WiringOnly || fn.Returns(library.Result) < 0 && fn.Returns(ir.Error) < 0 && (fn != d.Root || !fn.IsEntry()) {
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
	r := &graph.Return{Queued: d.queued}
	if i := fn.Returns(library.Result); i >= 0 {
		r.Delay, r.Requeue = d.requeues(results[i])
	}
	if i := fn.Returns(ir.Error); i >= 0 && results[i].Kind != walk.Nil {
		err := results[i]
		r.Fails, r.Terminal, r.NotFound = d.IsZero(err).Not(), d.Test(&d.errors.terminal, err), d.Test(&d.errors.notFound, err)
		if r.Custom, r.FromRead = d.Test(&d.errors.custom, err), d.Test(&d.errors.fromRead, err); d.hasSignals {
			d.readSignals(r, err)
		}
	} else if d.Validation && fn == d.Root && i < 0 {
		r.Fails = d.admits(results[0]).Not()
	}
	return r
}

// readSignals corrects a return for the errors that are no failures: requests for a retry, and events.
func (d *domain) readSignals(r *graph.Return, err *walk.Value) {
	requeue, event := d.Test(&d.errors.requeue, err), d.Test(&d.errors.event, err)
	r.Fails = d.And(r.Fails, requeue.Not(), d.And(event, d.Test(&d.errors.normal, err)).Not())
	r.Queued, r.Terminal = d.Or(r.Queued, requeue), d.And(r.Fails, d.Or(r.Terminal, event))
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
