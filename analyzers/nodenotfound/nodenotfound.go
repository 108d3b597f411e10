// Package nodenotfound reports a Node whose being gone is treated as a failure.
package nodenotfound

import (
	_ "embed" // for the rule's page
	"fmt"

	"github.com/finalizerlint/finalizerlint/internal/rule"
)

//go:embed README.md
var doc string

// Rule is the rule, for a suite with options of its own.
var Rule = &rule.Rule{Name: "nodenotfound", Doc: doc, Check: check}

// Analyzer is the rule with the default options.
var Analyzer = rule.Default.Analyzer(Rule)

func check(pass *rule.Pass) {
	for _, defect := range pass.Model.MissingNodes {
		harm := "it is retried for ever"
		if defect.Blocks != "" {
			harm += " and the finalizer of " + defect.Blocks + " is never removed"
		}
		pass.Emit(defect.Site, fmt.Sprintf("%s fails when the Node has gone, so %s; test for NotFound and go on without the Node", defect.Function, harm))
	}
}
