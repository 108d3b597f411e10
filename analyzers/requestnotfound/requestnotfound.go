// Package requestnotfound reports a reconciler that fails when the request's own object has gone.
package requestnotfound

import (
	_ "embed" // for the rule's page
	"fmt"

	"github.com/finalizerlint/finalizerlint/internal/rewrite"
	"github.com/finalizerlint/finalizerlint/internal/rule"
)

//go:embed README.md
var doc string

// Rule is the rule, for a suite with options of its own.
var Rule = &rule.Rule{Name: "requestnotfound", Doc: doc, Check: check}

// Analyzer is the rule with the default options.
var Analyzer = rule.Default.Analyzer(Rule)

func check(pass *rule.Pass) {
	for _, defect := range pass.Model.MissingRequests {
		message := fmt.Sprintf("%s returns an error when %s of the request has gone, so each deleted one is retried for ever; return client.IgnoreNotFound(err)",
			defect.Function, defect.Kind)
		pass.Emit(defect.Site, message, rewrite.IgnoreNotFound(pass, defect)...)
	}
}
