package scratch_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/finalizerlint/finalizerlint/internal/scratch"
)

func TestMemoAgreesWithMap(t *testing.T) {
	var memo scratch.Memo[int]
	want, random := map[uint64]int{}, rand.New(rand.NewPCG(1, 2)) //nolint:gosec // A repeatable sample.
	for i := range 100_000 {
		key := scratch.Key(random.Int32N(40)<<7, random.Int32N(40))
		switch n := random.IntN(2000); {
		case n == 0:
			memo.Free()
			clear(want)
		case n == 1:
			memo.Clear()
			clear(want)
		case n < 1000:
			memo.Set(key, i)
			want[key] = i
		}
		value, isSet := want[key]
		if got, ok := memo.Get(key); got != value || ok != isSet {
			t.Fatalf("step %d: got %d, %t, want %d, %t", i, got, ok, value, isSet)
		}
	}
}

func TestArenaGivesZeroedSlicesThatDoNotOverlap(t *testing.T) {
	var arena scratch.Arena[int]
	for range 3 { // the later rounds get the memory of the first
		var made [][]int
		for length := range 300 {
			s := arena.Make(length)
			if len(s) != length || slices.ContainsFunc(s, func(v int) bool { return v != 0 }) {
				t.Fatalf("want %d zeros, got %v", length, s)
			}
			for i := range s {
				s[i] = length
			}
			made = append(made, s)
		}
		for _, s := range made {
			_ = append(s, -1)
		}
		for length, s := range made {
			if slices.ContainsFunc(s, func(v int) bool { return v != length }) {
				t.Fatalf("the slice of length %d was written over: %v", length, s)
			}
		}
		arena.Free()
	}
}

func TestAppendKeepsTheElements(t *testing.T) {
	var got, want []int
	for i := range 1000 {
		got, want = scratch.Append(got, i+1), append(want, i+1)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
