package aimrange

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"subtick/game"
	"subtick/input"
	"subtick/internal/test/uitest"
	"subtick/internal/trainer/blindtest"
	"subtick/internal/trainer/drill"
	"subtick/internal/trainer/history"
	"subtick/net/netsim"
)

const shortDrill = "seconds = 3\n[target]\nshape = 'sphere'\nsize = 20\n[scoring]\nkill = 1\n"

func writeConfigFile(t testing.TB, dir, name, text string) {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func (f *fixture) readHistory() []history.Run {
	h, err := history.Load(f.config.ConfigDir)
	f.requireNoError(err)
	return h.Runs
}

func newAccurateFlicker() func(*fixture) { return flicker{1, 1, typicalReaction, 0}.newController() }

// newPlaylistFixture opens the trainer with a two-drill playlist selected.
func newPlaylistFixture(t testing.TB) *fixture {
	t.Helper()
	f := newRangeFixture(t)
	writeConfigFile(t, f.config.ConfigDir, "drills/short.toml", shortDrill)
	writeConfigFile(t, f.config.ConfigDir, "playlists/mine.toml", "drills = ['short', 'Short.toml']")
	f.Open()
	f.pressKeys(input.End)
	return f
}

func TestPlaylist_RunsEachDrillAndKeepsTheRuns(t *testing.T) {
	f := newPlaylistFixture(t)
	f.pressKeys(input.Enter)
	f.playUntilResults(nil)
	f.pressKeys(input.Space)
	results := f.playUntilResults(newAccurateFlicker())
	score := results.Metrics.Value(history.Score)
	if score < 3 || score != results.Metrics.Value(history.Shots) || results.previous.best == nil {
		t.Errorf("second run: score %g of %g shots, previous best %v; expected at least 3, all hits, and the first run", score, results.Metrics.Value(history.Shots), results.previous.best)
	}
	f.pressKeys(input.Enter)
	runs := f.readHistory()
	if f.screen.page != playlistsPage || len(runs) != 2 || runs[1].Name != "short" || runs[1].Metrics.Value(history.Score) != score || runs[1].Metrics.Value(history.Duration) != 3 {
		t.Errorf("after the playlist: page %d and runs %+v, expected the playlists and 2 runs of 3 s, the last with score %g", f.screen.page, runs, score)
	}
}

func TestResults_WatchOpensTheSelectedAttempt(t *testing.T) {
	f := newPlaylistFixture(t)
	f.pressKeys(input.Enter)
	results := f.playUntilResults(newAccurateFlicker())
	results.selectedAttempt = 0
	f.pressKeys(input.ArrowRight, 'V')
	// The first attempt takes about 500 ms, and the next target follows after 250 ms.
	if expected := game.DrillCountdown + 750*time.Millisecond; (f.watchedOffset - expected).Abs() > 100*time.Millisecond {
		t.Errorf("WatchDemo offset of the second attempt = %v, expected about %v", f.watchedOffset, expected)
	}
}

func TestResults_IgnoreClicksAtFirst(t *testing.T) {
	f := newPlaylistFixture(t)
	f.pressKeys(input.Enter)
	f.playUntilResults(nil)
	const nextButtonX, nextButtonY = 130, 657
	f.HandleCursor(nextButtonX, nextButtonY)
	f.pressKeys(input.MouseLeft)
	wasOpen := f.IsOpen()
	f.runFor(minResultsDuration)
	if f.pressKeys(input.MouseLeft); !wasOpen || f.IsOpen() || f.playlist.index != 1 {
		t.Errorf("clicks on Next: open %v after the first and %v after the second, expected true and false", wasOpen, f.IsOpen())
	}
}

func TestRun_AbandonedIsNotKept(t *testing.T) {
	f := newRangeFixture(t)
	f.OpenDrillList()
	f.pressKeys('1')
	f.runFor(5 * time.Second)
	f.OpenDrillList()
	f.pressKeys(input.Pad0 + 2)
	f.runFor(5 * time.Second)
	wasTracking := f.run.stage == stageLive && f.run.drill.ID == "tracking"
	f.OpenDrillList()
	f.pressKeys('F')
	f.runFor(time.Second)
	if runs := f.readHistory(); !wasTracking || f.session.round.Drill() != game.FreePractice || len(runs) != 0 {
		t.Errorf("tracking started: %v, drill %d, runs %+v; expected true, free practice and no run", wasTracking, f.session.round.Drill(), runs)
	}
}

func TestRecord_SeparatesEarlierRules(t *testing.T) {
	dir := t.TempDir()
	const bests = "version = 1\n[drills.flick]\nscore = 41\n[drills.\"flick on arena\"]\nscore = 99\n"
	writeConfigFile(t, dir, "bests.toml", bests)
	writeConfigFile(t, dir, "drills/flick.toml", shortDrill)
	f := newFixture(t, dir, game.AimRange, netsim.Conditions{})
	f.OpenDrillList()
	f.pressKeys('1')
	score := f.playUntilResults(newAccurateFlicker()).Metrics.Value(history.Score)
	record := f.library.records[f.library.catalog.FindDrill("flick")]
	if record.earlierBest != 41 || record.best == nil || record.best.Metrics.Value(history.Score) != score {
		t.Errorf("record = %+v, expected best %g and earlier best 41", record, score)
	}

	writeConfigFile(t, dir, "drills/flick.toml", strings.Replace(shortDrill, "20", "30", 1))
	f.OpenDrillList()
	stored, err := os.ReadFile(filepath.Join(dir, "bests.toml"))
	if record = f.library.records[f.library.catalog.FindDrill("flick")]; record.best != nil || len(record.runs) != 1 || string(stored) != bests {
		t.Errorf("after an edit: record %+v, bests.toml %q (%v); expected no best, one run and an unchanged file", record, stored, err)
	}
}

func TestScreen_CopiesADrillAndExportsTheHistory(t *testing.T) {
	f := newPlaylistFixture(t)
	f.pressKeys(input.Enter)
	f.playUntilResults(nil)
	f.pressKeys(input.Tab, 'C')
	if copied := f.library.catalog.FindDrill("flick-2"); copied == nil || copied.Path != f.clipboard || copied.Name != "Flick 2" || copied.RulesHash != f.library.catalog.Drills[0].RulesHash {
		t.Errorf("copy = %+v with clipboard %q, expected Flick 2 at that path with the same rules", copied, f.clipboard)
	}
	f.pressKeys(input.Tab, 'E')
	if table, err := os.ReadFile(f.clipboard); !strings.Contains(string(table), ",drill,short,range,") {
		t.Errorf("export %q = %q (%v), expected the run", f.clipboard, table, err)
	}
}

func TestRun_ReportsThatItCannotBeSaved(t *testing.T) {
	f := newPlaylistFixture(t)
	f.requireNoError(os.Mkdir(filepath.Join(f.config.ConfigDir, history.FileName), 0o700))
	f.pressKeys(input.Enter)
	if f.playUntilResults(nil); !strings.HasPrefix(f.screen.message, "Cannot save the run") {
		t.Errorf("message = %q, expected that the run cannot be saved", f.screen.message)
	}
}

func TestMatch_IsKeptOnceWhenItEndsOrIsLeft(t *testing.T) {
	for name, endMatch := range map[string]func(*fixture){
		"left": (*fixture).FlushMatch,
		"ended": func(f *fixture) {
			f.room.Match().Round.EndTick = f.room.Match().CurrentTick
			f.runFor(10 * time.Second)
			f.FlushMatch()
		},
	} {
		f := newFixture(t, t.TempDir(), game.Deathmatch, netsim.Conditions{})
		for range 3 {
			f.clickFire()
			f.runFor(time.Second)
		}
		endMatch(f)
		if runs := f.readHistory(); len(runs) != 1 || runs[0].Kind != history.Match || runs[0].Name != "deathmatch" || runs[0].Metrics.Value(history.Shots) != 3 {
			t.Errorf("%s: runs = %+v, expected one deathmatch with 3 shots", name, runs)
		}
	}
}

// The observer compares the view with its own mouse movement, and feels any delay of at least 30 ms.
func TestBlindTest_MeasuresAnObserverThroughTheClient(t *testing.T) {
	const thresholdMs = 30
	f := newRangeFixture(t)
	f.Open()
	f.pressKeys(input.Tab, input.Tab, input.Tab, input.End, input.Enter)
	var sentCount int
	var delayMs [2]float64
	startYaw := f.client.Scene.View.Yaw
	f.controller = func(f *fixture) {
		test := f.BlindTest()
		if test == nil || f.IsOpen() {
			return
		}
		stage, fraction := test.Stage()
		if stage == blindtest.Answering || (stage == blindtest.SecondInterval && fraction > 0.3) {
			key := firstIntervalKey
			if delayMs[0] >= thresholdMs {
				key = secondIntervalKey
			}
			f.HandleGameKey(key)
			return
		}
		appliedCount := math.Round((startYaw + game.AngleFromDegrees(-float64(sentCount)*input.DegreesPerCount) - f.client.Scene.View.Yaw).Degrees() / input.DegreesPerCount)
		delayMs[stage] = -appliedCount * frameInterval.Seconds() * 1000
		test.HoldInput(f.now, blindtest.InputEvent{DX: 1})
		sentCount++
	}
	for !f.IsOpen() {
		f.runFor(time.Second)
	}
	runs := f.readHistory()
	if got := runs[0].Metrics.Value(history.Threshold); math.Abs(got/thresholdMs-1) > 0.25 || runs[0].Name != "input-delay" {
		t.Errorf("runs = %+v with threshold %g ms, expected input-delay within 25%% of %d ms", runs, got, thresholdMs)
	}
}

func TestFinishRun_SavesBeforeCompletionAndKeepsTheNextRun(t *testing.T) {
	f := newRangeFixture(t)
	d, err := drill.Parse("short", []byte(shortDrill))
	f.requireNoError(err)
	f.startSingleDrill(d)
	f.defersCompletions = true
	f.runFor(10 * time.Second)
	if runs := f.readHistory(); len(runs) != 1 || len(f.completions) != 1 {
		t.Fatalf("after a drill: %d saved runs and %d pending completions, expected 1 of each", len(runs), len(f.completions))
	}
	f.startCurrentDrill()
	if f.completions[0](); f.IsOpen() {
		t.Error("the results opened after the next run had started, expected the screen to stay closed")
	}
}

func TestFrame_DoesNotAllocate(t *testing.T) {
	f := newPlaylistFixture(t)
	writeConfigFile(t, f.config.ConfigDir, "drills/broken.toml", "seconds = 0")
	expectNoAllocs := func(name string) {
		t.Helper()
		if f.drawFrame() == 0 {
			t.Errorf("%s: drew nothing", name)
		}
		uitest.ExpectNoAllocs(t, name, 20, func() {
			f.now += frameInterval
			f.runFrame()
			f.drawFrame()
		})
	}
	f.pressKeys(input.Enter)
	f.runFor(time.Second)
	expectNoAllocs("countdown")
	f.controller = newAccurateFlicker()
	f.runFor(3 * time.Second)
	expectNoAllocs("drill")
	f.playUntilResults(f.controller)
	expectNoAllocs("results")
	for _, name := range []string{"drills", "history", "blind test", "playlists"} {
		f.pressKeys(input.Tab)
		expectNoAllocs(name)
	}
	f.pressKeys(input.Tab, input.Tab, input.Tab, input.Enter)
	expectNoAllocs("trial")
}
