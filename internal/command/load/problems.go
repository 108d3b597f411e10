package load

import (
	"fmt"
	"go/version"
	"runtime"
	"slices"
	"strings"
)

// Problem is why a package, or with no Package the whole run, could not be analysed.
type Problem struct {
	Package string `json:"package"`
	Message string `json:"message"`
}

func (p Problem) String() string { return strings.TrimPrefix(p.Package+": "+p.Message, ": ") }

// maxProblems is how many of one package's errors are worth showing.
const maxProblems = 10

func (u *unit) listProblems(built string) []string {
	switch {
	case u.Error != nil:
		return []string{strings.TrimPrefix(u.Error.Pos+": "+u.Error.Err, ": ")}
	case !u.DepOnly && u.Module == nil:
		return []string{"it is in no module; name packages of a module, such as ./..., and not files"}
	case !u.DepOnly && !u.firstParty:
		return []string{"it is in module " + u.Module.Path + ", which is not the main module and not named in the first-party setting"}
	case u.firstParty && isNewer(u.goVersion(), built):
		return []string{fmt.Sprintf("its module needs Go %s, but finalizerlint was built with %s; build finalizerlint with the newer Go", u.Module.GoVersion, built)}
	}
	return nil
}

// isNewer compares the language versions of two releases of Go.
func isNewer(release, built string) bool {
	release, _, _ = strings.Cut(release, " ") // experiments follow
	built, _, _ = strings.Cut(built, " ")
	return version.IsValid(built) && version.Compare(version.Lang(release), version.Lang(built)) > 0
}

// isMissing reports whether the go command could not get the package at all.
func (u *unit) isMissing() bool { return u.Error != nil && u.Name == "" }

// problems gives each cause once. What only follows from a missing package is summed up in one line.
func (l *loader) problems(units []*unit) []Problem {
	var (
		problems []Problem
		blocked  []string
		mistyped bool
		said     = map[string]bool{}
	)
	for _, u := range units {
		messages := u.problems
		switch {
		case u.isMissing() && said[u.Error.Err]: // another package of the same module
			continue
		case u.isMissing():
			said[u.Error.Err] = true
		case u.lacksImport && len(u.typeErrors) > 0:
			blocked = append(blocked, u.ImportPath)
		default:
			messages, mistyped = append(messages, u.typeErrors...), mistyped || len(u.typeErrors) > 0
		}
		for _, message := range messages[:min(len(messages), maxProblems)] {
			problems = append(problems, Problem{u.ImportPath, message})
		}
	}
	if slices.Sort(blocked); len(blocked) > 0 {
		problems = append(problems, Problem{Message: "not analysed, for want of a missing package: " + strings.Join(blocked, ", ")})
	}
	if built := runtime.Version(); mistyped && isNewer(l.env.Version, built) {
		problems = append(problems, Problem{Message: fmt.Sprintf(
			"the standard library is that of %s, but finalizerlint was built with %s; if the code compiles, build finalizerlint with the newer Go", l.env.Version, built)})
	}
	return problems
}
