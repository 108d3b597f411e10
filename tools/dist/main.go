// Dist builds the release archives into dist/.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func main() {
	root := flag.String("root", "..", "the repository's `folder`")
	version := flag.String("version", "devel", "the `version` that the command reports")
	platforms := flag.String("platforms", "linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64", "the `targets`")
	out := flag.String("out", "", "`folder` of the archives (default: dist in the repository)")
	flag.Parse()
	if *out == "" {
		*out = filepath.Join(*root, "dist")
	}
	if err := release(*root, *out, *version, strings.Fields(*platforms)); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

func release(root, out, version string, platforms []string) error {
	if err := os.MkdirAll(out, 0o750); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, platform := range platforms {
		goos, goarch, _ := strings.Cut(platform, "/")
		extension, content, err := archive(root, version, goos, goarch)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		name := fmt.Sprintf("finalizerlint_%s_%s_%s%s", version, goos, goarch, extension)
		if err := os.WriteFile(filepath.Join(out, name), content, 0o600); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(content), name)
	}
	fmt.Print(&sums)
	return os.WriteFile(filepath.Join(out, "checksums.txt"), sums.Bytes(), 0o600)
}

func archive(root, version, goos, goarch string) (extension string, content []byte, err error) {
	dir, err := os.MkdirTemp("", "finalizerlint-dist")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(dir)
	build := exec.CommandContext(context.Background(), "go", "build", "-trimpath", "-ldflags=-s -w -X main.version="+version, "-o", dir, "./cmd/finalizerlint") //nolint:gosec // Our own build.
	build.Dir, build.Stderr, build.Env = root, os.Stderr, append(os.Environ(), "CGO_ENABLED=0", "GOOS="+goos, "GOARCH="+goarch)
	if err := build.Run(); err != nil {
		return "", nil, err
	}
	for _, name := range []string{"README.md", "CHANGELOG.md"} {
		text, err := fs.ReadFile(os.DirFS(root), name)
		if err := errors.Join(err, os.WriteFile(filepath.Join(dir, name), text, 0o644)); err != nil { //nolint:gosec // For all to read.
			return "", nil, err
		}
	}

	var packed bytes.Buffer
	if goos == "windows" {
		zipped := zip.NewWriter(&packed)
		err = errors.Join(zipped.AddFS(os.DirFS(dir)), zipped.Close())
		return ".zip", packed.Bytes(), err
	}
	compressed := gzip.NewWriter(&packed)
	tarred := tar.NewWriter(compressed)
	err = errors.Join(tarred.AddFS(os.DirFS(dir)), tarred.Close(), compressed.Close())
	return ".tar.gz", packed.Bytes(), err
}
