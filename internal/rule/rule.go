// Package rule is what a rule is written against: the walks of one package, and
// the means to report a defect in them, or a site that cannot be judged.
package rule

import (
	"cmp"
	"go/ast"
	"net/url"
	"regexp"
	"strings"

	"github.com/finalizerlint/finalizerlint/internal/rewrite"
)

// Home is the project's address.
const Home = "https://github.com/finalizerlint/finalizerlint"

// Rule is one class of bug.
type Rule struct {
	Name string
	// Doc is the rule's page: a heading, a one-paragraph summary, and sections.
	Doc string
	// Page is where the rule is described, if not in its own folder.
	Page string
	// GivesWayTo names the rules that have a defect in this one's place when both see the same code.
	GivesWayTo []string
	// After names other rules whose defects this one looks at.
	After []string
	// Fixes is true for a rule that offers fixes.
	Fixes bool
	// Check finds the rule's defects. It runs whether or not the rule is turned on.
	Check func(*Pass)
}

// Summary is the first paragraph of the rule's page, on one line.
func (r *Rule) Summary() string {
	paragraphs := strings.Split(strings.ReplaceAll(r.Doc, "\r", ""), "\n\n")
	return strings.ReplaceAll(paragraphs[1], "\n", " ")
}

// URL is the address of the rule's page.
func (r *Rule) URL() string {
	return Home + "/blob/main/" + cmp.Or(r.Page, "analyzers/"+r.Name+"/README.md")
}

var linkTarget = regexp.MustCompile(`\]\([^)\s]+\.(?:md|go)(?:#[\w-]+)?\)`)

// Help is the rule's page with absolute links, to be read outside the repository.
func (r *Rule) Help() string {
	page, _ := url.Parse(r.URL()) // it is our own
	return linkTarget.ReplaceAllStringFunc(r.Doc, func(link string) string {
		target, err := page.Parse(link[len("](") : len(link)-len(")")])
		if err != nil {
			return link
		}
		return "](" + target.String() + ")"
	})
}

// Defect is one thing that a rule found.
type Defect struct {
	Rule string
	// Node is where it stands. It is nil for a defect that an imported package has reported.
	Node ast.Node
	// Function is the name of the function round Node.
	Function string
	Message  string
	Trail    []Step
	Severity Severity
	// Cause, if not "", is the same for the rule's defects that one change mends. They are shown as one.
	Cause string
	Fix   *Fix
	// NoFix says why there is no fix, if that is not simply the shape of the code.
	NoFix string
	// YieldsTo are other rules' defects in the same code. This one is hidden while any of them is not.
	YieldsTo []*Defect

	// alone is true once a walk has seen the defect with no other to yield to.
	alone bool
}

// Offer gives the defect a fix, unless there is a reason not to.
func (d *Defect) Offer(whyNot, title string, edit func(*rewrite.Editor) bool) {
	if d.NoFix = whyNot; whyNot == "" {
		d.Fix = &Fix{Title: title, Edit: edit}
	}
}

// Step is a place that explains a defect.
type Step struct {
	Node ast.Node
	Text string
}

// Fix mends a defect.
type Fix struct {
	Title string
	// Edit makes the change, and reports whether the code has a shape that allows it.
	Edit func(*rewrite.Editor) bool
	// Needs are other defects that must be mended with this one.
	Needs []*Defect
}

// Unjudged is a site that could not be judged.
type Unjudged struct {
	// Rule is "" if all rules are affected.
	Rule   string
	Node   ast.Node
	Reason string
	// Limit is true if the cause is a limit of the walk's own, and Fatal if a whole function was given up.
	Limit, Fatal bool
}
