//go:build unix

// Bench times finalizerlint beside golangci-lint and the go command. See docs/performance.md.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// bench works on a copy of the project, and with caches of its own.
type bench struct {
	linter, golangci string
	scratch, project string
	runs             int
	edits            int
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() (err error) {
	b := &bench{}
	flag.StringVar(&b.linter, "linter", "finalizerlint", "the `command` to time")
	flag.StringVar(&b.golangci, "golangci", "golangci-lint", "a golangci-lint `command`; the drivers part needs the plugin in it")
	flag.IntVar(&b.runs, "runs", 5, "how many `runs` give a median; a run of over a minute stands alone")
	project := flag.String("project", "../example", "`folder` of the module to lint")
	parts := flag.String("parts", "states,growth", "comma-separated `parts`: states, options, modules, drivers, scale, growth")
	flag.Parse()

	if b.scratch, err = os.MkdirTemp("", "finalizerlint-bench"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.scratch)) }()
	b.project = filepath.Join(b.scratch, "project")
	if err := b.prepare(*project); err != nil {
		return err
	}
	for name := range strings.SplitSeq(*parts, ",") {
		part := map[string]func() error{
			"states": b.states, "options": b.options, "modules": b.modules, "drivers": b.drivers, "scale": b.scale, "growth": b.growth,
		}[name]
		if part == nil {
			return fmt.Errorf("unknown part %q", name)
		}
		if err := part(); err != nil {
			return err
		}
	}
	return nil
}

// prepare copies the project, so that it can be edited, and downloads its modules.
func (b *bench) prepare(project string) error {
	if err := os.CopyFS(b.project, os.DirFS(project)); err != nil {
		return err
	}
	_, err := b.once(b.goList())
	return err
}
