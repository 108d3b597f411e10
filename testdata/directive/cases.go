package directive

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/operator/api"
)

func onTheLine(ctx context.Context, c client.Client, w, other *api.Widget) error {
	w.Finalizers = nil //finalizerlint:ignore finalizerwipe nothing else sets one
	if err := c.Update(ctx, w); err != nil {
		return err
	}
	other.Finalizers = []string{} // want "finalizerwipe"
	return c.Update(ctx, other)
}

func above(ctx context.Context, c client.Client, w *api.Widget) error {
	//finalizerlint:ignore finalizerwipe nothing else sets one
	w.Finalizers = nil
	return c.Update(ctx, w)
}

// inTheDoc is covered whole.
//
//finalizerlint:ignore unlockedpatch,unconditionalwrite runs before any other controller
func inTheDoc(ctx context.Context, c client.Client, w *api.Widget) error {
	base := w.DeepCopy()
	controllerutil.AddFinalizer(w, api.Finalizer)
	return c.Patch(ctx, w, client.MergeFrom(base))
}

func hidesAStrictFinding(ctx context.Context, c client.Client, pod *corev1.Pod) error {
	base := pod.DeepCopy()
	if controllerutil.RemoveFinalizer(pod, api.Finalizer) {
		return c.Patch(ctx, pod, client.StrategicMergeFrom(base)) //finalizerlint:ignore unlockedpatch ours is never the last
	}
	return nil
}

func faulty() {
	//finalizerlint:ignore gaterequeue no longer needed // want "gaterequeue: this directive hides no gaterequeue finding"
	//finalizerlint:ignore nosuchrule a typo // want `directive: the directive names an unknown rule "nosuchrule"`
	/* want "directive: the directive gives no reason" */ //finalizerlint:ignore finalizerwipe
	//finalizerlint:disable finalizerwipe another tool's verb // want "directive: unknown directive"
}
