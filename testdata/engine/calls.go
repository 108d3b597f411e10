package engine

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/operator/api"
	"example.com/operator/kit"
)

type phase interface {
	run(context.Context, client.Client, *api.Widget) error
}

type (
	holding   struct{}
	releasing struct{}
)

func (holding) run(ctx context.Context, c client.Client, w *api.Widget) error {
	if controllerutil.AddFinalizer(w, api.Finalizer) {
		return c.Update(ctx, w)
	}
	return nil
}

func (releasing) run(ctx context.Context, c client.Client, w *api.Widget) error {
	return kit.Release(ctx, c, w)
}

// Phased has its fields set by another package, so which phase is in which is not known.
type Phased struct {
	client.Client
	Live, Deleting phase
}

func (r *Phased) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) { // want "incomplete: .* it is not known which implementation is called"
	if !w.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, r.Deleting.run(ctx, r, w)
	}
	return ctrl.Result{}, r.Live.run(ctx, r, w)
}

type lookup interface{ find(string) bool }

// counted is the only implementation in view of what it wraps, and does not call itself for ever.
type counted struct{ inner lookup }

func (c *counted) find(key string) bool { return c.inner.find(key) }

type described interface {
	client.Object
	Describe() string
}

type afterCalls struct {
	client.Client
	cache *counted
}

// A method of the object itself, with no context, does not remove the finalizer out of view.
func (r *afterCalls) Reconcile(ctx context.Context, w described) (ctrl.Result, error) {
	if w.GetDeletionTimestamp().IsZero() || r.cache.find(w.GetName()) {
		return ctrl.Result{RequeueAfter: 1e9}, nil
	}
	if err := r.Get(ctx, client.ObjectKey{Name: w.GetName() + "-store"}, &api.Store{}); err != nil { // want "cleanupnotfound"
		println(w.Describe())
		return ctrl.Result{}, err
	}
	if controllerutil.RemoveFinalizer(w, api.Finalizer) {
		return ctrl.Result{}, r.Update(ctx, w)
	}
	return ctrl.Result{}, nil
}

// scope stands for the Widget, and its own accessor is followed.
type scope struct{ widget *api.Widget }

func (s *scope) GetDeletionTimestamp() *metav1.Time { return s.widget.DeletionTimestamp }

func throughScope(ctx context.Context, c client.Client, w *api.Widget) error {
	if s := (&scope{w}); s.GetDeletionTimestamp().IsZero() {
		return nil
	}
	w.Finalizers = nil // want "finalizerwipe"
	return c.Update(ctx, w)
}

type recorder interface {
	Eventf(object runtime.Object, kind, reason, format string, args ...any)
}

type credentials interface {
	Token(*api.Widget) string
	GetLease(context.Context, *api.Widget) (string, error)
}

// Neither a recorder nor a getter edits the finalizers, and a recorder changes nothing at all.
func recorded(ctx context.Context, c client.Client, events recorder, source credentials, w, other *api.Widget) error {
	events.Eventf(w, "Normal", "Held", "held")
	controllerutil.AddFinalizer(w, api.Finalizer) // want "unconditionalwrite"
	if err := save(ctx, c, w); err != nil {
		return err
	}
	base := other.DeepCopy()
	other.Spec.Class = source.Token(other)
	return c.Patch(ctx, other, client.MergeFrom(base))
}

// A name says nothing: what is given a context may make any request.
func leased(ctx context.Context, c client.Client, source credentials, w *api.Widget) error {
	if !controllerutil.ContainsFinalizer(w, api.Finalizer) {
		return nil
	}
	base := w.DeepCopy()
	w.Spec.Class, _ = source.GetLease(ctx, w)
	return c.Patch(ctx, w, client.MergeFrom(base)) // want "incomplete: .* handed to GetLease"
}

type build struct{ plan *api.Spec }

type building struct {
	client.Client
	fill func(*build)
}

// The build is lent only for a live Widget, so for a deleting one it has no plan.
func (r *building) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	b := &build{}
	if w.DeletionTimestamp.IsZero() {
		r.fill(b)
	}
	if b.plan == nil {
		return ctrl.Result{}, kit.Release(ctx, r, w)
	}
	return ctrl.Result{}, holding{}.run(ctx, r, w)
}
