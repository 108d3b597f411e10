// Package finalizerwipe reports a finalizer list that is replaced by something not derived from it.
package finalizerwipe

import (
	_ "embed" // for the rule's page
	"fmt"
	"go/ast"
	"go/constant"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/model"
	"github.com/finalizerlint/finalizerlint/internal/patchbody"
	"github.com/finalizerlint/finalizerlint/internal/rewrite"
	"github.com/finalizerlint/finalizerlint/internal/rule"
)

//go:embed README.md
var doc string

// Rule is the rule, for a suite with options of its own.
var Rule = &rule.Rule{Name: "finalizerwipe", Doc: doc, Check: check}

// Analyzer is the rule with the default options.
var Analyzer = rule.Default.Analyzer(Rule)

const harm = "which drops other controllers' finalizers too; remove only this controller's own, with RemoveFinalizer and a locked write"

func check(pass *rule.Pass) {
	for _, defect := range pass.Model.Wipes {
		how := "replaces"
		if defect.ByPatch {
			how = "sends a patch that replaces"
		}
		message := fmt.Sprintf("%s %s the whole finalizer list of %s, %s", defect.Function, how, defect.Object, harm)
		pass.Emit(defect.Site, message, rewrite.RemoveOwn(pass, defect)...)
	}
	pass.Each(func(cursor inspector.Cursor) {
		if isUnsentWipe(pass, cursor) {
			pass.Emit(model.Site{Node: cursor.Node()}, `this patch body sets "finalizers" to null, `+harm)
		}
	}, (*ast.BasicLit)(nil), (*ast.BinaryExpr)(nil))
}

// isUnsentWipe reports whether the cursor is at a whole constant that is a wiping patch, and that no walk saw being sent.
func isUnsentWipe(pass *rule.Pass, cursor inspector.Cursor) bool {
	value := pass.TypesInfo.Types[cursor.Node().(ast.Expr)].Value
	if value == nil || value.Kind() != constant.String {
		return false
	}
	text := constant.StringVal(value)
	if !patchbody.Mentions(text) || pass.Model.JudgedBodies[text] {
		return false
	}
	switch parent := cursor.Parent().Node().(type) {
	case *ast.BinaryExpr, *ast.CaseClause:
		return false // part of a longer text, or compared
	case *ast.CallExpr:
		if callee := typeutil.Callee(pass.TypesInfo, parent); callee != nil && library.Lookup(callee).TakesProse() {
			return false
		}
	}
	body, ok := patchbody.Parse(text)
	return ok && body.Effect == patchbody.Nullifies && !body.Operations && !body.Manifest
}
