package viewer

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"subtick/game"
	"subtick/game/geom"
	"subtick/input"
	"subtick/internal/client"
	"subtick/internal/demo"
	"subtick/internal/settings"
	"subtick/internal/test/demotest"
	"subtick/internal/test/uitest"
	"subtick/internal/ui"
	"subtick/internal/ui/hud"
	"subtick/render"
)

type fixture struct {
	*Viewer
	screen               uitest.Screen
	frame                client.Frame
	inputs               hud.Inputs
	exitCount, saveCount int
}

func newFixture(tb testing.TB) *fixture {
	tb.Helper()
	reader, markers, shots := demotest.Open(tb)
	f := new(fixture)
	f.inputs = hud.Inputs{Scene: &f.frame.Scene, Settings: new(settings.Default()), Options: render.Options{Width: 1280, Height: 720}}
	f.Viewer = New(Config{
		Player: demo.NewPlayer(reader), KeyName: func(input.Key) string { return "" },
		Save: func() { f.saveCount++ }, Exit: func() { f.exitCount++ },
	})
	f.SetEvents(markers, shots)
	f.runFrame(0)
	return f
}

// runFrame does what the frame loop does, and returns the number of elements drawn.
func (f *fixture) runFrame(elapsed time.Duration) int {
	f.Advance(elapsed)
	f.frame = f.player.Frame().Frame
	f.ApplyView(&f.frame.Scene, &f.frame.HUD)
	return f.screen.Render(func(c *render.Canvas) { f.Draw(c, &f.inputs) })
}

func (f *fixture) pressKeys(keys ...input.Key) {
	for _, key := range keys {
		f.HandleKey(key, true, false)
		f.HandleKey(key, false, false)
		f.runFrame(0)
	}
}

func (f *fixture) moveCursor(x, y float32) { f.HandleCursor(x*f.painter.Scale, y*f.painter.Scale) }

func TestViewer_KeysControlPlayback(t *testing.T) {
	f := newFixture(t)
	for _, step := range []struct {
		keys     []input.Key
		elapsed  time.Duration
		expected time.Duration
	}{
		{nil, time.Second, time.Second},
		{[]input.Key{input.Space}, time.Second, time.Second},
		{[]input.Key{'.', '.', ','}, time.Second, time.Second + demotest.FrameInterval},
		{[]input.Key{input.Home, input.ArrowRight, input.ArrowRight, input.ArrowLeft}, 0, seekStep},
		{[]input.Key{input.Space, input.ArrowDown, input.ArrowDown, input.WheelDown, input.ArrowDown, input.ArrowDown}, time.Second, seekStep + 50*time.Millisecond},
		{[]input.Key{input.Space, input.Home, input.PageDown}, 0, demotest.KillTime - markerLeadTime},
		{[]input.Key{input.PageDown}, 0, demotest.HitchTime},
		{[]input.Key{input.PageDown, input.PageDown}, 0, demotest.DeathTime - markerLeadTime},
		{[]input.Key{input.PageUp}, 0, demotest.HitchTime},
		{[]input.Key{input.End}, 0, demotest.Duration},
		{[]input.Key{input.Space, input.ArrowUp, input.ArrowUp, input.ArrowUp, input.ArrowUp, input.ArrowUp, input.ArrowUp, input.WheelUp, input.ArrowUp}, time.Second, 8 * time.Second},
	} {
		f.pressKeys(step.keys...)
		if f.runFrame(step.elapsed); f.player.Position() != step.expected {
			t.Fatalf("after keys %v and %v, Position = %v, expected %v", step.keys, step.elapsed, f.player.Position(), step.expected)
		}
	}
}

func TestViewer_MouseScrubsAndPressesButtons(t *testing.T) {
	f := newFixture(t)
	timeline := f.timelineRect()
	f.moveCursor(f.timeToX(demotest.DeathTime)+2, timeline.Y+1)
	f.HandleKey(input.MouseLeft, true, false)
	if f.runFrame(time.Second); f.player.Position() != demotest.DeathTime-markerLeadTime {
		t.Errorf("after a click on the death marker, Position = %v, expected %v", f.player.Position(), demotest.DeathTime-markerLeadTime)
	}
	f.moveCursor(timeline.X+timeline.W/4, 0)
	if f.runFrame(time.Second); (f.player.Position() - demotest.Duration/4).Abs() > time.Millisecond {
		t.Errorf("after a drag to a quarter of the timeline, Position = %v, expected %v", f.player.Position(), demotest.Duration/4)
	}
	f.HandleKey(input.MouseLeft, false, false)

	f.screen = uitest.Screen{Width: ui.MinWidth, Height: ui.MinHeight}
	f.runFrame(0)
	for c, b := range f.buttonRects {
		if b.X < 0 || b.Right() > ui.MinWidth {
			t.Errorf("the button of key %v is at %+v, expected it inside the smallest viewport", c.key, b)
		}
		if c.key == input.Space || c.key == 'K' || c.key == input.Escape {
			f.moveCursor(b.X+1, b.Y+1)
			f.pressKeys(input.MouseLeft)
		}
	}
	if !f.player.Paused || f.saveCount != 1 || f.exitCount != 1 {
		t.Errorf("after Pause, Save and Exit: Paused = %t, %d saves, %d exits; expected true, 1, 1", f.player.Paused, f.saveCount, f.exitCount)
	}
}

