package fix

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces the file in one step, and keeps its mode and owner.
// It leaves alone one that is read-only, has other names, or has changed since it was read.
func (c *Change) Write() error {
	target, err := filepath.EvalSymlinks(c.file.Path)
	if err != nil {
		return err
	}
	info, err := os.Stat(target)
	if err != nil {
		return err
	}
	switch now, err := os.ReadFile(target); {
	case err != nil:
		return err
	case !bytes.Equal(now, c.file.Content):
		return fmt.Errorf("%s has changed since it was read, and is left alone", c.file.Path)
	case info.Mode().Perm()&0o200 == 0:
		return fmt.Errorf("%s is read-only, and is left alone", c.file.Path)
	case isHardLinked(info):
		return fmt.Errorf("%s has hard links, and is left alone; use -diff", c.file.Path)
	}
	if err := replace(target, info, c.content); err != nil {
		return fmt.Errorf("%s is left alone: %w", c.file.Path, err)
	}
	return nil
}

func replace(target string, info fs.FileInfo, content []byte) error {
	temporary, err := os.CreateTemp(filepath.Dir(target), ".finalizerlint-*")
	if err != nil {
		return err
	}
	_, err = temporary.Write(content)
	if err = errors.Join(err, copyOwner(temporary, info), temporary.Chmod(info.Mode()), temporary.Sync(), temporary.Close()); err == nil {
		err = os.Rename(temporary.Name(), target)
	}
	if err != nil {
		return errors.Join(err, os.Remove(temporary.Name()))
	}
	return nil
}
