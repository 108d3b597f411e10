package load

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/finalizerlint/finalizerlint/internal/command/modules"
)

// listed is a package as the go command describes it.
type listed struct {
	ImportPath, Name, Dir string
	GoFiles, CgoFiles     []string
	Imports               []string
	ImportMap             map[string]string
	DepOnly               bool
	Module                *struct{ Path, Version, GoVersion string }
	Error                 *struct{ Pos, Err string }
}

// Asking for these fields alone spares the go command from resolving go:embed and from hashing files.
const listFields = "-json=ImportPath,Name,Dir,GoFiles,CgoFiles,Imports,ImportMap,DepOnly,Module,Error"

func (l *listed) files() []string {
	paths := make([]string, 0, len(l.GoFiles)+len(l.CgoFiles))
	for _, names := range [][]string{l.GoFiles, l.CgoFiles} {
		for _, name := range names {
			paths = append(paths, filepath.Join(l.Dir, name))
		}
	}
	return paths
}

// listing is what one run of the go command says: the packages, each after its imports, and the patterns' own problems.
type listing struct {
	packages  []*listed
	unmatched []string
}

// Listings holds listings by the command that gave them.
type Listings map[string]*listing

// list runs the go command, unless it has been run like that before.
func (known Listings) list(ctx context.Context, cfg Config, env func() (*environment, error)) (*listing, error) {
	key := fmt.Sprintf("%q %q", cfg.Env, cfg.Patterns)
	if known[key] != nil {
		return known[key], nil
	}
	var err error
	result := listByName(ctx, cfg, env)
	if result == nil {
		result, err = list(ctx, cfg)
	}
	if known != nil {
		known[key] = result
	}
	return result, err
}

// listByName lists "./..." by naming each package, which saves the go command a third of its time: for a pattern
// it reads every file twice more, on one core. It gives nil unless the outcome is plainly what the pattern would give.
func listByName(ctx context.Context, cfg Config, env func() (*environment, error)) *listing {
	if !slices.Equal(cfg.Patterns, []string{"./..."}) {
		return nil
	}
	folders := modules.Packages(cfg.Dir)
	if env, err := env(); err != nil || env.replacesFiles() || len(folders) == 0 {
		return nil
	}
	cfg.Patterns = slices.Sorted(maps.Keys(folders))
	result, err := list(ctx, cfg)
	if err != nil {
		return nil
	}
	matches := false
	for _, pkg := range result.packages {
		switch {
		case pkg.DepOnly:
			continue
		case pkg.Dir != folders[pkg.ImportPath]:
			return nil
		case pkg.Error == nil:
			matches = true
		case strings.HasPrefix(pkg.Error.Err, "build constraints exclude all Go files"):
			pkg.DepOnly = true // a pattern passes over it
		default:
			return nil
		}
		delete(folders, pkg.ImportPath)
	}
	if !matches || len(folders) > 0 { // the go command takes some import paths for patterns
		return nil
	}
	return result
}

func list(ctx context.Context, cfg Config) (*listing, error) {
	args := append([]string{"list", "-e", "-deps", "-pgo=off", "-buildvcs=false", listFields}, cfg.tagFlags()...)
	cmd := cfg.command(ctx, append(append(args, "--"), cfg.Patterns...)...)
	stdout, outErr := cmd.StdoutPipe()
	stderr, err := cmd.StderrPipe()
	if err = cmp.Or(outErr, err); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot run the go command: %w", err)
	}
	var (
		reading               sync.WaitGroup
		unmatched, complaints []string
	)
	reading.Go(func() { unmatched, complaints = sortMessages(stderr, cfg.Progress) })
	packages, err := decodePackages(stdout)
	if reading.Wait(); cmd.Wait() != nil {
		return nil, errors.New(strings.Join(complaints, "\n"))
	}
	if err != nil {
		return nil, fmt.Errorf("reading the output of go list: %w", err)
	}
	if cfg.MayMatchNothing {
		unmatched = nil
	}
	return &listing{packages, unmatched}, nil
}

// decodePackages reads the go command's output as it comes, and to its end.
func decodePackages(stdout io.Reader) ([]*listed, error) {
	var packages []*listed
	for decoder := json.NewDecoder(bufio.NewReaderSize(stdout, 1<<16)); decoder.More(); {
		pkg := new(listed)
		if err := decoder.Decode(pkg); err != nil {
			_, _ = io.Copy(io.Discard, stdout) // else the go command could wait for ever
			return nil, err
		}
		packages = append(packages, pkg)
	}
	return packages, nil
}

func (cfg Config) tagFlags() []string {
	if cfg.Tags == "" {
		return nil // so that -tags in GOFLAGS still counts
	}
	return []string{"-tags=" + cfg.Tags}
}

func sortMessages(stderr io.Reader, progress io.Writer) (unmatched, complaints []string) {
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		switch line := lines.Text(); {
		case strings.HasPrefix(line, "go: downloading "):
			fmt.Fprintln(progress, line)
		case strings.HasSuffix(line, "matched no packages"):
			unmatched = append(unmatched, "pattern "+strings.TrimPrefix(line, "go: warning: "))
		default:
			complaints = append(complaints, line)
		}
	}
	return unmatched, complaints
}
