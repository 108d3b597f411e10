package unconditionalwrite

import (
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/util/retry"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/operator/api"
	"example.com/operator/kit"
	"example.com/operator/kit/lists"
)

func returned(ctx context.Context, c client.Client, w *api.Widget) error {
	controllerutil.AddFinalizer(w, api.Finalizer) // want `unconditionalwrite: returned writes w even when finalizer "example.com/cleanup" is already there`
	return c.Update(ctx, w)
}

func withResult(ctx context.Context, c client.Client, w *api.Widget) (ctrl.Result, error) {
	base := w.DeepCopy()
	_ = controllerutil.RemoveFinalizer(w, api.Finalizer) // want "unconditionalwrite: .* already gone, a wasted request that conflicts"
	return ctrl.Result{}, client.IgnoreNotFound(c.Patch(ctx, w, client.MergeFromWithOptions(base, client.MergeFromWithOptimisticLock{})))
}

func checked(ctx context.Context, c client.Client, w *api.Widget) error {
	controllerutil.AddFinalizer(w, api.Finalizer) // want "unconditionalwrite"
	ctrl.Log.Info("holding")

	// This comment moves with the write.
	if err := c.Update(ctx, w); err != nil && !apierrors.IsNotFound(err) {
		return err
	}
	return kit.Work(ctx, c)
}

func errorUsedLater(ctx context.Context, c client.Client, w *api.Widget) error {
	controllerutil.AddFinalizer(w, api.Finalizer) // want "unconditionalwrite"
	err := c.Update(ctx, w)
	if err != nil {
		return err
	}
	err = kit.Work(ctx, c)
	return err
}

func retried(ctx context.Context, c client.Client, w *api.Widget) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		if err := c.Get(ctx, client.ObjectKeyFromObject(w), w); err != nil {
			return client.IgnoreNotFound(err)
		}
		controllerutil.RemoveFinalizer(w, api.Finalizer) // want "unconditionalwrite"
		err := c.Update(ctx, w)
		return err
	})
}

// Work between the two must not move under the test, so there is no fix.
func workBetween(ctx context.Context, c client.Client, w *api.Widget) error {
	controllerutil.AddFinalizer(w, api.Finalizer) // want "unconditionalwrite"
	if err := kit.Work(ctx, c); err != nil {
		return err
	}
	return c.Update(ctx, w)
}

func oneBranchGuarded(ctx context.Context, c client.Client, w *api.Widget, wanted bool) error {
	if wanted {
		kit.Hold(w, api.Finalizer) // want "unconditionalwrite: .* already there"
	} else {
		if !kit.Held(w, api.Finalizer) {
			return nil
		}
		w.Finalizers = lists.Without(w.Finalizers, api.Finalizer)
	}
	return c.Update(ctx, w)
}

func typed(ctx context.Context, cs kubernetes.Interface, pod *corev1.Pod) error {
	pod.Finalizers = slices.DeleteFunc(pod.Finalizers, func(name string) bool { return name == api.Finalizer }) // want "unconditionalwrite"
	_, err := cs.CoreV1().Pods(pod.Namespace).Update(ctx, pod, metav1.UpdateOptions{})
	return err
}

func afterStatusWrite(ctx context.Context, c client.Client, w *api.Widget) error {
	if err := c.Status().Update(ctx, w); err != nil {
		return err
	}
	w.Status.Phase = "ignored by Update"
	controllerutil.AddFinalizer(w, api.Finalizer) // want "unconditionalwrite"
	return c.Update(ctx, w)
}

func twoNamesOneWrite(ctx context.Context, c client.Client, w *api.Widget) error {
	controllerutil.RemoveFinalizer(w, api.Legacy)
	controllerutil.RemoveFinalizer(w, api.Finalizer) // want "unconditionalwrite"
	return c.Update(ctx, w)
}

// A second attempt would find nothing to change, so neither of these has a fix.
func retriedWithoutRead(ctx context.Context, c client.Client, w *api.Widget) error {
	return retry.OnError(retry.DefaultRetry, apierrors.IsTimeout, func() error {
		controllerutil.AddFinalizer(w, api.Finalizer) // want "unconditionalwrite"
		return c.Update(ctx, w)
	})
}

func loopedWithoutRead(ctx context.Context, c client.Client, w *api.Widget) error {
	for range 3 {
		controllerutil.AddFinalizer(w, api.Finalizer) // want "unconditionalwrite"
		if err := c.Update(ctx, w); err != nil {
			continue
		}
		return nil
	}
	return errors.New("gave up")
}

func eachOfAList(ctx context.Context, cs kubernetes.Interface, pods *corev1.PodList) error {
	for i := range pods.Items {
		controllerutil.RemoveFinalizer(&pods.Items[i], api.Finalizer) // want "unconditionalwrite"
		_, err := cs.CoreV1().Pods("").Update(ctx, &pods.Items[i], metav1.UpdateOptions{})
		if apierrors.IsConflict(err) {
			continue
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func spacedOut(ctx context.Context, c client.Client, w *api.Widget) error {
	controllerutil.AddFinalizer(w, api.Finalizer) // want "unconditionalwrite"

	if err := c.Update(ctx, w); err != nil {
		return err
	}
	return kit.Work(ctx, c)
}

func testedThenReturned(ctx context.Context, c client.Client, w *api.Widget) error {
	if !slices.Contains(w.Finalizers, api.Finalizer) {
		w.Finalizers = append(w.Finalizers, api.Finalizer) // want "unconditionalwrite"
	}
	return c.Update(ctx, w)
}

func testedThenPatched(ctx context.Context, c client.Client, w *api.Widget) error {
	diff := client.MergeFrom(w.DeepCopy())
	if controllerutil.ContainsFinalizer(w, api.Finalizer) {
		controllerutil.RemoveFinalizer(w, api.Finalizer) // want "unconditionalwrite"
	}

	// Save it.
	if err := c.Patch(ctx, w, diff); err != nil { // want "unlockedpatch"
		return err
	}
	return kit.Work(ctx, c)
}

// lastError is declared in a later file. A guard would leave an old error in it.
func keptInPackage(ctx context.Context, c client.Client, w *api.Widget) error {
	controllerutil.AddFinalizer(w, api.Finalizer) // want "unconditionalwrite"
	if lastError = c.Update(ctx, w); lastError != nil {
		return lastError
	}
	return nil
}

func storedInPackage(ctx context.Context, c client.Client, w *api.Widget) error {
	controllerutil.AddFinalizer(w, api.Finalizer) // want "unconditionalwrite"
	lastError = c.Update(ctx, w)
	return lastError
}
