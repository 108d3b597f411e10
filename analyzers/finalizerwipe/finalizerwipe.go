// Package finalizerwipe reports a finalizer list that is replaced by something not derived from it.
package finalizerwipe

import (
	_ "embed" // for the rule's page
	"fmt"
	"go/ast"
	"go/constant"
	"slices"

	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/patchbody"
	"github.com/finalizerlint/finalizerlint/internal/rewrite"
	"github.com/finalizerlint/finalizerlint/internal/rule"
)

//go:embed README.md
var doc string

// Rule is the rule.
var Rule = &rule.Rule{Name: "finalizerwipe", Doc: doc, Fixes: true, Check: check}

const harm = "which drops other controllers' finalizers too; remove only this controller's own, with RemoveFinalizer and a locked write"

func check(pass *rule.Pass) {
	// sent holds the text of each constant patch that a walk saw being sent.
	sent := map[string]bool{}
	pass.EachWalk(func(w *rule.Walk) {
		for _, e := range w.Events {
			if e.Write != nil {
				sent[e.Write.Text] = sent[e.Write.Text] || !e.Write.Body.Bare
				askStored(w, e)
				askBody(w, e)
				askOverwrite(w, e)
			}
		}
	})
	for _, text := range pass.Lowered.Texts {
		if isUnsentWipe(pass, text, sent) {
			pass.ReportNode(text, `this patch body sets "finalizers" to null, `+harm)
		}
	}
}

// askStored reports the lists that are replaced in an object that the write then sends.
func askStored(w *rule.Walk, e *graph.Event) {
	write := e.Write
	if write.Verb == graph.Create && write.Style == graph.WholeObject || write.Style == graph.Applied {
		return
	}
	for _, edit := range write.Saves {
		switch {
		case edit.Edit.Op >= graph.Wipe && w.Exempt(edit.Event, "it is a new object, which is created if it is not there", w.IsCreated(edit.At)):
		case edit.Edit.Op == graph.Change && !edit.Edit.Given:
			w.Sure(edit.At, &graph.Doubt{Reason: "the finalizers are set to a list that cannot be read"})
		case edit.Edit.Op != graph.Wipe || isForcedRemoval(w, e):
		case write.Verb == graph.Handover && (write.Updates || isMeantAsRemoval(edit.Event)):
			if w.Proven(edit.At, e.When(edit.When, edit.Edit.Was)) {
				reportStored(w, e, edit.Event)
			}
		case write.Verb == graph.Handover:
			w.Sure(edit.At, write.Editor)
		case write.Style != graph.Unreadable && w.Proven(edit.At, e.When(edit.When, edit.Edit.Was)):
			reportStored(w, e, edit.Event)
		}
	}
}

// isMeantAsRemoval reports whether the list is replaced once one name has been found in it. That is to be saved, whoever gets the object.
func isMeantAsRemoval(edit *graph.Event) bool {
	return len(edit.Paths().Known(edit.Edit.Object(), true)) > 0
}

func reportStored(w *rule.Walk, e, edit *graph.Event) {
	at := edit.At
	if edit.Edit.Given && at.Caller.Valid() {
		at = at.Caller
	}
	defect := report(w, e, at, "replaces", edit.At)
	if defect == nil || e.Write.Verb == graph.Handover || w.Syntax(edit.At) != defect.Node {
		return
	}
	own := ownName(w, edit)
	if !own.IsConst() {
		defect.NoFix = "it is not known which finalizer is this controller's own"
		return
	}
	then, whyNot := w.Followup(edit, e, !slices.Contains(edit.Paths().Known(edit.Edit.Object(), true), own))
	defect.Offer(whyNot, "Remove only this controller's finalizer", func(editor *rewrite.Editor) bool { return editor.RemoveOwn(defect.Node, own.Text, then) })
}

// ownName gives the one finalizer that the walk adds to, or finds on, the edit's object. It gives nil if the code names any other.
func ownName(w *rule.Walk, edit *graph.Event) *graph.Operand {
	names := edit.Paths().Known(edit.Edit.Object(), true)
	for _, e := range w.Events {
		if e.Edit != nil && e.Edit.Op == graph.Add && e.Edit.Object() == edit.Edit.Object() {
			names = append(names, e.Edit.Name)
		}
	}
	if names = slices.Compact(names); len(names) != 1 || !rule.All(edit.Edit.Object().Finalizers, func(f graph.Presence) bool { return f.Name == names[0] }) {
		return nil
	}
	return names[0]
}

// askBody reports a raw patch that replaces the list.
func askBody(w *rule.Walk, e *graph.Event) {
	body, at := e.Write.Body, e.Complete()
	if e.Write.Style == graph.Unreadable || !body.Effect.Wipes() || body.Bare ||
		w.Exempt(e, "a strategic patch merges the entries", e.Write.Style == graph.RawStrategic && body.Effect != patchbody.Nullifies) ||
		w.Exempt(e, "the patch tests the list first", body.Tested) || w.Exempt(e, "it is a whole manifest", body.Manifest && e.Write.Verb == graph.Handover) ||
		isForcedRemoval(w, e) || !w.Sure(at, doubtOfSending(e, at)) {
		return
	}
	if defect := report(w, e, at, "sends a patch that replaces", e.At); defect != nil {
		w.Explain(defect, at.Caller, "in this call")
	}
}

