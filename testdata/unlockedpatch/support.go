package unlockedpatch

import (
	"context"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/operator/api"
)

// A file that imports testing is neither reported nor a second implementation.
type fakeHolder struct {
	client.Client
	*testing.T
}

func (f *fakeHolder) hold(ctx context.Context, w *api.Widget) error {
	w.Finalizers = nil
	return f.Update(ctx, w)
}
