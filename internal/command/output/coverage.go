package output

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/finalizerlint/finalizerlint/internal/command/finding"
)

type jsonUnjudged struct {
	Rule string `json:"rule"`
	jsonPosition
	Function string `json:"function"`
	Reason   string `json:"reason"`
}

type jsonCoverage struct {
	Sites       int              `json:"sites"`
	Judged      int              `json:"judged"`
	Controllers []jsonController `json:"controllers"`
}

type jsonController struct {
	jsonPosition
	Function      string          `json:"function"`
	Kind          string          `json:"kind"`
	Framework     string          `json:"framework"`
	Finalizers    []jsonFinalizer `json:"finalizers"`
	DeletionTests []jsonPosition  `json:"deletionTests"`
	Wiring        []jsonPosition  `json:"wiring"`
	Watches       []string        `json:"watches"`
	MoreWatches   bool            `json:"moreWatches"`
	Periodic      bool            `json:"periodic"`
}

type jsonFinalizer struct {
	Name     string         `json:"name"`
	Kind     string         `json:"kind"`
	Added    []jsonPosition `json:"added"`
	Removed  []jsonPosition `json:"removed"`
	Implicit bool           `json:"implicit"`
}

// reasonOf marks the reasons for which the linter, and not the code, is to blame.
func reasonOf(site finding.Unjudged) string {
	if site.Limit {
		return "limit: " + site.Reason
	}
	return site.Reason
}

func (r *Report) jsonUnjudged() []jsonUnjudged {
	list := []jsonUnjudged{}
	for _, site := range r.Coverage.Unjudged {
		list = append(list, jsonUnjudged{site.Rule, r.positionOf(site.Span), site.Function, reasonOf(site)})
	}
	return list
}

func (r *Report) positions(spans []finding.Span) []jsonPosition {
	list := []jsonPosition{}
	for _, span := range spans {
		list = append(list, r.positionOf(span))
	}
	return list
}

func (r *Report) jsonCoverage() *jsonCoverage {
	sites, unjudged := r.Coverage.Count()
	coverage := &jsonCoverage{Sites: sites, Judged: sites - unjudged, Controllers: []jsonController{}}
	for _, c := range r.Coverage.Controllers {
		finalizers := []jsonFinalizer{}
		for _, f := range c.Finalizers {
			finalizers = append(finalizers, jsonFinalizer{f.Name, f.Kind, r.positions(f.Added), r.positions(f.Removed), f.Implicit})
		}
		coverage.Controllers = append(coverage.Controllers, jsonController{
			r.positionOf(c.Span), c.Function, c.Kind, c.Framework, finalizers, r.positions(c.DeletionTests), r.positions(c.Wiring),
			append([]string{}, c.Watches...), c.MoreWatches, c.Periodic,
		})
	}
	return coverage
}

// CoverageText prints what was seen of each controller, and then what could not be judged.
func (r *Report) CoverageText(w io.Writer) error {
	var out strings.Builder
	for _, c := range r.Coverage.Controllers {
		fmt.Fprintf(&out, "%s %s reconciles %s\n", r.paint(bold, r.position(c.Span)), cmp.Or(c.Function, "a function literal"), cmp.Or(c.Kind, "a kind that is not known"))
		if len(c.Finalizers) == 0 {
			out.WriteString("    finalizers: none seen\n")
		}
		for _, f := range c.Finalizers {
			if f.Implicit {
				fmt.Fprintf(&out, "    %s's finalizer on %s: removed when this succeeds\n", c.Framework, cmp.Or(f.Kind, "an object"))
				continue
			}
			name := "a finalizer with no constant name"
			if f.Name != "" {
				name = "finalizer " + strconv.Quote(f.Name)
			}
			fmt.Fprintf(&out, "    %s on %s: added %s; removed %s\n", name, cmp.Or(f.Kind, "an object"), r.places(f.Added), r.places(f.Removed))
		}
		fmt.Fprintf(&out, "    deletion: tested %s\n    watches: %s\n", r.places(c.DeletionTests), r.watches(c))
	}
	out.WriteString(r.UnjudgedText())
	sites, unjudged := r.Coverage.Count()
	fmt.Fprintf(&out, "controllers: %d; sites judged: %d of %d\n", len(r.Coverage.Controllers), sites-unjudged, sites)
	_, err := io.WriteString(w, out.String())
	return err
}

// UnjudgedText gives a line for each site and cause.
func (r *Report) UnjudgedText() string {
	var out strings.Builder
	for _, site := range r.Coverage.Unjudged {
		fmt.Fprintf(&out, "%s not judged by %s: %s\n", r.paint(bold, r.position(site.Span)), cmp.Or(site.Rule, "any rule"), printable(reasonOf(site)))
	}
	return out.String()
}

func (r *Report) places(spans []finding.Span) string {
	if len(spans) == 0 {
		return "nowhere in view"
	}
	texts := make([]string, len(spans))
	for i, span := range spans {
		at := r.positionOf(span)
		texts[i] = fmt.Sprintf("%s:%d", printable(at.File), at.Line)
	}
	return "at " + strings.Join(texts, ", ")
}

func (r *Report) watches(c finding.Controller) string {
	if len(c.Wiring) == 0 {
		return "not known, as this package does not wire it"
	}
	kinds := c.Watches
	if c.Periodic {
		kinds = append(slices.Clip(kinds), "a timer")
	}
	if c.MoreWatches {
		kinds = append(slices.Clip(kinds), "perhaps more")
	}
	return cmp.Or(strings.Join(kinds, ", "), "none") + "; wired " + r.places(c.Wiring)
}
