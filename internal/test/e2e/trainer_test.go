package e2e

import (
	"encoding/csv"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

const (
	toTrainer   = "Escape Down Down Down Down Return"
	historyFile = "config/subtick/history.jsonl"

	cyanShareCode = "CSGO-rUuMj-MY8W3-85qXc-xVDi5-L9ksF"
	// pauseDuration exceeds the timeouts of both the client and the server.
	pauseDuration = 6 * time.Second

	// straightAheadDrill needs no aiming, and lasts until its target has been hit.
	straightAheadDrill = "seconds = 300\n[target]\nshape = 'sphere'\nsize = 38\ndistance = 200\nyaw = 0\nlimit = 1\n[scoring]\nkill = 7\n"
)

func (w *window) hasCyanCrosshair() bool {
	area := w.queryBounds()
	center := area.Min.Add(area.Max).Div(2)
	return w.countPixels(image.Rectangle{center, center}.Inset(-4), func(r, g, b int) bool { return r == 0 && g == 255 && b == 255 }) > 0
}

// pauseInMenu keeps the menu open for at least pauseDuration.
func (w *window) pauseInMenu() {
	w.t.Helper()
	w.pressKeys("Escape")
	w.process.waitUntil("the mouse to be released", w.pointerIsFree)
	time.Sleep(pauseDuration)
	w.pressKeys("Escape")
}

func (w *window) countSavedRuns() int {
	text, _ := os.ReadFile(w.resolvePath(historyFile)) // It is missing before the first run.
	return strings.Count(string(text), "\n")
}

// finishDrill shoots the target of straightAheadDrill, and waits until runCount runs have been saved.
func (w *window) finishDrill(runCount int) {
	w.t.Helper()
	w.process.waitUntil("the target", w.enemyAtCrosshair)
	w.process.waitUntil("the run to be saved", func() bool {
		if w.enemyAtCrosshair() {
			w.runXdotool("click 1")
		}
		return w.countSavedRuns() == runCount
	})
}

// pressUntilClipboard presses keys until the clipboard holds a path with the given extension, since the trainer reads
// its files in the background.
func (w *window) pressUntilClipboard(keys, extension string) (path string) {
	w.t.Helper()
	w.process.waitUntil("a "+extension+" path on the clipboard", func() bool {
		w.pressKeys(keys)
		w.skipFrames(20)
		path = w.readClipboard()
		return filepath.Ext(path) == extension
	})
	return path
}

func TestTrainer_PlaylistIsKeptAcrossRestarts(t *testing.T) {
	t.Parallel()
	session := newXvfbSession(t)
	session.writeFile("config/subtick/drills/ahead.toml", straightAheadDrill)
	// The file replaces the default playlist.
	session.writeFile("config/subtick/playlists/warm-up.toml", "drills = ['ahead', 'ahead']")

	w := session.playFlatMap()
	session.setClipboard(cyanShareCode)
	w.pressKeys(toSettings + " shift+Tab ctrl+v Return " + toGame)
	w.process.waitUntil("the imported crosshair", w.hasCyanCrosshair)
	w.pressKeys(toTrainer + " Tab")
	w.pressUntilClipboard("c", ".toml")
	startTime := time.Now()
	w.pressKeys("shift+Tab Return")
	w.process.waitUntil("the target", w.enemyAtCrosshair)
	w.pauseInMenu()
	w.finishDrill(1)
	maxSeconds := (time.Since(startTime) - pauseDuration).Seconds() + 1
	w.pressKeys("Return")
	w.finishDrill(2)
	w.quitGame()

	w = session.openWindow("play", "--mode", "range")
	w.process.waitUntil("the saved crosshair", w.hasCyanCrosshair)
	w.pressKeys("b Tab")
	exported := must(os.ReadFile(w.pressUntilClipboard("e", ".csv")))(t)
	w.quitGame()
	rows := must(csv.NewReader(strings.NewReader(string(exported))).ReadAll())(t)
	if expected := []string{"drill", "ahead", "range"}; len(rows) != 3 || !slices.Equal(rows[2][1:4], expected) || rows[2][slices.Index(rows[0], "score")] != "7" {
		t.Errorf("exported history = %q, expected 2 runs of %q with score 7", rows, expected)
	}
	if seconds := must(strconv.ParseFloat(rows[1][slices.Index(rows[0], "duration_s")], 64))(t); seconds > maxSeconds {
		t.Errorf("duration_s of the paused run = %g, expected at most %.1f", seconds, maxSeconds)
	}
	if printed := session.startProcess(buildGame(t), "history").expectSuccess(); printed != string(exported) {
		t.Errorf("subtick history printed %q, expected the export %q", printed, exported)
	}
}

func TestTrain_StartsADrillFileOrNamesItsError(t *testing.T) {
	t.Parallel()
	session := newXvfbSession(t)
	failed := session.startProcess(buildGame(t), "train", session.writeFile("typo.toml", "[target]\nsise = 3"))
	failed.waitForExit()
	expectErrorLine(t, failed.readStderr(), "typo.toml: line 2")

	w := session.openWindow("train", session.writeFile("ahead.toml", straightAheadDrill))
	w.finishDrill(1)
	w.quitGame()
	if demos := must(filepath.Glob(session.resolvePath("cache/subtick/demos/*_range-ahead.demo")))(t); len(demos) != 1 {
		t.Errorf("demos named after ahead.toml = %q, expected one", demos)
	}
}
