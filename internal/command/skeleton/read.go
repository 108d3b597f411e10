package skeleton

import (
	"bytes"
	"os"
	"sync"
)

// buffers hold one file at a time. Most of a dependency's text is function bodies, which need not be kept.
var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// readSpans gives the declarations of a file.
func readSpans(path string) ([]span, error) {
	file, err := os.Open(path) //nolint:gosec // The go command named it.
	if err != nil {
		return nil, err
	}
	defer file.Close()
	src := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(src)
	src.Reset()
	if _, err := src.ReadFrom(file); err != nil {
		return nil, err
	}
	var spans []span
	size := 0
	scan(src.Bytes(), func(sp span) { spans, size = append(spans, sp), size+len(sp.text) })
	kept := make([]byte, 0, size)
	for i, sp := range spans {
		kept = append(kept, sp.text...)
		spans[i].text = kept[len(kept)-len(sp.text):]
	}
	return spans, nil
}
