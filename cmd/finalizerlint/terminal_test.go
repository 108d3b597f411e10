//go:build unix

package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"

	"github.com/finalizerlint/finalizerlint/internal/testenv"
)

func onTerminal(t *testing.T, dir string, env ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "finalizerlint")
	cmd.Dir, cmd.Env = dir, append(append(os.Environ(), "TERM=xterm", "NO_COLOR="), env...)
	terminal, err := pty.Start(cmd)
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	shown, _ := io.ReadAll(terminal) // it ends with an error when the command does
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() > found {
		t.Fatalf("%v\n%s", err, shown)
	}
	return strings.ReplaceAll(string(shown), "\r\n", "\n")
}

func TestTerminal(t *testing.T) {
	example := testenv.Module(t, "example")
	plain := onTerminal(t, example, "NO_COLOR=1")
	for _, want := range []string{
		"(finalizerwipe)\n    pod.SetFinalizers(nil)\n    ^^^^^^^^^^^^^^^^^^^^^^ error\n    controller/backup.go:66:9: it is sent here\n",
		"\n6 findings in 1 file, 4 sites judged, 3 fixable with -fix\n",
	} {
		if !strings.Contains(plain, want) {
			t.Errorf("want %q in:\n%s", want, plain)
		}
	}
	if strings.Contains(plain, "\x1b") || !strings.Contains(onTerminal(t, example), "\x1b[31m^") {
		t.Error("want colour unless NO_COLOR is set")
	}
}

func TestTerminalShowsDownloads(t *testing.T) {
	const module = "module example.com/dep\n"
	var archive bytes.Buffer
	zipped := zip.NewWriter(&archive)
	source, err := zipped.Create("example.com/dep@v1.0.0/dep.go")
	if err == nil {
		_, err = io.WriteString(source, "package dep\n")
	}
	if err := errors.Join(err, zipped.Close()); err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	for name, content := range map[string]string{
		"proxy/example.com/dep/@v/v1.0.0.zip":  archive.String(),
		"proxy/example.com/dep/@v/v1.0.0.mod":  module,
		"proxy/example.com/dep/@v/v1.0.0.info": `{"Version":"v1.0.0"}`,
		"app/go.mod":                           "module example.com/app\n\ngo 1.26\n\nrequire example.com/dep v1.0.0\n",
		"app/app.go":                           "package app\n\nimport _ \"example.com/dep\"\n",
	} {
		testenv.Write(t, filepath.Join(dir, name), content)
	}
	shown := onTerminal(t, filepath.Join(dir, "app"),
		"GOPROXY=file://"+filepath.Join(dir, "proxy"), "GOSUMDB=off", "GOFLAGS=-mod=mod -modcacherw", "GOMODCACHE="+filepath.Join(dir, "cache"))
	if !strings.Contains(shown, "go: downloading example.com/dep v1.0.0") {
		t.Errorf("no word of the download in:\n%s", shown)
	}
}
