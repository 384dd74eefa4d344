//go:build cgo && !wayland

package platform

import (
	"bufio"
	"fmt"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"subtick/input"
	"subtick/internal/settings"
)

var desktopSize, smallSize = settings.Size{Width: 800, Height: 600}, settings.Size{Width: 320, Height: 240}

// startXvfb points DISPLAY at a private X server, because these tests change video modes and resources.
func startXvfb(t *testing.T, size settings.Size) {
	t.Helper()
	for _, tool := range []string{"Xvfb", "xprop", "xrandr"} {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skip(err)
		}
	}
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", fmt.Sprintf("%dx%dx24", size.Width, size.Height), "-nolisten", "tcp", "-noreset")
	stdout, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = server.Process.Signal(syscall.SIGTERM)
		_ = server.Wait()
	})
	displayNumber, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatalf("reading the display number from Xvfb: %v", err)
	}
	t.Setenv("DISPLAY", ":"+strings.TrimSpace(displayNumber))
}

func runTool(t *testing.T, name string, args ...string) string {
	t.Helper()
	output, err := exec.Command(name, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", name, args, err, output)
	}
	return string(output)
}

// openWindow locks the test's goroutine to its thread; on Linux, GLFW may run on any single thread.
func openWindow(t *testing.T, video settings.Video) *Window {
	t.Helper()
	runtime.LockOSThread()
	t.Cleanup(runtime.UnlockOSThread)
	w, err := Open(video)
	if err != nil {
		t.Fatalf("Open(%+v): %v", video, err)
	}
	t.Cleanup(w.Close)
	return w
}

func (w *Window) querySize() (size settings.Size) {
	size.Width, size.Height = w.handle.GetSize()
	return size
}

func TestApplyVideoSettings_DesktopModeAfterOtherFullscreenMode(t *testing.T) {
	startXvfb(t, desktopSize)
	// The fields of a modeline are the pixel clock in MHz, and the horizontal and vertical timings.
	for name, modeline := range map[string]string{
		"desktop": "69.12 800 800 800 800 600 600 600 600", // 144 Hz
		"slow":    "28.8 800 800 800 800 600 600 600 600",  // 60 Hz
		"small":   "4.608 320 320 320 320 240 240 240 240", // 60 Hz
	} {
		runTool(t, "xrandr", append([]string{"--newmode", name}, strings.Fields(modeline)...)...)
		runTool(t, "xrandr", "--addmode", "screen", name)
	}
	runTool(t, "xrandr", "--output", "screen", "--mode", "desktop")

	small := settings.Video{Mode: settings.Fullscreen, Resolution: smallSize, RefreshRate: 60}
	w := openWindow(t, small)
	for _, step := range []struct {
		video    settings.Video
		expected settings.VideoMode
	}{
		{small, settings.VideoMode{Size: smallSize, RefreshRate: 60}},
		{settings.Video{Mode: settings.Fullscreen}, settings.VideoMode{Size: desktopSize, RefreshRate: 144}},
		{settings.Video{Mode: settings.Fullscreen, RefreshRate: 60}, settings.VideoMode{Size: desktopSize, RefreshRate: 60}},
		{settings.Video{Mode: settings.Fullscreen}, settings.VideoMode{Size: desktopSize, RefreshRate: 144}},
		{small, settings.VideoMode{Size: smallSize, RefreshRate: 60}},
		{settings.Video{Mode: settings.Borderless, Resolution: smallSize, RefreshRate: 60}, settings.VideoMode{Size: desktopSize, RefreshRate: 144}},
	} {
		w.ApplyVideoSettings(step.video)
		mode := w.handle.GetMonitor().GetVideoMode()
		if got := (settings.VideoMode{Size: settings.Size{Width: mode.Width, Height: mode.Height}, RefreshRate: mode.RefreshRate}); got != step.expected {
			t.Errorf("video mode after ApplyVideoSettings(%+v) = %v, expected %v", step.video, got, step.expected)
		}
	}
}

func TestWindow_BypassesCompositorUnlessWindowed(t *testing.T) {
	startXvfb(t, desktopSize)
	w := openWindow(t, settings.Video{Mode: settings.Borderless})
	for i, mode := range []settings.WindowMode{settings.Borderless, settings.Windowed, settings.Fullscreen, settings.Borderless} {
		w.ApplyVideoSettings(settings.Video{Mode: mode})
		property := runTool(t, "xprop", "-id", fmt.Sprint(w.handle.GetX11Window()), "_NET_WM_BYPASS_COMPOSITOR")
		if got, expected := strings.Contains(property, "= 1"), mode != settings.Windowed; got != expected {
			t.Errorf("step %d, mode %v: bypass = %t (%q), expected %t", i, mode, got, property, expected)
		}
	}
}

