package main

import (
	"fmt"
	"io"
	"maps"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/tabwriter"
)

type scorer struct {
	*linter
	tables   string
	chosen   *regexp.Regexp
	out      io.Writer
	failures int
}

func (s *scorer) rows(table string) ([]row, error) {
	rows, err := readTable(filepath.Join(s.tables, table+".tsv"))
	return slices.DeleteFunc(rows, func(r row) bool { return !s.chosen.MatchString(table + " " + r["repo"]) }), err
}

// at lints a row's packages at a commit. It gives nil, and counts a failure, if they do not load.
func (s *scorer) at(r row, commit string) *result {
	found, err := s.lint(target{r["repo"], commit, r["module"], r["packages"]})
	if err == nil && len(found.Errors) > 0 {
		err = fmt.Errorf("%s: %s", found.Errors[0].Package, found.Errors[0].Message)
	}
	if err != nil {
		s.failures++
		fmt.Fprintf(s.out, "error\t%s@%.9s: %v\n", r["repo"], commit, err)
		return nil
	}
	return found
}

// tally counts hits and totals by rule and column.
type tally map[[2]string][2]int

func (t tally) add(rule, column string, hit bool) {
	for _, key := range [][2]string{{rule, column}, {"total", column}} {
		counts := t[key]
		if counts[1]++; hit {
			counts[0]++
		}
		t[key] = counts
	}
}

func (t tally) print(w io.Writer, title string, columns ...string) error {
	if len(t) == 0 {
		return nil
	}
	rules := map[string]bool{}
	for key := range t {
		rules[key[0]] = key[0] != "total"
	}
	delete(rules, "total")
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "\n", title)
	for _, column := range columns {
		fmt.Fprint(table, "\t", column)
	}
	for _, rule := range append(slices.Sorted(maps.Keys(rules)), "total") {
		fmt.Fprint(table, "\n", rule)
		for _, column := range columns {
			counts := t[[2]string{rule, column}]
			fmt.Fprintf(table, "\t%d/%d", counts[0], counts[1])
		}
	}
	fmt.Fprint(table, "\n\n")
	return table.Flush()
}

// touching counts the rule's findings that stand in the lines, or have a related place there.
func touching(findings []finding, rule string, in lines) (n int) {
	for _, f := range findings {
		if f.Rule == rule && (in.holds(f.place) || slices.ContainsFunc(f.Related, in.holds)) {
			n++
		}
	}
	return n
}

// caught reports whether the bug is found before upstream's fix, and gone after it. After is nil if there is no fix.
func caught(bug row, before, after *result) (found, cleared bool) {
	in, _ := before.function(bug["file"], bug["function"])
	found = touching(before.Findings, bug["rule"], in) >= bug.number("sites")
	if after == nil {
		return found, true
	}
	now, ok := after.function(bug["file"], bug["function"])
	if !ok {
		in = lines{bug["file"], 0, math.MaxInt}
		now = in
	}
	return found, touching(before.Findings, bug["rule"], in)-touching(after.Findings, bug["rule"], now) >= bug.number("sites")
}

func (s *scorer) recall() error {
	bugs, err := s.rows("bugs")
	if err != nil {
		return err
	}
	score := tally{}
	for _, bug := range bugs {
		before, after, fixed := s.at(bug, bug["before"]), (*result)(nil), bug["after"] != "-"
		if fixed {
			after = s.at(bug, bug["after"])
		}
		found, cleared := false, false
		if before != nil && fixed == (after != nil) {
			found, cleared = caught(bug, before, after)
		}
		if score.add(bug["rule"], bug["grade"], found && cleared); !found || !cleared {
			verdict := map[bool]string{false: "missed", true: "not cleared"}[found]
			fmt.Fprintf(s.out, "%s\t%s %s %s@%.9s %s:%s\n", verdict, bug["grade"], bug["rule"], bug["repo"], bug["before"], bug["file"], bug["line"])
		}
	}
	return score.print(s.out, "bugs caught", "must", "plain", "hard")
}

func (s *scorer) falseAlarms() error {
	rows, err := s.rows("correct")
	if err != nil {
		return err
	}
	score := tally{}
	for _, r := range rows {
		found := s.at(r, r["commit"])
		if found == nil {
			continue
		}
		in, _ := found.function(r["file"], r["function"])
		if r["rule"] == "gaterequeue" {
			in = lines{r["file"], r.number("line") - 3, r.number("line") + 3}
		}
		alarm := slices.ContainsFunc(found.Findings, func(f finding) bool { return f.Rule == r["rule"] && in.holds(f.place) })
		if score.add(r["rule"], "reported", alarm); alarm {
			fmt.Fprintf(s.out, "false alarm\t%s %s@%.9s %s:%s\n", r["rule"], r["repo"], r["commit"], r["file"], r["line"])
		}
	}
	return score.print(s.out, "correct code", "reported")
}

// precision lints whole operators, and holds their findings against the labelled ones.
func (s *scorer) precision() error {
	operators, err := s.rows("operators")
	if err != nil {
		return err
	}
	labelled, err := readTable(filepath.Join(s.tables, "findings.tsv"))
	if err != nil {
		return err
	}
	score := tally{}
	var sets []string
	for _, operator := range operators {
		repo := operator["repo"]
		found, err := s.lint(target{repo, operator["commit"], operator["module"], "./..."})
		if err != nil {
			s.failures++
			fmt.Fprintf(s.out, "error\t%s: %v\n", repo, err)
			continue
		}
		fmt.Fprintf(s.out, "linted\t%s in %.1f s: %d findings, %d errors\n", repo, found.took.Seconds(), len(found.Findings), len(found.Errors))
		for _, e := range found.Errors {
			// A module that cannot be had is the corpus's gap. These are the linter's.
			if strings.Contains(e.Message, "internal error") || strings.Contains(e.Message, "was not analysed") {
				s.failures++
				fmt.Fprintf(s.out, "error\t%s: %s\n", e.Package, e.Message)
			}
		}
		if !slices.Contains(sets, operator["set"]) {
			sets = append(sets, operator["set"])
		}
		labels := slices.DeleteFunc(slices.Clone(labelled), func(r row) bool { return r["repo"] != repo })
		for _, f := range found.Findings {
			i := slices.IndexFunc(labels, func(r row) bool { return r["rule"] == f.Rule && f.place == place{r["file"], r.number("line")} })
			if i < 0 {
				fmt.Fprintf(s.out, "unlabelled\t%s\t%s\t%s\t%d\t%s\n", repo, f.Rule, f.File, f.Line, f.Message)
				continue
			}
			score.add(f.Rule, operator["set"], labels[i]["label"] == "true")
			labels = slices.Delete(labels, i, i+1)
		}
		for _, r := range labels {
			if at := (lines{r["file"], r.number("line"), r.number("line")}); r["label"] == "true" && touching(found.Findings, r["rule"], at) == 0 {
				fmt.Fprintf(s.out, "lost\t%s\t%s\t%s\t%s\n", repo, r["rule"], r["file"], r["line"])
			}
		}
	}
	return score.print(s.out, "true findings", sets...)
}
