package lab

import (
	"math/rand/v2"
	"time"

	"subtick/game"
	"subtick/game/level"
	"subtick/internal/bot"
	"subtick/internal/client"
	"subtick/net/netsim"
	"subtick/net/wire"
)

// frameRates are assigned to the players round-robin, in frames per second.
var frameRates = [...]time.Duration{240, 144, 360, 165, 500, 60}

// player is a simulated client and the measurements of its screen. It is the bot.InputSink of its own input.
type player struct {
	SimulatedClient
	slot game.PlayerSlot
	rng  *rand.Rand

	audit ShotAudit
	view  viewMeter
	// The remoteMeter samples subjectSlot in the next frame. It was previousSubject in the frame at previousFrameTime.
	subjectSlot       game.PlayerSlot
	previousSubject   game.Entity
	previousFrameTime time.Duration
}

// addPlayer admits a client that has no input yet. index selects its frame rate and random stream.
func (l *Lab) addPlayer(index int) (*player, error) {
	p := &player{rng: rand.New(rand.NewPCG(l.config.Seed, uint64(index)))}
	join := wire.Join{Name: bot.DefaultName(game.PlayerSlot(len(l.players))), Token: wire.Token{byte(len(l.players))}}
	recordShot := func(shot client.PredictedShot) { p.audit.RecordShot(p.Client, &p.Frame, shot) }
	measureFrame := func() { l.measureFrame(p) }
	if l.config.NoMeasurement {
		recordShot, measureFrame = nil, func() {}
	}
	p.SimulatedClient = SimulatedClient{
		Client:        client.New(client.Config{Join: join, OnShot: recordShot}),
		Uplink:        netsim.NewPipe(l.config.Network, p.rng.Uint64()),
		Downlink:      netsim.NewPipe(l.config.Network, p.rng.Uint64()),
		Levels:        []*level.Level{l.config.Level},
		FrameInterval: time.Second / frameRates[index%len(frameRates)],
		ClockDriftPPM: l.config.ClockDriftPPM * (1 - index%2*2),
		OnFrame:       measureFrame,
	}
	// A client starts its ticks when it reads the Hello, so start it after that has arrived, at a random tick phase.
	p.startTime = game.TickDuration + l.config.Network.RTT/2 + time.Duration(p.rng.Int64N(int64(game.TickDuration)))
	var err error
	if p.slot, err = l.room.Admit(join); err != nil {
		return nil, err
	}
	l.players, l.playersBySlot[p.slot] = append(l.players, p), p
	return p, nil
}

// attachBot makes a stress-test bot supply the input. It runs at random intervals, so that input lands on every
// subtick offset.
func (p *player) attachBot(graph *bot.NavGraph, shoots bool) {
	driver := bot.NewInputDriver(bot.NewStressBot(graph, p.rng.Uint64(), shoots))
	p.ApplyInput = func(now time.Duration) (delay time.Duration) {
		if p.hasFrame {
			driver.Update(now, p, p.Observation)
		}
		return 1 + time.Duration(p.rng.Int64N(int64(game.TickDuration/3)))
	}
}

// ApplyMouseDelta forwards a mouse report to the client, and tells the viewMeter the rotation that it caused.
func (p *player) ApplyMouseDelta(dx, dy float64) {
	before := p.Observation().State.View
	p.Client.ApplyMouseDelta(dx, dy)
	p.view.recordMouseRotation(p.Observation().State.View.Sub(before))
}

func (l *Lab) measureFrame(p *player) {
	p.audit.RecordFrame(p.Client, &p.Frame)
	p.view.recordFrame(p.Scene.View, p.RenderedPlayer(), p.audit.frameRotation.Pitch)
	l.remote.recordFrame(p, &l.playersBySlot)
}
