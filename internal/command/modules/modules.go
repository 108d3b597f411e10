// Package modules finds the Go modules of a repository, and the files in them.
package modules

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"
)

const file = "go.mod"

// Around gives the folder of the module that holds dir, or "".
func Around(dir string) string {
	for {
		if isRoot(dir) {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
		dir = filepath.Dir(dir)
	}
}

// Below gives the folders of the modules below dir, in order. It passes over the excluded folders, and those that "./..." does.
// The error is for a folder that could not be read; the rest is still searched.
func Below(dir string, excludes func(path string) bool) (found []string, err error) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(relative string, entry fs.DirEntry, readErr error) error { // the function gives no error
		path := filepath.Join(dir, relative)
		switch {
		case readErr != nil:
			err = readErr
		case entry.IsDir() && relative != "." && (isPassedOver(entry.Name()) || excludes(path)):
			return fs.SkipDir
		case !entry.IsDir() && entry.Name() == file && relative != file:
			found = append(found, filepath.Dir(path))
		}
		return nil
	})
	return found, err
}

func isRoot(dir string) bool {
	info, err := os.Stat(filepath.Join(dir, file))
	return err == nil && !info.IsDir()
}

func isPassedOver(name string) bool { return name == "vendor" || name == "testdata" || isHidden(name) }

func isHidden(name string) bool { return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") }

// Known gives the path of the module in dir, and of each that it requires. A go.mod that cannot be read gives none.
func Known(dir string) []string {
	text, _ := os.ReadFile(filepath.Join(dir, file)) //nolint:gosec // The user's own file.
	parsed, err := modfile.ParseLax(file, text, nil)
	if err != nil || parsed.Module == nil {
		return nil
	}
	paths := []string{parsed.Module.Mod.Path}
	for _, required := range parsed.Require {
		paths = append(paths, required.Mod.Path)
	}
	return paths
}

// Main gives the folders of the modules that the go command works on in dir: the one there, or those of a workspace.
// It gives none if the go command fails, as it then will again when the packages are loaded.
func Main(ctx context.Context, dir string) []string {
	cmd := exec.CommandContext(ctx, "go", "list", "-m", "-f", "{{.Dir}}")
	cmd.Dir = dir
	out, _ := cmd.Output()
	return strings.FieldsFunc(string(out), func(c rune) bool { return c == '\n' || c == '\r' })
}
