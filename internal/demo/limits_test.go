//go:build cgo

package demo_test

import (
	"math/rand/v2"
	"testing"

	"subtick/input"
	"subtick/internal/client"
	"subtick/internal/profiler"
	"subtick/internal/settings"
	"subtick/internal/ui/hud"
	"subtick/render"
)

// A demo can come from anyone, so every frame that a reader accepts must be safe to draw. If this test panics with
// an index out of range, add the field to fieldLimits in limits.go.
func TestLimits_MakeEveryFrameSafeToDraw(t *testing.T) {
	var frame client.Frame
	var display hud.HUD
	var canvas render.Canvas
	renderer, rng := new(render.Renderer), rand.New(rand.NewPCG(3, 3))
	inputs := hud.Inputs{
		Scene: &frame.Scene, State: &frame.HUD, Settings: new(settings.Default()), Options: render.Options{Width: 640, Height: 360},
		Recorder: profiler.NewRecorder(), KeyName: func(input.Key) string { return "" },
	}
	elementCount, played := 0, getLossyRecording(t).frames
	for i := range 600 {
		frame, inputs.ShowScoreboard = played[rng.IntN(len(played))], i%5 == 0
		randomizeFields(t, rng, &frame, []float64{1, 0.5, 0.1}[i%3])
		canvas.Reset(640, 360)
		renderer.Build(&frame.Scene, inputs.Options)
		display.Draw(&canvas, &inputs)
		elementCount += canvas.ElementCount()
	}
	if elementCount == 0 {
		t.Error("hud.Draw drew 0 elements, expected some")
	}
}
