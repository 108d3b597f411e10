package p

type pair struct{ a, b int }

type runner struct{ step func() }

func use(*int)

func captured() (n int) {
	defer func() { n++ }()
	return 1
}

func addressed() int {
	n := 0
	use(&n)
	return n
}

func copied(p pair) bool {
	q := p
	q.a = 1
	return p == q
}

func lookedUp(m map[string]int) (int, bool) {
	n, ok := m["k"]
	return n, ok
}

func stored() *runner { return &runner{step: func() {}} }
