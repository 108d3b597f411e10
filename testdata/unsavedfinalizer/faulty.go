package unsavedfinalizer

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/operator/api"
	"example.com/operator/kit"
)

func copiedLate(ctx context.Context, c client.Client, w *api.Widget) error {
	controllerutil.AddFinalizer(w, api.Finalizer) // want "unsavedfinalizer: .* base is copied after the edit"
	base := w.DeepCopy()
	if err := c.Patch(ctx, w, client.MergeFrom(base)); err != nil {
		return err
	}
	return nil
}

func copiedInline(ctx context.Context, c client.Client, w *api.Widget) error {
	if controllerutil.RemoveFinalizer(w, api.Finalizer) { // want "unsavedfinalizer: .* copied after"
		return c.Patch(ctx, w, client.MergeFromWithOptions(w.DeepCopy(), client.MergeFromWithOptimisticLock{}))
	}
	return nil
}

func notCopied(ctx context.Context, c client.Client, w *api.Widget) error {
	change := client.MergeFrom(w)
	controllerutil.AddFinalizer(w, api.Finalizer) // want "unsavedfinalizer: .* base is the object itself"
	return c.Patch(ctx, w, change)
}

func baseEdited(ctx context.Context, c client.Client, w *api.Widget) error {
	base := w.DeepCopy()
	controllerutil.AddFinalizer(base, api.Finalizer) // want "unsavedfinalizer: .* made on the patch's base"
	return c.Patch(ctx, w, client.MergeFrom(base))
}

func reread(ctx context.Context, c client.Client, w *api.Widget) error {
	if !controllerutil.AddFinalizer(w, api.Finalizer) { // want "unsavedfinalizer: .* a Get overwrites"
		return nil
	}
	if err := c.Get(ctx, client.ObjectKeyFromObject(w), w); err != nil {
		return err
	}
	return c.Update(ctx, w)
}

func statusFirst(ctx context.Context, c client.Client, w *api.Widget) error {
	if !controllerutil.RemoveFinalizer(w, api.Finalizer) { // want "unsavedfinalizer: .* a status write"
		return nil
	}
	if err := c.Status().Update(ctx, w); err != nil {
		return err
	}
	return c.Update(ctx, w)
}

func strategicOnCustom(ctx context.Context, c client.Client, w *api.Widget) error {
	base := w.DeepCopy()
	if controllerutil.AddFinalizer(w, api.Finalizer) { // want "unsavedfinalizer: .* refuses strategic"
		return c.Patch(ctx, w, client.StrategicMergeFrom(base))
	}
	return nil
}

type neverWritten struct{ client.Client }

func (r *neverWritten) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	controllerutil.AddFinalizer(w, api.Finalizer) // want "unsavedfinalizer: .* no write of this copy follows"
	return ctrl.Result{}, kit.Work(ctx, r)
}

// Moving the copy above one edit would leave the other unsaved, so there is no fix.
func twoEditsCopiedLate(ctx context.Context, c client.Client, w *api.Widget) error {
	controllerutil.RemoveFinalizer(w, api.Legacy) // want "unsavedfinalizer"
	controllerutil.AddFinalizer(w, api.Finalizer) // want "unsavedfinalizer"
	return c.Patch(ctx, w, client.MergeFrom(w.DeepCopy()))
}

func outsideMutate(ctx context.Context, c client.Client, w *api.Widget) error {
	controllerutil.AddFinalizer(w, api.Finalizer) // want "unsavedfinalizer: .* a Get overwrites"
	_, err := controllerutil.CreateOrUpdate(ctx, c, w, func() error { return nil })
	return err
}
