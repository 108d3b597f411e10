package load

import (
	"go/ast"
	"go/types"
	"math/bits"
	"sync"

	"github.com/finalizerlint/finalizerlint/internal/command/skeleton"
)

// infoPool keeps the type checker's maps for the next package of about the same size.
// Making and growing them would cost a third of each check.
type infoPool [bits.UintSize]sync.Pool

func (p *infoPool) of(size skeleton.Size) *sync.Pool { return &p[bits.Len(uint(size.Expressions))] }

func (p *infoPool) get(size skeleton.Size) *types.Info {
	if info, ok := p.of(size).Get().(*types.Info); ok {
		return info
	}
	return &types.Info{
		Types:      make(map[ast.Expr]types.TypeAndValue, size.Expressions*2/3),
		Defs:       make(map[*ast.Ident]types.Object, size.Names/8),
		Uses:       make(map[*ast.Ident]types.Object, size.Names*7/8),
		Implicits:  map[ast.Node]types.Object{},
		Selections: make(map[*ast.SelectorExpr]*types.Selection, size.Selectors*2/3),
	}
}

func (p *infoPool) put(info *types.Info, size skeleton.Size) {
	clear(info.Types)
	clear(info.Defs)
	clear(info.Uses)
	clear(info.Implicits)
	clear(info.Selections)
	info.InitOrder = nil
	p.of(size).Put(info)
}
