package suite

import (
	"cmp"
	"go/token"
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/rule"
)

// SameCause is the text of the related place that stands for a finding which is folded into another.
const SameCause = "the same cause has its effect here too"

// foldByCause keeps the first of the defects that share a cause, with the others as its related places.
func foldByCause(fset *token.FileSet, defects []*rule.Defect) []*rule.Defect {
	slices.SortStableFunc(defects, func(a, b *rule.Defect) int {
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), cmp.Compare(fset.File(a.Node.Pos()).Name(), fset.File(b.Node.Pos()).Name()), cmp.Compare(a.Node.Pos(), b.Node.Pos()))
	})
	leaders := map[string]*rule.Defect{}
	return slices.DeleteFunc(defects, func(d *rule.Defect) bool {
		leader := leaders[d.Cause]
		if leader != nil {
			leader.Trail = append(leader.Trail, rule.Step{Node: d.Node, Text: SameCause})
		} else if d.Cause != "" {
			leaders[d.Cause] = d
		}
		return leader != nil
	})
}
