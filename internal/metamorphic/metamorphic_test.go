// Package metamorphic_test checks that the linter's verdict on a controller does not depend on how the controller is written.
//
// Each rule has a faulty controller and a correct twin. The test rewrites them in ways that neither add a bug nor mend one,
// lints all the results with the real command, and expects the verdicts to stay the same.
//
// To look at a case, name a folder to keep them in. Its subfolder "generated" is replaced at each run.
//
//	METAMORPHIC_DIR=$PWD/bin/cases go test ./internal/metamorphic
//	bin/finalizerlint -C bin/cases ./generated/unlockedpatch/faulty/closure/...
package metamorphic_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/finalizerlint/finalizerlint/analyzers"
	"github.com/finalizerlint/finalizerlint/internal/testenv"
)

const (
	minRewrites = 60
	// maxUnjudgedPercent is the share of the faulty cases, and of the correct ones, that the linter may say it could not judge.
	maxUnjudgedPercent = 1
)

func TestRewritesKeepVerdicts(t *testing.T) {
	cases := generate(t)
	checkCoverage(t, cases)
	findings, unjudged := lint(t, writeModule(t, cases))

	tallies := map[twin]map[verdict]int{faulty: {}, correct: {}}
	totals := map[twin]int{}
	excuses := map[twin][]string{}
	var failures []string
	for _, c := range cases {
		v, detail := judge(c, findings[c.folder()], unjudged[c.folder()])
		tallies[c.twin][v]++
		totals[c.twin]++
		line := fmt.Sprintf("%s: %s: %s", c, v, detail)
		switch {
		case v == right:
		case v == excused && len(c.rewrites) > 0:
			excuses[c.twin] = append(excuses[c.twin], line)
		default:
			failures = append(failures, line)
		}
	}
	for _, twin := range twins {
		tally := tallies[twin]
		t.Logf("%d %s cases: %d right, %d created, %d lost, %d unjudged",
			totals[twin], twin, tally[right], tally[created], tally[lost], tally[excused])
		if len(excuses[twin])*100 > totals[twin]*maxUnjudgedPercent {
			t.Errorf("more than %d%% of the %s cases are unjudged:\n%s", maxUnjudgedPercent, twin, strings.Join(excuses[twin], "\n"))
		}
	}
	if len(failures) > 0 {
		t.Errorf("%d cases have the wrong verdict:\n%s", len(failures), strings.Join(failures, "\n"))
	}
}

// A verdict says how the linter did on one case.
type verdict string

const (
	right   verdict = "right"
	created verdict = "created"  // There is a finding that should not be there.
	lost    verdict = "lost"     // The planted bug is missed, and the linter does not say that it gave up.
	excused verdict = "unjudged" // The linter says that it gave up, on a correct case or on a bug that it missed.
)

// judge gives the verdict on a case and, unless that is right, what happened.
func judge(c testCase, findings, unjudged []entry) (verdict, string) {
	unwanted, found := findings, false
	if c.twin == faulty {
		if i := slices.IndexFunc(findings, func(e entry) bool { return e.Rule == c.rule }); i >= 0 {
			unwanted, found = slices.Concat(findings[:i], findings[i+1:]), true
		}
	}
	switch {
	case len(unwanted) > 0:
		return created, fmt.Sprint(unwanted)
	case found:
		return right, ""
	case len(unjudged) > 0:
		return excused, fmt.Sprint(unjudged)
	case c.twin == faulty:
		return lost, "no finding, and nothing listed as unjudged"
	default:
		return right, ""
	}
}

// checkCoverage fails the test if a rule has no controllers, or a rewrite is idle.
func checkCoverage(t *testing.T, cases []testCase) {
	t.Helper()
	for _, rule := range analyzers.Rules {
		isOfWebhooks := rule.Name == "deletiondenied" // the rewrites are of reconcilers
		if !isOfWebhooks && !slices.ContainsFunc(controllers, func(c controller) bool { return c.rule == rule.Name }) {
			t.Errorf("the rule %s has no controllers", rule.Name)
		}
	}
	if len(rewrites) < minRewrites {
		t.Errorf("there are %d rewrites, want at least %d", len(rewrites), minRewrites)
	}
	for _, r := range rewrites {
		for _, twin := range twins {
			if !slices.ContainsFunc(cases, func(c testCase) bool { return c.twin == twin && slices.Equal(c.rewrites, []string{r.name}) }) {
				t.Errorf("the rewrite %s applies to no %s controller", r.name, twin)
			}
		}
	}
	t.Logf("%d rules, %d rewrites, %d cases of which %d are pairs", len(controllers), len(rewrites), len(cases), pairCount)
}

// writeModule writes the cases into a module with the dependencies and the api package of testdata, and gives its folder.
func writeModule(t *testing.T, cases []testCase) string {
	t.Helper()
	dir := os.Getenv("METAMORPHIC_DIR")
	if dir == "" {
		dir = t.TempDir()
	} else if err := os.RemoveAll(filepath.Join(dir, casesFolder)); err != nil { //nolint:gosec // The folder is the developer's choice.
		t.Fatal(err)
	}
	fixtures := testenv.Module(t, "testdata")
	for _, name := range []string{"go.mod", "go.sum"} {
		testenv.Write(t, filepath.Join(dir, name), testenv.Read(t, filepath.Join(fixtures, name)))
	}
	for name, source := range testenv.Sources(t, filepath.Join(fixtures, "api")) {
		testenv.Write(t, filepath.Join(dir, "api", name), source)
	}
	for _, c := range cases {
		for name, source := range c.files {
			testenv.Write(t, filepath.Join(dir, c.folder(), name), source)
		}
	}
	return dir
}

// An entry is a finding, which has a message, or an unjudged site, which has a reason.
type entry struct {
	Rule    string `json:"rule"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
	Reason  string `json:"reason"`
}

func (e entry) String() string {
	return fmt.Sprintf("%s:%d: %s%s (%s)", filepath.Base(e.File), e.Line, e.Message, e.Reason, e.Rule)
}

// lint runs the command once over all the cases, and gives what it reports by the case's folder.
func lint(t *testing.T, dir string) (findings, unjudged map[string][]entry) {
	t.Helper()
	outcome := testenv.Run(t, dir, testenv.Build(t, ".", "./cmd/finalizerlint"), "-format=json", "./"+casesFolder+"/...")
	var report struct {
		Findings []entry `json:"findings"`
		Unjudged []entry `json:"unjudged"`
		Errors   []struct {
			Package string `json:"package"`
			Message string `json:"message"`
		} `json:"errors"`
	}
	if err := json.Unmarshal([]byte(outcome.Stdout), &report); err != nil {
		t.Fatalf("%s: exit status %d: %v\n%s", outcome.Command, outcome.Status, err, outcome.Stderr)
	}
	for _, e := range report.Errors {
		t.Errorf("%s: %s", e.Package, e.Message)
	}
	if len(report.Errors) > 0 {
		t.FailNow()
	}
	return byCase(t, report.Findings), byCase(t, report.Unjudged)
}

// byCase groups entries by the folder of their case.
func byCase(t *testing.T, entries []entry) map[string][]entry {
	t.Helper()
	const depth = 4 // generated/RULE/TWIN/REWRITES
	groups := map[string][]entry{}
	for _, e := range entries {
		parts := strings.Split(filepath.ToSlash(e.File), "/")
		if len(parts) <= depth || parts[0] != casesFolder {
			t.Errorf("reported outside any case, in %s: %s", e.File, e)
			continue
		}
		folder := strings.Join(parts[:depth], "/")
		groups[folder] = append(groups[folder], e)
	}
	return groups
}
