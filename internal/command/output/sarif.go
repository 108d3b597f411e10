package output

import (
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/finalizerlint/finalizerlint/internal/command/finding"
	"github.com/finalizerlint/finalizerlint/internal/directive"
	"github.com/finalizerlint/finalizerlint/internal/rule"
)

type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver sarifDriver `json:"driver"`
	} `json:"tool"`
	Invocations []sarifInvocation `json:"invocations"`
	ColumnKind  string            `json:"columnKind"`
	Results     []sarifResult     `json:"results"`
}

type sarifDriver struct {
	Name           string      `json:"name"`
	Version        string      `json:"version"`
	InformationURI string      `json:"informationUri"`
	Rules          []sarifRule `json:"rules"`
}

type sarifText struct {
	Text     string `json:"text"`
	Markdown string `json:"markdown,omitempty"`
}

type sarifRule struct {
	ID               string    `json:"id"`
	ShortDescription sarifText `json:"shortDescription"`
	FullDescription  sarifText `json:"fullDescription"`
	Help             sarifText `json:"help"`
	HelpURI          string    `json:"helpUri"`
}

type sarifInvocation struct {
	Successful    bool                `json:"executionSuccessful"`
	Notifications []sarifNotification `json:"toolExecutionNotifications,omitempty"`
}

type sarifNotification struct {
	Level   string    `json:"level"`
	Message sarifText `json:"message"`
}

type sarifResult struct {
	RuleID    string          `json:"ruleId"`
	RuleIndex int             `json:"ruleIndex"`
	Level     string          `json:"level"`
	Message   sarifText       `json:"message"`
	Locations []sarifLocation `json:"locations"`
	Related   []sarifLocation `json:"relatedLocations,omitempty"`
}

type sarifLocation struct {
	ID       int `json:"id,omitempty"`
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region region `json:"region"`
	} `json:"physicalLocation"`
	Message *sarifText `json:"message,omitempty"`
}

// region counts columns in characters.
type region struct {
	StartLine   int `json:"startLine"`
	StartColumn int `json:"startColumn"`
	EndLine     int `json:"endLine"`
	EndColumn   int `json:"endColumn"`
}

// regionOf keeps to one line: a pull request shows an alert only if all its lines are in the diff.
func regionOf(span finding.Span) region {
	line, before, _ := span.Line()
	column := utf8.RuneCount(before) + 1
	return region{line, column, line, column + utf8.RuneCount(span.Head())}
}

// In a SARIF message, square brackets make a link and braces a placeholder.
var escapeSARIF = strings.NewReplacer("[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func (r *Report) sarif(w io.Writer) error {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	run.Tool.Driver = sarifDriver{Name: directive.Tool, Version: r.Version, InformationURI: rule.Home}
	for _, each := range r.Rules {
		summary, help := sarifText{Text: each.Summary()}, each.Help()
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{each.Name, summary, summary, sarifText{help, help}, each.URL()})
	}
	invocation := sarifInvocation{Successful: len(r.Problems) == 0}
	for _, problem := range r.Problems {
		invocation.Notifications = append(invocation.Notifications, sarifNotification{"error", sarifText{Text: escapeSARIF.Replace(problem.String())}})
	}
	run.Invocations = []sarifInvocation{invocation}

	path := r.fromRepository()
	locate := func(span finding.Span) (location sarifLocation) {
		location.Physical.Artifact.URI = (&url.URL{Path: path(span.File.Path)}).String()
		location.Physical.Region = regionOf(span)
		return location
	}
	for _, f := range r.Findings {
		result := sarifResult{
			RuleID: f.Rule, RuleIndex: slices.IndexFunc(r.Rules, func(each *rule.Rule) bool { return each.Name == f.Rule }),
			Level: f.Severity, Message: sarifText{Text: escapeSARIF.Replace(f.Message)}, Locations: []sarifLocation{locate(f.Span)},
		}
		for i, step := range f.Related {
			location := locate(step.Span)
			location.ID, location.Message = i+1, &sarifText{Text: step.Message}
			result.Related = append(result.Related, location)
			// GitHub shows a related location only if the message links to it.
			result.Message.Text += fmt.Sprintf("\n[%s](%d)", step.Message, location.ID)
		}
		run.Results = append(run.Results, result)
	}
	return writeJSON(w, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}
