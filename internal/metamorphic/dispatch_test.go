package metamorphic_test

// This file has the rewrites that reach code through an interface or a function value.

// stepMethods declares the three stages of a live object as methods, and the type step of such a method.
const stepMethods = `type step = func($params) ` + stageResults + `

func (r *$Self) holdStep($params) ` + stageResults + ` {
	$hold
	` + goOn + `
}

func (r *$Self) workStep($params) ` + stageResults + ` {
	$work
	` + goOn + `
}

func (r *$Self) buildStep($params) ` + stageResults + ` {
	$build
	` + goOn + `
}
`

// stepwise gives a change that handles a live object with code that calls [stepMethods].
func stepwise(code, decls string) change {
	return change{slots: []string{"live"}, code: code + "\nreturn ctrl.Result{}, nil", decls: stepMethods + decls, bind: stopFlag}
}

// runnerInterface declares an interface for a block, and an implementation that holds the block.
const runnerInterface = `type runner$ID interface {
	Run(r *$Self, $params) (ctrl.Result, error)
}

type direct$ID struct{}

func (direct$ID) Run(r *$Self, $params) (ctrl.Result, error) {
	$inner
}
`

var dispatches = []rewrite{
	one("middleware", change{
		slots: []string{"registered"},
		code:  `&logged{next: $inner}`,
		shared: `type logged struct{ next reconcile.Reconciler }

		func (m *logged) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
			ctrl.Log.Info("reconciling", "name", req.Name)
			return m.next.Reconcile(ctx, req)
		}`,
	}),
	one("middleware-func", change{
		slots: []string{"registered"},
		code:  `withTimeout($inner)`,
		shared: `func withTimeout(next reconcile.Reconciler) reconcile.Reconciler {
			return reconcile.Func(func(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
				ctx, cancel := context.WithTimeout(ctx, time.Minute)
				defer cancel()
				return next.Reconcile(ctx, req)
			})
		}`,
	}),
	one("inner-reconciler", change{
		slots:     []string{"body"},
		code:      `return r.next.Reconcile($args)`,
		fields:    `next reconcile.Reconciler`,
		construct: `r.next = &core{outer: r}`,
		decls: `type core struct{ outer *$Self }

		func (c *core) Reconcile($params) (ctrl.Result, error) {
			r := c.outer
			$inner
		}`,
	}),
	one("interface-one", change{
		slots:     []string{"finalize", "live"},
		code:      `return r.runner$ID.Run(r, $args)`,
		fields:    `runner$ID runner$ID`,
		construct: `r.runner$ID = direct$ID{}`,
		decls:     runnerInterface,
	}),
	one("interface-several", change{
		slots:  []string{"finalize", "live"},
		code:   `return r.runner$ID.Run(r, $args)`,
		fields: `runner$ID runner$ID`,
		construct: `r.runner$ID = direct$ID{}
		if os.Getenv("VERBOSE") != "" {
			r.runner$ID = verbose$ID{}
		}`,
		decls: runnerInterface + `
		type verbose$ID struct{}

		func (verbose$ID) Run(r *$Self, $params) (ctrl.Result, error) {
			ctrl.Log.Info("running", "name", req.Name)
			return direct$ID{}.Run(r, $args)
		}`,
	}),
	one("interface-decorator", change{
		slots:     []string{"rest"},
		code:      `return r.runner$ID.Run(r, $args)`,
		fields:    `runner$ID runner$ID`,
		construct: `r.runner$ID = counted{next: direct$ID{}, calls: new(int)}`,
		decls: runnerInterface + `
		type counted struct {
			next  runner$ID
			calls *int
		}

		func (c counted) Run(r *$Self, $params) (ctrl.Result, error) {
			*c.calls++
			return c.next.Run(r, $args)
		}`,
	}),
	one("constructor-field", change{
		slots:     []string{"finalize", "live"},
		code:      `return r.handle$ID($args)`,
		fields:    `handle$ID func($params) (ctrl.Result, error)`,
		construct: `r.handle$ID = r.run$ID`,
		decls:     blockMethod,
	}),
	one("setup-field", change{
		slots:  []string{"rest"},
		code:   `return r.handle$ID($args)`,
		fields: `handle$ID func($params) (ctrl.Result, error)`,
		setup: `r.handle$ID = func($params) (ctrl.Result, error) {
			$inner
		}`,
	}),
	one("request-fields", change{
		slots:     requests,
		code:      `r.send$ID($args)`,
		fields:    `send$ID func($params) error`,
		construct: `r.send$ID = func($params) error { return $inner }`,
	}),
	one("handler-map", change{
		slots: []string{"branch"},
		code: `phase := "live"
		if $mustFinalize {
			phase = "deleting"
		}
		return handlers[phase](r, $args)`,
		decls: `var handlers = map[string]func(r *$Self, $params) (ctrl.Result, error){
			"deleting": (*$Self).handleDeleting,
			"live":     (*$Self).handleLive,
		}

		func (r *$Self) handleDeleting($params) (ctrl.Result, error) {
			$finalize
		}

		func (r *$Self) handleLive($params) (ctrl.Result, error) {
			$live
		}`,
	}),
	one("step-map", stepwise(`steps := map[string]step{"hold": r.holdStep, "work": r.workStep, "build": r.buildStep}
		for _, name := range []string{"hold", "work", "build"} {
			`+runStage(`steps[name]($args)`)+`
		}`, "")),
	one("step-list", stepwise(`for _, run := range []step{r.holdStep, r.workStep, r.buildStep} {
			`+runStage(`run($args)`)+`
		}`, "")),
	one("appended-steps", stepwise(`var steps []step
		steps = append(steps, r.holdStep)
		steps = append(steps, r.workStep, r.buildStep)
		for i := 0; i < len(steps); i++ {
			`+runStage(`steps[i]($args)`)+`
		}`, "")),
	one("named-steps", stepwise(`for _, named := range r.plan() {
			ctrl.Log.Info("step", "name", named.name)
			`+runStage(`named.run($args)`)+`
		}`, `
		type namedStep struct {
			name string
			run  step
		}

		func (r *$Self) plan() []namedStep {
			return []namedStep{{"hold", r.holdStep}, {"work", r.workStep}, {"build", r.buildStep}}
		}`)),
	one("nested-step-lists", stepwise(`for _, phase := range [][]step{{r.holdStep}, {r.workStep, r.buildStep}} {
			for _, run := range phase {
				`+runStage(`run($args)`)+`
			}
		}`, "")),
	one("step-sequences", stepwise(runStage(`sequence(sequence(r.holdStep, r.workStep), sequence(r.buildStep))($args)`), `
		func sequence(steps ...step) step {
			return func($params) `+stageResults+` {
				for _, run := range steps {
					if stop, result, err := run($args); stop {
						return true, result, err
					}
				}
				`+goOn+`
			}
		}`)),
	one("recursive-steps", stepwise(runStage(`runSteps($args, r.holdStep, r.workStep, r.buildStep)`), `
		func runSteps($params, steps ...step) `+stageResults+` {
			if len(steps) == 0 {
				`+goOn+`
			}
			if stop, result, err := steps[0]($args); stop {
				return true, result, err
			}
			return runSteps($args, steps[1:]...)
		}`)),
	one("interface-steps", stepwise(`for _, t := range []task{holdTask{r}, workTask{r}, buildTask{r}} {
			`+runStage(`t.Do($args)`)+`
		}`, `
		type task interface {
			Do($params) `+stageResults+`
		}

		type (
			holdTask  struct{ r *$Self }
			workTask  struct{ r *$Self }
			buildTask struct{ r *$Self }
		)

		func (t holdTask) Do($params) `+stageResults+` { return t.r.holdStep($args) }

		func (t workTask) Do($params) `+stageResults+` { return t.r.workStep($args) }

		func (t buildTask) Do($params) `+stageResults+` { return t.r.buildStep($args) }`)),
}
