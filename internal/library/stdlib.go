package library

import "go/types"

var (
	sliceSymbols = symbols{
		Contains: "Contains", ContainsFunc: "ContainsFunc", Index: "Index", IndexFunc: "IndexFunc", DeleteFunc: "DeleteFunc", DeleteAt: "Delete",
		Clone: "Clone Sorted Collect", Same: "Clip Grow Values All Backward", Compact: "Compact", Concat: "Concat", Equal: "Equal", Sort: "Sort",
		Pure: "Max Min BinarySearch IsSorted",
	}
	mapSymbols  = symbols{Keys: "Keys", Pure: "Values All Clone", Equal: "Equal", ChangesFirst: "Copy"}
	jsonSymbols = symbols{Marshal: "Marshal MarshalIndent", Decode: "Unmarshal"}
)

var standardLibrary = framework{
	packages: map[string]symbols{
		"bytes":         {Equal: "Equal"},
		"context":       {Pure: "*", Unknown: "WithValue AfterFunc"},
		"encoding/json": jsonSymbols,
		"errors":        {NewError: "New", Join: "Join", ErrorIs: "Is", ErrorAs: "As", ErrorAsType: "AsType", Wrap: "Unwrap"},
		"fmt": {
			Errorf: "Errorf", Sprintf: "Sprintf", Appendf: "Appendf", Log: "Print Printf Println Fprint Fprintf Fprintln", Pure: "*",
			Unknown: "Scan Scanf Scanln Sscan Sscanf Sscanln Fscan Fscanf Fscanln",
		},
		"maps":     mapSymbols,
		"net/http": {Remote: "Get Head Client.Get Client.Head Client.Do"},
		"os":       {NoReturn: "Exit", Setting: "Getenv LookupEnv Hostname ReadFile"},
		"reflect":  {Equal: "DeepEqual", Pure: "*", ChangesFirst: "ValueOf"},
		"slices":   sliceSymbols,
		"sort":     {Sort: "Strings"},
		"strconv":  {Pure: "*"},
		"strings":  {Pure: "*"},
		"sync":     {Log: "*.Lock *.Unlock *.RLock *.RUnlock WaitGroup.Add WaitGroup.Done WaitGroup.Wait", Retry: "WaitGroup.Go"},
		"time":     {IsZero: "Time.IsZero", Elapsed: "Since Until Time.After Time.Before", Pure: "*", Unknown: "AfterFunc"},

		"golang.org/x/exp/maps":      mapSymbols,
		"golang.org/x/exp/slices":    sliceSymbols,
		"golang.org/x/sync/errgroup": {GroupGo: "Group.Go", GroupWait: "Group.Wait", Log: "Group.SetLimit"},
	},
	classes: map[string]Class{"error": Error, "context.Context": Context},
	role: func(_ *Classifier, name string, sig *types.Signature) Role {
		if sig.Recv() == nil && (name == "main" || name == "init") || takes(sig, "net/http.Request") {
			return Peripheral
		}
		return Helper
	},
	timers:      []string{"time.NewTicker", "time.Tick"},
	testImports: []string{"testing"},
}

// IsTextSearch reports whether the function says if its first argument has the second in it.
func IsTextSearch(id string) bool { return id == "strings.Contains" || id == "strings.HasSuffix" }

// IsDuration reports whether t is time.Duration.
func IsDuration(t types.Type) bool { return isNamed(t, "time", "Duration") }
