package metamorphic_test

// This file has the rewrites that spell a finalizer test, a finalizer edit or the deletion test in another way.

// finalizerCode gives a rewrite that replaces the presence test and both edits, and makes the declarations for each.
// As with controllerutil, the add must do nothing if the name is there already.
func finalizerCode(name, has, add, remove string, declarations change) rewrite {
	r := rewrite{name: name}
	for _, pair := range [][2]string{{"has", has}, {"add", add}, {"remove", remove}} {
		c := declarations
		c.slots, c.code = []string{pair[0]}, pair[1]
		r.changes = append(r.changes, c)
	}
	return r
}

func deletionTest(name, code, shared string) rewrite {
	return one(name, change{slots: []string{"deleting"}, code: code, shared: shared})
}

var spellings = []rewrite{
	finalizerCode("slices",
		`slices.Contains($obj.Finalizers, $1)`,
		`if !slices.Contains($obj.Finalizers, $1) {
			$obj.Finalizers = append($obj.Finalizers, $1)
		}`,
		`$obj.Finalizers = slices.DeleteFunc($obj.Finalizers, func(name string) bool { return name == $1 })`,
		change{}),
	finalizerCode("slices-index",
		`(slices.Index($obj.GetFinalizers(), $1) >= 0)`,
		`if slices.Index($obj.GetFinalizers(), $1) == -1 {
			$obj.SetFinalizers(append($obj.GetFinalizers(), $1))
		}`,
		`if i := slices.Index($obj.GetFinalizers(), $1); i >= 0 {
			$obj.SetFinalizers(slices.Delete($obj.GetFinalizers(), i, i+1))
		}`,
		change{}),
	finalizerCode("loop-helpers",
		`containsString($obj.Finalizers, $1)`,
		`$obj.Finalizers = withString($obj.Finalizers, $1)`,
		`$obj.Finalizers = withoutString($obj.Finalizers, $1)`,
		change{shared: `func containsString(list []string, wanted string) bool {
			for _, item := range list {
				if item == wanted {
					return true
				}
			}
			return false
		}

		func withString(list []string, added string) []string {
			if containsString(list, added) {
				return list
			}
			return append(list, added)
		}

		func withoutString(list []string, unwanted string) (kept []string) {
			for _, item := range list {
				if item != unwanted {
					kept = append(kept, item)
				}
			}
			return kept
		}`}),
	finalizerCode("inline-loops",
		`func() (found bool) {
			for i := range $obj.Finalizers {
				found = found || $obj.Finalizers[i] == $1
			}
			return found
		}()`,
		`present := false
		for _, name := range $obj.Finalizers {
			if name == $1 {
				present = true
				break
			}
		}
		if !present {
			$obj.Finalizers = append($obj.Finalizers, $1)
		}`,
		`for i, name := range $obj.Finalizers {
			if name == $1 {
				$obj.Finalizers = append($obj.Finalizers[:i], $obj.Finalizers[i+1:]...)
				break
			}
		}`,
		change{}),
	finalizerCode("sets",
		`sets.New($obj.Finalizers...).Has($1)`,
		`$obj.Finalizers = sets.List(sets.New($obj.Finalizers...).Insert($1))`,
		`$obj.Finalizers = sets.List(sets.New($obj.Finalizers...).Delete($1))`,
		change{}),
	finalizerCode("string-sets",
		`sets.NewString($obj.GetFinalizers()...).Has($1)`,
		`if names := sets.NewString($obj.GetFinalizers()...); !names.Has($1) {
			names.Insert($1)
			$obj.SetFinalizers(names.List())
		}`,
		`names := sets.NewString($obj.GetFinalizers()...)
		names.Delete($1)
		$obj.SetFinalizers(names.List())`,
		change{}),
	finalizerCode("plain-maps",
		`asSet($obj.Finalizers)[$1]`,
		`if names := asSet($obj.Finalizers); !names[$1] {
			$obj.Finalizers = append($obj.Finalizers, $1)
		}`,
		`names := asSet($obj.Finalizers)
		delete(names, $1)
		$obj.Finalizers = slices.Sorted(maps.Keys(names))`,
		change{shared: `func asSet(list []string) map[string]bool {
			set := map[string]bool{}
			for _, item := range list {
				set[item] = true
			}
			return set
		}`}),
	finalizerCode("generic-edits", `holds($obj, $1)`, `attach($obj, $1)`, `detach($obj, $1)`,
		change{shared: `func holds[T client.Object](obj T, name string) bool { return controllerutil.ContainsFinalizer(obj, name) }

		func attach[T client.Object](obj T, name string) { controllerutil.AddFinalizer(obj, name) }

		func detach[T client.Object](obj T, name string) { controllerutil.RemoveFinalizer(obj, name) }`}),
	finalizerCode("edits-package", `marks.Has($obj, $1)`, `marks.Add($obj, $1)`, `marks.Remove($obj, $1)`,
		change{file: "marks/marks.go", shared: `func Has(obj metav1.Object, name string) bool {
			return slices.Contains(obj.GetFinalizers(), name)
		}

		func Add(obj metav1.Object, name string) {
			if !Has(obj, name) {
				obj.SetFinalizers(append(obj.GetFinalizers(), name))
			}
		}

		func Remove(obj metav1.Object, name string) {
			obj.SetFinalizers(slices.DeleteFunc(obj.GetFinalizers(), func(item string) bool { return item == name }))
		}`}),
	{
		name: "bare-append",
		// That rule's faulty controller has no test above the add, so this would give it a second bug.
		except:  []string{"unconditionalwrite"},
		changes: []change{{slots: []string{"add"}, code: `$obj.Finalizers = append($obj.Finalizers, $1)`}},
	},
	{name: "edit-result", changes: []change{
		{slots: []string{"hold"}, code: `if controllerutil.AddFinalizer($obj, finalizer) {
			$extra
			$check($saveAdd)
		}`},
		{slots: []string{"release"}, code: `if changed := controllerutil.RemoveFinalizer($obj, $releasedName); changed {
			$extra
			$check($saveRemoval)
		}`},
	}},
	one("compare-lists", change{
		slots: []string{"hold"},
		code: `before := slices.Clone($obj.Finalizers)
		controllerutil.AddFinalizer($obj, finalizer)
		$extra
		if !slices.Equal(before, $obj.Finalizers) {
			$check($saveAdd)
		}`,
	}),

	deletionTest("timestamp-not-nil", `($obj.DeletionTimestamp != nil)`, ""),
	deletionTest("timestamp-getter", `(nil != $obj.GetDeletionTimestamp())`, ""),
	deletionTest("timestamp-both-tests", `($obj.ObjectMeta.DeletionTimestamp != nil && !$obj.ObjectMeta.DeletionTimestamp.IsZero())`, ""),
	deletionTest("timestamp-helper", `!isLive($obj)`, `func isLive(obj metav1.Object) bool {
		stamp := obj.GetDeletionTimestamp()
		return stamp == nil || stamp.IsZero()
	}`),
	deletionTest("timestamp-of-metadata", `isTerminating($obj.ObjectMeta)`, `func isTerminating(meta metav1.ObjectMeta) bool {
		if meta.DeletionTimestamp == nil {
			return false
		}
		return true
	}`),
}
