package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"

	"golang.org/x/term"

	"github.com/finalizerlint/finalizerlint/analyzers"
	"github.com/finalizerlint/finalizerlint/internal/rule"
	"github.com/finalizerlint/finalizerlint/internal/suite"
)

// The exit statuses.
const (
	clean = iota
	found
	failed
)

// version is set by the linker in a release.
var version string

func currentVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func run(args []string, stdout, stderr io.Writer) int {
	a, err := parseArguments(args)
	status := clean
	switch {
	case errors.Is(err, flag.ErrHelp):
		a.usage(stdout)
		return clean
	case err != nil:
		err = fmt.Errorf("%w\nRun finalizerlint -h for the flags, and finalizerlint -list for the rules", err)
	case a.version:
		fmt.Fprintln(stdout, "finalizerlint", currentVersion())
	case a.list:
		for _, r := range analyzers.Rules {
			fmt.Fprintf(stdout, "%-20s %s\n", r.Name, r.Summary())
		}
	case a.explain != "":
		err = explain(stdout, a.explain)
	default:
		status, err = (&invocation{arguments: a, stdout: stdout, stderr: stderr}).lint(context.Background())
	}
	if err != nil {
		fmt.Fprintln(stderr, "finalizerlint:", err)
		return failed
	}
	return status
}

func explain(w io.Writer, name string) error {
	r, err := suite.Find(analyzers.Rules, name)
	for _, other := range []*rule.Rule{suite.Directive, suite.Incomplete} {
		if name == other.Name {
			r, err = other, nil
		}
	}
	if err == nil {
		_, err = io.WriteString(w, r.Help())
	}
	return err
}

func hasRule(rules []*rule.Rule, name string) bool {
	return slices.ContainsFunc(rules, func(r *rule.Rule) bool { return r.Name == name })
}
