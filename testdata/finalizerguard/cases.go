package finalizerguard

import (
	"context"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/operator/api"
	"example.com/operator/kit"
	"example.com/operator/kit/lists"
)

func byLength(ctx context.Context, c client.Client, w *api.Widget) error {
	if len(w.Finalizers) > 0 {
		return nil
	}
	controllerutil.AddFinalizer(w, api.Finalizer) // want "finalizerguard: .* only when the list is empty"
	return c.Update(ctx, w)
}

func addWhenPresent(ctx context.Context, c client.Client, w *api.Widget) error {
	if controllerutil.ContainsFinalizer(w, api.Finalizer) {
		controllerutil.AddFinalizer(w, api.Finalizer) // want "finalizerguard: .* only when it is already there"
		return c.Update(ctx, w)
	}
	return nil
}

func removeWhenAbsent(ctx context.Context, c client.Client, w *api.Widget) error {
	if kit.Held(w, api.Finalizer) {
		return nil
	}
	w.Finalizers = lists.Without(w.Finalizers, api.Finalizer) // want "finalizerguard: .* only when it is not there"
	return c.Update(ctx, w)
}

func rawAppend(ctx context.Context, c client.Client, w *api.Widget) error {
	w.Finalizers = append(w.Finalizers, api.Finalizer) // want "finalizerguard: .* without testing for it"
	return c.Update(ctx, w)
}

func swapForItself(ctx context.Context, c client.Client, w *api.Widget) error {
	if !controllerutil.RemoveFinalizer(w, api.Legacy) {
		return nil
	}
	controllerutil.AddFinalizer(w, api.Legacy) // want "finalizerguard: .* straight after removing it"
	return c.Update(ctx, w)
}

func migrate(ctx context.Context, c client.Client, w *api.Widget) error {
	if !controllerutil.ContainsFinalizer(w, api.Legacy) {
		return nil
	}
	controllerutil.RemoveFinalizer(w, api.Legacy)
	controllerutil.AddFinalizer(w, api.Finalizer)
	return c.Update(ctx, w)
}

func lengthAsShortcut(ctx context.Context, c client.Client, w *api.Widget) error {
	if len(w.Finalizers) == 0 || !kit.Held(w, api.Finalizer) {
		w.Finalizers = append(w.Finalizers, api.Finalizer)
		return c.Update(ctx, w)
	}
	return nil
}

func twoEditsOneTest(ctx context.Context, c client.Client, w *api.Widget) error {
	if len(w.Finalizers) != 0 {
		return nil
	}
	controllerutil.RemoveFinalizer(w, api.Legacy)
	controllerutil.AddFinalizer(w, api.Finalizer) // want "finalizerguard: .* only when the list is empty"
	return c.Update(ctx, w)
}

func setsOrClears(ctx context.Context, w *api.Widget, c client.Client, wanted bool) error {
	w.Spec.Size++
	controllerutil.RemoveFinalizer(w, api.Finalizer)
	if wanted {
		controllerutil.AddFinalizer(w, api.Finalizer)
	}
	return c.Update(ctx, w)
}

func appendsAndCompacts(ctx context.Context, c client.Client, w *api.Widget) error {
	w.Finalizers = append(w.Finalizers, api.Finalizer)
	slices.Sort(w.Finalizers)
	w.Finalizers = slices.Compact(w.Finalizers)
	return c.Update(ctx, w)
}
