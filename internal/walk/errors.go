package walk

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/library"
)

// fault is what tests can find in an error.
type fault uint8

const (
	notFound      fault = 1 << iota
	maybeNotFound       // IsNotFound could go either way
	otherReason         // the other tests of the API's reasons could
	foreign             // it could be, or wrap, any error
	terminal
)

// failure gives an error that is not nil. Its sentinel, if any, is the package variable that it is or wraps.
func (w *walker) failure(f fault, sentinel *Value) *Value {
	v, made := w.intern(valueKey{kind: failure, text: string(rune(f)), x: sentinel}, library.Error)
	if made {
		v.fault, v.from, v.weight = f, FromError, identityWeight(v)
	}
	return v
}

func (w *walker) sentinel(variable *Value) *Value { return w.failure(0, variable) }

func (w *walker) unknownFailure(err *Value) *Value {
	if err.from&FromCheck != 0 {
		return w.failure(foreign, nil)
	}
	return w.failure(maybeNotFound|otherReason|foreign, nil)
}

// undecided gives the answer of a test of an error that could go either way.
func (w *walker) undecided() *Value {
	v := w.fresh(unknown, library.Bool)
	v.from = FromError
	return v
}

func (w *walker) sameError(x, y *Value) *Value {
	switch {
	case x.kind != failure || y.kind != failure || (x.fault|y.fault)&foreign != 0:
		return w.undecided()
	case x.x != nil && x.x == y.x:
		return w.yes
	}
	return w.no
}

// withError settles whether err is nil, and calls then with nil or with a failure.
func (w *walker) withError(s *state, err *Value, site int32, then func(s *state, err *Value) []outcome) []outcome {
	if err.kind == literal { // an error type of the user's own
		return then(s, w.ownFailure(s, err))
	}
	return w.each(s, w.isZero(s, err), site, func(s *state, isNil bool) []outcome {
		switch {
		case isNil:
			return then(s, w.null)
		case err.kind == failure:
			return then(s, err)
		}
		return then(s, w.unknownFailure(err))
	})
}

// ownFailure gives the error for a struct literal that is used as one.
func (w *walker) ownFailure(s *state, v *Value) *Value {
	f := foreign
	w.eachHeld(s, v, func(held *Value) {
		if held.kind == failure && held.fault&(notFound|maybeNotFound) != 0 {
			f |= maybeNotFound
		}
	})
	return w.failure(f, nil)
}

func (w *walker) errorCall(c *call) []outcome {
	s, site := c.state, c.node.Site
	switch c.meaning {
	case library.NewError:
		return yield(s, w.failure(0, nil))
	case library.NewNotFound:
		return yield(s, w.failure(notFound, nil))
	case library.Errorf:
		return yield(s, w.combined(wrappedBy(c.arg(0), c.arg(1))))
	case library.Join, library.Aggregate:
		return w.joined(c)
	case library.Terminal:
		return yield(s, w.failure(c.arg(0).fault|terminal, c.arg(0).x))
	default:
	}
	return w.withError(s, c.arg(0), site, func(s *state, err *Value) []outcome {
		switch c.meaning {
		case library.IsNotFound:
			return yield(s, w.has(err, notFound, maybeNotFound))
		case library.IsOtherReason:
			return yield(s, w.has(err, 0, otherReason))
		case library.IgnoreNotFound:
			return w.ignore(s, err, w.has(err, notFound, maybeNotFound), site)
		case library.IgnoreOtherReason:
			return w.ignore(s, err, w.has(err, 0, otherReason), site)
		case library.ErrorIs:
			if err.kind == null {
				return yield(s, w.no)
			}
			return yield(s, w.sameError(err, c.arg(1)))
		default:
			return yield(s, err)
		}
	})
}

// wrappedBy gives the arguments that a format wraps, or may wrap if it is not known.
func wrappedBy(format, args *Value) (wrapped []*Value) {
	if format.kind != constant && format.kind != template {
		return slices.DeleteFunc(slices.Clone(args.elems), func(v *Value) bool { return v.class != library.Error })
	}
	expand(format.text, args, func(string) {}, func(letter string, arg *Value) {
		if letter == "w" {
			wrapped = append(wrapped, arg)
		}
	})
	return wrapped
}

func (w *walker) has(err *Value, certain, possible fault) *Value {
	if err.fault&certain == 0 && err.fault&possible != 0 {
		return w.undecided()
	}
	return w.boolean(err.fault&certain != 0)
}

func (w *walker) ignore(s *state, err, test *Value, site int32) []outcome {
	return w.each(s, test, site, func(s *state, ignored bool) []outcome {
		if ignored {
			return yield(s, w.null)
		}
		return yield(s, err)
	})
}

// combined gives an error that wraps all of errs.
func (w *walker) combined(errs []*Value) *Value {
	var (
		f        fault
		sentinel *Value
	)
	for _, err := range errs {
		switch err.kind {
		case null:
		case failure:
			if f |= err.fault; sentinel != nil && err.x != nil && err.x != sentinel {
				f |= foreign
			} else if err.x != nil {
				sentinel = err.x
			}
		default:
			f |= w.unknownFailure(err).fault
		}
	}
	return w.failure(f, sentinel)
}

// joined is errors.Join and its kin, which give nil if all their errors are nil.
func (w *walker) joined(c *call) []outcome {
	var errs []*Value
	for _, arg := range c.args {
		if arg.kind == literal && arg.class == library.Slice {
			errs = append(errs, arg.elems...)
			if !arg.open {
				continue
			}
		}
		errs = append(errs, arg)
	}
	switch {
	case slices.ContainsFunc(errs, func(err *Value) bool { return err.kind == failure }):
		err := w.combined(errs)
		if c.meaning == library.Aggregate {
			err = w.failure(err.fault&^(notFound|maybeNotFound|otherReason), err.x)
		}
		return yield(c.state, err)
	case slices.ContainsFunc(errs, func(err *Value) bool { return err.kind != null }):
		return yield(c.state, w.computed("joined", &errorNode, errs...))
	}
	return yield(c.state, w.null)
}
