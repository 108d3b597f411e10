// Package scratch holds memory that one walk after another uses. A run is too short for the
// garbage collector to give it back, and new memory costs more than most of the work done in it.
package scratch

import (
	"math/bits"
	"reflect"
	"sync"
)

// pools holds a *pool for each element type.
var pools sync.Map

// pool holds zeroed slices, by the logarithm of their length.
type pool [bits.UintSize]sync.Pool

func poolOf[T any](class int) *sync.Pool {
	known, ok := pools.Load(reflect.TypeFor[T]())
	if !ok {
		known, _ = pools.LoadOrStore(reflect.TypeFor[T](), new(pool))
	}
	return &known.(*pool)[class]
}

// Make gives a zeroed slice whose length is the least power of two that is not below n, which is positive.
func Make[T any](n int) []T {
	class := bits.Len(uint(n - 1)) //nolint:gosec // It is not negative.
	if used, ok := poolOf[T](class).Get().(*[]T); ok {
		return *used
	}
	return make([]T, 1<<class)
}

// Free takes back what [Make] gave, or nil. None of it may be used again.
func Free[T any](s []T) {
	if s = s[:cap(s)]; len(s) > 0 {
		clear(s)
		poolOf[T](bits.Len(uint(len(s)-1))).Put(&s)
	}
}

// Arena makes values that are all freed together. The zero arena is ready for use.
type Arena[T any] struct {
	chunks [][]T
	// spare is the unused part of the last chunk.
	spare []T
}

// chunkLength is small, as most walks are.
const chunkLength = 128

// New gives a pointer to a zero value.
func (a *Arena[T]) New() *T { return &a.Make(1)[0] }

// Make gives n zero values.
func (a *Arena[T]) Make(n int) []T {
	if n > len(a.spare) {
		a.spare = Make[T](max(n, chunkLength))
		a.chunks = append(a.chunks, a.spare)
	}
	made := a.spare[:n:n]
	a.spare = a.spare[n:]
	return made
}

// Free takes back all that the arena has made.
func (a *Arena[T]) Free() {
	for _, chunk := range a.chunks {
		Free(chunk)
	}
	*a = Arena[T]{}
}
