package skeleton

import "bytes"

// declKind is the keyword of a top-level declaration.
type declKind uint8

const (
	funcDecl declKind = iota
	typeDecl
	varDecl
	constDecl
	importDecl
)

var keywords = [...]string{funcDecl: "func", typeDecl: "type", varDecl: "var", constDecl: "const", importDecl: "import"}

// span is a declaration, or one spec of a type or var group, without its keyword. A function's span stops before its body.
type span struct {
	kind declKind
	text []byte
}

// scanner finds top-level declarations by counting brackets outside strings and
// comments. It is many times faster than go/scanner, and assumes no layout.
type scanner struct {
	src []byte
	pos int
}

// scan calls found for each declaration in a file. On invalid Go it stays in bounds and terminates.
func scan(src []byte, found func(span)) {
	s := scanner{src: bytes.TrimPrefix(src, []byte("\uFEFF"))}
	for s.skipSpace(); s.pos < len(s.src); s.skipSpace() {
		kind, ok := kindOf(s.word())
		s.skipSpace()
		switch {
		case !ok:
			s.statement()
			s.pos++
		case (kind == typeDecl || kind == varDecl) && s.peek() == '(':
			s.pos++
			s.specs(func(text []byte) { found(span{kind, text}) })
		default:
			start := s.pos
			end := s.statement()
			if kind != funcDecl {
				end = s.pos
			}
			found(span{kind, s.src[start:end]})
		}
	}
}

func kindOf(word []byte) (declKind, bool) {
	for kind, keyword := range keywords {
		if string(word) == keyword {
			return declKind(kind), true
		}
	}
	return 0, false
}

// specs reads the inside of a group, and its closing parenthesis.
func (s *scanner) specs(found func(text []byte)) {
	for s.skipSpace(); s.pos < len(s.src) && !isCloser(s.peek()); s.skipSpace() {
		start := s.pos
		s.statement()
		found(s.src[start:s.pos])
	}
	s.pos++
}

func (s *scanner) peek() byte {
	if s.pos < len(s.src) {
		return s.src[s.pos]
	}
	return 0
}

func isCloser(c byte) bool { return c == ')' || c == ']' || c == '}' }

func isWordByte(c byte) bool {
	return c == '_' || c >= 0x80 || 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9'
}

func (s *scanner) word() []byte {
	start := s.pos
	for s.pos < len(s.src) && isWordByte(s.src[s.pos]) {
		s.pos++
	}
	return s.src[min(start, len(s.src)):min(s.pos, len(s.src))]
}

// skipSpace skips white space, semicolons and comments.
func (s *scanner) skipSpace() {
	for s.pos < len(s.src) {
		if c := s.src[s.pos]; c <= ' ' || c == ';' {
			s.pos++
		} else if c != '/' || !s.comment() {
			return
		}
	}
}

// comment skips the comment at a slash, if there is one, and leaves a line comment's newline.
func (s *scanner) comment() bool {
	switch rest := s.src[s.pos:]; {
	case bytes.HasPrefix(rest, []byte("//")):
		s.skipTo("\n", 2, 0)
	case bytes.HasPrefix(rest, []byte("/*")):
		s.skipTo("*/", 2, 2)
	default:
		return false
	}
	return true
}

func (s *scanner) skipTo(end string, from, past int) {
	if i := bytes.Index(s.src[s.pos+from:], []byte(end)); i >= 0 {
		s.pos += from + i + past
	} else {
		s.pos = len(s.src)
	}
}

func (s *scanner) quoted() {
	quote := s.src[s.pos]
	if quote == '`' {
		s.skipTo("`", 1, 1)
		return
	}
	for s.pos++; s.pos < len(s.src) && s.src[s.pos] != quote; s.pos++ {
		if s.src[s.pos] == '\\' {
			s.pos++
		}
	}
	s.pos = min(s.pos+1, len(s.src))
}

