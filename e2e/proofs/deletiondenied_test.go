package proofs

import (
	"encoding/pem"
	"net/http/httptest"
	"testing"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	faulty "github.com/finalizerlint/finalizerlint/e2e/proofs/deletiondenied/faulty"
	mended "github.com/finalizerlint/finalizerlint/e2e/proofs/deletiondenied/mended"
)

// The harm: the Secret goes first, and the webhook then refuses to let the finalizer go.
func TestDeletionDenied(t *testing.T) {
	prove[faulty.Reconciler, mended.Reconciler](t, "deletiondenied", func(s *stage) bool {
		s.runWebhook()
		obj := s.configMap(ours)
		s.await(func() bool { return s.Update(s.Context(), obj.DeepCopy(), client.DryRunAll) != nil }) // the webhook is in force

		secret := secretOf(obj)
		s.check(s.Create(s.Context(), secret))
		s.change(obj, func() { obj.Labels = map[string]string{"valid": "true"} })
		s.delete(secret)
		s.delete(obj)
		s.settle(obj)
		return s.exists(obj)
	})
}

// runWebhook serves the twin's validation on loopback, for updates of the ConfigMaps in the stage's namespace.
func (s *stage) runWebhook() {
	hook := httptest.NewTLSServer(admission.WithValidator(s.Scheme(), s.twin(s.WithWatch).(admission.Validator[*corev1.ConfigMap])))
	s.Cleanup(hook.Close)
	s.check(s.Create(s.Context(), &admissionv1.ValidatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: s.namespace},
		Webhooks: []admissionv1.ValidatingWebhook{{
			Name:              "proof.example.com",
			ClientConfig:      admissionv1.WebhookClientConfig{URL: &hook.URL, CABundle: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: hook.Certificate().Raw})},
			NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: s.namespace}},
			Rules: []admissionv1.RuleWithOperations{{
				Operations: []admissionv1.OperationType{admissionv1.Update},
				Rule:       admissionv1.Rule{APIGroups: []string{""}, APIVersions: []string{"v1"}, Resources: []string{"configmaps"}},
			}},
			SideEffects: new(admissionv1.SideEffectClassNone), AdmissionReviewVersions: []string{"v1"},
		}},
	}))
}
