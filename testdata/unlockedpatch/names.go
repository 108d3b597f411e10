package unlockedpatch

import (
	"context"

	. "sigs.k8s.io/controller-runtime/pkg/client"
	util "sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/operator/api"
)

type gadget = api.Widget

func otherNames(ctx context.Context, c Writer, g *gadget) error {
	base := g.DeepCopy()
	if util.AddFinalizer(g, api.Finalizer) {
		return c.Patch(ctx, g, MergeFrom(base)) // want "unlockedpatch"
	}
	return nil
}
