package metamorphic_test

// This file has the rewrites that add code with no bearing on any rule.

import (
	"strconv"
	"strings"
)

// repeat gives count lines of code, with # replaced by 1, 2 and so on.
func repeat(count int, code string) string {
	var result strings.Builder
	for i := range count {
		result.WriteString(strings.ReplaceAll(code, "#", strconv.Itoa(i+1)) + "\n")
	}
	return result.String()
}

// optionalRead reads a Secret that need not exist.
const optionalRead = `err$ID# := $client.Get(ctx, client.ObjectKey{Namespace: req.Namespace, Name: "option-#"}, &corev1.Secret{})`

// readsCheckedFirst makes all the reads, and then looks at all their errors, before the slot's own code.
func readsCheckedFirst(slot string, count int) change {
	return change{slots: []string{slot}, code: repeat(count, optionalRead) + repeat(count, `if client.IgnoreNotFound(err$ID#) != nil {
		return ctrl.Result{}, err$ID#
	}`) + "$inner"}
}

// around sets count variables before the object is handled and looks at them afterwards, so all are live in between.
func around(count int, before, after string) change {
	return change{
		slots: []string{"rest"},
		code:  repeat(count, before) + "result$ID, err$ID := " + blockValue + "\n" + repeat(count, after) + "return result$ID, err$ID",
	}
}

func readsCheckedLast(count int) change {
	return around(count, optionalRead, `if apierrors.IsNotFound(err$ID#) {
		ctrl.Log.Info("option # is not set")
	} else if err$ID# != nil {
		ctrl.Log.Error(err$ID#, "reading option #")
	}`)
}

func liveFlags(count int) change {
	return around(count, `on$ID# := false
	if $obj.Labels["feature-#"] == "on" {
		on$ID# = true
	}`, `if on$ID# {
		ctrl.Log.Info("feature # is on")
	}`)
}

// extra adds statements after the fetch, and between each edit and its write.
func extra(code, shared string) change {
	return change{slots: []string{"extra"}, code: "$inner\n" + code, shared: shared}
}

// besideFakeClient puts the change's shared declarations in a file that imports the fake client, as one for a dry run would.
// The linter reports nothing in such a file, so no bug may be moved there.
func besideFakeClient(name string, c change) change {
	c.file = name + ".go"
	c.shared += "\n\nfunc " + name + "Client() client.Client { return fake.NewClientBuilder().Build() }"
	return c
}

const loggingClient = `type loggingClient struct{ client.Client }

func (c loggingClient) Get(ctx context.Context, key client.ObjectKey, obj client.Object, opts ...client.GetOption) error {
	ctrl.Log.Info("get", "name", key.Name)
	return c.Client.Get(ctx, key, obj, opts...)
}

func (c loggingClient) Update(ctx context.Context, obj client.Object, opts ...client.UpdateOption) error {
	ctrl.Log.Info("update", "name", obj.GetName())
	return c.Client.Update(ctx, obj, opts...)
}

func (c loggingClient) Patch(ctx context.Context, obj client.Object, patch client.Patch, opts ...client.PatchOption) error {
	ctrl.Log.Info("patch", "name", obj.GetName())
	return c.Client.Patch(ctx, obj, patch, opts...)
}

func (c loggingClient) Delete(ctx context.Context, obj client.Object, opts ...client.DeleteOption) error {
	err := c.Client.Delete(ctx, obj, opts...)
	ctrl.Log.Info("delete", "name", obj.GetName(), "failed", err != nil)
	return err
}`

