// Package cleanupnotfound reports a missing object that keeps a finalizer from being removed.
package cleanupnotfound

import (
	_ "embed" // for the rule's page
	"fmt"

	"github.com/finalizerlint/finalizerlint/internal/rule"
)

//go:embed README.md
var doc string

// Rule is the rule, for a suite with options of its own.
var Rule = &rule.Rule{Name: "cleanupnotfound", Doc: doc, Check: check}

// Analyzer is the rule with the default options.
var Analyzer = rule.Default.Analyzer(Rule)

func check(pass *rule.Pass) {
	for _, defect := range pass.Model.MissingOnCleanup {
		verb := "reads"
		if defect.Delete {
			verb = "deletes"
		}
		pass.Emit(defect.Site, fmt.Sprintf(
			"if %s that %s %s here has gone, the finalizer of %s is never removed and it stays terminating; on NotFound, go on to the removal",
			defect.Kind, defect.Function, verb, defect.Blocks))
	}
}
