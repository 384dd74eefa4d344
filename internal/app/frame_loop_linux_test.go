//go:build cgo

package app

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"subtick/game"
	"subtick/game/level"
	"subtick/input"
	"subtick/internal/bot"
	"subtick/internal/demo"
	"subtick/internal/platform"
	"subtick/internal/profiler"
	"subtick/internal/settings"
	"subtick/internal/ui/hud"
	"subtick/internal/ui/menu"
)

// alwaysFocused drops focus events, because other tests' windows may share the display.
type alwaysFocused struct{ *eventPump }

func (alwaysFocused) HandleFocus(bool) {}

// withMatch opens a window on a match with bots, and calls run after the first recorded frame.
// It requires Linux, where GLFW may run on any single thread.
func withMatch(tb testing.TB, mode game.Mode, run func(*app)) {
	tb.Helper()
	if os.Getenv("DISPLAY") == "" {
		tb.Skip("DISPLAY is not set")
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	lv, err := level.Load(mode.DefaultLevel())
	if err != nil {
		tb.Fatal(err)
	}
	store, err := settings.Open(tb.TempDir())
	if err != nil {
		tb.Fatal(err)
	}
	s := store.Settings()
	s.Video.Mode, s.Video.Resolution, s.Video.FrameCap, s.Volume = settings.Windowed, settings.Size{Width: 320, Height: 240}, 120, 0
	store.Set(s)
	if err := store.Flush(); err != nil {
		tb.Fatal(err)
	}
	config := Config{
		Match: menu.MatchConfig{Mode: mode, Level: mode.DefaultLevel(), Bots: game.MaxPlayers - 1, Skill: bot.Normal},
		Level: lv, Store: store, Outputs: profiler.Outputs{FrameLog: filepath.Join(tb.TempDir(), "frames.csv")},
		Recording: demo.RecorderConfig{Library: demo.Library{RecentDir: tb.TempDir()}},
	}
	err = withApp(tb.Context(), config, func(a *app) {
		a.window.SetEventHandler(alwaysFocused{&a.frames.events})
		const timeout = 3 * time.Minute
		for deadline := time.Now().Add(timeout); a.frames.recorder.Len() == 0; a.frames.runFrame(nil) {
			if a.sessions.fatalErr != nil || time.Now().After(deadline) {
				tb.Fatalf("no frame was recorded within %v; fatalErr = %v", timeout, a.sessions.fatalErr)
			}
		}
		run(a)
	})
	if err != nil {
		tb.Fatal(err)
	}
}

func (a *app) tapKeys(keys ...input.Key) {
	for _, key := range keys {
		a.input.HandleKey(platform.KeyEvent{Key: key, Down: true})
		a.input.HandleKey(platform.KeyEvent{Key: key})
	}
}

// playFrames runs frameCount frames with mouse motion and, unless the menu is open, movement and firing.
func (a *app) playFrames(frameCount int) {
	for i := range frameCount {
		a.playFrame(i)
	}
}

func (a *app) playFrame(i int) {
	keys := [...]input.Key{'W', input.MouseLeft, input.Space, 'A', 'R', input.Tab}
	for j := range 8 {
		if a.window.IsMouseCaptured() {
			a.frames.events.HandleMouseDelta(1, 0)
		} else {
			a.input.HandleCursor(float32(8*i+j), 120)
		}
	}
	if a.screens.activeModal() == nil && i%4 == 0 {
		a.input.HandleKey(platform.KeyEvent{Key: keys[i/4%len(keys)], Down: true})
		a.input.HandleKey(platform.KeyEvent{Key: keys[(i/4+3)%len(keys)]})
	}
	a.frames.runFrame(nil)
}

func TestShouldDraw_LimitsOnlyTheStatusScreen(t *testing.T) {
	withMatch(t, game.AimRange, func(a *app) {
		f := &a.frames
		f.sampleTime = f.nextStatusTime
		got := []bool{f.shouldDraw(false), f.shouldDraw(false), f.shouldDraw(true)}
		f.sampleTime += statusScreenInterval
		got = append(got, f.shouldDraw(false))
		a.screens.menu.Open()
		got = append(got, f.shouldDraw(false))
		if expected := []bool{true, false, true, true, true}; !slices.Equal(got, expected) {
			t.Errorf("shouldDraw for a status screen, the next, a match, a later status screen and a menu = %v, expected %v", got, expected)
		}
	})
}

func TestRunFrame_DoesNotAllocate(t *testing.T) {
	type scenario struct {
		name  string
		setUp func(*app)
	}
	playing := scenario{"playing", func(*app) {}}
	for mode, scenarios := range map[game.Mode][]scenario{
		game.Deathmatch: {
			playing,
			{"frame overlay", func(a *app) { a.screens.hudInputs.Overlay = hud.FramePage }},
			{"network overlay", func(a *app) { a.screens.hudInputs.Overlay = hud.NetworkPage }},
			{"menu", func(a *app) { a.tapKeys(input.Escape, input.ArrowUp, input.ArrowUp, input.Enter) }},
		},
		game.AimRange: {
			playing,
			{"blind test", func(a *app) { a.tapKeys('B', input.Tab, input.Tab, input.Enter) }},
			{"drill", func(a *app) { a.tapKeys('B', '2') }},
			{"trainer", func(a *app) { a.tapKeys('B') }},
		},
	} {
		t.Run(mode.String(), func(t *testing.T) {
			withMatch(t, mode, func(a *app) {
				for _, scenario := range scenarios {
					scenario.setUp(a)
					a.expectNoAllocation(t, scenario.name)
				}
			})
		})
	}
}

// expectNoAllocation retries, because the first use of a glyph or a buffer allocates and can
// occur at any time. An allocation per frame, tick, key or mouse report fails every attempt.
func (a *app) expectNoAllocation(t *testing.T, scenarioName string) {
	const attemptCount, frameCount = 5, 48
	var stacks []string
	for range attemptCount {
		if stacks = findAllocations(func() { a.playFrames(frameCount) }); stacks == nil {
			return
		}
	}
	t.Errorf("%s: playFrames(%d) allocates, expected no allocation:\n%s", scenarioName, frameCount, strings.Join(stacks, ""))
}

// BenchmarkMouseReport measures one report from the platform's event to the updated view
// angles, with the network goroutine running. It excludes GLFW.
func BenchmarkMouseReport(b *testing.B) {
	withMatch(b, game.AimRange, func(a *app) {
		var handler platform.EventHandler = &a.frames.events
		initialView := a.frames.scene.View
		b.ReportAllocs()
		for b.Loop() {
			handler.HandleMouseDelta(1, 0)
		}
		if a.frames.runFrame(nil); a.frames.scene.View == initialView {
			b.Errorf("view angles after %d reports = %v, expected a change", b.N, initialView)
		}
	})
}
