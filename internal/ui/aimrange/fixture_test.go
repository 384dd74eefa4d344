package aimrange

import (
	"cmp"
	"sync/atomic"
	"testing"
	"time"

	"subtick/game"
	"subtick/game/level"
	"subtick/input"
	"subtick/internal/client"
	"subtick/internal/lab"
	"subtick/internal/server"
	"subtick/internal/test/uitest"
	"subtick/internal/trainer/blindtest"
	"subtick/internal/trainer/drill"
	"subtick/net/netsim"
	"subtick/net/wire"
	"subtick/render"
)

const (
	framesPerTick = 4
	frameInterval = game.TickDuration / framesPerTick
)

var testDate = time.Date(2027, time.January, 4, 12, 0, 0, 0, time.UTC)

// fixture runs a Trainer with a real client, room and simulated network, in virtual time. It is the Trainer's App.
type fixture struct {
	*Trainer
	t      testing.TB
	room   *server.Room
	client lab.SimulatedClient
	canvas uitest.Screen
	now    time.Duration
	// controller, if set, supplies input before each frame.
	controller func(*fixture)

	customDrill atomic.Pointer[game.Drill]
	clipboard   string
	// watchedOffset is the argument of the last WatchDemo.
	watchedOffset time.Duration
	// If defersCompletions is set, RunAsync appends to completions instead of calling complete.
	defersCompletions bool
	completions       []func()
}

func (f *fixture) EnterRange(customDrill *game.Drill) bool {
	f.customDrill.Store(customDrill)
	return true
}
func (*fixture) RecentDemoPath() string                             { return "run.demo" }
func (f *fixture) WatchDemo(_ string, offset time.Duration, _ bool) { f.watchedOffset = offset }
func (f *fixture) SetClipboard(text string)                         { f.clipboard = text }
func (*fixture) KeyName(input.Key) string                           { return "" }

func (f *fixture) RunAsync(work func() (complete func())) {
	if complete := work(); f.defersCompletions {
		f.completions = append(f.completions, complete)
	} else {
		complete()
	}
}

func newFixture(t testing.TB, configDir string, mode game.Mode, network netsim.Conditions) *fixture {
	t.Helper()
	lv, err := level.Load(game.AimRange.DefaultLevel())
	if err != nil {
		t.Fatal(err)
	}
	f := &fixture{t: t, client: lab.SimulatedClient{
		Client: client.New(client.Config{}), Levels: []*level.Level{lv}, FrameInterval: frameInterval,
		Uplink: netsim.NewPipe(network, 1), Downlink: netsim.NewPipe(network, 2),
	}}
	f.Trainer = New(Config{App: f, Store: uitest.OpenStore(t, configDir), ConfigDir: configDir, Date: func() time.Time { return testDate.Add(f.now) }})
	f.room = server.New(server.Config{
		Mode: mode, Levels: []*level.Level{lv}, SnapshotInterval: 1, MaxRewind: server.DefaultMaxRewind, Seed: 1,
		FindDrill: func(number game.DrillNumber) *game.Drill {
			return cmp.Or(drill.FindBuiltInRules(number), f.customDrill.Load())
		},
	})
	if _, err := f.room.Admit(wire.Join{}); err != nil {
		t.Fatal(err)
	}
	f.runFor(time.Second)
	return f
}

func newRangeFixture(t testing.TB) *fixture {
	t.Helper()
	return newFixture(t, t.TempDir(), game.AimRange, netsim.Conditions{})
}

func (f *fixture) runFor(d time.Duration) {
	for range game.DurationToTicks(d) {
		for range framesPerTick {
			f.now += frameInterval
			f.runFrame()
		}
		f.client.DrainUplink(f.now, func(arrivalTime time.Duration, packet []byte) {
			f.requireNoError(f.room.Receive(arrivalTime, 0, packet))
		})
		f.room.Tick(f.now, func(_ game.PlayerSlot, packet []byte) { f.client.Downlink.Send(f.now, packet) })
	}
}

func (f *fixture) runFrame() {
	f.client.RunUntil(f.now - 1) // Input at f.now comes before the frame at f.now.
	if f.controller != nil {
		f.controller(f)
	}
	f.RunBlindTest(f.now, f.IsOpen(), func(event blindtest.InputEvent) { f.client.ApplyMouseDelta(event.DX, event.DY) })
	f.client.RunUntil(f.now)
	if f.requireNoError(f.client.Err); f.client.HUD.LevelName != "" {
		f.ReadClient(f.client.Client, &f.client.HUD)
		f.Update(&f.client.Scene, &f.client.HUD, f.IsOpen())
	}
}

func (f *fixture) requireNoError(err error) {
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) drawFrame() (elementCount int) {
	return f.canvas.Render(func(c *render.Canvas) {
		f.DrawOverlay(c)
		f.Draw(c)
	})
}

// pressKeys sends each key to the open screen, and draws a frame.
func (f *fixture) pressKeys(keys ...input.Key) {
	for _, key := range keys {
		f.HandleKey(key, true, 0)
		f.drawFrame()
	}
}

// playUntilResults runs the drill that has been started with controller, which may be nil.
func (f *fixture) playUntilResults(controller func(*fixture)) *drillResults {
	f.t.Helper()
	f.controller = controller
	for deadline := f.now + time.Minute; !f.IsOpen(); f.runFor(game.TickDuration) {
		if f.now > deadline {
			f.t.Fatalf("no results after a minute: run %+v, round %+v", f.run, f.session.round)
		}
	}
	f.controller = nil
	for _, action := range []input.Action{input.Fire, input.Left, input.Right} {
		f.client.ApplyAction(f.now, action, false)
	}
	return &f.results
}

// playDrill runs the built-in drill with the given ID.
func (f *fixture) playDrill(id string, controller func(*fixture)) *drillResults {
	f.t.Helper()
	f.startSingleDrill(drill.LoadCatalog("").FindDrill(id))
	return f.playUntilResults(controller)
}
