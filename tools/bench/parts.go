//go:build unix

package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var typecheckFailure = regexp.MustCompile(`\(typecheck\)`)

func (b *bench) lint(flags ...string) command {
	return command{label: strings.Join(append([]string{"finalizerlint"}, flags...), " "), cache: "own", args: slices.Concat([]string{b.linter}, flags, []string{"./..."})}
}

func (b *bench) goList() command {
	return command{label: "go list -deps", cache: "list", args: []string{"go", "list", "-e", "-deps", "./..."}}
}

// golangciWith runs the linters and no others, whatever the project's own settings say.
func (b *bench) golangciWith(linters ...string) command {
	config := filepath.Join(b.scratch, strings.Join(linters, "-")+".yml")
	text := fmt.Sprintf("version: '2'\nrun: {tests: false}\nlinters:\n  default: none\n  enable: [%s]\n", strings.Join(linters, ","))
	if slices.Contains(linters, "finalizerlint") {
		text += "  settings: {custom: {finalizerlint: {type: module}}}\n"
	}
	return command{
		label: "golangci " + strings.Join(linters, "+"), cache: "golangci",
		args:   []string{b.golangci, "run", "--allow-parallel-runners", "--config=" + config, "./..."},
		before: func() error { return os.WriteFile(config, []byte(text), 0o600) },
	}
}

// after gives the commands with a further step ahead of each run.
func after(step func(command) error, commands ...command) []command {
	commands = slices.Clone(commands)
	for i, c := range commands {
		commands[i].before = func() error {
			if c.before != nil {
				return errors.Join(c.before(), step(c))
			}
			return step(c)
		}
	}
	return commands
}

// controllerFile gives the project's first file with a Reconcile method.
func (b *bench) controllerFile() (string, error) {
	found := ""
	project := os.DirFS(b.project)
	err := fs.WalkDir(project, ".", func(path string, entry fs.DirEntry, err error) error {
		if _, nested := fs.Stat(project, path+"/go.mod"); err == nil && entry.IsDir() && (entry.Name() == "vendor" || nested == nil && path != ".") {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		src, err := fs.ReadFile(project, path)
		if bytes.Contains(src, []byte(") Reconcile(")) {
			found = filepath.Join(b.project, path)
			return fs.SkipAll
		}
		return err
	})
	if err == nil && found == "" {
		err = errors.New("the project has no Reconcile method")
	}
	return found, err
}

func (b *bench) states() error {
	file, err := b.controllerFile()
	if err != nil {
		return err
	}
	src, err := os.ReadFile(file) //nolint:gosec // In our own copy.
	if err != nil {
		return err
	}
	empty := func(c command) error { return os.RemoveAll(b.cache(c.cache, "")) }
	edit := func(command) error {
		b.edits++
		return os.WriteFile(file, fmt.Appendf(slices.Clip(src), "\nvar _ = %d\n", b.edits), 0o600) //nolint:gosec // In our own copy.
	}
	commands := []command{b.lint(), b.golangciWith("govet"), b.goList()}
	if err := b.compare("Empty caches", after(empty, commands...)...); err != nil {
		return err
	}
	if err := b.compare("One file edited", after(edit, commands...)...); err != nil {
		return err
	}
	if _, err := b.once(commands[1]); err != nil { // it has yet to see the last edit
		return err
	}
	return b.compare("Nothing changed", commands...)
}

func (b *bench) options() error {
	baseline := filepath.Join(b.scratch, "baseline.json")
	write, read, fix := b.lint("-write-baseline="+baseline), b.lint("-baseline="+baseline), b.lint("-fix")
	write.label, read.label = "finalizerlint -write-baseline", "finalizerlint -baseline"

	// Each run of -fix needs the bugs back.
	originals := map[string][]byte{}
	err := fs.WalkDir(os.DirFS(b.project), ".", func(path string, _ fs.DirEntry, err error) error {
		if err == nil && strings.HasSuffix(path, ".go") && !strings.HasPrefix(path, "vendor/") {
			originals[filepath.Join(b.project, path)], err = fs.ReadFile(os.DirFS(b.project), path)
		}
		return err
	})
	if err != nil {
		return err
	}
	restore := func(command) (err error) {
		for path, src := range originals {
			if now, _ := os.ReadFile(path); !bytes.Equal(now, src) { //nolint:gosec // In our own copy.
				err = errors.Join(err, os.WriteFile(path, src, 0o600))
			}
		}
		return err
	}
	return b.compare("Options", after(restore,
		b.lint(), b.lint("-format=json"), b.lint("-format=sarif"), b.lint("-format=github"), b.lint("-coverage"), write, read, b.lint("-diff"), fix)...)
}

// modules times -all-modules against a run in each module.
func (b *bench) modules() error {
	commands := []command{b.lint("-all-modules")}
	err := fs.WalkDir(os.DirFS(b.project), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || path == ".":
		case entry.IsDir() && (entry.Name() == "vendor" || entry.Name() == "testdata" || strings.ContainsAny(entry.Name()[:1], "._")):
			return fs.SkipDir
		case entry.Name() == "go.mod":
			commands = append(commands, b.lint("-C", filepath.Dir(path)))
		}
		return err
	})
	if err != nil {
		return err
	}
	costs, err := b.medians(commands...)
	if err != nil {
		return err
	}
	var sum cost
	for _, each := range costs[1:] {
		sum = cost{sum.wall + each.wall, sum.cpu + each.cpu, max(sum.peak, each.peak)}
	}
	fmt.Println("Modules")
	sum.print(fmt.Sprintf("the sum of %d runs", len(costs)-1), sum)
	costs[0].print(commands[0].label, sum)
	return nil
}

// drivers times the other two drivers with the dependencies compiled, and nothing analysed yet.
func (b *bench) drivers() error {
	plain := b.golangciWith("govet")
	if _, err := b.once(plain); err != nil {
		return err
	}
	forget := func(c command) error { return os.RemoveAll(b.cache(c.cache, "golangci")) }
	if err := b.compare("golangci-lint, its own cache empty", after(forget, plain, b.golangciWith("govet", "finalizerlint"))...); err != nil {
		return err
	}
	compiled := func(c command) error {
		cache := b.cache(c.cache, "go")
		return errors.Join(os.RemoveAll(cache), os.CopyFS(cache, os.DirFS(b.cache(plain.cache, "go"))))
	}
	return b.compare("go vet, its results not cached", after(compiled,
		command{label: "go vet", cache: "vet", args: []string{"go", "vet", "./..."}},
		command{label: "go vet -vettool", cache: "vet", args: []string{"go", "vet", "-vettool=" + b.linter, "./..."}})...)
}
