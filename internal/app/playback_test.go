//go:build cgo

package app

import (
	"bytes"
	"testing"
	"time"

	"subtick/internal/demo"
	"subtick/internal/test/leveltest"
)

func TestAdvance_BenchmarkLoopsUntilDuration(t *testing.T) {
	const frameInterval, lastFrameIndex, step, duration = 10 * time.Millisecond, 100, 70 * time.Millisecond, 2500 * time.Millisecond
	lv := leveltest.Load(t, "range")
	var file bytes.Buffer
	writer := demo.NewWriter(&file)
	for i := range time.Duration(lastFrameIndex + 1) {
		writer.WriteFrame(&demo.Frame{Level: lv, Time: i * frameInterval})
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	reader, err := demo.NewReader(bytes.NewReader(file.Bytes()), int64(file.Len()))
	if err != nil {
		t.Fatal(err)
	}
	reader.ReuseLevel(lv)
	p := newPlayback(PlaybackConfig{Reader: reader, Mode: RealTimeBenchmark, Speed: 1})
	p.duration, p.elapsed = duration, 0 // no warm-up
	if p.player.Frame().Level != lv {
		t.Fatal("after ReuseLevel(lv), the frame's Level is another, expected lv")
	}
	for elapsed := time.Duration(0); !p.isFinished; elapsed += step {
		p.advance(time.Second+elapsed, &levelWorld{level: lv, isLoaded: true})
		expectedIndex := int(min(elapsed, duration)/frameInterval) % lastFrameIndex
		if got := p.player.Frame().Index; got != expectedIndex || p.isFinished != (elapsed >= duration) {
			t.Fatalf("after %v of %v: frame %d and isFinished = %v, expected frame %d", elapsed, duration, got, p.isFinished, expectedIndex)
		}
	}
}
