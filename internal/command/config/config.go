// Package config reads the command's settings file.
package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"github.com/finalizerlint/finalizerlint/analyzers"
)

// Name is the name of the settings file.
const Name = ".finalizerlint.yml"

// File is the content of a settings file.
type File struct {
	analyzers.Settings `yaml:",inline"`
	// Exclude holds globs of files and folders, relative to the settings file, in which nothing is reported.
	Exclude []string `yaml:"exclude"`

	// Dir is the folder of the file, or "" if there is no file.
	Dir string `yaml:"-"`
}

// Find gives the path of the settings file in dir or nearest above it, or "".
func Find(dir string) string {
	for {
		candidate := filepath.Join(dir, Name)
		if _, err := os.Lstat(candidate); err == nil {
			return candidate
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
		dir = filepath.Dir(dir)
	}
}

// Read reads the settings file at an absolute path.
func Read(name string) (*File, error) {
	content, err := os.ReadFile(name) //nolint:gosec // The user's own file.
	if err != nil {
		return nil, fmt.Errorf("reading the settings: %w", err)
	}
	file := &File{Dir: filepath.Dir(name)}
	if err := file.decode(content); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return file, nil
}

var unknownKey = regexp.MustCompile(`field (.*) not found in type \S+`)

func (f *File) decode(content []byte) error {
	decoder := yaml.NewDecoder(bytes.NewReader(content))
	decoder.KnownFields(true)
	if err := decoder.Decode(f); err != nil && !errors.Is(err, io.EOF) {
		return errors.New(unknownKey.ReplaceAllString(err.Error(), `unknown key "$1"; the keys are enable, disable, severity, strict, first-party, require-coverage and exclude`))
	}
	var more *File
	if err := decoder.Decode(&more); more != nil || err != nil && !errors.Is(err, io.EOF) {
		return errors.New("it holds more than one YAML document")
	}
	for i, glob := range f.Exclude {
		if f.Exclude[i] = path.Clean(glob); !doublestar.ValidatePattern(glob) || path.IsAbs(glob) {
			return fmt.Errorf("exclude: %q is not a glob relative to the settings file", glob)
		}
	}
	_, err := f.Rules()
	return err
}

// Excludes reports whether findings in the file at an absolute path are left out.
func (f *File) Excludes(name string) bool {
	relative, err := filepath.Rel(f.Dir, name)
	relative = filepath.ToSlash(relative)
	return err == nil && slices.ContainsFunc(f.Exclude, func(glob string) bool {
		return doublestar.MatchUnvalidated(glob, relative) || doublestar.MatchUnvalidated(glob+"/**", relative)
	})
}
