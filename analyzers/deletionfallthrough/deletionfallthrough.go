// Package deletionfallthrough reports normal work that an object being deleted can reach.
package deletionfallthrough

import (
	_ "embed" // for the rule's page
	"fmt"

	"github.com/finalizerlint/finalizerlint/internal/model"
	"github.com/finalizerlint/finalizerlint/internal/rule"
)

//go:embed README.md
var doc string

// Rule is the rule, for a suite with options of its own.
var Rule = &rule.Rule{Name: "deletionfallthrough", Doc: doc, Check: check}

// Analyzer is the rule with the default options.
var Analyzer = rule.Default.Analyzer(Rule)

var messages = map[model.Reached]string{
	model.FinalizerAdd: "%s can add a finalizer while %s is being deleted, which the API server refuses; " +
		"add it only when DeletionTimestamp is not set",
	model.LiveWrite: "%s can go on from this test to normal work while %s is being deleted, and so redo what was cleaned up; " +
		"return whenever DeletionTimestamp is set",
	model.UntestedCreate: "%s creates objects without testing whether %s is being deleted, and so fights foreground deletion; " +
		"return when DeletionTimestamp is set",
}

func check(pass *rule.Pass) {
	for _, defect := range pass.Model.Fallthroughs {
		pass.Emit(defect.Site, fmt.Sprintf(messages[defect.Reached], defect.Function, defect.Object))
	}
}
