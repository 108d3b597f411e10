// Package unconditionalwrite reports a finalizer write that is sent even when nothing changed.
package unconditionalwrite

import (
	_ "embed" // for the rule's page
	"fmt"

	"github.com/finalizerlint/finalizerlint/internal/rewrite"
	"github.com/finalizerlint/finalizerlint/internal/rule"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

//go:embed README.md
var doc string

// Rule is the rule, for a suite with options of its own.
var Rule = &rule.Rule{Name: "unconditionalwrite", Doc: doc, Check: check}

// Analyzer is the rule with the default options.
var Analyzer = rule.Default.Analyzer(Rule)

func check(pass *rule.Pass) {
	for _, defect := range pass.Model.UnconditionalWrites {
		state, harm := "already there", "a wasted request"
		if defect.Op == walk.Remove {
			state = "already gone"
		}
		if defect.Conflicts {
			harm += " that conflicts after a stale read"
		}
		message := fmt.Sprintf("%s writes %s even when %s is %s, %s; write only if the edit reports a change",
			defect.Function, defect.Object, defect.Finalizer, state, harm)
		pass.Emit(defect.Site, message, rewrite.Guard(pass, defect)...)
	}
}
