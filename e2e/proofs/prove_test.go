// Package proofs shows on a real API server that what each rule reports does harm, and that mending it ends the harm.
package proofs

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/go-logr/logr"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/finalizerlint/finalizerlint/internal/testenv"
)

var server *rest.Config

func TestMain(m *testing.M) {
	if err := withServer(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func withServer(m *testing.M) (err error) {
	if os.Getenv("KUBEBUILDER_ASSETS") == "" {
		return errors.New(`KUBEBUILDER_ASSETS is not set; "make e2e" says how to get the servers`)
	}
	ctrl.SetLogger(logr.Discard())
	// Never a cluster of the user's, whatever USE_EXISTING_CLUSTER says.
	env := &envtest.Environment{UseExistingCluster: new(false)}
	env.ControlPlane.GetAPIServer().Configure().Set("advertise-address", "127.0.0.1").Set("endpoint-reconciler-type", "none")
	if server, err = env.Start(); err != nil {
		return err
	}
	m.Run()
	return env.Stop()
}

// twin is a pointer to one of the two reconcilers of a proof.
type twin[T ~struct{ client.Client }] interface {
	*T
	reconcile.Reconciler
}

// prove checks that the linter reports the faulty twin alone, and that harms is true of it alone.
func prove[F, M ~struct{ client.Client }, PF twin[F], PM twin[M]](t *testing.T, rule string, harms func(*stage) bool) {
	t.Helper()
	faulty := func(c client.Client) reconcile.Reconciler { return PF(&F{c}) }
	mended := func(c client.Client) reconcile.Reconciler { return PM(&M{c}) }
	folder := path.Base(path.Dir(reflect.TypeFor[F]().PkgPath()))
	proveOf(t, rule, folder, faulty, mended, func(t *testing.T, build func(client.Client) reconcile.Reconciler) bool {
		t.Helper()
		return harms(newStage(t, build))
	})
}

// proveOf is as prove, for twins of any shape. Their source is in the folder.
func proveOf[T any](t *testing.T, rule, folder string, faulty, mended T, harms func(*testing.T, T) bool) {
	t.Helper()
	t.Run("lint", func(t *testing.T) { checkLint(t, rule, folder) })
	t.Run("faulty", func(t *testing.T) {
		if !harms(t, faulty) {
			t.Error("the faulty controller does no harm")
		}
	})
	t.Run("mended", func(t *testing.T) {
		if harms(t, mended) {
			t.Error("the mended controller still does harm")
		}
	})
}

func checkLint(t *testing.T, rule, folder string) {
	t.Helper()
	linter := testenv.Build(t, ".", "./cmd/finalizerlint")
	testenv.Run(t, folder, linter, "./mended").Want(t, 0)

	var report struct {
		Findings []struct {
			Rule    string
			Fixable bool
		}
	}
	out := testenv.Run(t, folder, linter, "-format=json", "./faulty").Want(t, 1).Stdout
	if err := json.Unmarshal([]byte(out), &report); err != nil || len(report.Findings) != 1 || report.Findings[0].Rule != rule {
		t.Fatalf("want one %s finding, got %s", rule, out)
	}
	if !report.Findings[0].Fixable {
		return
	}
	fixed := testenv.Copy(t, filepath.Join(folder, "faulty"))
	for _, name := range []string{"go.mod", "go.sum"} {
		testenv.Write(t, filepath.Join(fixed, name), testenv.Read(t, filepath.Join(testenv.Module(t, "example"), name)))
	}
	testenv.Run(t, fixed, linter, "-fix").Want(t, 0)
	if got := testenv.Sources(t, fixed); !maps.Equal(got, testenv.Sources(t, filepath.Join(folder, "mended"))) {
		t.Errorf("the mended twin is not what -fix produces:\n%s", got)
	}
}
