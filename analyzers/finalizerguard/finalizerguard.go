// Package finalizerguard reports a finalizer edit under the wrong test.
package finalizerguard

import (
	_ "embed" // for the rule's page
	"fmt"
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/patchbody"
	"github.com/finalizerlint/finalizerlint/internal/rule"
)

//go:embed README.md
var doc string

// Rule is the rule.
var Rule = &rule.Rule{Name: "finalizerguard", Doc: doc, GivesWayTo: []string{"finalizermismatch"}, Check: func(pass *rule.Pass) { pass.EachWalk(ask) }}

// The messages take the function, the finalizer and the object.
const (
	lengthForPresence = "%s adds %s to %s only when the list is empty, so another controller's finalizer keeps it off; " +
		"test for the name with ContainsFinalizer"
	addOnlyIfPresent   = "%s adds %s to %s only when it is already there, so it is never added; invert the test"
	removeOnlyIfAbsent = "%s removes %s from %s only when it is not there, which does nothing; invert the test, or add it if that was meant"
	untestedAppend     = "%s appends %s to %s without testing for it, so it is added again and again; use AddFinalizer"
	removedThenAdded   = "%s adds %s to %s straight after removing it, which changes nothing; one of the two should name another"
)

// change is an add or a removal of one name on one object, wherever it is made.
type change struct {
	op     graph.Op
	name   *graph.Operand
	object *graph.Object
}

func changeOf(e *graph.Event) change { return change{e.Edit.Op, e.Edit.Name, e.Edit.Object()} }

func ask(w *rule.Walk) {
	effective := map[change][]*graph.Event{}
	for _, e := range w.Events {
		if e.IsAddOrRemove() && e.When(e.Edit.Changes).Exist() {
			effective[changeOf(e)] = append(effective[changeOf(e)], e)
		}
	}
	blamed := map[graph.Place]bool{}
	// Of several edits under one wrong test, the last is the one that matters: an old name goes before the new one comes.
	for _, events := range slices.Backward(w.ByPlace((*graph.Event).IsAddOrRemove)) {
		if message := faultOf(w, events, effective[changeOf(events[0])]); message != "" && !isRightElsewhere(w, events[0], effective) {
			report(w, events[0], message, blamed)
		}
	}
	for _, e := range w.Events {
		for i := 1; e.Write != nil && i < len(e.Write.Saves); i++ {
			if removal, add := e.Write.Saves[i-1], e.Write.Saves[i]; undoes(add.Event, removal.Event) && isAlwaysUndone(w, removal.At, add.At) {
				report(w, add.Event, removedThenAdded, blamed)
			}
		}
	}
}

// faultOf gives the message for the edits at one place, or "". Effective are the like edits that can change the list.
func faultOf(w *rule.Walk, events, effective []*graph.Event) string {
	e := events[0]
	switch {
	case len(effective) == 0 && e.Edit.Op == graph.Add:
		return addOnlyIfPresent
	case len(effective) == 0:
		return removeOnlyIfAbsent
	case e.Edit.Op != graph.Add:
		return ""
	case rule.All(effective, func(add *graph.Event) bool { return add.When(add.Edit.Changes).Always(add.Edit.WasEmpty) }):
		if w.Exempt(e, "a JSON patch appends it to a list that is not empty", w.Has(func(other *graph.Event) bool {
			return other.Write != nil && other.Write.Body.Effect == patchbody.Appends
		})) {
			return ""
		}
		return lengthForPresence
	case isUntestedAppend(w, events):
		return untestedAppend
	}
	return ""
}

// isRightElsewhere reports whether the code that holds both a fruitless edit and its test does change a list in another call.
func isRightElsewhere(w *rule.Walk, e *graph.Event, effective map[change][]*graph.Event) bool {
	if len(effective[changeOf(e)]) > 0 {
		return false
	}
	at := e.At
	if test := e.ListTestBefore(); test != nil {
		at, _ = graph.Meet(e.At, test.At)
	}
	if at != e.At && doesMore(w, e) { // the test may be about the helper's other work
		at = e.At
	}
	return w.Exempt(e, "it changes the list in another call", w.Has(func(other *graph.Event) bool {
		return other.IsAddOrRemove() && other.Edit.Op == e.Edit.Op && other.Edit.Name == e.Edit.Name && slices.Contains(effective[changeOf(other)], other) &&
			slices.ContainsFunc(other.At.Chain(), func(p graph.Place) bool { return p.Func == at.Func && p.Syntax == at.Syntax })
	}))
}

// doesMore reports whether the function that makes an edit also saves other changes of the object.
func doesMore(w *rule.Walk, edit *graph.Event) bool {
	return w.Has(func(e *graph.Event) bool {
		return e.Write != nil && e.Write.Source == edit.Edit.Target && e.At.Within(edit.At.Frame) && e.When(e.Write.Altered).Exist()
	})
}

func isUntestedAppend(w *rule.Walk, events []*graph.Event) bool {
	e := events[0]
	repeats := func(add *graph.Event) graph.Paths { return add.When(add.Edit.Changes, add.Edit.Was) }
	if !rule.All(events, func(add *graph.Event) bool { return repeats(add).Exist() }) {
		return false
	}
	sent := w.Has(func(write *graph.Event) bool {
		return write.Write != nil && write.Write.Verb != graph.Handover && len(write.Write.Saves.Where(func(edit *graph.Event) bool { return edit.At == e.At })) > 0
	})
	tidied := w.Has(func(other *graph.Event) bool {
		return other.Edit != nil && other.Edit.Op == graph.Change && other.Edit.Object() == e.Edit.Object()
	})
	return sent && !w.Exempt(e, "another name is tested", len(repeats(e).Known(e.Edit.Object(), false)) > 0) &&
		!w.Exempt(e, "the list is tidied", tidied) && w.Proven(e.At, repeats(e))
}

func undoes(add, removal *graph.Event) bool {
	return removal.Edit.Op == graph.Remove && add.Edit.Op == graph.Add && removal.Edit.Name == add.Edit.Name &&
		removal.At.Frame == add.At.Frame && removal.At != add.At
}

// isAlwaysUndone reports whether no write saves the removal without the add.
func isAlwaysUndone(w *rule.Walk, removal, add graph.Place) bool {
	return !w.Has(func(e *graph.Event) bool {
		saves := func(at graph.Place) graph.Cond {
			return w.AnyOf(e.Write.Saves.Where(func(edit *graph.Event) bool { return edit.At == at }))
		}
		return e.Write != nil && e.When(saves(removal), saves(add).Not()).Exist()
	})
}

// report puts the defect in the function that holds the test, which may be above a helper that edits. A test is blamed once.
func report(w *rule.Walk, e *graph.Event, message string, blamed map[graph.Place]bool) {
	at, test := e.At, e.ListTestBefore()
	if test != nil {
		if blamed[test.At] {
			return
		}
		at, _ = graph.Meet(e.At, test.At)
		blamed[test.At] = true
	}
	defect := w.Report(at, rule.Warning.If(message == removedThenAdded), e.At)
	if defect == nil {
		return
	}
	if test != nil {
		w.Explain(defect, test.At, "the test is here")
	}
	defect.Message = fmt.Sprintf(message, defect.Function, rule.TheFinalizer(e.Edit.Name), w.ObjectIn(defect.Node, e.Edit.Target.Kind()))
}
