//go:build !unix

package fix

import (
	"io/fs"
	"os"
)

// Package os tells neither a file's links nor its owner here.

func isHardLinked(fs.FileInfo) bool { return false }

func copyOwner(*os.File, fs.FileInfo) error { return nil }
