// Package finalizermismatch reports a finalizer that is added, tested and removed under different names.
package finalizermismatch

import (
	"cmp"
	_ "embed" // for the rule's page
	"fmt"
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/bdd"
	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/patchbody"
	"github.com/finalizerlint/finalizerlint/internal/rule"
)

//go:embed README.md
var doc string

// Rule is the rule.
var Rule = &rule.Rule{Name: "finalizermismatch", Doc: doc, Check: check}

func check(pass *rule.Pass) {
	anywhere := changes{}
	pass.EachWalk(func(w *rule.Walk) {
		for _, e := range w.Events {
			switch {
			case !e.IsAddOrRemove() || e.Edit.Implicit:
			case e.Edit.Name.IsConst():
				anywhere[change{op: e.Edit.Op, name: e.Edit.Name.Text}] = true
				anywhere[change{op: e.Edit.Op, kind: e.Edit.Target.Kind(), constant: true}] = true
			default:
				anywhere[change{op: e.Edit.Op, kind: e.Edit.Target.Kind()}] = true
			}
		}
	})
	pass.EachWalk(func(w *rule.Walk) { ask(w, anywhere) })
}

// change is an add or a removal: of one constant name, or on one kind of any name that is constant, or is not.
type change struct {
	op         graph.Op
	name, kind string
	constant   bool
}

// changes are those that anything in the package makes.
type changes map[change]bool

// addsOnlyComputed reports whether the package adds no constant name to the kind, and yet removes only constant ones.
func (c changes) addsOnlyComputed(kind string) bool {
	return kind != "" && c[change{op: graph.Add, kind: kind}] && !c[change{op: graph.Add, kind: kind, constant: true}] && !c[change{op: graph.Remove, kind: kind}]
}

// may reports whether the package may add, or remove, the name that the edit is about.
func (c changes) may(op graph.Op, edit *graph.Edit) bool {
	return c[change{op: op, name: edit.Name.Text}] || c[change{op: op, kind: edit.Target.Kind()}] || c[change{op: op}]
}

// editedNames are the constant names that a walk adds to and removes from one kind.
type editedNames struct {
	added, removed map[*graph.Operand]*graph.Event
	// other is an edit, or a patch, by which some other name may be added or removed.
	other *graph.Event
}

func namesOf(w *rule.Walk, kind string) *editedNames {
	names := &editedNames{added: map[*graph.Operand]*graph.Event{}, removed: map[*graph.Operand]*graph.Event{}}
	for _, e := range w.Events {
		switch {
		case e.Write != nil && e.Write.Body.Effect != patchbody.None && len(e.Write.Saves) == 0:
			names.other = e
		case e.Edit == nil || e.Edit.Implicit || e.Edit.Target.Kind() != kind && e.Edit.Target.Kind() != "":
		case !e.IsAddOrRemove() && (w.IsCreated(e.At) || !w.IsSaved(e.At)): // on a copy that is new, or only compared
		case !e.Edit.Name.IsConst():
			names.other = e
		case e.Edit.Op == graph.Add:
			names.added[e.Edit.Name] = e
		default:
			names.removed[e.Edit.Name] = e
		}
	}
	return names
}

func ask(w *rule.Walk, anywhere changes) {
	byKind := map[string]*editedNames{}
	for _, events := range w.ByPlace(func(e *graph.Event) bool { return e.IsAddOrRemove() && e.Edit.Name.IsConst() }) {
		e := events[0]
		kind := e.Edit.Target.Kind()
		if byKind[kind] == nil {
			byKind[kind] = namesOf(w, kind)
		}
		names, edited := byKind[kind], e.Edit.Name.Text
		if tested := wrongNameTested(events, names); tested != nil {
			if isSure(w, e, names, false) {
				reportTested(w, e, tested)
			}
		} else if add := cmp.Or(replacedAdd(w, e, names), strandedAdd(w, e, names, anywhere)); add != nil {
			if isSure(w, e, names, true) {
				report(w, e, e.At, add, func(function, object string) string {
					return fmt.Sprintf("%s removes finalizer %q from %s, but the reconciler adds %q, so the object stays terminating; use one name",
						function, edited, object, add.Edit.Name.Text)
				})
			}
		} else if e.Edit.Op == graph.Remove && anywhere.addsOnlyComputed(kind) {
			w.Sure(e.At, &graph.Doubt{Reason: "the package adds a name that is not constant to this kind, and removes only constant ones"})
		} else if forgetsToRemove(w, e, names) && !w.Exempt(e, "other code in the package may remove it", anywhere.may(graph.Remove, e.Edit)) && isSure(w, e, names, true) {
			report(w, e, e.At, nil, func(function, object string) string {
				return fmt.Sprintf("%s adds finalizer %q to %s, but the cleanup never removes it, so the object stays terminating; remove it after the cleanup",
					function, edited, object)
			})
		}
	}
}

// isSure reports whether all edits of the object are in view: with onDeletion, all that a deleting one can meet.
func isSure(w *rule.Walk, e *graph.Event, names *editedNames, onDeletion bool) bool {
	if names.other != nil {
		return w.Sure(e.At, &graph.Doubt{Reason: "another edit has a name that is not constant", At: names.other.At})
	}
	hidden := w.Find(func(call *graph.Event) bool {
		return onDeletion && call.MayEdit(e.Edit.Object()) && call.When(e.Edit.Object().Deleting).Exist()
	})
	return hidden == nil || w.Sure(e.At, hidden.Call.Doubt)
}

