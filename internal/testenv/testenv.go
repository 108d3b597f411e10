// Package testenv gives tests the repository's fixtures and commands.
package testenv

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Path gives the absolute path of a file of the repository.
func Path(elements ...string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(file), "..", ".."}, elements...)...)
}

// Module gives the folder of one of the repository's modules, with its dependencies downloaded.
func Module(t testing.TB, name string) string {
	t.Helper()
	Run(t, Path(name), "go", "mod", "download").Want(t, 0)
	return Path(name)
}

// Copy gives a copy of a folder that the test may change.
func Copy(t testing.TB, dir string) string {
	t.Helper()
	copied := t.TempDir()
	if err := os.CopyFS(copied, os.DirFS(dir)); err != nil {
		t.Fatal(err)
	}
	return copied
}

// Sources maps the path of each Go file below dir, relative to it, to its content.
func Sources(t testing.TB, dir string) map[string]string {
	t.Helper()
	sources := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, err error) error {
		if err == nil && filepath.Ext(path) == ".go" {
			sources[path] = Read(t, filepath.Join(dir, path))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return sources
}

// Read gives a file's content.
func Read(t testing.TB, name string) string {
	t.Helper()
	content, err := os.ReadFile(name) //nolint:gosec // A test's own file.
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// Write writes a file, and makes its folder.
func Write(t testing.TB, name, content string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o750), os.WriteFile(name, []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
}

// Outcome is what a command did.
type Outcome struct {
	Command, Stdout, Stderr string
	Status                  int
}

// Run runs a command in dir.
func Run(t testing.TB, dir, name string, args ...string) Outcome {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), name, args...) //nolint:gosec // A test's own command.
	var stdout, stderr bytes.Buffer
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	if err := cmd.Run(); err != nil && cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return Outcome{cmd.String(), stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Want ends the test unless the command exited with the status.
func (o Outcome) Want(t testing.TB, status int) Outcome {
	t.Helper()
	if o.Status != status {
		t.Fatalf("%s: exit status %d, want %d\n%s%s", o.Command, o.Status, status, o.Stdout, o.Stderr)
	}
	return o
}

// Build builds a command of the module in dir into the repository's bin folder, and gives its path.
// The go command does nothing if that is up to date.
func Build(t testing.TB, dir, command string) string {
	t.Helper()
	binary := Path("bin", filepath.Base(command))
	Run(t, Path(dir), "go", "build", "-o", binary, command).Want(t, 0)
	return binary
}
