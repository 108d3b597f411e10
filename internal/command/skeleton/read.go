package skeleton

import (
	"io"
	"os"

	"github.com/finalizerlint/finalizerlint/internal/scratch"
)

// readDecls gives the declarations of a file, with only their spans set. Most of a dependency's text is function bodies, which it does not keep.
func readDecls(path string) ([]decl, error) {
	file, err := os.Open(path) //nolint:gosec // The go command named it.
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	src := scratch.Make[byte](int(info.Size()) + 1)[:info.Size()]
	defer scratch.Free(src)
	if _, err := io.ReadFull(file, src); err != nil {
		return nil, err
	}
	var spans []span
	size := 0
	scan(src, func(sp span) { spans, size = scratch.Append(spans, sp), size+len(sp.text) })
	defer scratch.Free(spans)
	decls, kept := make([]decl, len(spans)), make([]byte, 0, size)
	for i, sp := range spans {
		kept = append(kept, sp.text...)
		decls[i].span = span{sp.kind, kept[len(kept)-len(sp.text):]}
	}
	return decls, nil
}
