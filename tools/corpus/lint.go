package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// target is some packages at one commit.
type target struct{ repo, commit, module, packages string }

// place is in a file whose path is from the repository's root.
type place struct {
	File string
	Line int
}

type finding struct {
	place
	Rule, Message string
	Related       []place
}

type result struct {
	Findings []finding
	Errors   []struct{ Package, Message string }
	dir      string
	took     time.Duration
}

type linter struct {
	clones, work, binary string
	results              map[target]*result
}

func (l *linter) lint(t target) (*result, error) {
	if r := l.results[t]; r != nil {
		return r, nil
	}
	dir, err := l.checkOut(t)
	if err != nil {
		return nil, err
	}
	r := &result{dir: dir}
	args := append([]string{"-C", filepath.Join(dir, t.module), "-format=json"}, strings.Fields(t.packages)...)
	cmd := exec.CommandContext(context.Background(), l.binary, args...) //nolint:gosec // The command under test.
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	start := time.Now()
	out, runErr := cmd.Output()
	r.took = time.Since(start)
	if err := json.Unmarshal(out, r); err != nil {
		return nil, fmt.Errorf("%w: %s", runErr, &stderr)
	}
	for i := range r.Findings {
		f := &r.Findings[i]
		f.File = path.Join(t.module, f.File)
		for j := range f.Related {
			f.Related[j].File = path.Join(t.module, f.Related[j].File)
		}
	}
	l.results[t] = r
	return r, nil
}

var needed = regexp.MustCompile(`(\.go|go\.mod|go\.sum|go\.work|go\.work\.sum|modules\.txt)$`)

// checkOut writes the commit's Go source into the work folder, and leaves the clone as it is.
func (l *linter) checkOut(t target) (string, error) {
	dir, err := filepath.Abs(filepath.Join(l.work, strings.ReplaceAll(t.repo, "/", "+")+"@"+t.commit))
	if _, missing := os.Stat(dir); err != nil || missing == nil {
		return dir, err
	}
	partial := dir + ".partial"
	if err := os.MkdirAll(partial, 0o750); err != nil {
		return "", err
	}
	git := func(stdin string, args ...string) (string, error) {
		cmd := exec.CommandContext(context.Background(), "git", append([]string{"-C", filepath.Join(l.clones, t.repo)}, args...)...) //nolint:gosec // Our own arguments.
		cmd.Env, cmd.Stdin = append(os.Environ(), "GIT_INDEX_FILE="+filepath.Join(partial, ".index")), strings.NewReader(stdin)
		out, err := cmd.CombinedOutput()
		if err != nil {
			err = fmt.Errorf("git %s: %w: %s", args[0], err, out)
		}
		return string(out), err
	}
	if _, err := git("", "read-tree", t.commit); err != nil {
		return "", err
	}
	listing, err := git("", "ls-tree", "-r", "-z", "--name-only", t.commit)
	if err != nil {
		return "", err
	}
	var files strings.Builder
	for name := range strings.SplitSeq(listing, "\x00") {
		if needed.MatchString(name) {
			files.WriteString(name + "\x00")
		}
	}
	// A clone may lack large files. If one of them matters, the linter says so.
	if _, err := git(files.String(), "--work-tree="+partial, "checkout-index", "-f", "-z", "--stdin", "--prefix="+partial+"/"); err != nil {
		fmt.Fprintln(os.Stderr, "corpus:", err)
	}
	return dir, os.Rename(partial, dir)
}

// lines is a range of lines in a file.
type lines struct {
	file        string
	first, last int
}

func (l lines) holds(p place) bool { return p.File == l.file && l.first <= p.Line && p.Line <= l.last }

// function finds "Name" or "Type.Method" in a file.
func (r *result) function(file, name string) (lines, bool) {
	fset := token.NewFileSet()
	syntax, err := parser.ParseFile(fset, filepath.Join(r.dir, file), nil, parser.SkipObjectResolution)
	if err != nil {
		return lines{}, false
	}
	for _, decl := range syntax.Decls {
		fn, ok := decl.(*ast.FuncDecl)
		if !ok {
			continue
		}
		full := fn.Name.Name
		if fn.Recv != nil {
			receiver, _, _ := strings.Cut(types.ExprString(fn.Recv.List[0].Type), "[")
			full = strings.TrimPrefix(receiver, "*") + "." + full
		}
		if full == name {
			return lines{file, fset.Position(fn.Pos()).Line, fset.Position(fn.End()).Line}, true
		}
	}
	return lines{}, false
}
