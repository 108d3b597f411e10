package fixes_test

// A controller is put together from one of each of the lists below. In them, obj is the reconciled ConfigMap.

// changes run before the finalizer edit. The write may be all that saves them.
var changes = []string{
	``, ``, ``, ``, ``, ``, ``, ``,
	`println(obj.Name)`,
	`obj.Labels["set"] = "yes"`,
	`labels := obj.GetLabels(); labels["aliased"] = "yes"`,
	`clear(obj.Data)`,
	`delete(obj.Data, "key")`,
	`copy(obj.BinaryData["key"], "new")`,
	`maps.Copy(obj.Data, map[string]string{"copied": "yes"})`,
	`set := obj.SetAnnotations; set(map[string]string{"by": "method value"})`,
	`var wg sync.WaitGroup; wg.Go(func() { obj.Data["by"] = "goroutine" }); wg.Wait()`,
	`for data := range func(yield func(map[string]string) bool) { yield(obj.Data) } { data["by"] = "iterator" }`,
	`for data := range slices.Values([]map[string]string{obj.Data}) { data["by"] = "library iterator" }`,
	`fmt.Sscan("scanned", &obj.GenerateName)`,
	`reflect.ValueOf(obj).Elem().FieldByName("Data").SetZero()`,
	`json.Unmarshal([]byte("{\"by\":\"json\"}"), &obj.Data)`,
	`name := &obj.GenerateName; *name = "pointer"`,
	`r.held = obj; r.label()`,
	`kept = obj.Data; touchKept()`,
	`objects := make(chan *corev1.ConfigMap, 1); objects <- obj; (<-objects).Data["by"] = "channel"`,
	`sync.OnceFunc(func() { obj.Data["by"] = "once" })()`,
	`func() { defer delete(obj.Data, "key") }()`,
	`other := obj.DeepCopy(); other.Data["by"] = "another copy"; if err := r.Update(ctx, other); err != nil { return ctrl.Result{}, err }`,
	`if len(obj.Data) > 0 { obj.Immutable = new(bool) }`,
}

// saves edit the finalizers, and have the write in WRITE.
var saves = []struct{ edit, write string }{
	{"controllerutil.AddFinalizer(obj, name)", "c.Update(ctx, obj)"},
	{"controllerutil.RemoveFinalizer(obj, name)", "c.Update(ctx, obj)"},
	{"base := obj.DeepCopy()\ncontrollerutil.AddFinalizer(obj, name)", "c.Patch(ctx, obj, client.MergeFrom(base))"},
	{"patch := client.MergeFrom(obj.DeepCopy())\ncontrollerutil.RemoveFinalizer(obj, name)", "c.Patch(ctx, obj, patch)"},
	{"if !controllerutil.ContainsFinalizer(obj, name) {\ncontrollerutil.AddFinalizer(obj, name)\n}", "c.Update(ctx, obj)"},
	{"base := obj.DeepCopy()\nif !controllerutil.AddFinalizer(obj, name) {\nreturn ctrl.Result{}, nil\n}", "c.Patch(ctx, obj, (client.MergeFrom)(base))"},
}

