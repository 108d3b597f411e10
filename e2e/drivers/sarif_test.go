package drivers

import (
	"path/filepath"
	"strings"
	"testing"

	_ "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif" // for its copy of the schema
	"github.com/xeipuuv/gojsonschema"

	"github.com/finalizerlint/finalizerlint/internal/testenv"
)

func TestSARIFMatchesTheSchema(t *testing.T) {
	// The library validates only what its own structs keep of a report, so the schema is read from its source.
	dir := testenv.Run(t, ".", "go", "list", "-f={{.Dir}}", "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif").Want(t, 0).Stdout
	source := testenv.Read(t, filepath.Join(strings.TrimSpace(dir), "schema.go"))
	schema := gojsonschema.NewStringLoader(source[strings.Index(source, "`")+1 : strings.LastIndex(source, "`")])

	report := testenv.Run(t, testenv.Module(t, "testdata"), linter(t), "-format=sarif", "./...", "./missing").Want(t, 2).Stdout
	for text, valid := range map[string]bool{report: true, strings.Replace(report, `"ruleId"`, `"rule_id"`, 1): false} {
		result, err := gojsonschema.Validate(schema, gojsonschema.NewStringLoader(text))
		if err != nil {
			t.Fatal(err)
		}
		if result.Valid() != valid {
			t.Errorf("valid is %v, want %v: %v", result.Valid(), valid, result.Errors())
		}
	}
}
