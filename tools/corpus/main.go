// Corpus scores finalizerlint on the commits of public operators that the tables in corpus/ list.
// It lints their source, and never compiles or runs it. See docs/accuracy.md.
package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "corpus:", err)
		os.Exit(1)
	}
}

func run() error {
	cache, err := os.UserCacheDir()
	if err != nil {
		return err
	}
	l := &linter{results: map[target]*result{}}
	flag.StringVar(&l.clones, "clones", "", "`folder` with a git clone of each repository, as OWNER/NAME")
	flag.StringVar(&l.work, "work", filepath.Join(cache, "finalizerlint-corpus"), "`folder` that keeps the checked-out commits")
	flag.StringVar(&l.binary, "linter", "finalizerlint", "the `command` to score")
	tables := flag.String("tables", "corpus", "`folder` of the tables")
	only := flag.String("only", "", "score only the rows whose table and repository, as in \"bugs owner/name\", match this `regexp`")
	flag.Parse()
	if l.clones == "" {
		return fmt.Errorf("name the folder of clones: make corpus CLONES=DIR")
	}
	chosen, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	s := &scorer{linter: l, tables: *tables, chosen: chosen, out: os.Stdout}
	for _, score := range []func() error{s.recall, s.falseAlarms, s.precision} {
		if err := score(); err != nil {
			return err
		}
	}
	if s.failures > 0 {
		return fmt.Errorf("%d commits could not be linted", s.failures)
	}
	return nil
}