// doubtOfSending says why the patch may never be sent to an object with other finalizers, or gives nil.
// A function that looks at the list for itself does not count on its callers to have done so.
func doubtOfSending(write *graph.Event, at graph.Place) *graph.Doubt {
	test := write.Paths().Last(func(e *graph.Event) bool {
		return e.Test != nil && e.Test.Form == graph.IsPresent && e.At.Frame == at.Frame
	})
	if test == nil {
		return write.Paths().Doubt()
	}
	return write.Paths().DoubtSince(test)
}

// askOverwrite reports an Update of an object that has taken only its resourceVersion from the live one.
func askOverwrite(w *rule.Walk, e *graph.Event) {
	overwrite := e.Write.Overwrites
	if overwrite == nil || e.Write.Loss != 0 || len(e.Write.Saves) > 0 || !e.When(overwrite.When).Exist() {
		return
	}
	at, severity := e.At, overwriteSeverity(w, e.Write)
	if overwrite.Stamped.Valid() {
		at, _ = graph.Meet(overwrite.Stamped, e.At)
	}
	if severity == rule.Strict && overwrite.Doubt != nil || !w.Sure(at, overwrite.Doubt) {
		return
	}
	if defect := w.Report(at, severity); defect != nil {
		w.Explain(defect, overwrite.Stamped, "it takes the resourceVersion here")
		w.Explain(defect, e.At, "it is sent here")
		defect.Message = fmt.Sprintf("%s updates a live object with one that has its resourceVersion but not its finalizers, which drops any that other controllers have added; "+
			"copy the finalizers too, or edit the live object", defect.Function)
	}
}

// overwriteSeverity goes by how likely the object is to have another controller's finalizer. Cloud controllers put
// them on some Services, and few controllers on what another has created for itself.
func overwriteSeverity(w *rule.Walk, write *graph.Write) rule.Severity {
	creates := func(e *graph.Event) bool {
		return e.Kind == graph.Outside || e.Write != nil && e.Write.Verb == graph.Create && (e.Write.Kind == write.Kind || e.Write.Kind == "")
	}
	if write.Kind == library.ServiceKind || write.Overwrites.Generic || w.IsReconcile() && !w.Has(creates) {
		return rule.Warning
	}
	return rule.Strict
}

// report gives a warning where a cleanup frees other objects by force, as that is often meant.
func report(w *rule.Walk, e *graph.Event, at graph.Place, how string, about graph.Place) *rule.Defect {
	defect := w.Report(at, rule.Warning.If(e.Does(graph.OwnWrite) == graph.False && w.Subject != nil && e.Paths().Always(w.Deleting())), about)
	if defect != nil {
		w.Explain(defect, e.Write.Made, "the patch is made here")
		if e.Write.Verb != graph.Handover || e.Write.Body.Effect != patchbody.None {
			w.Explain(defect, e.At, "it is sent here")
		}
		defect.Message = fmt.Sprintf("%s %s the whole finalizer list of %s, %s", defect.Function, how, w.ObjectIn(defect.Node, e.Write.Kind), harm)
	}
	return defect
}

// isForcedRemoval reports whether code that no reconciler reaches deletes the object too, as an uninstaller does.
func isForcedRemoval(w *rule.Walk, write *graph.Event) bool {
	return w.Exempt(write, "a forced removal, which deletes the object too", !w.IsReconcile() && w.Has(func(e *graph.Event) bool {
		return e.Read != nil && e.Read.Verb == graph.Delete && (e.Read.Object == write.Write.Object || e.Read.Kind == write.Write.Kind)
	}))
}

// isUnsentWipe reports whether a constant is a wiping patch that no walk saw being sent.
func isUnsentWipe(pass *rule.Pass, e ast.Expr, sent map[string]bool) bool {
	text := constant.StringVal(pass.TypesInfo.Types[e].Value)
	if body, ok := patchbody.Parse(text); !ok || sent[text] || body.Effect != patchbody.Nullifies || body.Operations || body.Manifest {
		return false
	}
	path, _ := astutil.PathEnclosingInterval(pass.FileAt(e.Pos()), e.Pos(), e.End())
	switch parent := path[slices.Index(path, ast.Node(e))+1].(type) {
	case *ast.BinaryExpr, *ast.CaseClause:
		return false // part of a longer text, or compared
	case *ast.CallExpr:
		callee := typeutil.Callee(pass.TypesInfo, parent)
		return callee == nil || !library.Lookup(callee).TakesProse()
	}
	return true
}
