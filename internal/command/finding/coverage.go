package finding

import (
	"cmp"
	"slices"
)

// Coverage says how much of the code was judged.
type Coverage struct {
	// Sites counts, by the absolute path of their file, the places that must be judged.
	Sites       map[string]int
	Unjudged    []Unjudged
	Controllers []Controller
}

// Unjudged is one cause for which a site could not be judged.
type Unjudged struct {
	Span
	// Rule is "" if all rules are affected.
	Rule, Function, Reason string
	// Limit is true if the cause is a limit of the analysis itself.
	Limit bool
}

// Controller is what was seen of one reconcile entry.
type Controller struct {
	Span
	// Kind is "" if it is not known.
	Function, Kind, Framework string
	Finalizers                []Finalizer
	DeletionTests, Wiring     []Span
	Watches                   []string
	// MoreWatches is true if there may be watches that could not be read.
	MoreWatches bool
	// Periodic is true if a timer reconciles the objects too.
	Periodic bool
}

// Finalizer is one name on one kind of object. Either is "" if it is not known.
type Finalizer struct {
	Name, Kind     string
	Added, Removed []Span
	// Implicit is true if the framework adds it, and removes it once the entry has succeeded.
	Implicit bool
}

// Count gives the number of sites, and of those that are unjudged for any cause.
func (c *Coverage) Count() (sites, unjudged int) {
	for _, n := range c.Sites {
		sites += n
	}
	seen := map[Span]bool{}
	for _, site := range c.Unjudged {
		seen[site.Span] = true
	}
	return sites, len(seen)
}

// Drop leaves out the files that match.
func (c *Coverage) Drop(matches func(path string) bool) {
	for path := range c.Sites {
		if matches(path) {
			delete(c.Sites, path)
		}
	}
	c.Unjudged = slices.DeleteFunc(c.Unjudged, func(site Unjudged) bool { return matches(site.File.Path) })
	c.Controllers = slices.DeleteFunc(c.Controllers, func(controller Controller) bool { return matches(controller.File.Path) })
}

// Sort orders the lists by place.
func (c *Coverage) Sort() {
	slices.SortFunc(c.Unjudged, func(a, b Unjudged) int {
		return cmp.Or(a.compare(b.Span), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Reason, b.Reason))
	})
	slices.SortFunc(c.Controllers, func(a, b Controller) int { return a.compare(b.Span) })
}
