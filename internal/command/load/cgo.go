package load

import (
	"context"
	"slices"
	"strings"
)

// WithCgo gives the configuration that loads the files which CGO_ENABLED=0 leaves out. It reports false if there are none.
func (cfg Config) WithCgo(ctx context.Context) (Config, bool) {
	cfg.Env = append(slices.Clone(cfg.Env), "CGO_ENABLED=1")
	args := append([]string{"list", "-e", "-find", "-buildvcs=false", "-f", "{{if .CgoFiles}}{{.ImportPath}}{{end}}"}, cfg.tagFlags()...)
	out, _ := cfg.command(ctx, append(append(args, "--"), cfg.Patterns...)...).Output() // the load before has reported what fails here
	cfg.Patterns = strings.Fields(string(out))
	return cfg, len(cfg.Patterns) > 0
}
