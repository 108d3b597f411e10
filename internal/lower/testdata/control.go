package p

func work(int)
func more() bool

func counting(n int) {
	for i := 0; i < n; i++ {
		if i == 2 {
			continue
		}
		work(i)
	}
}

func endless() {
outer:
	for {
		for more() {
			break outer
		}
	}
}

func indexed(list []int) {
	for i := 0; i < len(list); i++ {
		work(list[i])
	}
}

func fallingThrough(n int) {
	switch n {
	case 1, 2:
		work(1)
		fallthrough
	default:
		work(2)
	}
}

func byType(v interface{}) {
	switch v := v.(type) {
	case nil:
	case int:
		work(v)
	}
}

func selecting(in, out chan int) {
	select {
	case n := <-in:
		work(n)
	case out <- 1:
	}
}

func jumping() {
again:
	if more() {
		goto done
	}
	goto again
done:
	work(1)
}

func shortCircuit(a bool) bool { return a && !more() }
