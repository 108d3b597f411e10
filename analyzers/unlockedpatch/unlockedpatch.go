// Package unlockedpatch reports a changed finalizer list that is sent with no precondition.
package unlockedpatch

import (
	_ "embed" // for the rule's page
	"fmt"

	"github.com/finalizerlint/finalizerlint/internal/model"
	"github.com/finalizerlint/finalizerlint/internal/rewrite"
	"github.com/finalizerlint/finalizerlint/internal/rule"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

//go:embed README.md
var doc string

// Rule is the rule, for a suite with options of its own.
var Rule = &rule.Rule{Name: "unlockedpatch", Doc: doc, Check: check}

// Analyzer is the rule with the default options.
var Analyzer = rule.Default.Analyzer(Rule)

func check(pass *rule.Pass) {
	for _, defect := range pass.Model.UnlockedPatches {
		pass.Emit(defect.Site, message(defect), rewrite.Lock(pass, defect)...)
	}
}

func message(defect model.UnlockedPatch) string {
	const harm = "a stale read drops another controller's finalizer"
	what, remedy := "with no optimistic lock", "use MergeFromWithOptions with MergeFromWithOptimisticLock"
	switch {
	case defect.ByIndex:
		what, remedy = "by index with no test operation", "test the entry first in the same patch"
	case defect.Style == walk.RawBody || defect.Style == walk.MergeDiff && defect.ByHand:
		what, remedy = "as a whole list with no resourceVersion", "put the resourceVersion in the patch, or in a JSON patch test the list first"
	case defect.Style == walk.MutatePatch:
		what, remedy = "by CreateOrPatch, which takes no lock", "use CreateOrUpdate"
	case defect.Style == walk.PatchHelper:
		what, remedy = "by a patch helper that takes no lock", "send them in a locked patch of their own"
	case defect.Style == walk.StrategicDiff:
		what, remedy = "strategically with no lock, which sends null for the last one", "pass MergeFromWithOptimisticLock"
	}
	return fmt.Sprintf("%s patches the finalizers of %s %s, so %s; %s", defect.Function, defect.Object, what, harm, remedy)
}
