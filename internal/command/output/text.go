package output

import (
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/finalizerlint/finalizerlint/internal/command/finding"
	"github.com/finalizerlint/finalizerlint/internal/rule"
)

// Terminal attributes.
const (
	bold   = "1"
	faint  = "2"
	red    = "31"
	yellow = "33"
	cyan   = "36"
)

func (r *Report) paint(attribute, text string) string {
	if !r.Colour {
		return text
	}
	return "\x1b[" + attribute + "m" + text + "\x1b[0m"
}

// printable keeps the user's text from breaking a line or steering the terminal.
func printable(text string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsControl(c) && c != '\t' {
			return utf8.RuneError
		}
		return c
	}, text)
}

func (r *Report) position(span finding.Span) string {
	at := r.positionOf(span)
	return fmt.Sprintf("%s:%d:%d:", printable(at.File), at.Line, at.Column)
}

func (r *Report) text(w io.Writer) error {
	var out strings.Builder
	for _, f := range r.Findings {
		r.describe(&out, f)
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func (r *Report) describe(out *strings.Builder, f finding.Finding) {
	fmt.Fprintf(out, "%s %s %s\n", r.paint(bold, r.position(f.Span)), printable(f.Message), r.paint(cyan, "("+f.Rule+")"))
	if r.Terminal {
		_, before, from := f.Line()
		lead := strings.TrimLeftFunc(string(before), unicode.IsSpace)
		colour := yellow
		if f.Severity == rule.Error.String() {
			colour = red
		}
		fmt.Fprintf(out, "    %s\n    %s%s\n", printable(lead+string(from)),
			strings.Repeat(" ", utf8.RuneCountInString(lead)), r.paint(colour, strings.Repeat("^", utf8.RuneCount(f.Head()))+" "+f.Severity))
	}
	for _, step := range f.Related {
		fmt.Fprintf(out, "    %s %s\n", r.paint(faint, r.position(step.Span)), step.Message)
	}
	if r.Terminal {
		out.WriteByte('\n')
	}
}

var (
	escapeMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// github prints one annotation a finding. GitHub shows only the first ten of a
// step on the diff, so each message starts the trail with its own place for the log.
func (r *Report) github(w io.Writer) error {
	var out strings.Builder
	path := r.fromRepository()
	for _, f := range r.Findings {
		at := regionOf(f.Span)
		lines := []string{f.Message, fmt.Sprintf("%s:%d", path(f.File.Path), at.StartLine)}
		for _, step := range f.Related {
			lines = append(lines, fmt.Sprintf("%s:%d: %s", path(step.File.Path), regionOf(step.Span).StartLine, step.Message))
		}
		fmt.Fprintf(&out, "::%s file=%s,line=%d,endLine=%d,col=%d,endColumn=%d,title=%s::%s\n",
			f.Severity, escapeProperty.Replace(path(f.File.Path)), at.StartLine, at.EndLine, at.StartColumn, at.EndColumn, f.Rule, escapeMessage.Replace(strings.Join(lines, "\n")))
	}
	for _, problem := range r.Problems {
		fmt.Fprintf(&out, "::error title=%s::%s\n", escapeProperty.Replace(strings.TrimSpace("not analysed "+problem.Package)), escapeMessage.Replace(problem.Message))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// NoFixText gives a line for each finding that has no fix although its rule has fixes.
func (r *Report) NoFixText() string {
	var out strings.Builder
	for _, f := range r.Findings {
		if f.NoFix != "" {
			fmt.Fprintf(&out, "%s no fix for %s: %s\n", r.position(f.Span), f.Rule, printable(f.NoFix))
		}
	}
	return out.String()
}
