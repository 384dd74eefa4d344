// Package uitest holds the test helpers that the HUD, the menus and the aim range share.
package uitest

import (
	"cmp"
	"testing"

	"subtick/internal/settings"
	"subtick/render"
)

// Screen is a canvas that needs no window or OpenGL context. The zero value is 1280 by 720 pixels.
type Screen struct {
	Width, Height int
	canvas        render.Canvas
}

// Render clears the canvas, calls draw and returns the number of elements drawn.
func (s *Screen) Render(draw func(*render.Canvas)) (elementCount int) {
	s.canvas.Reset(cmp.Or(s.Width, 1280), cmp.Or(s.Height, 720))
	draw(&s.canvas)
	return s.canvas.ElementCount()
}

// ExpectNoAllocs fails the test if f allocates, on average over runCount calls after one warm-up call.
func ExpectNoAllocs(t testing.TB, name string, runCount int, f func()) {
	t.Helper()
	if allocs := testing.AllocsPerRun(runCount, f); allocs != 0 {
		t.Errorf("%s: got %v allocations per call, expected 0", name, allocs)
	}
}

// OpenStore opens the settings in dir, or in memory if dir is empty. Pending writes finish before the test ends.
func OpenStore(t testing.TB, dir string) *settings.Store {
	t.Helper()
	store, err := settings.Open(dir)
	if err != nil {
		t.Fatalf("settings.Open(%q): %v", dir, err)
	}
	t.Cleanup(func() { _ = store.Flush() })
	return store
}
