package p

func mark(string)
func more() bool

func Flag(a bool) {
	mark("start")
	dirty := false
	if a {
		mark("edit")
		dirty = true
	}
	if dirty {
		mark("save")
	}
}

func Counting(n int) {
	mark("start")
	for i := 0; i < n; i++ {
		if more() {
			break
		}
		mark("body")
	}
}

func Endless() {
	mark("start")
	for {
		mark("try")
		if more() {
			return
		}
	}
}

func Carried() {
	mark("start")
	seen := false
	for more() {
		if seen {
			mark("later")
		} else {
			mark("first")
		}
		seen = true
	}
}

func Switch(s string) {
	mark("start")
	switch s {
	case "a":
		mark("a")
		fallthrough
	case "b":
		mark("b")
	}
	if s == "a" {
		mark("a-again")
	}
}

type shape interface{ draw() }

type circle struct{}

type square struct{}

func (circle) draw() { mark("circle") }
func (square) draw() { mark("square") }

func TypeSwitch(round bool) {
	mark("start")
	var s shape = square{}
	if round {
		s = circle{}
	}
	switch s.(type) {
	case circle:
		mark("is-circle")
	case nil:
		mark("is-nil")
	}
	s.draw()
}

func Select(a, b chan int) {
	mark("start")
	select {
	case <-a:
		mark("a")
	case b <- 1:
		mark("b")
	default:
	}
}

func Channel() {
	mark("start")
	c := make(chan string, 1)
	go func() { c <- "sent" }()
	mark(<-c)
}

func Goto() {
	mark("start")
	if more() {
		goto last
	}
	mark("middle")
last:
	mark("last")
}

func Defer(early bool) {
	mark("start")
	defer mark("outer")
	if early {
		return
	}
	defer mark("inner")
}

func Steps(optional bool) {
	mark("start")
	steps := []func(){func() { mark("one") }}
	if optional {
		steps = append(steps, func() { mark("two") })
	}
	for _, step := range steps {
		step()
	}
}

func Tail() {
	mark("start")
	runAll([]func(){func() { mark("one") }, func() { mark("two") }})
}

func runAll(steps []func()) {
	if len(steps) > 0 {
		steps[0]()
		runAll(steps[1:])
	}
}

func Table(key string) {
	mark("start")
	if step, ok := map[string]func(){"a": func() { mark("a") }, "b": func() { mark("b") }}[key]; ok {
		step()
	}
}

type holder struct {
	step  func()
	shape shape
}

func newHolder() *holder { return &holder{step: func() { mark("stored") }, shape: square{}} }

func Fields(h *holder) {
	mark("start")
	h.step()
	h.shape.draw()
}

func Recursion() {
	mark("start")
	retry()
}

func retry() {
	if more() {
		retry()
		mark("after")
	}
}
