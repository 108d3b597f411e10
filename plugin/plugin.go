// Package plugin registers finalizerlint as a golangci-lint module plugin.
package plugin

import (
	"fmt"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	"github.com/finalizerlint/finalizerlint/analyzers"
	"github.com/finalizerlint/finalizerlint/internal/directive"
)

func init() { register.Plugin(directive.Tool, New) }

type linter []*analysis.Analyzer

// New makes the plugin from the settings under linters.settings.custom.finalizerlint.settings.
func New(raw any) (register.LinterPlugin, error) {
	settings, err := register.DecodeSettings[analyzers.Settings](raw)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; the settings are enable, disable, severity, strict, first-party and require-coverage", directive.Tool, err)
	}
	rules, err := settings.Rules()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", directive.Tool, err)
	}
	options := settings.Options()
	options.Golangci = true
	return linter(analyzers.New(rules, options)), nil
}

func (l linter) BuildAnalyzers() ([]*analysis.Analyzer, error) { return l, nil }

func (linter) GetLoadMode() string { return register.LoadModeTypesInfo }
