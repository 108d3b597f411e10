package p

type inner struct{ n int }

type outer struct {
	Status inner
	spec   *inner
}

func reads(o *outer) int       { return o.spec.n }
func sets(from, to *outer)     { to.spec.n = from.spec.n }
func setsStatus(o *outer)      { o.Status.n = 1 }
func passesOn(to, from *outer) { sets(from, to) }
func part(o *outer) *inner     { return o.spec }
func viaPart(o *outer)         { part(o).n = 1 }
