package metamorphic_test

// This file has the rewrites that move code to a function which is called directly.

// A stage that is moved to a function tells its caller through a first result whether to stop.
var stopFlag = bindings{exit: "return true, $1, $2"}

const (
	stageResults = "(bool, ctrl.Result, error)"
	goOn         = "return false, ctrl.Result{}, nil"
)

// runStage gives the code that makes the call of a moved stage, and stops if that says so.
func runStage(call string) string {
	return "if stop, result, err := " + call + "; stop {\n$return(result, err)\n}"
}

// blockMethod is the declaration of the method run$ID, which holds a block.
const blockMethod = `func (r *$Self) run$ID($params) (ctrl.Result, error) {
	$inner
}
`

// blockValue is an expression whose values are those that a block returns.
const blockValue = `func() (ctrl.Result, error) {
	$inner
}()`

// toWorker moves a slot to a method of a type in another package.
func toWorker(slot, pkg, keyword, results, body string) change {
	return change{
		slots:     []string{slot},
		code:      keyword + "r." + pkg + ".Run($args)",
		fields:    pkg + " *" + pkg + ".Worker",
		construct: "r." + pkg + " = " + pkg + ".New(r.Client)",
		worker:    pkg,
		decls:     "func (r *Worker) Run($params) " + results + " {\n" + body + "\n}",
	}
}

var moves = []rewrite{
	one("body-method", change{slots: []string{"body"}, code: `return r.run$ID($args)`, decls: blockMethod}),
	one("branch-methods", change{slots: []string{"finalize", "live"}, code: `return r.run$ID($args)`, decls: blockMethod}),
	one("functions", change{
		slots: blocks,
		code:  `return run$ID(r, $args)`,
		decls: `func run$ID(r *$Self, $params) (ctrl.Result, error) {
			$inner
		}`,
	}),
	one("closure", change{
		slots: blocks,
		code: `run$ID := func() (ctrl.Result, error) {
			$inner
		}
		return run$ID()`,
	}),
	one("method-value", change{
		slots: objectBlocks,
		code: `call$ID := r.run$ID
		return call$ID($args)`,
		decls: blockMethod,
	}),
	one("generic-runner", change{
		slots: blocks,
		code: `return traced("$ID", func() (ctrl.Result, error) {
			$inner
		})`,
		shared: `func traced[T any](name string, run func() (T, error)) (T, error) {
			ctrl.Log.Info("starting", "part", name)
			return run()
		}`,
	}),
	one("stage-methods", change{
		slots: stages,
		code:  runStage(`r.run$ID($args)`),
		bind:  stopFlag,
		decls: "func (r *$Self) run$ID($params) " + stageResults + " {\n$inner\n" + goOn + "\n}",
	}),
	one("stage-closures", change{
		slots: stages,
		code:  "run$ID := func() " + stageResults + " {\n$inner\n" + goOn + "\n}\n" + runStage(`run$ID()`),
		bind:  stopFlag,
	}),
	one("error-only-methods", change{
		slots:     failingStages,
		innermost: true, // Another rewrite's code would have a Result left over.
		code:      "if err := r.run$ID($args); err != nil {\n$return(ctrl.Result{}, err)\n}",
		decls: `func (r *$Self) run$ID($params) error {
			$inner
			return nil
		}`,
		bind: bindings{exit: "return $2"},
	}),
	one("request-methods", change{
		slots: requests,
		code:  `r.send$ID($args)`,
		decls: `func (r *$Self) send$ID($params) error {
			return $inner
		}`,
	}),
	one("generic-save", change{
		slots: []string{"saveAdd", "saveRemoval"},
		code:  `save(ctx, $client, $obj)`,
		shared: `func save[T client.Object](ctx context.Context, c client.Client, obj T) error {
			return c.Update(ctx, obj)
		}`,
	}),
	one("body-package", toWorker("body", "engine", "return ", "(ctrl.Result, error)", "$inner")),
	one("finalize-package", toWorker("finalize", "teardown", "return ", "(ctrl.Result, error)", "$inner")),
	one("live-package", toWorker("live", "provision", "return ", "(ctrl.Result, error)", "$inner")),
	one("delete-package", toWorker("deleteChild", "children", "", "error", "return $inner")),
	one("save-package", change{
		slots: []string{"saveAdd", "saveRemoval"},
		code:  `store.Save(ctx, $client, $obj)`,
		file:  "store/store.go",
		shared: `func Save(ctx context.Context, c client.Writer, obj client.Object) error {
			return c.Update(ctx, obj)
		}`,
	}),
	one("recursion", change{
		slots: []string{"rest"},
		code:  `return r.descend($args, 2)`,
		decls: `func (r *$Self) descend($params, depth int) (ctrl.Result, error) {
			if depth > 0 {
				return r.descend($args, depth-1)
			}
			$inner
		}`,
	}),
	// Only the whole body is ever run again after a conflict, since it reads the object afresh.
	one("recursive-retry", change{
		slots: []string{"body"},
		code:  `return r.attempt($args, 3)`,
		decls: blockMethod + `
		func (r *$Self) attempt($params, left int) (ctrl.Result, error) {
			result, err := r.run$ID($args)
			if apierrors.IsConflict(err) && left > 0 {
				return r.attempt($args, left-1)
			}
			return result, err
		}`,
	}),
}