// statement advances to where Go would see a semicolon, or to the group's end.
// It returns where a function's body begins, or the end if there is none.
func (s *scanner) statement() (body int) {
	body = -1
	var lastWord []byte
	for canEnd := false; s.pos < len(s.src); {
		c, start := s.src[s.pos], s.pos
		switch {
		case c == ';' || c == '\n' && canEnd || isCloser(c):
			return orElse(body, s.pos)
		case c <= ' ':
			s.pos++
			continue
		case c == '/' && s.comment():
			if canEnd && bytes.IndexByte(s.src[start:s.pos], '\n') >= 0 {
				return orElse(body, s.pos)
			}
			continue
		case isWordByte(c):
			lastWord = s.word()
			canEnd = !isOpenKeyword(lastWord)
			continue
		case c == '"' || c == '\'' || c == '`':
			s.quoted()
			canEnd = true
		case c == '(' || c == '[' || c == '{':
			if c == '{' && string(lastWord) != "struct" && string(lastWord) != "interface" {
				body = start
			}
			s.bracketed()
			canEnd = true
		default:
			s.pos++
			canEnd = c == '.' && len(lastWord) > 0 && lastWord[0] <= '9' // as in "1."
		}
		lastWord = nil
	}
	return orElse(body, s.pos)
}

func orElse(position, fallback int) int {
	if position < 0 {
		return fallback
	}
	return position
}

// isOpenKeyword reports whether a line break after the word continues the declaration.
func isOpenKeyword(word []byte) bool {
	switch string(word) {
	case "struct", "interface", "func", "map", "chan":
		return true
	}
	return false
}

var matters = func() (table [256]bool) {
	for _, c := range []byte("()[]{}\"'`/") {
		table[c] = true
	}
	return table
}()

// bracketed skips from an opening bracket past its partner. Nearly all of a file's bytes go through this loop.
func (s *scanner) bracketed() {
	src := s.src
	for depth := 0; s.pos < len(src); {
		i := s.pos
		for i < len(src) && !matters[src[i]] {
			i++
		}
		if s.pos = i; i == len(src) {
			return
		}
		switch src[i] {
		case '(', '[', '{':
			depth++
			s.pos++
		case ')', ']', '}':
			s.pos++
			if depth--; depth == 0 {
				return
			}
		case '/':
			if !s.comment() {
				s.pos++
			}
		default:
			s.quoted()
		}
	}
}

// names calls declared for each name that a span declares. A method is given with its receiver's type.
func (sp span) names(declared func(name, receiver []byte, pointer bool)) {
	s := scanner{src: sp.text}
	switch {
	case sp.kind == importDecl:
	case sp.kind == funcDecl && s.peek() == '(':
		s.bracketed()
		receiver, pointer := receiverType(sp.text[:s.pos])
		s.skipSpace()
		declared(s.word(), receiver, pointer)
	case sp.kind == constDecl && s.peek() == '(':
		s.pos++
		s.specs(func(text []byte) { span{varDecl, text}.names(declared) })
	default:
		for {
			declared(s.word(), nil, false)
			if s.skipSpace(); s.peek() != ',' {
				return
			}
			s.pos++
			s.skipSpace()
		}
	}
}

// aliased gives the name after the equals sign in "type A = B", or "".
func (sp span) aliased() string {
	s := scanner{src: sp.text}
	s.word()
	if s.skipSpace(); sp.kind != typeDecl || s.peek() != '=' {
		return ""
	}
	s.pos++
	s.skipSpace()
	return string(s.word())
}

// receiverType gives the last word before any type parameters in "(r *T[K])".
func receiverType(receiver []byte) (name []byte, pointer bool) {
	s := scanner{src: receiver}
	for s.skipSpace(); s.pos < len(receiver) && s.peek() != '['; s.skipSpace() {
		if word := s.word(); len(word) > 0 {
			name = word
		} else {
			pointer = pointer || s.peek() == '*'
			s.pos++
		}
	}
	return name, pointer
}
