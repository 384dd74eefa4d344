// Package report summarizes and compares frame logs, as JSON or as one self-contained HTML page. It reads the logs of
// Subtick, PresentMon, OCAT, FrameView, CapFrameX and MangoHud.
//
// csv.go and capframex.go split a log into records. row.go parses each by the columns that schema.go found, in
// parallel (chunks.go), and read.go sorts the frames into one series per swap chain. run.go summarizes a series,
// group.go compares repeated runs, and json.go, page.go and chart.go write the results.
package report

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

const maxLogs = 32

// Report holds the summaries of a set of logs.
type Report struct {
	runs []*run
}

// Read reads the logs at paths. It calls onProgress with the fraction that it has read, in which each log has an
// equal share.
func Read(paths []string, onProgress func(fraction float64)) (*Report, error) {
	if len(paths) == 0 || len(paths) > maxLogs {
		return nil, fmt.Errorf("a report takes 1 to %d logs, got %d", maxLogs, len(paths))
	}
	r := &Report{}
	for i, path := range paths {
		runs, err := readFile(path, displayName(path, paths), func(fraction float64) {
			onProgress((float64(i) + fraction) / float64(len(paths)))
		})
		if err != nil {
			if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
				err = pathErr.Err // The message below already names the path.
			}
			return nil, fmt.Errorf("cannot read %q: %w", path, err)
		}
		r.runs = append(r.runs, runs...)
	}
	return r, nil
}

func readFile(path, name string, onProgress func(fraction float64)) ([]*run, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return readLog(&progressReader{source: file, size: info.Size(), onProgress: onProgress}, name)
}

// progressReader reports the fraction of size that has been read from source. A pipe has size 0, and reports none.
type progressReader struct {
	source         io.Reader
	position, size int64
	onProgress     func(fraction float64)
}

func (r *progressReader) Read(buffer []byte) (int, error) {
	n, err := r.source.Read(buffer)
	if r.position += int64(n); r.position <= r.size {
		r.onProgress(float64(r.position) / float64(max(r.size, 1)))
	}
	return n, err
}

// displayName returns the base name of path, or the whole path if another path in all has the same base name.
func displayName(path string, all []string) string {
	for _, other := range all {
		if other != path && filepath.Base(other) == filepath.Base(path) {
			return path
		}
	}
	return filepath.Base(path)
}