// wrongNameTested gives the name whose test decides the edits in place of the edited name's, or nil.
func wrongNameTested(events []*graph.Event, names *editedNames) *graph.Operand {
	e := events[0]
	edit, removes := e.Edit, e.Edit.Op == graph.Remove
	if edit.ResultUsed || !e.When(edit.Was).Exist() || !e.When(edit.Was.Not()).Exist() {
		return nil // the edited name is tested
	}
	for _, name := range e.Paths().Known(edit.Object(), removes) {
		isKnown := func(other *graph.Event) bool {
			return slices.Contains(other.Paths().Known(edit.Object(), removes), name)
		}
		if name.IsConst() && names.added[name] == nil && names.removed[name] == nil && rule.All(events, isKnown) {
			return name
		}
	}
	return nil
}

// replacedAdd gives the add of the name that a reconciler never removes, when it removes e's name in its place.
func replacedAdd(w *rule.Walk, e *graph.Event, names *editedNames) *graph.Event {
	if !w.IsReconcile() || e.Edit.Op != graph.Remove || len(names.added) != 1 || len(w.DeletionTests) == 0 {
		return nil
	}
	deleting := e.When(e.Edit.Object().Deleting)
	for name, add := range names.added {
		if names.removed[name] == nil && add.Edit.Object() == e.Edit.Object() && e.Paths().Always(deleting.Given) && !deleting.Can(graph.OwnAdd) {
			return add
		}
	}
	return nil
}

// strandedAdd gives the add of a name that stays on where e removes one that nothing adds: either nothing in
// the package removes it, or the deletion that passes e ends with it still there.
func strandedAdd(w *rule.Walk, e *graph.Event, names *editedNames, anywhere changes) *graph.Event {
	if !w.IsReconcile() || e.Edit.Op != graph.Remove || anywhere.may(graph.Add, e.Edit) {
		return nil
	}
	for _, add := range w.Events {
		if add.Edit == nil || names.added[add.Edit.Name] != add || add.Edit.Target.Kind() != e.Edit.Target.Kind() {
			continue
		}
		if !anywhere.may(graph.Remove, add.Edit) && !w.Exempt(e, "it swaps an old name for the new", isMigration(w, e, add)) || endsDeletionWith(w, e, add.Edit) {
			return add
		}
	}
	return nil
}

// isMigration reports whether the removal is for a live subject only, or is made together with the add.
func isMigration(w *rule.Walk, e, add *graph.Event) bool {
	return e.Edit.Object() == w.Subject && e.Paths().Always(w.Deleting().Not()) || e.At.Frame == add.At.Frame && e.Edit.Object() == add.Edit.Object() &&
		(e.Before(add) && e.Paths().Then(add).Exist() || add.Before(e) && add.Paths().Then(e).Exist())
}

// endsDeletionWith reports whether a deletion makes the removal e unasked, and then ends with the added name untouched.
func endsDeletionWith(w *rule.Walk, e *graph.Event, add *graph.Edit) bool {
	removesAdded := func(other *graph.Event) bool {
		return other.Edit != nil && other.Edit.Op != graph.Add && (other.Edit.Name == add.Name || other.Edit.Name == nil)
	}
	paths := e.Paths()
	return add.Object() == w.Subject && e.Edit.Object() == w.Subject && paths.Always(w.Deleting()) && !e.Edit.ResultUsed && !paths.Always(e.Edit.Was) &&
		paths.Can(graph.IdleExit) && !paths.Can(graph.RetryExit|graph.Restarts) && paths.Last(removesAdded) == nil &&
		!paths.Reaches(func(other *graph.Event) graph.Cond { return bdd.Const(removesAdded(other)) }) && !slices.Contains(paths.Known(w.Subject, false), add.Name)
}

// forgetsToRemove reports whether a reconciler adds a finalizer to its object, cleans up when that is deleted, and removes nothing.
func forgetsToRemove(w *rule.Walk, e *graph.Event, names *editedNames) bool {
	if !w.IsReconcile() || e.Edit.Object() != w.Subject || len(names.removed) > 0 || names.other != nil {
		return false
	}
	onDeletion := func(matches func(*graph.Event) bool) bool {
		return w.Has(func(other *graph.Event) bool { return matches(other) && other.Paths().Always(w.Deleting()) })
	}
	cleansUp := onDeletion(func(other *graph.Event) bool {
		return other.Kind != graph.Outside && other.Does(graph.Work) != graph.False
	})
	return cleansUp && !w.Exempt(e, "the deletion branch hands over to other code", onDeletion(func(other *graph.Event) bool {
		return other.Kind == graph.Outside || other.Does(graph.OwnWrite) != graph.False && (other.Write == nil || !w.SendsOnlyFinalizers(other))
	}))
}

func reportTested(w *rule.Walk, e *graph.Event, tested *graph.Operand) {
	at, test := e.At, e.ListTestBefore()
	if test != nil {
		at, _ = graph.Meet(e.At, test.At)
	}
	format := "%s tests %s for finalizer %q but removes %q, so the one that it found stays; use one name"
	if e.Edit.Op == graph.Add {
		format = "%s tests %s for finalizer %q but adds %q, so the test does not see what was added; use one name"
	}
	report(w, e, at, test, func(function, object string) string {
		return fmt.Sprintf(format, function, object, tested.Text, e.Edit.Name.Text)
	})
}

func report(w *rule.Walk, e *graph.Event, at graph.Place, other *graph.Event, message func(function, object string) string) {
	defect := w.Report(at, rule.Error, e.At)
	if defect == nil {
		return
	}
	if other != nil {
		w.Explain(defect, other.At, "the other name is here")
	}
	defect.Message = message(defect.Function, w.ObjectIn(defect.Node, e.Edit.Target.Kind()))
}
