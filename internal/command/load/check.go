package load

import (
	"errors"
	"go/types"
	"strings"
)

type importerFunc func(path string) (*types.Package, error)

func (f importerFunc) Import(path string) (*types.Package, error) { return f(path) }

// check sets the unit's types, and for a first-party package its info.
func (l *loader) check(u *unit) {
	u.types = types.NewPackage(u.ImportPath, u.Name)
	if len(u.files) == 0 {
		u.types.MarkComplete()
		return
	}
	config := &types.Config{
		Importer:         importerFunc(func(path string) (*types.Package, error) { return l.importInto(u, path) }),
		Sizes:            types.SizesFor("gc", l.env.Arch),
		FakeImportC:      true,
		IgnoreFuncBodies: !u.firstParty,
		// A skeleton lacks much that its own declarations name, to no effect on their types.
		Error: func(error) {},
	}
	if u.firstParty && len(u.problems) == 0 {
		config.GoVersion = u.goVersion()
		config.Error = func(err error) {
			isContinuation := strings.Contains(err.Error(), ": \t")
			if !isContinuation && (!u.fakesCgo || !followsFromInvalid(err)) {
				u.typeErrors = append(u.typeErrors, err.Error())
			}
		}
		u.info = l.infos.get(u.size)
	}
	_ = types.NewChecker(config, l.fset, u.types, u.info).Files(u.files) // config.Error has had each error
}

// followsFromInvalid reports whether an error can be the mere result of something that has no type, as all of package C has none.
// The checker gives up on an expression that holds such a thing, and then takes the variables and imports in it for unused.
func followsFromInvalid(err error) bool {
	typed, _ := errors.AsType[types.Error](err)
	return typed.Soft || strings.Contains(typed.Msg, "invalid type") || strings.Contains(typed.Msg, "invalid operand")
}

func (l *loader) importInto(u *unit, path string) (*types.Package, error) {
	dep := l.imported(u, path)
	switch {
	case path == "unsafe":
		return types.Unsafe, nil
	case dep == nil:
		return nil, errors.New("the go command does not list it")
	case dep.order >= u.order:
		return nil, errors.New("import cycle")
	case dep.Name == "":
		return nil, errors.New("see the error for that package")
	}
	return dep.types, nil
}
