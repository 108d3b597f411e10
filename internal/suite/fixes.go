package suite

import (
	"cmp"

	"golang.org/x/tools/go/analysis"

	"github.com/finalizerlint/finalizerlint/internal/rewrite"
	"github.com/finalizerlint/finalizerlint/internal/rule"
)

const unknownShape = "the code has no shape that the fix is sure to leave correct"

// settleFixes works out the edits of each finding's fix, or why it has none.
func (s *suite) settleFixes(pass *analysis.Pass, report *Report) {
	source := rewrite.NewSource(pass)
	report.fixes, report.NoFix = map[*rule.Defect][]analysis.SuggestedFix{}, map[*rule.Defect]string{}
	for _, r := range s.chosen {
		for _, defect := range report.Findings[r.Name] {
			whyNot := defect.NoFix
			if fix := defect.Fix; fix != nil {
				if whyNot = report.whyNeedsFail(fix); whyNot == "" {
					report.fixes[defect] = source.Fix(defect.Node, fix.Title, func(e *rewrite.Editor) bool {
						return rule.All(fix.Needs, func(other *rule.Defect) bool { return other.Fix.Edit(e) }) && fix.Edit(e)
					})
				}
			}
			if r.Fixes && report.fixes[defect] == nil {
				report.NoFix[defect] = cmp.Or(whyNot, unknownShape)
			}
		}
	}
}

// whyNeedsFail says why a fix cannot have the others that it needs, or gives "".
func (r *Report) whyNeedsFail(fix *rule.Fix) string {
	for _, other := range fix.Needs {
		if !r.shown[other] {
			return "it needs the fix of " + other.Rule + ", which is turned off or ignored here"
		}
		if other.Fix == nil {
			return "it needs the fix of " + other.Rule + ", and " + cmp.Or(other.NoFix, unknownShape)
		}
	}
	return ""
}
