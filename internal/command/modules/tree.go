package modules

import (
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"
)

// Tree gives the folder of a pattern such as ./..., and reports whether it is such a one.
func Tree(pattern string) (dir string, ok bool) {
	dir, ok = strings.CutSuffix(pattern, "/...")
	return dir, ok && (strings.HasPrefix(dir, ".") || filepath.IsAbs(dir))
}

// GoFiles yields the Go files, other than tests, in and below dir, as far as "./..." goes from there. It stops at what it cannot read.
func GoFiles(dir string, excludes func(path string) bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		_ = walkTree(dir, excludes, func(name string, entry fs.DirEntry) bool { // the go command reports the error
			return !entry.Type().IsRegular() || strings.HasSuffix(name, "_test.go") || yield(name)
		})
	}
}

// Packages gives, by import path, the folders that "./..." may match in dir. It gives none if it cannot tell.
func Packages(dir string) map[string]string {
	root := Around(dir)
	text, _ := os.ReadFile(filepath.Join(root, file)) //nolint:gosec // The user's own file.
	module, err := modfile.ParseLax(file, text, nil)
	if root == "" || err != nil || module.Module == nil || len(module.Ignore) > 0 {
		return nil
	}
	folders := map[string]string{}
	err = walkTree(dir, func(string) bool { return false }, func(name string, _ fs.DirEntry) bool {
		folder := filepath.Dir(name)
		folders[path.Join(module.Module.Mod.Path, filepath.ToSlash(strings.TrimPrefix(folder, root)))] = folder
		return true
	})
	if err != nil {
		return nil
	}
	return folders
}

// walkTree calls visit, while that returns true, for each Go file that "./..." gets to from dir.
func walkTree(dir string, excludes func(path string) bool, visit func(name string, entry fs.DirEntry) bool) error {
	return fs.WalkDir(os.DirFS(dir), ".", func(relative string, entry fs.DirEntry, err error) error {
		if err != nil || relative == "." {
			return err
		}
		switch name := filepath.Join(dir, relative); {
		case !entry.IsDir():
			if strings.HasSuffix(name, ".go") && !isHidden(entry.Name()) && !visit(name, entry) {
				return fs.SkipAll
			}
		// A folder named vendor can itself be a package.
		case isHidden(entry.Name()), entry.Name() == "testdata", path.Base(path.Dir(relative)) == "vendor", excludes(name), isRoot(name):
			return fs.SkipDir
		}
		return nil
	})
}