var distractions = []rewrite{
	one("6-reads-checked-first", readsCheckedFirst("rest", 6)),
	one("20-reads-checked-first", readsCheckedFirst("rest", 20)),
	one("9-reads-in-cleanup", readsCheckedFirst("finalize", 9)),
	one("12-reads-when-live", readsCheckedFirst("live", 12)),
	one("7-reads-checked-last", readsCheckedLast(7)),
	one("16-reads-checked-last", readsCheckedLast(16)),
	one("8-flags", liveFlags(8)),
	one("20-flags", liveFlags(20)),
	one("other-finalizer", extra(`if controllerutil.ContainsFinalizer($obj, metav1.FinalizerDeleteDependents) {
		ctrl.Log.Info("the dependents go first")
	}`, "")),
	one("10-other-finalizers", around(10, `held$ID# := controllerutil.ContainsFinalizer($obj, "example.org/holder-#")`, `if held$ID# {
		ctrl.Log.Info("holder # was there")
	}`)),
	one("other-finalizers-by-prefix", extra(`for _, name := range $obj.Finalizers {
		if strings.HasPrefix(name, "example.org/") {
			ctrl.Log.Info("held by another controller", "finalizer", name)
		}
	}`, "")),
	one("log-list", extra(`ctrl.Log.Info("finalizers", "list", $obj.Finalizers)`, "")),
	one("log-joined-list", extra(`ctrl.Log.Info(fmt.Sprintf("finalizers: %s", strings.Join($obj.GetFinalizers(), " ")))`, "")),
	one("log-length", extra(`ctrl.Log.Info("finalizers", "count", len($obj.Finalizers))`, "")),
	one("log-if-several", extra(`if len($obj.Finalizers) > 1 {
		ctrl.Log.Info("several controllers hold the object")
	}`, "")),
	one("log-label-keys", extra(`ctrl.Log.Info("labels", "keys", slices.Sorted(maps.Keys($obj.Labels)))`, "")),
	one("log-object", extra(`ctrl.LoggerFrom(ctx).V(1).Info("state", "object", $obj)`, "")),
	one("log-age", extra(`ctrl.Log.Info("age", "elapsed", time.Since($obj.CreationTimestamp.Time))`, "")),
	one("log-elapsed", change{
		slots: []string{"body"},
		code: `started := time.Now()
		defer func() { ctrl.Log.Info("finished", "elapsed", time.Since(started)) }()
		$inner`,
	}),
	one("log-if-slow", change{
		slots: []string{"rest"},
		code: `began := time.Now()
		result$ID, err$ID := ` + blockValue + `
		if time.Since(began) > time.Second {
			ctrl.Log.Info("slow reconcile")
		}
		return result$ID, err$ID`,
	}),
	one("logging-client", change{slots: []string{"client"}, code: `(loggingClient{$inner})`, shared: loggingClient}),
	one("logging-client-field", change{
		slots:     []string{"client"},
		code:      `$inner`,
		construct: `r.Client = loggingClient{r.Client}`,
		shared:    loggingClient,
	}),
	one("read-only-helper", extra(`logSummary($obj)`, `func logSummary(obj *$Kind) {
		for key, value := range obj.Annotations {
			ctrl.Log.Info("annotation", "name", obj.Name, key, value)
		}
	}`)),
	one("read-only-interface", change{
		slots:     []string{"extra"},
		code:      "$inner\nr.observer.Observe($obj)",
		fields:    `observer observer`,
		construct: `r.observer = generationLog{}`,
		shared: `type observer interface{ Observe(obj client.Object) }

		type generationLog struct{}

		func (generationLog) Observe(obj client.Object) { ctrl.Log.Info("seen", "generation", obj.GetGeneration()) }`,
	}),
	one("read-only-package", change{
		slots:  []string{"extra"},
		code:   "$inner\nctrl.Log.Info(audit.Describe($obj))",
		file:   "audit/audit.go",
		shared: `func Describe(obj client.Object) string { return obj.GetNamespace() + "/" + obj.GetName() }`,
	}),
	one("reader-beside-fake-client", besideFakeClient("preview", extra(`logName($obj)`,
		`func logName(obj client.Object) { ctrl.Log.Info("handling", "name", obj.GetName()) }`))),
	one("test-beside-fake-client", besideFakeClient("simulation", change{
		slots:  []string{"has"},
		code:   `isHeld($obj, $1)`,
		shared: `func isHeld(obj client.Object, name string) bool { return controllerutil.ContainsFinalizer(obj, name) }`,
	})),
}
