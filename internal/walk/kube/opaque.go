package kube

import (
	"slices"
	"strconv"
	"strings"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

// opaque stands in for a call of code that is out of view, or not worth entering.
func (d *domain) opaque(c *walk.Call) []*walk.Value {
	if results := d.guessListCall(c); results != nil {
		return results
	}
	if d.Validation && d.request != nil && d.decode(c) {
		return values(d.Nil)
	}
	d.noteQueueing(c)
	d.noteMerge(c)
	outside := c.Func == nil && c.Stmt.Has(ir.Outside) || c.Func != nil && c.Func.Is(ir.CallsOutside|ir.API)
	doubt, objects := d.doubtOfCall(c)
	if doubt != nil {
		d.Emit(&graph.Event{Call: &graph.Call{Doubt: doubt, Objects: objects, Site: d.isAboutFinalizers(c)}})
	}
	if outside {
		d.Emit(&graph.Event{Kind: graph.Outside})
	}
	if outside || c.Func == nil && len(c.Alternatives) == 0 && (canFail(c) || c.Ref == nil || c.Ref.Text == "") {
		if write := d.handOver(c.Args, &graph.Doubt{Reason: "it is handed to " + calleeName(c) + ", which is not followed", At: d.Place()}); write != nil {
			write.Updates = outside && c.Func == nil && library.IsUpdate(calleeName(c))
		}
	}
	d.lend(c, doubt)
	inner := d.runCallbacks(c)
	results := d.results(c, outside)
	for _, v := range results {
		if v.Class == ir.Error {
			v.From |= inner & graph.FromNotFound // it may be a callback's error
		} else if doubt != nil && (c.Func != nil || v.Class == ir.Bool && !outside) || c.Func != nil && c.Func.Is(ir.Deletion) && !outside || isOfLostValue(c, v) {
			v.From |= graph.FromUnseen
		}
	}
	return results
}

// isOfLostValue reports whether v is a number that a method gives, of a value that the project's own code made and the walk has lost.
// That is no input, which could be anything: it is the code's record of what it has done, such as the status of a step.
func isOfLostValue(c *walk.Call, v *walk.Value) bool {
	return len(c.Alternatives) > 0 && v.Class == ir.Number && (c.Arg(0).From == 0 || c.Arg(0).From.Has(graph.FromRecord))
}

// noteQueueing records what a call that is not entered may add to a queue.
func (d *domain) noteQueueing(c *walk.Call) {
	if c.Callee != nil {
		if adder, ok := modelOf[*enqueuer](c.Callee); ok {
			d.enqueue(adder.queue, nil)
			return
		}
	}
	forEffect := len(c.Results) == 0 || c.Stmt.Has(ir.Unused)
	switch {
	case d.probe != nil:
		d.probe.unfollowed = d.probe.unfollowed || c.Func == nil && forEffect && !d.probe.filtering || c.Func != nil && c.Func.Is(ir.Enqueues|ir.CallsBack|ir.API) && forEffect
	case c.Func != nil && c.Func.Is(ir.Enqueues):
		d.enqueue(d.Nil, nil)
	case d.WiringOnly && c.Func == nil && slices.ContainsFunc(c.Args, func(v *walk.Value) bool { return v.Class == ir.Error }) && slices.ContainsFunc(c.Args, isKey):
		d.noteRetry() // a library deals with the outcome
	}
}

// isAboutFinalizers reports whether a call out of view is known to concern finalizers: by its name, or by one that it is given.
func (d *domain) isAboutFinalizers(c *walk.Call) bool {
	return c.Func == nil && c.Ref != nil && !c.Ref.Has(ir.FirstParty) &&
		(c.Stmt.Has(ir.MayEdit) || c.Stmt.Has(ir.Outside) && slices.ContainsFunc(c.Args, func(v *walk.Value) bool { return d.names[v] }))
}

func calleeName(c *walk.Call) string {
	switch {
	case c.Func != nil:
		return c.Func.Name()
	case c.Ref != nil && c.Ref.Text != "":
		return ir.ShortName(c.Ref.Text)
	case c.Callee != nil && c.Callee.Kind == walk.Field && c.Callee.Text != "[]":
		return c.Callee.Text
	}
	return "a function value"
}

// doubtOfCall says why a call that is not entered may edit or save the finalizers of the objects, or gives nil.
// With no objects, it may do so to any. Third-party code does that only where the library says so.
func (d *domain) doubtOfCall(c *walk.Call) (*graph.Doubt, []*graph.Object) {
	doubt := &graph.Doubt{At: d.Place()}
	switch {
	case c.Func != nil && c.Func.Is(ir.Finalizers):
		doubt.Reason, doubt.Limit = c.Func.Name()+" is not followed", c.Func.Body == nil
		return doubt, nil
	case c.Func != nil && c.Func.Is(ir.CallsBack) && slices.ContainsFunc(c.Args, d.holdsFinalizerCode):
		doubt.Reason, doubt.Limit = c.Func.Name()+" is too large to be followed", true
		return doubt, nil
	case c.Ref == nil && c.Callee.From.Has(graph.FromLimit|graph.FromUnseen):
		doubt.Reason, doubt.Limit = "the function that is called here is not known", c.Callee.From.Has(graph.FromLimit)
		return doubt, nil
	case d.isAboutFinalizers(c):
	case c.Ref != nil && (c.Func != nil || !c.Ref.Has(ir.FirstParty) || len(c.Alternatives) > 0 || isAccessor(c)):
		return nil, nil
	}
	var objects []*graph.Object
	for _, arg := range c.Args {
		d.EachHeld(arg, func(held *walk.Value) {
			if held.Class == library.Object && !d.objectOf(held).built {
				objects = append(objects, d.objectOf(held).Object)
			}
		})
	}
	if len(objects) == 0 {
		return nil, nil
	}
	doubt.Reason = "the object is handed to " + calleeName(c) + ", which has no implementation in view"
	if d.isAboutFinalizers(c) {
		doubt.Reason = "the object is handed to " + calleeName(c) + ", which is not a known helper"
	}
	return doubt, objects
}

// isAccessor reports whether the call has nothing to make a request with, is an object's own method or gives an answer and cannot fail,
// and is not named for finalizers.
func isAccessor(c *walk.Call) bool {
	answers := len(c.Results) > 0 && !canFail(c)
	return (answers || isObject(c.Arg(0))) && !hasContext(c) && !c.Stmt.Has(ir.GivesClient) && !strings.Contains(c.Ref.Text, "Finalizer")
}

func canFail(c *walk.Call) bool {
	return slices.ContainsFunc(c.Results, func(r ir.Node) bool { return r.Class == ir.Error })
}

func hasContext(c *walk.Call) bool {
	return slices.ContainsFunc(c.Args, func(v *walk.Value) bool { return v.Class == ir.Context })
}

func (d *domain) holdsFinalizerCode(v *walk.Value) (found bool) {
	d.EachHeld(v, func(held *walk.Value) {
		if fn := d.Program.Funcs[held.Text]; held.Kind == walk.Func && fn != nil && held.Node.Op != ir.Closure {
			found = found || fn.Is(ir.Finalizers)
		}
	})
	return found
}

// mayChange says whether the call may change its argument number i, and whether only in its status.
func mayChange(c *walk.Call, i int) (changes, onlyStatus bool) {
	callees := c.Alternatives
	if c.Func != nil {
		callees = []*ir.Func{c.Func}
	}
	if len(callees) == 0 {
		return true, false
	}
	for _, fn := range callees {
		changes, onlyStatus = changes || fn.Changes.Has(i), onlyStatus || fn.Changes.HasStatus(i)
	}
	return changes || onlyStatus, !changes
}

// lend records what the callee may do to its arguments. With an editor, that includes their finalizers.
func (d *domain) lend(c *walk.Call, editor *graph.Doubt) {
	keeps := slices.ContainsFunc(c.Results, func(r ir.Node) bool {
		return r.Class == ir.Struct || r.Class == ir.Interface || r.Class == ir.Function
	})
	requests := c.Func != nil && c.Func.Is(ir.API) || c.Func == nil && c.Stmt.Has(ir.Outside) && mayGiveClient(c)
	d.lending = true
	defer func() { d.lending = false }()
	args := c.Args
	if c.Ref != nil && c.Ref.Op == ir.Closure {
		args = slices.Clip(args)
		for _, capture := range c.Callee.Items {
			args = append(args, capture.Value)
		}
	}
	for i, arg := range args {
		changes, onlyStatus := mayChange(c, i)
		if !changes && !requests {
			continue
		}
		d.EachHeld(arg, func(v *walk.Value) {
			if isObject(v) {
				o := d.objectOf(v)
				if requests {
					d.outdate(o)
					o.mayBeFetched = o.mayBeFetched || changes
				}
				if keeps && c.Func == nil {
					o.Kept = true
				}
				if o.Shared = o.Shared || keeps; !changes || keeps && c.Func == nil && !c.Stmt.Has(ir.Outside) {
					return // a library's constructor only keeps it
				}
				d.lendObject(c, o, editor)
			}
			if changes {
				d.disturb(v, onlyStatus)
			}
		})
	}
}

func (d *domain) lendObject(c *walk.Call, o *object, editor *graph.Doubt) {
	ownSetter := o.value == c.Arg(0) && len(c.Results) == 0
	if o.built && !ownSetter && (c.Func == nil || c.Func.Is(ir.Relevant|ir.CallsOutside)) {
		o.built = false // it may have been filled
		o.value.Refill()
	} else if editor != nil && !o.built {
		d.record(o, change{what: changedSpec, when: graph.True, editor: editor})
	}
}

// mayGiveClient reports whether the call is handed an interface besides its receiver. Any may have a client behind it.
func mayGiveClient(c *walk.Call) bool {
	return slices.ContainsFunc(c.Args[min(1, len(c.Args)):], func(v *walk.Value) bool { return v.Class == ir.Interface })
}

// disturb records that code out of view may have changed what v points to.
func (d *domain) disturb(v *walk.Value, onlyStatus bool) {
	if wired, ok := modelOf[*controller](v); ok {
		wired.lose()
	}
	switch {
	case v.Kind == walk.Choice:
		for _, c := range d.Pointees(v) {
			d.disturb(c.Value, onlyStatus)
		}
	case v.Kind == walk.Pointer && v.Node.Has(ir.Metadata) && v.Text == library.FinalizersField:
		d.eachObject(v.X, func(o *object) []*walk.Value {
			d.setFinalizers(o, d.Fresh(&sliceNode, d.finalizers(o)), false)
			return nil
		})
	case isObject(v):
		o := d.objectOf(v)
		if d.note(o, changedStatus); !onlyStatus {
			d.note(o, changedSpec)
		}
		if !o.built && v.Class == library.Object {
			d.ForgetField(v, library.StatusField, &ir.Node{Class: ir.Struct}, graph.FromChange)
		}
	case v.Within != nil && !ir.IsScalar(v.Class):
		if d.Changed(v); v.Kind == walk.Field && v.From.Has(graph.FromStatus) && v.Text != "[]" {
			d.ForgetField(v.X, v.Text, &otherNode, graph.FromChange)
		} else if v.Kind == walk.Pointer {
			d.Forget(v, graph.FromChange)
		}
	case v.Kind == walk.Struct || v.Kind == walk.Pointer:
		d.Forget(v, 0)
	}
}

// runCallbacks runs the function literals that are given to code out of view, and gives the sources of their results.
func (d *domain) runCallbacks(c *walk.Call) (from graph.Source) {
	for _, arg := range c.Args {
		fn := d.Program.Funcs[arg.Text]
		if arg.Kind != walk.Func || fn == nil || fn.IsEntry() || d.Here == nil {
			continue
		}
		run := func() {
			for _, result := range d.InvokeRepeatedly(arg) {
				from |= d.Nth(values(result), 0).From
			}
		}
		switch {
		case fn.Is(ir.Relevant) && arg.Node.Op == ir.Closure, d.WiringOnly && fn.Is(ir.Registers):
			d.Continue(run)
		case fn.Changes != 0 && !fn.Is(ir.Relevant):
			d.When(d.Unknown(), run)
		}
	}
	return from
}

// results gives unknown results, with what can be said of where they come from.
func (d *domain) results(c *walk.Call, outside bool) []*walk.Value {
	results := make([]*walk.Value, len(c.Results))
	name := ""
	if c.Ref != nil {
		name = c.Ref.Text
	}
	for i := range results {
		typed := &c.Results[i]
		var v *walk.Value
		switch {
		case outside:
			if v = d.Fresh(typed); !isObject(v) && !c.Stmt.Has(ir.GivesClient) {
				v.From = graph.FromOutside
			} else if isObject(v) {
				d.objectOf(v).mayBeFetched = true
			}
		case hasContext(c) || name == "" || len(c.Args) == 0 && typed.Class != ir.String && library.PredicatePasses(name) == 0 || typed.Class == library.Object && len(c.Args) > 1:
			v = d.Fresh(typed, c.Args...)
		default:
			v = d.Computed(name+strconv.Itoa(i), typed, c.Args...)
		}
		if v.Class == library.Object && slices.ContainsFunc(c.Args, func(arg *walk.Value) bool { return d.mayBeSourceOf(arg, v) }) {
			d.objectOf(v).mayBeFetched = true
		}
		if !isObject(v) && !ir.IsScalar(v.Class) && !outside {
			v.Within = pointsInto(c)
		}
		d.markResult(c, v, typed, outside)
		results[i] = v
	}
	return results
}

// pointsInto gives the object that the call's results may point into, or nil.
func pointsInto(c *walk.Call) *walk.Value {
	for i, arg := range c.Args {
		aliased := c.Func != nil && (c.Func.Aliases.Has(i) || c.Func.Aliases.HasStatus(i)) ||
			c.Func == nil && (c.Ref == nil || c.Ref.Meaning == library.Unknown)
		if aliased && arg.Within != nil && !ir.IsScalar(arg.Class) {
			return arg.Within
		}
	}
	return nil
}

// isChangeable reports whether code that is given v can add to it or take from it. For that a slice must come by pointer.
func isChangeable(v *walk.Value) bool { return !ir.IsScalar(v.Class) && v.Class != ir.Slice }

func (d *domain) markResult(c *walk.Call, v *walk.Value, typed *ir.Node, outside bool) {
	switch fn := c.Func; {
	case fn != nil && fn.Is(ir.API):
		v.From |= graph.FromChange // whatever it read, the walk did not see
	case typed.Class == ir.Bool && len(c.Args) > 1 && !outside && (fn != nil && fn.Changes != 0 || fn == nil && slices.ContainsFunc(c.Args, isChangeable)):
		v.From |= graph.FromChange // it may say whether it changed something
	case isVerdict(*typed) && !outside && v.Root != nil && !slices.ContainsFunc(c.Args, isActive) && (fn != nil || !v.From.Has(graph.FromConfig)):
		v.From |= graph.FromCheck
	}
	if isVerdict(*typed) {
		v.From &^= graph.FromOld // an object that has not changed can pass
	}
	if typed.Class == ir.Error {
		v.From |= graph.FromError
	} else if c.Ref != nil && c.Ref.Meaning == library.Elapsed || c.Func != nil && c.Func.Is(ir.ComparesTimes) && typed.Class == ir.Bool {
		v.From |= graph.FromTime
	}
}