func TestOpen_ScalesOnlyDefaultSizeByDPI(t *testing.T) {
	startXvfb(t, settings.Size{Width: 1920, Height: 1080})
	runTool(t, "xprop", "-root", "-format", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER", "Xft.dpi: 120")
	w := openWindow(t, settings.Video{Mode: settings.Windowed})
	if got, expected := w.querySize(), (settings.Size{Width: 1600, Height: 900}); got != expected {
		t.Errorf("default size at 120 dpi = %v, expected %v", got, expected)
	}
	w.ApplyVideoSettings(settings.Video{Mode: settings.Windowed, Resolution: smallSize})
	if got := w.querySize(); got != smallSize {
		t.Errorf("explicit size at 120 dpi = %v, expected %v", got, smallSize)
	}
}

func TestScaleDefaultSize_FitsDesktop(t *testing.T) {
	for _, test := range []struct {
		desktop  desktop
		expected settings.Size
	}{
		{desktop{bounds{width: 3840, height: 2160}, 2}, settings.Size{Width: 2560, Height: 1440}},
		{desktop{bounds{width: 1920, height: 1080}, 1.5}, settings.Size{Width: 1728, Height: 972}},
		{desktop{bounds{width: 1366, height: 768}, 1}, defaultWindowSize},
		{desktop{bounds{width: 1920, height: 1080}, 0}, defaultWindowSize},
	} {
		if got := test.desktop.scaleDefaultSize(); got != test.expected {
			t.Errorf("%+v.scaleDefaultSize() = %v, expected %v", test.desktop, got, test.expected)
		}
	}
}

func TestKeyName_AcceptsEveryKey(t *testing.T) {
	startXvfb(t, desktopSize)
	w := openWindow(t, settings.Video{Mode: settings.Windowed, Resolution: smallSize})
	names := map[string]string{}
	for key := range input.NumKeys {
		names[key.String()] = w.KeyName(key)
	}
	for key, expected := range map[string]string{"W": "W", "Comma": ",", "World2": "", "1": "", "F1": "", "WheelUp": ""} {
		if got, ok := names[key]; !ok || got != expected {
			t.Errorf("KeyName(%s) = %q, expected %q", key, got, expected)
		}
	}
}

// eventRecorder is an EventHandler that accumulates mouse deltas and key events.
type eventRecorder struct {
	EventHandler
	totalX, totalY float64
	keys           []KeyEvent
}

func (r *eventRecorder) HandleMouseDelta(dx, dy float64) {
	r.totalX, r.totalY = r.totalX+dx, r.totalY+dy
}

func (r *eventRecorder) HandleKey(event KeyEvent) { r.keys = append(r.keys, event) }

func TestOnCursorPosition_DeliversDeltasWithoutAllocating(t *testing.T) {
	const reportCount = 100
	recorder := new(eventRecorder)
	w := &Window{handler: recorder, mouse: mouseState{captured: true, x: capturedCursorOrigin, y: capturedCursorOrigin}}
	// AllocsPerRun makes one extra call to warm up.
	if got := testing.AllocsPerRun(reportCount-1, func() { w.onCursorPosition(nil, w.mouse.x+1, w.mouse.y-2) }); got != 0 {
		t.Errorf("onCursorPosition allocates %v times, expected 0", got)
	}
	if recorder.totalX != reportCount || recorder.totalY != -2*reportCount {
		t.Errorf("sum of %d deltas of (1, -2) = (%v, %v), expected (%d, %d)", reportCount, recorder.totalX, recorder.totalY, reportCount, -2*reportCount)
	}
}

func TestOnScroll_AccumulatesFractionalNotches(t *testing.T) {
	recorder := new(eventRecorder)
	w := &Window{handler: recorder}
	notches := []float64{0.5, 0.75, -2.25}
	for _, notchesUp := range notches {
		w.onScroll(nil, 0, notchesUp)
	}
	var expected []KeyEvent
	for _, key := range []input.Key{input.WheelUp, input.WheelDown, input.WheelDown} {
		expected = append(expected, KeyEvent{Key: key, Down: true}, KeyEvent{Key: key})
	}
	if diff := cmp.Diff(expected, recorder.keys); diff != "" {
		t.Errorf("events of onScroll(%v) (-expected +got):\n%s", notches, diff)
	}
}
