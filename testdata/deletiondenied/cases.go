package deletiondenied

import (
	"context"
	"errors"
	"net/http"
	"reflect"
	"slices"

	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"example.com/operator/api"
)

type reader struct{ client.Client }

func (r reader) store(ctx context.Context, w *api.Widget) error {
	return r.Get(ctx, client.ObjectKey{Name: w.Spec.Store}, &api.Store{})
}

type Always struct{ reader }

func (v Always) ValidateUpdate(ctx context.Context, _, w *api.Widget) (admission.Warnings, error) { // want "deletiondenied: ValidateUpdate refuses even the update that removes a finalizer once the Store that it looks up has gone"
	if err := v.Get(ctx, client.ObjectKey{Name: w.Namespace}, &corev1.Namespace{}); err != nil {
		return nil, err
	}
	return nil, v.store(ctx, w)
}

type Collected struct{ reader }

func (v Collected) ValidateUpdate(ctx context.Context, oldObj, newObj runtime.Object) (admission.Warnings, error) { // want "deletiondenied: .* the Store"
	old, w := oldObj.(*api.Widget), newObj.(*api.Widget)
	var faults field.ErrorList
	if old.Spec.Class != w.Spec.Class {
		faults = append(faults, field.Forbidden(field.NewPath("class"), "cannot change"))
	}
	if apierrors.IsNotFound(v.store(ctx, w)) {
		faults = append(faults, field.NotFound(field.NewPath("store"), w.Spec.Store))
	}
	return nil, faults.ToAggregate()
}

type Listed struct{ reader }

func (v Listed) ValidateUpdate(ctx context.Context, _, _ *api.Widget) (admission.Warnings, error) { // want "deletiondenied: .* the Secret"
	var secrets corev1.SecretList
	if err := v.List(ctx, &secrets); err != nil {
		return nil, err
	}
	if len(secrets.Items) == 0 {
		return nil, errors.New("no credentials")
	}
	return nil, nil
}

type Deleting struct{ reader }

func (v Deleting) ValidateUpdate(ctx context.Context, old, w *api.Widget) (admission.Warnings, error) {
	if !old.DeletionTimestamp.IsZero() {
		return nil, nil
	}
	return nil, v.store(ctx, w)
}

type SameSpec struct{ reader }

func (v SameSpec) ValidateUpdate(ctx context.Context, old, w *api.Widget) (admission.Warnings, error) {
	if reflect.DeepEqual(old.Spec, w.Spec) {
		return nil, nil
	}
	return nil, v.store(ctx, w)
}

type OnChange struct{ reader }

func (v OnChange) ValidateUpdate(ctx context.Context, old, w *api.Widget) (admission.Warnings, error) {
	had, was := false, ""
	if old.Spec.Store != "" {
		had, was = true, old.Spec.Store
	}
	if w.Spec.Store != "" && (!had || was != w.Spec.Store) || old.Labels["tier"] != w.Labels["tier"] {
		return nil, v.store(ctx, w)
	}
	return nil, nil
}

type Finalizers struct{ reader }

func (v Finalizers) ValidateUpdate(ctx context.Context, old, w *api.Widget) (admission.Warnings, error) {
	if slices.Contains(old.Finalizers, api.Finalizer) && !slices.Contains(w.Finalizers, api.Finalizer) {
		return nil, nil
	}
	return nil, v.store(ctx, w)
}

type Warns struct{ reader }

func (v Warns) ValidateUpdate(ctx context.Context, _, w *api.Widget) (admission.Warnings, error) {
	if err := v.store(ctx, w); err != nil {
		return admission.Warnings{err.Error()}, nil
	}
	return nil, nil
}

type Unread struct{ reader }

func (v Unread) ValidateUpdate(ctx context.Context, old, w *api.Widget) (admission.Warnings, error) { // want `incomplete: .*a test of the old object cannot be read`
	for _, before := range old.Status.Conditions {
		if before.Reason != w.Spec.Class {
			return nil, v.store(ctx, w)
		}
	}
	return nil, nil
}

// NoFinalizer checks a kind that is not known to carry one.
type NoFinalizer struct{ reader }

func (v NoFinalizer) ValidateUpdate(ctx context.Context, _, m *corev1.ConfigMap) (admission.Warnings, error) {
	return nil, v.Get(ctx, client.ObjectKey{Name: m.Name}, &api.Store{})
}

type Raw struct {
	reader
	decoder admission.Decoder
}

func (h Raw) Handle(ctx context.Context, req admission.Request) admission.Response { // want "deletiondenied: Handle refuses"
	if req.Operation != admissionv1.Create && req.Operation != admissionv1.Update {
		return admission.Allowed("")
	}
	w := &api.Widget{}
	if err := h.decoder.Decode(req, w); err != nil {
		return admission.Errored(http.StatusBadRequest, err)
	}
	if err := h.store(ctx, w); err != nil {
		return admission.Denied(err.Error())
	}
	return admission.Allowed("")
}

func (h Raw) OnChange(ctx context.Context, req admission.Request) admission.Response {
	var old, w api.Widget
	if h.decoder.DecodeRaw(req.OldObject, &old) != nil || h.decoder.DecodeRaw(req.Object, &w) != nil {
		return admission.Denied("not a Widget")
	}
	return admission.ValidationResponse(reflect.DeepEqual(w.Spec, old.Spec) || h.store(ctx, &w) == nil, "")
}

// OnAny serves a kind that it has no type for, so the controller that puts finalizers on that is out of view.
func (h Raw) OnAny(ctx context.Context, req admission.Request) admission.Response { // want "deletiondenied: OnAny refuses .* once the Store"
	var object unstructured.Unstructured
	if req.Operation != admissionv1.Update || h.decoder.Decode(req, &object) != nil {
		return admission.Allowed("")
	}
	return admission.ValidationResponse(h.Get(ctx, client.ObjectKey{Name: object.GetLabels()["store"]}, &api.Store{}) == nil, "")
}

// Nothing shows that these two are called for updates.
func (h Raw) OnCreate(ctx context.Context, req admission.Request) admission.Response {
	var w api.Widget
	return admission.ValidationResponse(h.decoder.Decode(req, &w) == nil && h.store(ctx, &w) == nil, "")
}

func (h Raw) OnDelete(ctx context.Context, req admission.Request) admission.Response {
	var w api.Widget
	return admission.ValidationResponse(h.decoder.DecodeRaw(req.OldObject, &w) == nil && h.store(ctx, &w) == nil, "")
}
