//go:build unix

package fix_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/finalizerlint/finalizerlint/internal/command/finding"
	"github.com/finalizerlint/finalizerlint/internal/command/fix"
	"github.com/finalizerlint/finalizerlint/internal/testenv"
)

func TestWriteKeepsTheOwner(t *testing.T) {
	const owner = 4321
	file := &finding.File{Path: filepath.Join(t.TempDir(), "a.go"), Content: []byte("old")}
	testenv.Write(t, file.Path, "old")
	if err := os.Chown(file.Path, owner, owner); err != nil {
		t.Skip("only root can give a file away")
	}
	if err := fix.Plan([]finding.Finding{{Place: finding.Place{Span: finding.Span{File: file}}, Fix: []finding.Edit{{End: 3, Text: "new"}}}})[0].Write(); err != nil {
		t.Fatal(err)
	}
	var stat syscall.Stat_t
	if err := syscall.Stat(file.Path, &stat); err != nil || stat.Uid != owner || stat.Gid != owner || testenv.Read(t, file.Path) != "new" {
		t.Errorf("owner %d:%d, error %v", stat.Uid, stat.Gid, err)
	}
	if entries, _ := os.ReadDir(filepath.Dir(file.Path)); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}
