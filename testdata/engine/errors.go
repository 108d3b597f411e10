// Package engine has the cases that test what the walk understands, whichever rule they come out under.
package engine

import (
	"context"
	"errors"
	"strings"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/operator/api"
	"example.com/operator/kit"
)

func toleratedByText(ctx context.Context, c client.Client, w *api.Widget) error {
	if _, err := kit.Node(ctx, c, w.Spec.Node); err != nil && !strings.Contains(err.Error(), "not found") {
		return err
	}
	return nil
}

func otherTextTolerated(ctx context.Context, c client.Client, w *api.Widget) error {
	if _, err := kit.Node(ctx, c, w.Spec.Node); err != nil && !strings.Contains(err.Error(), "timed out") { // want "nodenotfound"
		return err
	}
	return nil
}

type absent struct{}

func (*absent) Error() string { return "absent" }

// The server's NotFound is none of the project's own errors.
func ownErrorTolerated(ctx context.Context, c client.Client, w *api.Widget) error {
	_, err := kit.Node(ctx, c, w.Spec.Node) // want "nodenotfound"
	if _, own := err.(*absent); own || errors.Is(err, &absent{}) {
		return nil
	}
	return err
}

var errNoZone = errors.New("no zone")

func checkZone(node *corev1.Node) error {
	if node.Labels["zone"] == "" {
		return errNoZone
	}
	return nil
}

// It ends well only if the check's error can be the sentinel.
func sentinelOfCheck(ctx context.Context, c client.Client, w *api.Widget) error {
	node, err := kit.Node(ctx, c, w.Spec.Node) // want "nodenotfound"
	if err != nil {
		return err
	}
	if errors.Is(checkZone(node), errNoZone) {
		return nil
	}
	return errors.New("the Node has a zone already")
}

type refusing struct {
	client.Client
	cloud kit.Cloud
}

func (r *refusing) admit(ctx context.Context, name string) error {
	if _, err := r.cloud.Ready(ctx, name); err != nil {
		return reconcile.TerminalError(err)
	}
	return nil
}

func (r *refusing) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if err := r.admit(ctx, w.Name); err != nil { // want "exitbeforedeletion: .* gives a terminal error"
		return ctrl.Result{}, err
	}
	if !w.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, kit.Release(ctx, r, w)
	}
	return ctrl.Result{}, nil
}
