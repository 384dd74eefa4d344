package demo_test

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"subtick/game"
	"subtick/internal/client"
	"subtick/internal/demo"
	"subtick/internal/lab"
)

func newLibrary(t testing.TB) demo.Library {
	return demo.Library{RecentDir: filepath.Join(t.TempDir(), "recent"), SavedDir: filepath.Join(t.TempDir(), "saved")}
}

// newPlayingClient returns a client in a match, and its last frame.
func newPlayingClient(tb testing.TB) (c *lab.SimulatedClient) {
	recordMatch(tb, lab.Config{Players: 2}, 64, time.Second, func(player *lab.SimulatedClient) error {
		c = player
		return nil
	})
	c.BuildFrame(c.Scene.Now+time.Second, &c.Frame)
	return c
}

// recordFrames records frameCount frames of c, one per interval, each passed to edit first.
func recordFrames(r *demo.Recorder, c *lab.SimulatedClient, frameCount int, interval time.Duration, edit func(index int, hud *client.HUDState)) {
	for index := range frameCount {
		c.Scene.Now += interval
		edit(index, &c.HUD)
		r.ReadClient(c.Client)
		r.RecordFrame(&c.Scene, &c.HUD, demo.Display{})
	}
}

func waitUntil(t *testing.T, description string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("timed out waiting for %s", description)
		}
	}
}

func waitForNotice(t *testing.T, r *demo.Recorder) (notice demo.Notice) {
	t.Helper()
	waitUntil(t, "a notice", func() (ok bool) {
		notice, ok = r.PollNotice()
		return ok
	})
	return notice
}

func TestRecorder_WritesNamedFileRecentDemoAndClip(t *testing.T) {
	config := demo.RecorderConfig{Path: filepath.Join(t.TempDir(), "a.demo"), Library: newLibrary(t)}
	recorder, frameCount := demo.StartRecorder(config), 0
	expected := must(newReader(recordMatch(t, lab.Config{Players: 3}, 30, 70*time.Second, func(c *lab.SimulatedClient) error {
		frame := c.Frame
		demo.Quantize(&frame.Scene, &frame.HUD)
		recorder.ReadClient(c.Client)
		recorder.RecordFrame(&frame.Scene, &frame.HUD, demo.Display{})
		if frameCount++; frameCount%500 == 0 {
			recorder.Flush() // Virtual time outruns the encoder.
		}
		return nil
	})))(t)
	recorder.SaveClip()
	clip := waitForNotice(t, recorder)
	requireNoError(t, clip.Err)
	requireNoError(t, recorder.Close())

	whole, allShots := expected.Info().Duration, must(expected.ReadShots())(t)
	for path, duration := range map[string]time.Duration{config.Path: whole, recorder.RecentPath(): whole, clip.Path: demo.ClipDuration} {
		r := openFile(t, path)
		info, firstIndex := r.Info(), frameCount-r.Info().FrameCount
		if !info.Complete || info.Duration < duration || info.Duration > duration+40*time.Millisecond {
			t.Fatalf("%s: Info() = %+v, expected complete and %v", path, info, duration)
		}
		for index := range info.FrameCount {
			expectSameFrame(t, index, &readFrame(t, r, index).Frame, &readFrame(t, expected, firstIndex+index).Frame)
		}
		shots := must(r.ReadShots())(t)
		for i := range shots {
			shots[i].FrameIndex, shots[i].Time = shots[i].FrameIndex+firstIndex, shots[i].Time+whole-info.Duration
		}
		if first := slices.IndexFunc(allShots, func(shot demo.Shot) bool { return shot.FrameIndex >= firstIndex }); !slices.Equal(shots, allShots[first:]) {
			t.Errorf("%s: got %d shots, expected the last %d of the match unchanged", path, len(shots), len(allShots)-first)
		}
	}
}

func TestRecorder_StartsRecentDemoForEachMatchAndDrill(t *testing.T) {
	config := demo.RecorderConfig{Path: filepath.Join(t.TempDir(), "a.demo"), Library: newLibrary(t)}
	recorder, c := demo.StartRecorder(config), newPlayingClient(t)
	phases := []game.Phase{game.Live, game.MatchOver, game.Live, game.Live, game.Freeze, game.Live, game.RoundOver}
	recordFrames(recorder, c, len(phases), time.Second, func(index int, hud *client.HUDState) {
		if hud.Round.Phase, hud.LevelName = phases[index], "../My Map"; index >= 3 {
			hud.Mode = game.AimRange
		}
	})
	recordFrames(recorder, newPlayingClient(t), 4, time.Second, func(int, *client.HUDState) {})
	requireNoError(t, recorder.Close())

	var got []string
	for _, entry := range config.Library.List() {
		mode, _, _ := strings.Cut(entry.Name, " ")
		got = append(got, strings.Repeat("f", openFile(t, entry.Path).Info().FrameCount)+" "+mode)
	}
	slices.Sort(got)
	if expected := []string{"f deathmatch", "f range", "ff deathmatch", "fff range", "ffff deathmatch"}; !slices.Equal(got, expected) {
		t.Errorf("recent demos, with an f per frame = %q, expected %q", got, expected)
	}
	if info := openFile(t, config.Path).Info(); info.FrameCount != 11 || info.Duration.Truncate(time.Second) != 9*time.Second {
		t.Errorf("the named file's Info() = %+v, expected 11 frames in 9 s", info)
	}
}

