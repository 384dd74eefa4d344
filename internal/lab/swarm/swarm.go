// Package swarm load-tests a server with headless players. Each is a production client with its own socket and
// goroutines, and takes its input from a bot. Run is safe for concurrent use.
package swarm

import (
	"context"
	"fmt"
	"sync"
	"time"

	"subtick/game/level"
	"subtick/internal/bot"
	"subtick/internal/client/connection"
	"subtick/net"
	"subtick/net/netsim"
)

const (
	// MaxPlayers is the upper limit of Config.Players.
	MaxPlayers = 1000

	// joinInterval keeps the swarm under the server's per-address handshake rate limit.
	joinInterval = 10 * time.Millisecond
	// firstJoinTimeout limits the first player's join, including the level download.
	firstJoinTimeout = 2 * time.Minute
	progressInterval = 250 * time.Millisecond
)

// Config describes a swarm.
type Config struct {
	Invite  net.Invite
	Players int
	// Duration is how long to play, measured from when the last player starts to connect.
	Duration time.Duration
	// Conditions are simulated separately for each player.
	Conditions netsim.Conditions
	// OnProgress, if not nil, receives the fraction of Duration that has elapsed.
	OnProgress func(fraction float64)
}

func (c *Config) validate() error {
	if c.Players < 1 || c.Players > MaxPlayers {
		return fmt.Errorf("--players must be 1 to %d, got %d", MaxPlayers, c.Players)
	}
	if c.Duration <= 0 {
		return fmt.Errorf("--duration must be positive, such as 30s, got %v", c.Duration)
	}
	return c.Conditions.Validate()
}

// swarm is the state that the players share.
type swarm struct {
	config    Config
	startTime time.Time
	levels    connection.LevelCache

	mu        sync.Mutex
	navGraphs map[level.Hash]*bot.NavGraph
}

// Run plays until config.Duration has elapsed, ctx ends or every player has disconnected. It returns an error if
// the first player cannot join; the other players' failures are counted in Result.Faults.
func Run(ctx context.Context, config Config) (Result, error) {
	if err := config.validate(); err != nil {
		return Result{}, err
	}
	s := &swarm{config: config, startTime: time.Now(), navGraphs: make(map[level.Hash]*bot.NavGraph)}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var frameLoops sync.WaitGroup
	var players []*headlessPlayer
	addPlayer := func() *headlessPlayer {
		p := newHeadlessPlayer(s, len(players)+1)
		players = append(players, p)
		frameLoops.Go(func() { p.runFrameLoop(ctx) })
		return p
	}

	// The first player joins alone, so that the level is downloaded and built only once.
	if err := addPlayer().awaitJoin(); err != nil {
		cancel()
		frameLoops.Wait()
		return Result{}, err
	}
	for len(players) < config.Players && ctx.Err() == nil {
		time.Sleep(joinInterval)
		addPlayer()
	}
	defer time.AfterFunc(config.Duration, cancel).Stop()
	s.reportProgress(players)
	frameLoops.Wait()
	return sumResults(players, s.elapsedTime()), nil
}

// reportProgress calls OnProgress, if it is set, until the frame loop of each of players has ended.
func (s *swarm) reportProgress(players []*headlessPlayer) {
	startTime, ticks := time.Now(), time.Tick(progressInterval)
	for len(players) > 0 && s.config.OnProgress != nil {
		select {
		case <-players[0].done:
			players = players[1:]
		case <-ticks:
			s.config.OnProgress(time.Since(startTime).Seconds() / s.config.Duration.Seconds())
		}
	}
}

func (s *swarm) elapsedTime() time.Duration { return time.Since(s.startTime) }

// loadNavGraph builds the navigation graph of lv on first use; concurrent callers wait for that build.
func (s *swarm) loadNavGraph(ctx context.Context, lv *level.Level) (graph *bot.NavGraph, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.navGraphs[lv.Hash] == nil {
		s.navGraphs[lv.Hash], err = bot.BuildNavGraph(ctx, lv)
	}
	return s.navGraphs[lv.Hash], err
}
