package scratch

import "math/bits"

// Memo is a hash table for results that are asked for again and again. The zero memo is empty.
type Memo[V any] struct {
	entries []entry[V]
	used    int
	// cleared counts the calls of Clear.
	cleared uint32
}

type entry[V any] struct {
	key uint64
	// round is one more than the memo's cleared, unless the entry is free.
	round uint32
	value V
}

// Clear empties the memo at no cost.
func (m *Memo[V]) Clear() {
	if m.used, m.cleared = 0, m.cleared+1; m.cleared+1 == 0 {
		m.Free()
	}
}

// Free empties the memo, and takes back its memory.
func (m *Memo[V]) Free() {
	Free(m.entries)
	*m = Memo[V]{}
}

// Get gives the value for the key, and reports whether there is one.
func (m *Memo[V]) Get(key uint64) (value V, ok bool) {
	if m.used > 0 {
		if e := m.find(key); e.round > m.cleared {
			return e.value, true
		}
	}
	return value, false
}

// At gives the value for the key, or the zero value.
func (m *Memo[V]) At(key uint64) V {
	value, _ := m.Get(key)
	return value
}

// Set records the value for the key.
func (m *Memo[V]) Set(key uint64, value V) {
	if m.used*8 >= len(m.entries)*5 {
		m.grow()
	}
	e := m.find(key)
	if e.round <= m.cleared {
		m.used++
	}
	*e = entry[V]{key, m.cleared + 1, value}
}

// find gives the entry for the key, or the free one where it belongs.
func (m *Memo[V]) find(key uint64) *entry[V] {
	size := uint64(len(m.entries))
	for slot, _ := bits.Mul64(key*0x9E3779B97F4A7C15, size); ; slot = (slot + 1) & (size - 1) {
		if e := &m.entries[slot]; e.round <= m.cleared || e.key == key {
			return e
		}
	}
}

func (m *Memo[V]) grow() {
	const smallest = 32
	old := m.entries
	m.entries = Make[entry[V]](max(2*len(old), smallest))
	for i := range old {
		if old[i].round > m.cleared {
			*m.find(old[i].key) = old[i]
		}
	}
	Free(old)
}

// Key gives the key for two numbers.
func Key[A, B ~int32](a A, b B) uint64 { return uint64(uint32(a))<<32 | uint64(uint32(b)) }

// Mix combines two hashes or keys. The result is wide enough to stand for them as a key.
func Mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a^0x9E3779B97F4A7C15, b^0xD6E8FEB86659FD93)
	return high ^ low
}
