package unconditionalwrite

import (
	"context"
	"os"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/operator/api"
	"example.com/operator/kit/lists"
)

func save(ctx context.Context, c client.Client, w *api.Widget) error {
	controllerutil.AddFinalizer(w, api.Finalizer)
	return c.Update(ctx, w)
}

func guardedByEveryCaller(ctx context.Context, c client.Client, w *api.Widget) error {
	if lists.Has(w.Finalizers, api.Finalizer) {
		return nil
	}
	return save(ctx, c, w)
}

func compared(ctx context.Context, c client.Client, w *api.Widget) error {
	before := w.DeepCopy()
	controllerutil.AddFinalizer(w, api.Finalizer)
	if equality.Semantic.DeepEqual(before, w) {
		return nil
	}
	return c.Update(ctx, w)
}

func counted(ctx context.Context, c client.Client, w *api.Widget) error {
	before := len(w.Finalizers)
	w.Finalizers = lists.Without(w.Finalizers, api.Finalizer)
	if len(w.Finalizers) == before {
		return nil
	}
	return c.Update(ctx, w)
}

func flagged(ctx context.Context, c client.Client, w *api.Widget) error {
	found := false
	for i := 0; i < len(w.Finalizers); i++ {
		if w.Finalizers[i] == api.Finalizer {
			w.Finalizers = append(w.Finalizers[:i], w.Finalizers[i+1:]...)
			found = true
			break
		}
	}
	if found {
		return c.Update(ctx, w)
	}
	return nil
}

func throughSet(ctx context.Context, c client.Client, w *api.Widget) error {
	if sets.New(w.Finalizers...).Has(api.Finalizer) {
		return nil
	}
	controllerutil.AddFinalizer(w, api.Finalizer)
	return c.Update(ctx, w)
}

func otherChanges(ctx context.Context, c client.Client, w *api.Widget) error {
	w.Spec.Size = 3
	controllerutil.AddFinalizer(w, api.Finalizer)
	return c.Update(ctx, w)
}

func statusWithoutSubresource(ctx context.Context, c client.Client, w *api.Widget) error {
	w.Status.Ready = true
	controllerutil.AddFinalizer(w, api.Finalizer)
	return c.Update(ctx, w)
}

func skipsEmptyChanges(ctx context.Context, c client.Client, w *api.Widget) error {
	_, err := controllerutil.CreateOrUpdate(ctx, c, w, func() error {
		controllerutil.AddFinalizer(w, api.Finalizer)
		return nil
	})
	return err
}

func configuredName() string {
	if os.Getenv("OLD_NAMES") != "" {
		return api.Legacy
	}
	return api.Finalizer
}

func nameWorkedOutTwice(ctx context.Context, c client.Client, w *api.Widget) error {
	if controllerutil.ContainsFinalizer(w, configuredName()) {
		return nil
	}
	controllerutil.AddFinalizer(w, configuredName())
	return c.Update(ctx, w)
}

func emptyDiff(ctx context.Context, c client.Client, w *api.Widget) error {
	base := w.DeepCopy()
	controllerutil.AddFinalizer(w, api.Finalizer)
	if diff, err := client.MergeFrom(base).Data(w); err != nil || string(diff) == "{}" {
		return err
	}
	return c.Update(ctx, w)
}

func filteredFirst(ctx context.Context, c client.Client, list *api.WidgetList) error {
	var held []*api.Widget
	for i := range list.Items {
		if controllerutil.ContainsFinalizer(&list.Items[i], api.Finalizer) {
			held = append(held, &list.Items[i])
		}
	}
	for _, w := range held {
		controllerutil.RemoveFinalizer(w, api.Finalizer)
		if err := c.Update(ctx, w); err != nil {
			return err
		}
	}
	return nil
}
