// Package lab runs a whole match in virtual time, with the production client and server code, and measures what the
// players see: their own view (view.go), each other (remote.go), their shots (audit.go) and who wins a duel (duel.go).
// The measurements read the frames that the clients build, not the netcode's internal state.
//
// A run is deterministic and uses one goroutine. Nothing here is safe for concurrent use; separate Labs are independent.
package lab

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"subtick/game"
	"subtick/game/level"
	"subtick/internal/bot"
	"subtick/internal/client"
	"subtick/internal/server"
	"subtick/net/netsim"
	"subtick/net/wire"
)

// Config describes a match.
type Config struct {
	Level   *level.Level
	Mode    game.Mode
	Players int
	Seed    uint64
	Network netsim.Conditions
	// SnapshotInterval is the number of ticks between snapshots; zero means 1.
	SnapshotInterval int
	// MaxRewind is the limit on lag compensation; zero selects server.DefaultMaxRewind.
	MaxRewind time.Duration
	// NoShooting makes the bots move without firing.
	NoShooting bool
	// Without is the server technique to disable, for comparison.
	Without server.Technique
	// NoMeasurement skips the measurement of frames and shots, which does not affect the match. It leaves only the
	// StateHash of a Result meaningful.
	NoMeasurement bool

	// FirstTick is the server's initial tick, to simulate a long uptime.
	FirstTick game.Tick
	// ClockDriftPPM is the clients' clock error in parts per million: even-numbered clients run that much faster
	// than the server, and odd-numbered ones that much slower.
	ClockDriftPPM int

	// navGraph is Level's, once it has been built.
	navGraph *bot.NavGraph
}

func (c *Config) buildNavGraph(ctx context.Context) (err error) {
	if c.navGraph == nil {
		c.navGraph, err = bot.BuildNavGraph(ctx, c.Level)
	}
	return err
}

// Lab is a match in progress.
type Lab struct {
	config        Config
	room          *server.Room
	players       []*player
	playersBySlot [game.MaxPlayers]*player
	now           time.Duration
	counters      counters
	remote        remoteMeter
}

// New starts a match and admits config.Players bot-driven clients.
func New(config Config) (*Lab, error) {
	if maxPlayers := config.Mode.MaxHumans(); config.Players < 1 || config.Players > maxPlayers {
		return nil, fmt.Errorf("the lab supports 1 to %d players, got %d", maxPlayers, config.Players)
	}
	l, err := newEmptyLab(config, nil, server.DefaultSpawnProtection)
	if err != nil {
		return nil, err
	}
	if err := config.buildNavGraph(context.Background()); err != nil {
		return nil, err
	}
	for i := range config.Players {
		p, err := l.addPlayer(i)
		if err != nil {
			return nil, err
		}
		p.attachBot(config.navGraph, !config.NoShooting)
	}
	return l, nil
}

// RunMatch runs a new match for duration and returns its result. onProgress receives the fraction done.
func RunMatch(ctx context.Context, config Config, duration time.Duration, onProgress func(fraction float64)) (Result, error) {
	if err := config.buildNavGraph(ctx); err != nil {
		return Result{}, err
	}
	l, err := New(config)
	if err != nil {
		return Result{}, err
	}
	for elapsed := time.Duration(0); elapsed < duration && ctx.Err() == nil; elapsed += time.Second {
		l.Run(min(duration-elapsed, time.Second))
		onProgress(float64(l.now) / float64(duration))
	}
	return l.Result(), ctx.Err()
}

// newEmptyLab starts a match without clients. serverBot, if not nil, plays in it.
func newEmptyLab(config Config, serverBot server.Bot, spawnProtection time.Duration) (*Lab, error) {
	if err := config.Network.Validate(); err != nil {
		return nil, err
	}
	if limit := wire.MaxRewindTicks * game.TickDuration; config.MaxRewind < 0 || config.MaxRewind > limit {
		return nil, fmt.Errorf("--rewind must be positive and at most %v, got %v", limit, config.MaxRewind)
	}
	l := &Lab{config: config, counters: counters{stateHash: sha256.New()}, remote: newRemoteMeter()}
	roomConfig := server.Config{
		Name: "lab", Mode: config.Mode, Levels: []*level.Level{config.Level},
		SnapshotInterval: cmp.Or(config.SnapshotInterval, 1), MaxRewind: cmp.Or(config.MaxRewind, server.DefaultMaxRewind),
		Seed: config.Seed, FirstTick: config.FirstTick, DisabledTechnique: config.Without,
		OnShot: l.recordShotResult, SpawnProtection: spawnProtection,
	}
	if serverBot != nil {
		roomConfig.MaxBots = 1
		roomConfig.NewBot = func(*level.Level, game.PlayerSlot) (string, server.Bot) { return "Bot", serverBot }
	}
	l.room = server.New(roomConfig)
	return l, nil
}

// Clients returns the match's clients, in the order that they joined.
func (l *Lab) Clients() []*client.Client {
	clients := make([]*client.Client, len(l.players))
	for i, p := range l.players {
		clients[i] = p.Client
	}
	return clients
}

// Run advances the match by duration.
func (l *Lab) Run(duration time.Duration) {
	for range game.DurationToTicks(duration) {
		l.runClients()
		l.runServer()
	}
}

// runClients advances the clock and every client by one tick. Clients are independent between two server ticks, so
// they can run one after another.
func (l *Lab) runClients() {
	l.now += game.TickDuration
	for _, p := range l.players {
		p.RunUntil(l.now)
	}
	l.remote.measureDueSamples(l.now)
}

// runServer delivers the packets that have reached the server, and runs one server tick.
func (l *Lab) runServer() {
	c := &l.counters
	for _, p := range l.players {
		p.DrainUplink(l.now, func(arrivalTime time.Duration, packet []byte) {
			if l.room.Receive(arrivalTime, p.slot, packet) != nil {
				c.malformedPackets++
			}
			c.inputPackets++
			c.inputBytes += len(packet)
		})
	}
	send := func(slot game.PlayerSlot, packet []byte) {
		c.stateHash.Write(packet)
		c.downlinkPackets++
		c.downlinkBytes += len(packet)
		c.maxPacketBytes = max(c.maxPacketBytes, len(packet))
		l.playersBySlot[slot].Downlink.Send(l.now, packet)
	}
	for _, disconnect := range l.room.Tick(l.now, send).Disconnects {
		send(disconnect.Slot, disconnect.Reason.Append(nil))
	}
	for _, p := range l.players {
		p.view.recordServerState(&l.room.Match().Players[p.slot].State)
	}
}

// recordShotResult records what only the server knows about a shot: its rewind, and the tick of its damage.
func (l *Lab) recordShotResult(result server.ShotResult) {
	shooter := l.playersBySlot[result.Shooter]
	if shooter == nil || result.Outcome != game.ShotHit && result.Outcome != game.ShotMissed {
		return
	}
	c := &l.counters
	if result.Clamped {
		c.clampedShots++
	}
	c.rewoundShots++
	c.totalRewind += result.RewindDuration
	c.maxRewind = max(c.maxRewind, result.RewindDuration)
	if i := shooter.audit.findPendingShot(result.Seq); i >= 0 && result.Outcome == game.ShotHit {
		if shot := &shooter.audit.pendingShots[i]; shot.target == result.Impact.Target {
			drawn := shot.drawnTarget
			drawn.time += shooter.now - shooter.clientTime()
			hits := &l.remote.pendingHits[shot.target]
			*hits = append(*hits, confirmedHit{drawn, result.Shooter, l.room.Match().CurrentTick + 1})
		}
	}
}
