package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"time"

	"subtick/game"
	"subtick/internal/app"
	"subtick/internal/demo"
	"subtick/internal/lab"
)

// The built-in benchmark is a demo of a ten-player match, recorded in virtual time at benchFrameRate. A --duration
// above maxLoopDuration plays a demo of that length in a loop, which bounds the time to simulate it.
const (
	benchFrameRate       = 360
	defaultBenchDuration = 10 * time.Second
	maxLoopDuration      = 30 * time.Second
	maxBenchDuration     = time.Hour
)

// preparePlayback opens --demo, or records the built-in one.
func (b *benchCommand) preparePlayback(c *console) (_ *app.PlaybackConfig, err error) {
	playback := &app.PlaybackConfig{Path: b.Demo, Mode: app.Timedemo, Speed: 1, IgnoreRecordedFOV: b.Window.FOV != nil}
	switch {
	case b.Demo != "":
		playback.Reader, err = demo.Open(b.Demo)
	case b.Frames != nil:
		if maxFrames := benchFrameRate * int(maxBenchDuration.Seconds()); *b.Frames > maxFrames {
			return nil, fmt.Errorf("--frames must be at most %d without --demo, got %d", maxFrames, *b.Frames)
		}
		playback.Reader, err = b.recordMatch(c, *b.Frames)
	default:
		if b.Window.Duration = cmp.Or(b.Window.Duration, defaultBenchDuration); b.Window.Duration > maxBenchDuration {
			return nil, fmt.Errorf("--duration must be at most %v for a benchmark, got %v", maxBenchDuration, b.Window.Duration)
		}
		playback.Mode = app.RealTimeBenchmark
		playback.Reader, err = b.recordMatch(c, int((min(b.Window.Duration, maxLoopDuration).Seconds()+0.1)*benchFrameRate))
	}
	if err != nil {
		return nil, err
	}
	frameCount := playback.Reader.Info().FrameCount
	if playback.FrameCount = *cmp.Or(b.Frames, &frameCount); playback.FrameCount > frameCount {
		playback.Reader.Close()
		return nil, fmt.Errorf("--frames is %d, but the demo has only %d frames", playback.FrameCount, frameCount)
	}
	return playback, nil
}

func (b *benchCommand) recordMatch(c *console, frameCount int) (*demo.Reader, error) {
	loadedLevel, err := b.Level.loadLevel(game.Deathmatch)
	if err != nil {
		return nil, err
	}
	match, err := lab.New(lab.Config{Level: loadedLevel, Players: game.MaxPlayers, Seed: 1, NoMeasurement: true})
	if err != nil {
		return nil, err
	}
	match.Run(time.Second) // The players leave their spawns.
	var recording bytes.Buffer
	progress, recordedCount := c.startProgress("Simulating the match"), 0
	defer progress.finish()
	err = match.RecordDemo(&recording, benchFrameRate, frameCount, func(*lab.SimulatedClient) error {
		recordedCount++
		progress.update(float64(recordedCount) / float64(frameCount))
		if c.ctx.Err() != nil {
			return errInterrupted
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	b.workload = match.Result().StateHash
	reader, err := demo.NewReader(bytes.NewReader(recording.Bytes()), int64(recording.Len()))
	if err == nil {
		reader.ReuseLevel(loadedLevel)
	}
	return reader, err
}
