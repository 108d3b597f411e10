package rule

import "fmt"

// Severity says how much a defect matters. A lower one matters more.
type Severity uint8

// The severities.
const (
	// Error is for harm in ordinary operation: a finalizer is lost or never removed, cleanup is skipped or undone, or a reconcile stalls.
	Error Severity = iota
	// Warning is for what is true, but mild, rare or often meant.
	Warning
	// Strict is for what respected projects ship on purpose. It is shown as a warning, and only on request.
	Strict
)

// If gives s if the condition holds, and else Error. Of several reasons to go lower, max picks the one that counts.
func (s Severity) If(condition bool) Severity {
	if condition {
		return s
	}
	return Error
}

func (s Severity) String() string {
	if s == Error {
		return "error"
	}
	return "warning"
}

// ParseSeverity reads the least severity that a user wants to see. With no name, that is Warning.
func ParseSeverity(name string) (Severity, error) {
	switch name {
	case Error.String():
		return Error, nil
	case Warning.String(), "":
		return Warning, nil
	}
	return Warning, fmt.Errorf("unknown severity %q; the severities are error and warning", name)
}
