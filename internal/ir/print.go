package ir

import (
	"fmt"
	"strconv"
	"strings"
)

// String prints the function in a form close to Go. Variables are numbered, and package paths cut to their last element.
func (f *Func) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "func %s(%s) (%s)", ShortName(f.ID), list(f.Params), list(f.Results))
	if len(f.Captures) > 0 {
		fmt.Fprintf(&out, " captures %s", list(f.Captures))
	}
	out.WriteString("\n")
	printBlock(&out, f.Body, "\t")
	return out.String()
}

// ShortName cuts the package path of an ID to its last element.
func ShortName(id string) string { return id[strings.LastIndexByte(id, '/')+1:] }

func printBlock(out *strings.Builder, nodes []Node, indent string) {
	for i := range nodes {
		n := &nodes[i]
		fmt.Fprintf(out, "%s%s\n", indent, n)
		switch n.Op {
		case If:
			if printBlock(out, n.Then(), indent+"\t"); len(n.Else()) > 0 {
				fmt.Fprintf(out, "%selse\n", indent)
				printBlock(out, n.Else(), indent+"\t")
			}
		case Loop, Range:
			printBlock(out, n.Body(), indent+"\t")
		default:
		}
	}
}

func list(nodes []Node) string {
	texts := make([]string, len(nodes))
	for i := range nodes {
		texts[i] = nodes[i].String()
	}
	return strings.Join(texts, ", ")
}

var (
	infix    = map[Op]string{Concat: "+", Equal: "==", Less: "<", And: "&&", Or: "||", Send: "<-"}
	prefix   = map[Op]string{Address: "&", Deref: "*", Receive: "<-", Not: "!"}
	callLike = map[Op]string{
		Box: "box", HasKey: "haskey", Reslice: "slice", Copy: "copy", Append: "append", Len: "len", All: "all", Delete: "delete",
	}
)

// String prints an expression, or the first line of a statement.
func (n *Node) String() string {
	switch {
	case infix[n.Op] != "":
		return fmt.Sprintf("(%s %s %s)", n.X(), infix[n.Op], n.Y())
	case prefix[n.Op] != "":
		return prefix[n.Op] + n.X().String()
	case callLike[n.Op] != "":
		return callLike[n.Op] + "(" + list(n.Operands) + n.flag(Spread, "...") + ")"
	case n.Op < And:
		return n.expression()
	}
	return strings.TrimSpace(n.statement())
}

func (n *Node) flag(flag Flag, text string) string {
	if n.Has(flag) {
		return text
	}
	return ""
}

func (n *Node) expression() string {
	switch n.Op {
	case Const:
		if n.Class == String {
			return strconv.Quote(n.Text)
		}
		return n.Text
	case Zero:
		return "zero"
	case Local:
		return fmt.Sprint("v", n.N)
	case Global, FuncRef, Closure:
		name := n.flag(Dynamic, "dynamic ") + ShortName(n.Text)
		if len(n.Operands) > 0 {
			name += "[" + list(n.Operands) + "]"
		}
		return name
	case Field:
		return n.X().String() + n.flag(Metadata, ".metadata") + "." + n.Text
	case Index:
		return fmt.Sprintf("%s[%s]", n.X(), n.Y())
	case Convert:
		return fmt.Sprintf("%s(%s)", ShortName(n.Type), n.X())
	case Literal:
		return ShortName(n.Type) + "{" + list(n.Operands) + "}"
	case Entry:
		if len(n.Operands) > 1 {
			return fmt.Sprintf("%s: %s", n.Y(), n.X())
		}
		return fmt.Sprintf("%s: %s", n.Text, n.X())
	case Is:
		return fmt.Sprintf("%s is %s", n.X(), ShortName(n.Type))
	default:
		return "?" + ShortName(n.Text) + "(" + list(n.Operands) + ")"
	}
}

func (n *Node) statement() string {
	switch n.Op {
	case Test:
		if len(n.Setup()) > 0 {
			return fmt.Sprintf("{%s; %s}", list(n.Setup()), n.Value())
		}
		return n.Value().String()
	case Assign:
		return fmt.Sprintf("%s %s= %s%s", n.Target(), n.flag(Declares, ":"), n.flag(Whole, "whole "), n.Value())
	case Call:
		call := fmt.Sprintf("%s%s(%s)", n.flag(Deferred, "defer "), n.Callee(), list(n.Args()))
		if len(n.Results()) > 0 {
			call = list(n.Results()) + " := " + call
		}
		return call
	case If:
		return "if " + n.Cond().String()
	case Loop:
		if n.Has(Endless) {
			return "for" + n.flag(Carried, " (carried)")
		}
		return "for " + n.Cond().String() + n.flag(Carried, " (carried)")
	case Range:
		return fmt.Sprintf("for %s, %s := range %s%s", n.Key(), n.Element(), n.X(), n.flag(Carried, " (carried)"))
	case Jump:
		return fmt.Sprint("goto L", n.N)
	case Label:
		return fmt.Sprint("L", n.N, ":")
	case Return:
		return "return " + list(n.Operands)
	default:
		return "stop"
	}
}
