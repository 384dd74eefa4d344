package demo

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Limits of Library.RecentDir. The oldest recent demos are deleted to keep them.
const (
	MaxRecentBytes = 256 << 20
	maxRecentFiles = 1000
	// maxRecentFileBytes, about an hour, is the size at which a match continues in a new file.
	maxRecentFileBytes = 32 << 20
)

// Library is the player's demos. An empty directory name disables that part.
type Library struct {
	// RecentDir holds the demos that are recorded automatically.
	RecentDir string
	// SavedDir holds clips and saved demos, which are never deleted.
	SavedDir string
}

// Entry is a demo in a Library.
type Entry struct {
	Path string
	// Name is the file name without its date and extension, such as "deathmatch arena".
	Name string
	// Date is when the file was last written.
	Date  time.Time
	Size  int64
	Saved bool
}

const fileDateLayout = "2006-01-02_15-04-05"

// nameCharacters is a regexp class of the letters and digits of any script, without upper case.
const nameCharacters = `\p{Ll}\p{Lm}\p{Lo}\pM\pN`

// The file names that formatFileName and createUnique generate. Any other file in RecentDir is the user's.
var (
	generatedFileName = regexp.MustCompile(`^\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d_([` + nameCharacters + `-]+)(_\d+)?\.demo$`)
	nameSeparators    = regexp.MustCompile(`[^` + nameCharacters + `]+`)
)

// formatFileName returns a file name without extension. name may come from a server.
func formatFileName(date time.Time, name string) string {
	const maxNameBytes = 60
	name = nameSeparators.ReplaceAllString(strings.ToLower(name), "-")
	return date.Format(fileDateLayout) + "_" + strings.ToValidUTF8(name[:min(len(name), maxNameBytes)], "")
}

// List returns the demos, newest first. It skips a directory that it cannot read.
func (l Library) List() []Entry {
	entries := append(listDemos(l.RecentDir, false), listDemos(l.SavedDir, true)...)
	slices.SortStableFunc(entries, func(a, b Entry) int { return b.Date.Compare(a.Date) })
	return entries
}

func listDemos(dir string, saved bool) (entries []Entry) {
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		info, err := file.Info()
		if err != nil || file.IsDir() || !strings.EqualFold(filepath.Ext(file.Name()), Extension) {
			continue
		}
		entry := Entry{filepath.Join(dir, file.Name()), file.Name()[:len(file.Name())-len(Extension)], info.ModTime(), info.Size(), true}
		if match := generatedFileName.FindStringSubmatch(file.Name()); match != nil {
			entry.Name, entry.Saved = strings.ReplaceAll(match[1], "-", " "), saved
		}
		entries = append(entries, entry)
	}
	return entries
}

// Save copies the demo at path to SavedDir, and returns the copy's path.
func (l Library) Save(path string) (string, error) {
	source, err := os.Open(path)
	if err != nil {
		return "", fmt.Errorf("cannot save the demo: %w", err)
	}
	defer source.Close()
	return l.createSaved(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), func(file *os.File) error {
		_, err := io.Copy(file, source)
		return err
	})
}

// createSaved creates a file in SavedDir, calls write to fill it, and returns its path. It leaves no file on failure.
func (l Library) createSaved(baseName string, write func(*os.File) error) (string, error) {
	file, err := createUnique(l.SavedDir, baseName)
	if err == nil {
		if err = cmp.Or(write(file), file.Sync(), file.Close()); err == nil {
			return file.Name(), nil
		}
		err = errors.Join(err, os.Remove(file.Name()))
	}
	return "", fmt.Errorf("cannot save the demo: %w", err)
}

// createRecent creates a file in RecentDir, after it has deleted enough old ones for the new one to reach its
// maximum size.
func (l Library) createRecent(matchName string, levelBytes int) (*os.File, error) {
	const maxSegmentBytes = 4 << 20 // A file ends only at a key chunk, typically 250 kB after the previous one.
	totalBytes, fileCount := int64(levelBytes)+maxRecentFileBytes+maxSegmentBytes, 1
	for _, entry := range (Library{RecentDir: l.RecentDir}).List() {
		if entry.Saved {
			continue
		}
		if totalBytes, fileCount = totalBytes+entry.Size, fileCount+1; totalBytes > MaxRecentBytes || fileCount > maxRecentFiles {
			_ = os.Remove(entry.Path) // Windows refuses while the file is open; a later match tries again.
		}
	}
	return createUnique(l.RecentDir, formatFileName(time.Now(), matchName))
}

// createUnique creates dir and a new demo file in it. It numbers the name if it is in use.
func createUnique(dir, baseName string) (*os.File, error) {
	if dir == "" {
		return nil, errors.New("there is no user directory for demos")
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	for name, number := baseName, 2; ; name, number = fmt.Sprint(baseName, "_", number), number+1 {
		file, err := os.OpenFile(filepath.Join(dir, name+Extension), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
	}
}
