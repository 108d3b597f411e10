package metamorphic_test

// This file has the rewrites that get the reconciled object, or keep it, in another way.

// fetchBy gives a change that gets the object from a call, and keeps the expression held, which may use the result fetched.
func fetchBy(call, held string) change {
	return change{slots: []string{"fetch"}, code: `fetched, fetchErr := ` + call + `
		if fetchErr != nil {
			return ctrl.Result{}, $fetchFailure(fetchErr)
		}
		$define(` + held + `)`}
}

// withDecls gives the change with declarations.
func (c change) withDecls(decls string) change {
	c.decls = decls
	return c
}

// withLister gives the change with a lister in the field r.lister. The lister's indexer is for an informer to fill.
func (c change) withLister(typeName, constructor string) change {
	c.fields, c.construct, c.shared = "lister "+typeName, "r.lister = "+constructor, "var Indexer cache.Indexer"
	return c
}

// asPod makes the reconciled object a Pod.
var asPod = []change{
	{slots: []string{"Kind"}, code: `corev1.Pod`},
	{slots: []string{"paused"}, code: `($obj.Annotations["example.com/paused"] == "true")`},
	{slots: []string{"nodeName"}, code: `$obj.Spec.NodeName`},
}

var holders = []rewrite{
	// One worker runs the reconciles, so they do not race for the field.
	one("receiver-field", change{
		slots:  []string{"body"},
		code:   `$inner`,
		fields: `current *$Kind`,
		bind:   bindings{object: "r.current", define: "r.current = $1"},
	}),
	one("receiver-field-and-method", change{
		slots: []string{"rest"},
		code: `r.held = $obj
		return r.syncHeld(ctx, req)`,
		fields: `held *$Kind`,
		bind:   bindings{object: "r.held"},
		decls: `func (r *$Self) syncHeld(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
			$inner
		}`,
	}),
	one("scope-struct", change{
		slots: []string{"finalize", "live"},
		code:  `return (&scope{request: req, object: $obj}).run$ID(ctx, r)`,
		bind:  bindings{object: "s.object"},
		decls: `func (s *scope) run$ID(ctx context.Context, r *$Self) (ctrl.Result, error) {
			req := s.request
			ctrl.Log.Info("running", "name", req.Name)
			$inner
		}`,
		shared: `type scope struct {
			request ctrl.Request
			object  *$Kind
		}`,
	}),
	one("nested-scope", change{
		slots: []string{"body"},
		code:  `return r.run$ID($args, &pass{})`,
		bind:  bindings{object: "p.inputs.object", define: "p.inputs.object = $1"},
		decls: `type pass struct {
			inputs struct{ object *$Kind }
		}

		func (r *$Self) run$ID($params, p *pass) (ctrl.Result, error) {
			$inner
		}`,
	}),
	one("deep-copy", change{
		slots: []string{"rest"},
		code: `working := $obj.DeepCopy()
		$inner`,
		bind: bindings{object: "working"},
	}),
	one("fetch-helper", fetchBy(`r.fetch(ctx, req)`, `fetched`).withDecls(
		`func (r *$Self) fetch(ctx context.Context, req ctrl.Request) (*$Kind, error) {
			obj := &$Kind{}
			if err := $getObject; err != nil {
				return nil, err
			}
			return obj, nil
		}`)),
	one("fetch-by-value", fetchBy(`r.fetch(ctx, req)`, `&fetched`).withDecls(
		`func (r *$Self) fetch(ctx context.Context, req ctrl.Request) (value $Kind, err error) {
			obj := &value
			err = $getObject
			return value, err
		}`)),
	one("generic-fetch", fetchBy(`fetch[$Kind](ctx, $client, req.NamespacedName)`, `fetched`).withDecls(
		`func fetch[T any, P interface {
			*T
			client.Object
		}](ctx context.Context, c client.Reader, key client.ObjectKey) (P, error) {
			obj := P(new(T))
			err := c.Get(ctx, key, obj)
			return obj, err
		}`)),
	one("generic-lister", fetchBy(`listers.NewNamespaced(r.lister, req.Namespace).Get(req.Name)`, `fetched.DeepCopy()`).
		withLister(`listers.ResourceIndexer[*$Kind]`, `listers.New[*$Kind](Indexer, schema.GroupResource{Resource: "objects"})`)),
	{name: "pod-lister", changes: append([]change{
		fetchBy(`r.lister.Pods(req.Namespace).Get(req.Name)`, `fetched.DeepCopy()`).
			withLister(`corelisters.PodLister`, `corelisters.NewPodLister(Indexer)`),
	}, asPod...)},
	{name: "built-in-kind", changes: asPod},
	one("node-lister", change{
		slots:     []string{"getNode"},
		code:      `r.readNode($nodeName, node)`,
		fields:    `nodes corelisters.NodeLister`,
		construct: `r.nodes = corelisters.NewNodeLister(NodeIndexer)`,
		decls: `var NodeIndexer cache.Indexer

		func (r *$Self) readNode(name string, into *corev1.Node) error {
			cached, err := r.nodes.Get(name)
			if err != nil {
				return err
			}
			cached.DeepCopyInto(into)
			return nil
		}`,
	}),
}