func TestInspector_StepsBetweenShots(t *testing.T) {
	f := newFixture(t)
	for _, step := range []struct {
		key      input.Key
		time     time.Duration
		expected string
	}{
		{'X', demotest.MissTime, "1.0° left, overshot"},
		{'M', demotest.VoidTime, "The target was already dead"},
		{'X', demotest.VoidTime, "The target was already dead"},
		{'Z', demotest.HitTime, "Hit in the head, 100 damage"},
	} {
		f.pressKeys(step.key)
		f.runFrame(time.Second)
		if scene := &f.frame.Scene; f.inspector.cause != step.expected || f.player.Position() != step.time || !scene.ClientTarget.Visible || !scene.ServerTarget.Visible {
			t.Errorf("after %v: %q at %v, hitboxes %t and %t; expected %q at %v with both", step.key, f.inspector.cause, f.player.Position(),
				scene.ClientTarget.Visible, scene.ServerTarget.Visible, step.expected, step.time)
		}
	}
	for index, b := range f.shotListRects {
		if index == 0 {
			f.moveCursor(b.X+1, b.Y+1)
		}
	}
	if f.pressKeys(input.MouseLeft); f.player.Position() != demotest.MissTime {
		t.Errorf("after a click on the first row of the list, Position = %v, expected %v", f.player.Position(), demotest.MissTime)
	}
	if f.pressKeys(input.Escape); f.exitCount != 0 || f.frame != f.player.Frame().Frame {
		t.Errorf("after Escape: %d exits; expected 0, and the recorded frame unchanged", f.exitCount)
	}
}

func TestCamera_CyclesThroughFreeAndOtherPlayer(t *testing.T) {
	f := newFixture(t)
	f.pressKeys(input.Space, input.ArrowRight, 'C')
	recorded, scene := f.player.Frame().Scene, &f.frame.Scene
	if body := &scene.Entities[0]; !body.Alive || body.Eye().Sub(recorded.Eye).Len() > 0.1 || scene.ViewModel.Weapon != game.NoWeapon {
		t.Errorf("free camera: the recorded player is %+v, the view model %v; expected a body at %v and no view model", body, scene.ViewModel.Weapon, recorded.Eye)
	}
	start := scene.Eye
	f.HandleKey('W', true, false)
	f.HandleKey(input.MouseRight, true, false)
	f.moveCursor(90/lookDegreesPerUnit, 0)
	if f.runFrame(time.Second); scene.Eye.Sub(start).Y > 1-freeCameraSpeed {
		t.Errorf("after a right turn and W for 1s the camera moved by %v, expected Y = -%d", scene.Eye.Sub(start), freeCameraSpeed)
	}
	f.releaseKeys()
	if f.pressKeys('C'); scene.Eye != recorded.Entities[demotest.TargetSlot].Eye() || scene.ViewModel.Weapon != game.Pistol || scene.Entities[demotest.TargetSlot].Visible {
		t.Errorf("player camera: eye %v, view model %v; expected the target's eye and pistol, without its body", scene.Eye, scene.ViewModel.Weapon)
	}
	if f.pressKeys('C'); *scene != recorded {
		t.Errorf("recorded camera: eye %v, expected the recorded scene with eye %v", scene.Eye, recorded.Eye)
	}
}

func TestViewer_HidesIdleControlsDuringPlayback(t *testing.T) {
	f := newFixture(t)
	idleElements := f.runFrame(controlsTimeout)
	f.moveCursor(1, 1)
	if activeElements := f.runFrame(0); idleElements != 0 || activeElements == 0 {
		t.Errorf("got %d elements when idle and %d after a cursor movement, expected none and some", idleElements, activeElements)
	}
}

func TestViewer_FrameDoesNotAllocate(t *testing.T) {
	f := newFixture(t)
	f.moveCursor(f.timeToX(demotest.KillTime), f.timelineRect().Y+1)
	for _, key := range []input.Key{'X', 'C', 'C', input.Space} {
		f.pressKeys(key)
		uitest.ExpectNoAllocs(t, "runFrame after "+key.String(), 10, func() { f.runFrame(time.Millisecond) })
	}
}

func TestViewer_RandomInputKeepsPositionValid(t *testing.T) {
	f, rng := newFixture(t), rand.New(rand.NewPCG(1, 1))
	for range 250 {
		f.moveCursor(rng.Float32()*1400-50, 600+rng.Float32()*130)
		f.HandleKey([]input.Key{commands[rng.IntN(len(commands))].key, input.MouseLeft, input.MouseRight}[rng.IntN(3)], rng.IntN(2) == 0, false)
		f.runFrame(time.Duration(rng.Int64N(int64(50 * time.Millisecond))))
		if p := f.player; p.Err() != nil || p.Position() < 0 || p.Position() > demotest.Duration || p.Speed < demo.MinSpeed || p.Speed > demo.MaxSpeed {
			t.Fatalf("Position = %v, Speed = %v, Err = %v; expected values in range and no error", p.Position(), p.Speed, p.Err())
		}
	}
}

func TestInspector_OpensShotWithExtremeValues(t *testing.T) {
	for _, value := range []float64{0, 1e300, math.Inf(-1), math.NaN()} {
		f, vector := newFixture(t), geom.Vec{X: value, Y: value, Z: value}
		shots := f.analyzer.Shots
		shots[0].Bullet.Origin, shots[0].Time = vector, math.MinInt64
		shots[1].Bullet.Dir, shots[1].Impact.Pos, shots[1].Velocity, shots[1].Result.Target = vector, vector, vector, game.NoPlayer
		shots[2].Result.Rewound.Entity.Pos, shots[2].Time = vector, math.MaxInt64
		for index := range shots {
			if f.inspectShot(index); f.runFrame(0) == 0 || f.inspector.shotIndex != index {
				t.Errorf("inspectShot(%d) with %v: inspecting shot %d, notice %q; expected it drawn", index, value, f.inspector.shotIndex, f.notice)
			}
		}
	}
}

func BenchmarkInspectorFrame(b *testing.B) {
	f := newFixture(b)
	f.pressKeys('X')
	for b.Loop() {
		f.runFrame(time.Millisecond)
	}
}
