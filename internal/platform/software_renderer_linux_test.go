//go:build cgo && !wayland

package platform

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"subtick/internal/settings"
)

func countRasterizerThreads(t *testing.T) (count int) {
	paths, err := filepath.Glob("/proc/self/task/*/comm")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		if name, _ := os.ReadFile(path); strings.HasPrefix(string(name), "llvmpipe-") { // A thread may have exited.
			count++
		}
	}
	return count
}

func TestOpen_SetsRasterizerThreadCountUnlessSet(t *testing.T) {
	const maxCPUCount = 14 // Mesa limits the threads to 16 or more.
	if runtime.NumCPU() == 1 || runtime.NumCPU() > maxCPUCount {
		t.Skipf("runtime.NumCPU() = %d, and the test needs 2 to %d", runtime.NumCPU(), maxCPUCount)
	}
	for value, expected := range map[string]int{"": runtime.NumCPU() + 2, "1": 1} {
		t.Run(threadCountVariable+"="+value, func(t *testing.T) {
			startXvfb(t, desktopSize)
			t.Setenv(threadCountVariable, value)
			openWindow(t, settings.Video{Mode: settings.Windowed, Resolution: smallSize})
			if got := countRasterizerThreads(t); got != expected {
				t.Errorf("rasterizer threads = %d, expected %d", got, expected)
			}
		})
	}
}
