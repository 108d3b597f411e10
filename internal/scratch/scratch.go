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
	class := bits.Len(uint(n - 1))
	if used, ok := poolOf[T](class).Get().(*[]T); ok {
		return *used
	}
	fresh := make([]T, 1<<class)
	clear(fresh) // a new page that is read before it is written costs two faults, and stops the other cores
	return fresh
}

// Free takes back what [Make] or [Append] gave, or nil. None of it may be used again.
// It zeroes s only up to its length, so a slice that has been shortened must be passed as s[:cap(s)].
func Free[T any](s []T) {
	if cap(s) > 0 {
		clear(s)
		whole := s[:cap(s)]
		poolOf[T](bits.Len(uint(cap(s) - 1))).Put(&whole)
	}
}

// Append is append for a slice that is nil, or that it gave.
func Append[T any](s []T, v T) []T {
	if len(s) == cap(s) {
		return append(grown(s), v)
	}
	return append(s, v)
}

func grown[T any](s []T) []T {
	defer Free(s)
	return append(Make[T](max(2*len(s), firstLength))[:0], s...)
}

// Arena makes values that are all freed together. The zero arena is ready for use.
type Arena[T any] struct {
	chunks [][]T
	// spare is the unused part of the last chunk.
	spare []T
}

// The first chunk is short, as most walks are. Each of the next few is twice as long as the one before.
const (
	firstLength = 16
	doublings   = 3
)

// New gives a pointer to a zero value.
func (a *Arena[T]) New() *T { return &a.Make(1)[0] }

// Make gives n zero values.
func (a *Arena[T]) Make(n int) []T {
	if n > len(a.spare) {
		a.spare = Make[T](max(n, firstLength<<min(len(a.chunks), doublings)))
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
