package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"subtick/internal/safefile"
	"subtick/internal/tomlfile"
)

// maxFileBytes bounds go-toml's parse time, which is quadratic in the number of keys.
const maxFileBytes = 64 << 10

var errNoConfigDir = errors.New("cannot locate the user config directory")

// fileFormat describes how a T is stored.
type fileFormat[T any] struct {
	name        string // file name
	description string // noun for error messages
	isPrivate   bool   // readable only by its owner
	// decode returns the defaults if data is empty.
	decode func(data []byte) (T, error)
	// encode also receives the contents that its result replaces.
	encode func(old []byte, v T) ([]byte, error)
}

// parseError is an error in a file's contents, as opposed to an I/O error.
type parseError struct{ error }

// storedFile saves edits of a T in the background. Each save applies them to the
// file's current contents under a file lock, so it preserves changes made by an
// editor or another process. A file that does not parse is never replaced.
type storedFile[T any] struct {
	fileFormat[T]
	file  safefile.File // Path is empty without a config directory.
	saves sync.WaitGroup

	mu           sync.Mutex // never held during I/O
	pendingEdits []fileEdit[T]
	isSaving     bool
	saveErr      error
}

// fileEdit is a change to a T that has not been saved.
type fileEdit[T any] struct {
	// apply may be called more than once, on another goroutine.
	apply func(*T)
	// backupPath, unless nil, requests a copy of the contents before the edit. It has a capacity of 1.
	backupPath chan<- string
}

func newStoredFile[T any](dir string, format fileFormat[T]) *storedFile[T] {
	f := &storedFile[T]{fileFormat: format}
	if dir != "" {
		f.file = safefile.File{Path: filepath.Join(dir, format.name), MaxBytes: maxFileBytes, Private: format.isPrivate}
	}
	return f
}

// loadOrDefault reads the file. It returns the defaults if the file is missing,
// and also along with any error.
func (f *storedFile[T]) loadOrDefault() (v T, isEmpty bool, err error) {
	data, err := []byte(nil), errNoConfigDir
	if f.file.Path != "" {
		data, err = f.file.Read()
	}
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		v, err = f.parseContents(data)
	}
	if err != nil {
		f.saveErr = f.wrapSaveError(err)
		v, _ = f.decode(nil)
	}
	return v, len(data) == 0, err
}

func (f *storedFile[T]) parseContents(data []byte) (T, error) {
	v, err := f.decode(data)
	if err != nil {
		err = parseError{fmt.Errorf("%s: %w", tomlfile.FormatSanitized("%s", f.file.Path), err)}
	}
	return v, err
}

// enqueueEdit schedules a fileEdit to be saved.
func (f *storedFile[T]) enqueueEdit(apply func(*T)) { f.appendEdit(fileEdit[T]{apply: apply}) }

// enqueueEditWithBackup is enqueueEdit with a backup. After the first attempt to save, the channel receives the path
// of the backup, or "" if the file did not change.
func (f *storedFile[T]) enqueueEditWithBackup(apply func(*T)) <-chan string {
	backupPath := make(chan string, 1)
	f.appendEdit(fileEdit[T]{apply, backupPath})
	return backupPath
}

func (f *storedFile[T]) appendEdit(edit fileEdit[T]) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.pendingEdits = append(f.pendingEdits, edit)
	if !f.isSaving {
		f.isSaving = true
		f.saves.Go(f.savePendingEdits)
	}
}

// savePendingEdits saves until no new edit has arrived. After an error the edits
// stay pending, and the next enqueueEdit retries them.
func (f *storedFile[T]) savePendingEdits() {
	f.mu.Lock()
	defer f.mu.Unlock()
	for f.isSaving {
		edits := f.pendingEdits
		f.mu.Unlock()
		backupPath, err := f.saveEdits(edits)
		f.mu.Lock()
		f.saveErr, f.isSaving = f.wrapSaveError(err), len(f.pendingEdits) > len(edits)
		for _, edit := range edits {
			select {
			case edit.backupPath <- backupPath:
			default: // The channel is nil, or holds the result of an earlier attempt.
			}
		}
		if err == nil {
			f.pendingEdits = f.pendingEdits[len(edits):]
		}
	}
}

// saveEdits returns the path of the backup that it wrote, if any.
func (f *storedFile[T]) saveEdits(edits []fileEdit[T]) (backupPath string, err error) {
	if f.file.Path == "" {
		return "", errNoConfigDir
	}
	backupIndex := slices.IndexFunc(edits, func(edit fileEdit[T]) bool { return edit.backupPath != nil })
	err = f.file.Update(func(old []byte) ([]byte, error) {
		if backupIndex < 0 {
			return f.applyEdits(old, edits)
		}
		backup, err := f.applyEdits(old, edits[:backupIndex])
		if err != nil {
			return nil, err
		}
		data, err := f.applyEdits(backup, edits[backupIndex:])
		if err == nil && len(backup) > 0 && !bytes.Equal(data, backup) {
			backupPath, err = writeBackup(f.file.Path, backup)
		}
		return data, err
	})
	return backupPath, err
}

// applyEdits returns the contents that result from applying edits to old.
func (f *storedFile[T]) applyEdits(old []byte, edits []fileEdit[T]) ([]byte, error) {
	if len(edits) == 0 {
		return old, nil
	}
	v, err := f.parseContents(old)
	if err != nil {
		return nil, err
	}
	for _, edit := range edits {
		edit.apply(&v)
	}
	data, err := f.encode(old, v)
	if err != nil {
		return nil, err
	}
	if _, err := f.decode(data); err != nil {
		return nil, fmt.Errorf("the new contents do not parse: %w", err)
	}
	return data, nil
}

// writeBackup writes data to "PATH.N.bak" with the lowest unused N, so that no
// earlier backup is lost. The caller holds the lock of path.
func writeBackup(path string, data []byte) (string, error) {
	for n := 1; ; n++ {
		backupPath := fmt.Sprintf("%s.%d.bak", path, n)
		if _, err := os.Lstat(backupPath); err == nil {
			continue
		}
		if err := (safefile.File{Path: backupPath}).Replace(data); err != nil {
			return "", fmt.Errorf("cannot write a backup: %w", err)
		}
		return backupPath, nil
	}
}

func (f *storedFile[T]) wrapSaveError(cause error) error {
	if cause == nil {
		return nil
	}
	return fmt.Errorf("%s can't be saved: %w", f.description, cause)
}

func (f *storedFile[T]) lastSaveError() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.saveErr
}
