package load

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// environment is what the go command says of its own settings.
type environment struct {
	Arch    string `json:"GOARCH"`
	Flags   string `json:"GOFLAGS"`
	Version string `json:"GOVERSION"`
	Cgo     string `json:"CGO_ENABLED"`

	// replaced maps a file's path to that of its stand-in, as the -overlay flag says.
	replaced map[string]string
}

// command prepares a run of the go command.
func (cfg Config) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "go", args...) //nolint:gosec // The user's own patterns.
	cmd.Dir = cfg.Dir
	cmd.Env = append(append(cmd.Environ(), "GOGC=400"), cfg.Env...)
	return cmd
}

func readEnvironment(ctx context.Context, cfg Config) (*environment, error) {
	env := &environment{replaced: map[string]string{}}
	out, err := cfg.command(ctx, "env", "-json", "GOARCH", "GOFLAGS", "GOVERSION", "CGO_ENABLED").Output()
	if err == nil {
		err = json.Unmarshal(out, env)
	}
	if err != nil {
		return nil, fmt.Errorf("go env: %w", err)
	}
	for flag := range strings.FieldsSeq(env.Flags) {
		if name, ok := strings.CutPrefix(strings.TrimLeft(flag, "-"), "overlay="); ok && name != "" {
			if err := env.readOverlay(cfg.Dir, name); err != nil {
				return nil, fmt.Errorf("the overlay in GOFLAGS: %w", err)
			}
		}
	}
	return env, nil
}

func (env *environment) readOverlay(dir, name string) error {
	text, err := os.ReadFile(absolute(dir, name))
	if err != nil {
		return err
	}
	var overlay struct{ Replace map[string]string }
	err = json.Unmarshal(text, &overlay)
	for file, standIn := range overlay.Replace {
		env.replaced[absolute(dir, file)] = absolute(dir, standIn)
	}
	return err
}

// replacesFiles reports whether the go command may see other files than those on the disk, or another go.mod.
func (env *environment) replacesFiles() bool {
	return len(env.replaced) > 0 || strings.Contains(env.Flags, "-modfile")
}

// pathOf gives where the content is of a file that the go command has named.
func (env *environment) pathOf(name string) string { return cmp.Or(env.replaced[name], name) }

func absolute(dir, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}
