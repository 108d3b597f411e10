package library

import "go/types"

var (
	wrapSymbols = symbols{
		Wrap: "Wrap Wrapf WithStack WithMessage WithMessagef", Same: "Cause",
		NewError: "New", Errorf: "Errorf", ErrorIs: "Is", ErrorAs: "As",
	}
	// In these packages Errorf is Sprintf, to which %w means nothing.
	stackSymbols       = symbols{Wrap: wrapSymbols[Wrap], Same: "Cause", NewError: "New Errorf", ErrorIs: "Is", ErrorAs: "As"}
	jsonPatchSymbols   = symbols{MergeDiff: "CreateMergePatch"}
	stringSliceSymbols = symbols{Contains: "ContainsString", Without: "RemoveString"}
)

// utilities are the general-purpose libraries that controllers use for errors, lists and patches.
var utilities = framework{
	packages: map[string]symbols{
		"emperror.dev/errors":              stackSymbols,
		"github.com/evanphx/json-patch":    jsonPatchSymbols,
		"github.com/evanphx/json-patch/v5": jsonPatchSymbols,
		"github.com/google/go-cmp/cmp":     {Equal: "Equal", Pure: "Diff"},
		"github.com/cockroachdb/errors":    wrapSymbols,
		"github.com/pkg/errors":            stackSymbols,
		"github.com/samber/lo": {
			Contains: "Contains", ContainsFunc: "ContainsBy", Index: "IndexOf", Without: "Without", DeleteFunc: "Reject", KeepFunc: "Filter",
		},
		"go.uber.org/multierr":             {Join: "Append Combine"},
		"gopkg.in/evanphx/json-patch.v4":   jsonPatchSymbols,
		"k8s.io/kubectl/pkg/util/podutils": {ConditionHolds: "IsPodReady"},
		"k8s.io/kubernetes/pkg/api/v1/pod": {ConditionHolds: "IsPodReady"},
		"k8s.io/kubectl/pkg/util/slice":    stringSliceSymbols,
		"k8s.io/kubernetes/pkg/util/slice": stringSliceSymbols,
		"k8s.io/utils/ptr":                 {DerefOr: "Deref", Pure: "Equal"},
		"k8s.io/utils/strings/slices":      sliceSymbols,
	},
	role: func(_ *Classifier, _ string, sig *types.Signature) Role {
		if takes(sig, "github.com/spf13/cobra.Command") {
			return Peripheral
		}
		return Helper
	},
}

var loggerSymbols = symbols{Log: "*", NoReturn: "Fatal Fatalf Fatalln Exit Exitf Panic Panicf Panicln"}

var logging = framework{
	packages: map[string]symbols{
		"log":                        loggerSymbols,
		"log/slog":                   {Log: "*"},
		"github.com/go-logr/logr":    {Log: "*"},
		"github.com/sirupsen/logrus": loggerSymbols,
		"go.uber.org/zap":            {Log: "*"},
		"k8s.io/klog":                loggerSymbols,
		"k8s.io/klog/v2":             loggerSymbols,
	},
}

var testLibraries = framework{
	testImports: []string{
		"github.com/golang/mock", "github.com/onsi/ginkgo", "github.com/onsi/gomega", "github.com/stretchr/testify",
		"go.uber.org/mock", "sigs.k8s.io/e2e-framework",
	},
}