// handlers deal with the write's error. SAVE is the edit.
var handlers = []string{
	"SAVE\nreturn ctrl.Result{}, WRITE",
	"SAVE\nreturn ctrl.Result{RequeueAfter: delay}, client.IgnoreNotFound(WRITE)",
	"SAVE\nif err := WRITE; err != nil {\nreturn ctrl.Result{}, err\n}\nreturn ctrl.Result{RequeueAfter: delay}, nil",
	"SAVE\nerr := WRITE\nif err != nil {\nreturn ctrl.Result{}, err\n}\nerr = c.Get(ctx, client.ObjectKeyFromObject(obj), obj)\nreturn ctrl.Result{}, err",
	"SAVE\nerr := WRITE\nreturn ctrl.Result{}, err",
	"SAVE\nif err := WRITE; err != nil {\nprintln(err)\n}\nreturn ctrl.Result{}, nil",
	"SAVE\n_ = WRITE\nreturn ctrl.Result{}, nil",
	"SAVE\nif err := WRITE; obj.Data != nil {\nreturn ctrl.Result{RequeueAfter: delay}, err\n}\nreturn ctrl.Result{}, nil",
	"SAVE\nif err := WRITE; err == nil {\nreturn ctrl.Result{RequeueAfter: delay}, nil\n}\nreturn ctrl.Result{}, errOld",
	"SAVE\nif err := WRITE; apierrors.IsConflict(err) {\nreturn ctrl.Result{}, nil\n} else if err != nil {\nreturn ctrl.Result{}, err\n}\nreturn ctrl.Result{}, nil",
	"failure = errOld\nSAVE\nif failure = WRITE; failure != nil {\nreturn\n}\nreturn",
	"failure = errOld\nSAVE\nfailure = WRITE\nif failure != nil {\nprintln(failure)\n}\nreturn",
	"if failure = ctx.Err(); failure != nil {\nreturn\n}\nSAVE\nif failure = WRITE; failure != nil {\nreturn\n}\nreturn",
	"calls := 0\ncount := func() int { calls++; return calls }\nSAVE\nctrl.Log.Info(\"saving\", \"call\", count())\nif err := WRITE; err != nil {\nreturn ctrl.Result{}, err\n}\nreturn ctrl.Result{RequeueAfter: delay << calls}, nil",
}

// calls run the helper HELP, after CHANGE.
var calls = []string{
	"CHANGE\nreturn HELP",
	"CHANGE\nreturn HELP",
	"CHANGE\nreturn HELP",
	"CHANGE\nresult, err := HELP\nif err != nil {\nreturn result, fmt.Errorf(\"saving: %w\", err)\n}\nreturn result, nil",
	"if len(obj.Data) == 0 {\nreturn HELP\n}\nCHANGE\nreturn HELP",
	"CHANGE\nvar err error\nfor range 3 {\nif _, err = HELP; err == nil {\nbreak\n}\n}\nreturn ctrl.Result{}, err",
	"CHANGE\nif result, err := HELP; err == nil {\nreturn result, nil\n}\nreturn HELP",
	"CHANGE\nreturn ctrl.Result{}, retry.RetryOnConflict(retry.DefaultRetry, func() error { _, err := HELP; return err })",
	"CHANGE\ntries := 0\nagain:\nresult, err := HELP\nif tries++; err != nil && tries < 3 {\ngoto again\n}\nreturn result, err",
	"CHANGE\nresult, _ := HELP\nreturn result, nil",
	"CHANGE\nif _, err := HELP; err != nil {\nreturn ctrl.Result{}, err\n}\nobj.Data = map[string]string{\"saved\": \"later\"}\nreturn ctrl.Result{}, r.Update(ctx, obj)",
}

const imports = `import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/retry"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	LIBRARY
)

const name, delay = "example.com/ours", time.Second

var errOld = errors.New("an earlier error")

var _ = []any{json.Valid, fmt.Sprint, maps.Clone[map[int]int], reflect.TypeOf, slices.Max[[]int], sync.OnceFunc, apierrors.IsGone, retry.OnError, controllerutil.AddFinalizer}
`

const shared = `
var kept map[string]string

func touchKept() { kept["by"] = "package variable" }

type base struct {
	client.Client
	held *corev1.ConfigMap
}

func (b *base) label() { b.held.Labels["by"] = "receiver" }
`

const reconciler = `
type rNUMBER struct{ base }

func (r *rNUMBER) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	obj := &corev1.ConfigMap{}
	if err := r.Get(ctx, req.NamespacedName, obj); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	CALL
}
`

const helper = `
func NAME(ctx context.Context, c client.Client, obj *corev1.ConfigMap) (_ ctrl.Result, failure error) {
	BODY
}
`
