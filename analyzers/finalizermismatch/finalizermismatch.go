// Package finalizermismatch reports a finalizer that is added, tested and removed under different names.
package finalizermismatch

import (
	_ "embed" // for the rule's page
	"fmt"

	"github.com/finalizerlint/finalizerlint/internal/model"
	"github.com/finalizerlint/finalizerlint/internal/rule"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

//go:embed README.md
var doc string

// Rule is the rule, for a suite with options of its own.
var Rule = &rule.Rule{Name: "finalizermismatch", Doc: doc, Check: check}

// Analyzer is the rule with the default options.
var Analyzer = rule.Default.Analyzer(Rule)

func check(pass *rule.Pass) {
	for _, defect := range pass.Model.Mismatches {
		pass.Emit(defect.Site, message(defect))
	}
}

func message(m model.Mismatch) string {
	switch {
	case m.Other == "":
		return fmt.Sprintf("%s adds finalizer %q to %s, but the cleanup never removes it, so the object stays terminating; remove it after the cleanup",
			m.Function, m.Edited, m.Object)
	case m.Op == walk.Add:
		return fmt.Sprintf("%s tests %s for finalizer %q but adds %q, so the test does not see what was added; use one name",
			m.Function, m.Object, m.Other, m.Edited)
	case m.Tested:
		return fmt.Sprintf("%s tests %s for finalizer %q but removes %q, so the one that it found stays; use one name",
			m.Function, m.Object, m.Other, m.Edited)
	}
	return fmt.Sprintf("%s removes finalizer %q from %s, but the reconciler adds %q, so the object stays terminating; use one name",
		m.Function, m.Edited, m.Object, m.Other)
}
