package bdd

// Memo holds one result for each formula, during one pass over a diagram. Unlike a map, it is cleared at no cost.
type Memo struct {
	entries []memoEntry
	pass    int32
}

type memoEntry struct {
	pass   int32
	result Cond
}

// Clear begins a pass.
func (m *Memo) Clear() { m.pass++ }

// Get gives the result that this pass has set for c, and reports whether there is one.
func (m *Memo) Get(c Cond) (Cond, bool) {
	if int(c) >= len(m.entries) {
		return False, false
	}
	return m.entries[c].result, m.entries[c].pass == m.pass
}

// Set records the result for c.
func (m *Memo) Set(c, result Cond) {
	if int(c) >= len(m.entries) {
		m.entries = append(m.entries, make([]memoEntry, int(c)+1)...)
	}
	m.entries[c] = memoEntry{m.pass, result}
}
