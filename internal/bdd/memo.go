package bdd

// Memo holds one result for each formula, during one pass over a diagram. Unlike a map, it is cleared at no cost.
type Memo struct {
	// entries is an open hash table. Those of earlier passes count as free.
	entries    []memoEntry
	pass, used int
}

type memoEntry struct {
	pass        int
	key, result Cond
}

// Clear begins a pass.
func (m *Memo) Clear() {
	if m.pass, m.used = m.pass+1, 0; m.entries == nil {
		m.entries = make([]memoEntry, 32)
	}
}

// Get gives the result that this pass has set for c, and reports whether there is one.
func (m *Memo) Get(c Cond) (Cond, bool) {
	entry := m.find(c)
	return entry.result, entry.pass == m.pass
}

// Set records the result for c.
func (m *Memo) Set(c, result Cond) {
	*m.find(c) = memoEntry{m.pass, c, result}
	if m.used++; m.used*2 < len(m.entries) {
		return
	}
	old := m.entries
	m.entries = make([]memoEntry, len(old)*2)
	for _, entry := range old {
		if entry.pass == m.pass {
			*m.find(entry.key) = entry
		}
	}
}

// find gives the entry for c, or the free one where it belongs.
func (m *Memo) find(c Cond) *memoEntry {
	for slot := hash(0, False, c); ; slot++ {
		if entry := &m.entries[slot&(len(m.entries)-1)]; entry.pass != m.pass || entry.key == c {
			return entry
		}
	}
}
