package e2e

import (
	"image"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"subtick/internal/test/demotest"
)

// waitForInspector waits until the inspector's plot does or does not show cyan hitboxes.
func (w *window) waitForInspector(expected bool) {
	w.t.Helper()
	panel := w.queryBounds()
	panel.Min.X += panel.Dx() * 3 / 4
	w.process.waitUntil("the inspector's hitboxes to appear or disappear", func() bool {
		return w.countPixels(panel, func(r, g, b int) bool { return r < 60 && g > 200 && b > 230 }) > 20 == expected
	})
}

func (w *window) waitForYaw(description string, yaw float64) {
	w.t.Helper()
	w.waitForFrame(description, func(f frame) bool { return math.Abs(f.yaw-yaw) < 0.001 })
}

func TestViewer_InspectsShotsAndSwitchesCameras(t *testing.T) {
	t.Parallel()
	session, path := newXvfbSession(t), demotest.WriteFile(t)
	if table := session.runProgram(buildGame(t), "demo", "shots", path); !strings.Contains(table, "1.0° left, overshot") {
		t.Errorf("demo shots printed %q, expected the scripted overshoot", table)
	}
	w := session.startWindow([]string{"demo", "play", path}, "--shot", "1")
	w.waitForYaw("the click of shot 1", demotest.OvershootDegrees)
	w.waitForInspector(true)
	w.pressKeys("x")
	w.waitForYaw("the click of shot 2", 0)
	w.pressKeys("Escape")
	w.waitForInspector(false)

	w.pressKeys("c")
	start := w.waitForFrame("the free camera behind the player", func(f frame) bool { return f.x < -50 })
	w.runXdotool("keydown e")
	w.waitForFrame("the free camera to rise", func(f frame) bool { return f.z > start.z+20 })
	w.runXdotool("keyup e key c")
	w.waitForFrame("the target's eyes", func(f frame) bool { return f.x == 573 })
	w.pressKeys("c")

	// A drag from the middle of the timeline past its left end seeks to the first frame.
	bounds := w.queryBounds()
	timeline := image.Pt(bounds.Min.X+bounds.Dx()/2, bounds.Max.Y-20)
	w.runXdotool("mousemove %d %d mousedown 1 mousemove %d %[2]d mouseup 1", timeline.X, timeline.Y, bounds.Min.X+1)
	w.waitForYaw("the first frame", -15)
	w.pressKeys(quitByMenu)
	w.process.expectSuccess()
}

func TestViewer_OpensFromMenuAndReturnsToMatch(t *testing.T) {
	t.Parallel()
	session := newXvfbSession(t)
	session.writeFile("config/subtick/demos/ace.demo", string(must(os.ReadFile(demotest.WriteFile(t)))(t)))
	w := session.playFlatMap()
	w.waitForCapture()
	w.turnView(2000, 0)
	live := w.waitForRest()
	w.process.waitUntil("the match to be recorded", func() bool {
		return len(must(filepath.Glob(session.resolvePath("cache/subtick/demos/*.demo")))(t)) > 0
	})

	w.pressKeys("Escape Up Up Up")
	w.skipFrames(30) // The list is read in the background.
	// The match that is being recorded is listed first.
	w.pressKeys("Return Down Return")
	w.waitForFrame("the saved demo's view", func(f frame) bool { return math.Abs(f.yaw) < 16 })
	w.process.waitUntil("the shots to load", func() bool {
		w.pressKeys("Home x")
		return math.Abs(w.skipFrames(10).yaw-demotest.OvershootDegrees) < 0.001
	})
	w.pressKeys("Escape Escape")
	w.waitForYaw("the match's view", live.yaw)
	w.pressKeys(toGame)
	w.expectKeyMoves("w")
}