func TestRecorder_NamesRecentDemoAfterCustomDrill(t *testing.T) {
	c := newPlayingClient(t)
	c.HUD.Mode, c.HUD.Round.Number = game.AimRange, uint8(game.CustomDrill)
	for id, expected := range map[string]string{
		"one-taps": "range one taps", "../Флики": "range флики", "x" + strings.Repeat("练", 30): "range x" + strings.Repeat("练", 17),
	} {
		library := newLibrary(t)
		recorder := demo.StartRecorder(demo.RecorderConfig{Library: library})
		recorder.ReadClient(c.Client)
		recorder.RecordFrame(&c.Scene, &c.HUD, demo.Display{DrillID: id})
		requireNoError(t, recorder.Close())
		if entries := library.List(); len(entries) != 1 || entries[0].Name != expected || entries[0].Saved {
			t.Errorf("List() after the drill %q = %+v, expected one recent demo named %q", id, entries, expected)
		}
	}
}

func TestRecorder_WritesPendingFramesWhenFramesStop(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.demo")
	recorder := demo.StartRecorder(demo.RecorderConfig{Path: path})
	recordFrames(recorder, newPlayingClient(t), 3, time.Millisecond, func(int, *client.HUDState) {})
	waitUntil(t, "three frames in the file", func() bool {
		file, _ := os.ReadFile(path)
		r, err := newReader(file)
		return err == nil && r.Info().FrameCount == 3 && !r.Info().Complete
	})
	requireNoError(t, recorder.Close())
}

func TestRecorder_SavesClipWithoutRecentDemos(t *testing.T) {
	library := newLibrary(t)
	recorder := demo.StartRecorder(demo.RecorderConfig{Library: library})
	recorder.SetKeepRecent(false)
	recordFrames(recorder, newPlayingClient(t), 3, time.Second, func(int, *client.HUDState) {})
	recorder.SaveClip()
	requireNoError(t, recorder.Close())
	if entries := library.List(); len(entries) != 1 || !entries[0].Saved || openFile(t, entries[0].Path).Info().FrameCount != 3 {
		t.Errorf("List() = %+v, expected only a saved clip of 3 frames", entries)
	}
	if notice := waitForNotice(t, recorder); notice.Duration.Round(time.Second) != 2*time.Second {
		t.Errorf("PollNotice() after 3 frames 1s apart = %+v, expected a Duration of 2s", notice)
	}
}

func TestRecorder_FullDiskEndsOnlyThatOutput(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("this test needs /dev/full")
	}
	recorder, c := demo.StartRecorder(demo.RecorderConfig{Path: "/dev/full", Library: newLibrary(t)}), newPlayingClient(t)
	recordFrames(recorder, c, 5, time.Second, func(int, *client.HUDState) {})
	notice := waitForNotice(t, recorder)
	recordFrames(recorder, c, 5, time.Second, func(int, *client.HUDState) {})
	for _, err := range []error{notice.Err, recorder.Close()} {
		if err == nil || !strings.Contains(err.Error(), "no space left") {
			t.Errorf("got the error %v, expected one about space", err)
		}
	}
	if got := openFile(t, recorder.RecentPath()).Info().FrameCount; got != 10 {
		t.Errorf("the recent demo has %d frames, expected 10", got)
	}
}

func TestLibrary_DeletesOnlyOldestRecentDemos(t *testing.T) {
	library := newLibrary(t)
	age := 0
	createFile := func(dir, name string) string {
		path := filepath.Join(dir, name)
		requireNoError(t, os.MkdirAll(dir, 0o700))
		requireNoError(t, os.WriteFile(path, nil, 0o600))
		requireNoError(t, os.Truncate(path, demo.MaxRecentBytes/3))
		age++
		requireNoError(t, os.Chtimes(path, time.Time{}, time.Now().Add(-time.Duration(age)*time.Hour)))
		return path
	}
	isKept := map[string]bool{
		createFile(library.RecentDir, "2020-01-04_00-00-00_rounds-lanes.demo"):   true,
		createFile(library.RecentDir, "2020-01-03_00-00-00_rounds-lanes_2.demo"): true,
		createFile(library.RecentDir, "2020-01-02_00-00-00_rounds-lanes.demo"):   false,
		createFile(library.RecentDir, "my best match.demo"):                      true,
		createFile(library.RecentDir, "notes.txt"):                               true,
		createFile(library.SavedDir, "2020-01-01_00-00-00_rounds-lanes.demo"):    true,
	}
	recorder := demo.StartRecorder(demo.RecorderConfig{Library: library})
	recordFrames(recorder, newPlayingClient(t), 1, 0, func(int, *client.HUDState) {})
	requireNoError(t, recorder.Close())
	for path, expected := range isKept {
		if _, err := os.Stat(path); (err == nil) != expected {
			t.Errorf("%s exists: %t, expected %t", path, err == nil, expected)
		}
	}

	first, second := must(library.Save(recorder.RecentPath()))(t), must(library.Save(recorder.RecentPath()))(t)
	if first == second || filepath.Dir(first) != library.SavedDir || openFile(t, second).Info().FrameCount != 1 {
		t.Errorf("Save twice = %q, %q, expected two playable files in %q", first, second, library.SavedDir)
	}
}
