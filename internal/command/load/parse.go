package load

import (
	"context"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"os"
	"strconv"

	"github.com/finalizerlint/finalizerlint/internal/command/modules"
	"github.com/finalizerlint/finalizerlint/internal/command/skeleton"
)

// parsed is one file. With an error it may still have syntax. Only a first-party file has a survey.
type parsed struct {
	src    []byte
	syntax *ast.File
	survey *skeleton.Survey
	err    error
}

// parseEarly parses the files that the patterns most likely name, until the context ends.
// The go command leaves a core idle. It alone says which files count.
func (l *loader) parseEarly(ctx context.Context) {
	l.early = map[string]parsed{}
	for _, pattern := range l.Patterns {
		dir, ok := modules.Tree(pattern)
		if !ok {
			continue
		}
		for name := range modules.GoFiles(absolute(l.Dir, dir), func(path string) bool { return l.Excludes != nil && l.Excludes(path) }) {
			if ctx.Err() != nil {
				return
			}
			l.early[name] = l.parseFile(name, true)
		}
	}
}

func (l *loader) parseFile(name string, firstParty bool) (file parsed) {
	if file.src, file.err = os.ReadFile(l.env.pathOf(name)); file.err != nil {
		return file
	}
	if replaced, ok := l.Overlay[name]; ok {
		file.src = replaced
	}
	file.syntax, file.err = parser.ParseFile(l.fset, name, file.src, parser.ParseComments|parser.SkipObjectResolution)
	if syntax, ok := errors.AsType[scanner.ErrorList](file.err); ok {
		file.err = syntax[0]
	}
	if firstParty {
		file.survey = skeleton.NewSurvey(file.syntax)
	}
	return file
}

// parse gives a package that is read whole its files, and returns what those of a first-party one ask of their imports.
func (l *loader) parse(u *unit) []skeleton.Demand {
	var demands []skeleton.Demand
	u.sources = map[string][]byte{}
	for _, name := range u.listed.files() {
		file, ok := l.early[name]
		if !ok {
			file = l.parseFile(name, u.firstParty)
		}
		if file.err != nil && u.Error == nil {
			u.problems = append(u.problems, file.err.Error())
		}
		if file.syntax == nil {
			continue
		}
		u.files = append(u.files, file.syntax)
		for _, spec := range file.syntax.Imports {
			written, _ := strconv.Unquote(spec.Path.Value)
			u.imports = append(u.imports, written)
		}
		if u.firstParty {
			u.sources[name], u.size, demands = file.src, u.size.Add(file.survey.Size), append(demands, file.survey.Demand(l.resolver(u)))
		} else {
			dropBodies(file.syntax)
		}
	}
	return demands
}

// dropBodies frees what the type checker will not read.
func dropBodies(file *ast.File) {
	file.Comments = nil
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok {
			fn.Body = nil
		}
	}
}
