// Package finalizerguard reports a finalizer edit under the wrong test.
package finalizerguard

import (
	_ "embed" // for the rule's page
	"fmt"

	"github.com/finalizerlint/finalizerlint/internal/model"
	"github.com/finalizerlint/finalizerlint/internal/rule"
)

//go:embed README.md
var doc string

// Rule is the rule, for a suite with options of its own.
var Rule = &rule.Rule{Name: "finalizerguard", Doc: doc, Check: check}

// Analyzer is the rule with the default options.
var Analyzer = rule.Default.Analyzer(Rule)

var messages = map[model.GuardFault]string{
	model.LengthForPresence: "%s adds %s to %s only when the list is empty, so another controller's finalizer keeps it off; " +
		"test for the name with ContainsFinalizer",
	model.AddOnlyIfPresent:   "%s adds %s to %s only when it is already there, so it is never added; invert the test",
	model.RemoveOnlyIfAbsent: "%s removes %s from %s only when it is not there, which does nothing; invert the test, or add it if that was meant",
	model.UntestedAppend:     "%s appends %s to %s without testing for it, so it is added again and again; use AddFinalizer",
	model.RemovedThenAdded:   "%s adds %s to %s straight after removing it, which changes nothing; one of the two should name another",
}

func check(pass *rule.Pass) {
	for _, defect := range pass.Model.WrongGuards {
		pass.Emit(defect.Site, fmt.Sprintf(messages[defect.Fault], defect.Function, defect.Finalizer, defect.Object))
	}
}
