package metamorphic_test

// This file is the template language. A controller is a set of named slots, each holding Go code that may name other slots:
//
//	$name, $name(a, b)   the code of that slot, which sees the arguments as $1 and $2
//	$inner               what this slot held before the change
//	$params, $args       the variables that this slot's code needs, as a parameter list and as arguments
//	$obj, $define(x)     the reconciled object, and the statement that first sets it
//	$return(result, err) the way out of the reconcile, for code that may be moved into a function of another shape
//	$Self                the type of the receiver r
//	$ID                  a name part that is unique to this rewrite and slot
//
// A rewrite only lays changes over slots, so any two rewrites compose.

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// A rewrite alters how a controller is written. It must neither add a bug of any rule nor mend the planted one.
type rewrite struct {
	name    string
	except  []string // the rules whose controllers it must not be applied to
	changes []change
}

// one gives a rewrite that makes a single change.
func one(name string, c change) rewrite { return rewrite{name: name, changes: []change{c}} }

// A change gives slots new code. It wraps a slot if it mentions $inner, and otherwise replaces it.
// The slots that a rule's controller sets for itself hold the bug or its remedy, and are never replaced.
type change struct {
	slots []string
	code  string

	decls     string // declarations for each slot
	shared    string // declarations that are needed once in a package
	file      string // the file for shared, if not the package's main one; a path with a folder makes a package
	fields    string // fields of the receiver
	construct string // statements for the receiver's constructor
	setup     string // statements for SetupWithManager

	worker    string   // if set, decls go to a package of this name, where $Self is a type of its own
	bind      bindings // for the slots that this change mentions
	innermost bool     // whether to pass over a slot that another rewrite has changed

	rewrite string // the name of the rewrite, set when it is applied
}

// bindings are the meanings of $return, $obj and $define.
type bindings struct{ exit, object, define string }

// plainBindings hold at the top of every declaration.
var plainBindings = bindings{exit: "return $1, $2", object: "obj", define: "obj := $1"}

func (b bindings) over(outer bindings) bindings {
	return bindings{cmp.Or(b.exit, outer.exit), cmp.Or(b.object, outer.object), cmp.Or(b.define, outer.define)}
}

// A program is a controller and the changes laid over it.
type program struct {
	own     slots // what the rule's controller sets for itself
	changes map[string][]change
}

func newProgram(c controller, twin twin) *program {
	own := slots{}
	maps.Copy(own, c.both)
	if twin == faulty {
		maps.Copy(own, c.faulty)
	} else {
		maps.Copy(own, c.correct)
	}
	return &program{own: own, changes: map[string][]change{}}
}

// original gives a slot's code before any rewrite.
func (p *program) original(slot string) string {
	if code, ok := p.own[slot]; ok {
		return code
	}
	code, ok := skeleton[slot]
	if !ok {
		panic("no slot is named " + slot)
	}
	return code
}

func (p *program) apply(r rewrite) {
	for _, c := range r.changes {
		wraps := strings.Contains(c.code+c.decls+c.construct+c.setup, "$inner")
		for _, slot := range c.slots {
			_, planted := p.own[slot]
			emptyStage := slices.Contains(stages, slot) && p.original(slot) == ""
			if emptyStage || planted && !wraps || c.innermost && len(p.changes[slot]) > 0 {
				continue
			}
			p.changes[slot] = append(p.changes[slot], c.appliedTo(slot, r.name))
		}
	}
}

// appliedTo gives the change with $ID filled in.
func (c change) appliedTo(slot, rewrite string) change {
	var id strings.Builder
	for word := range strings.SplitSeq(slot+"-"+rewrite, "-") {
		id.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	for _, text := range []*string{&c.code, &c.decls, &c.fields, &c.construct, &c.setup, &c.bind.exit} {
		*text = strings.ReplaceAll(*text, "$ID", id.String())
	}
	c.rewrite = rewrite
	return c
}

// A scope is the place where a piece of template is expanded.
type scope struct {
	program *program
	out     *output
	pkg     *goPackage

	slot  string
	below int // how many of the slot's changes lie below this one
	args  []string

	here   bindings // for this piece
	nested bindings // for the slots that it mentions
}

func (p *program) render() *output {
	out := newOutput()
	s := scope{program: p, out: out, pkg: out.main, here: plainBindings, nested: plainBindings}
	out.wiring = s.expand(wiringTemplate)
	out.main.declare("", s.expand(reconcileTemplate))
	return out
}

// fill gives the code of a slot with its first count changes, and adds what that code needs to the output.
func (s scope) fill(slot string, count int, args []string) string {
	s.slot, s.args, s.here = slot, args, s.nested
	if count == 0 {
		return s.expand(s.program.original(slot))
	}
	c := s.program.changes[slot][count-1]
	s.out.rewrites[c.rewrite] = true
	s.below, s.nested = count-1, c.bind.over(s.here)

	top := s
	top.here, top.nested = plainBindings, c.bind.over(plainBindings)
	s.pkg.fields.add(top.expand(c.fields))
	s.pkg.construct.add(top.expand(c.construct))
	s.pkg.setup.add(top.expand(c.setup))
	if strings.Contains(c.file, "/") {
		s.out.file(c.file).add(top.expand(c.shared))
	} else {
		s.pkg.declare(c.file, top.expand(c.shared))
	}
	if c.worker != "" {
		top.pkg = s.out.newWorker(c.worker)
	}
	top.pkg.declare("", top.expand(c.decls))
	return s.expand(c.code)
}

var reference = regexp.MustCompile(`\$\w+`)

func (s scope) expand(text string) string {
	var result strings.Builder
	for {
		at := reference.FindStringIndex(text)
		if at == nil {
			return result.String() + text
		}
		args, rest := cutArguments(text[at[1]:])
		for i, arg := range args {
			args[i] = s.expand(arg)
		}
		result.WriteString(text[:at[0]] + s.resolve(text[at[0]+1:at[1]], args))
		text = rest
	}
}

func (s scope) resolve(name string, args []string) string {
	switch name {
	case "1", "2":
		return s.args[name[0]-'1']
	case "inner":
		return s.fill(s.slot, s.below, s.args)
	case "params":
		return s.expand(variablesOf(s.slot).params)
	case "args":
		return s.expand(variablesOf(s.slot).args)
	case "obj":
		return s.here.object
	case "define":
		s.args = args
		return s.expand(s.here.define)
	case "return":
		s.args = args
		return s.expand(s.here.exit)
	case "Self":
		return s.pkg.receiver
	default:
		return s.fill(name, len(s.program.changes[name]), args)
	}
}

// cutArguments takes the argument list, if there is one, off the start of text.
func cutArguments(text string) (args []string, rest string) {
	if !strings.HasPrefix(text, "(") {
		return nil, text
	}
	depth, start := 0, 1
	for i, char := range text {
		switch char {
		case '(', '{':
			depth++
		case ')', '}':
			depth--
		}
		if depth == 0 || depth == 1 && char == ',' {
			args, start = append(args, strings.TrimSpace(text[start:i])), i+1
		}
		if depth == 0 {
			return args, text[start:]
		}
	}
	panic("unclosed argument list: " + text)
}
