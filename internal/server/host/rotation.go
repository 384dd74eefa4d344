package host

import (
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"subtick/game"
	"subtick/game/geom"
	"subtick/game/level"
	"subtick/internal/bot"
	"subtick/internal/bot/nav"
	"subtick/internal/server"
	"subtick/internal/throttle"
)

// rotation is the data that all rooms share: a MatchConfig and the analyses of its levels.
type rotation struct {
	MatchConfig
	analyses    map[level.Hash]*levelAnalysis
	cancelBuild context.CancelFunc
	// previousLevels remain downloadable, because a client may request one before it receives the new Hello.
	previousLevels []*level.Level
}

// levelAnalysis holds what is computed from a level in the background. Each pointer is nil until then.
type levelAnalysis struct {
	navGraph atomic.Pointer[bot.NavGraph]
	deadEnds atomic.Pointer[nav.DeadEnds]
}

func newRotation(match MatchConfig) *rotation {
	r := &rotation{MatchConfig: match, analyses: make(map[level.Hash]*levelAnalysis)}
	for _, lv := range match.Levels {
		r.analyses[lv.Hash] = new(levelAnalysis)
	}
	return r
}

// ChangeMatch starts match in every room at its next tick. The invite, the sessions and the player slots are
// unchanged. If it returns an error, the current match continues.
func (h *Host) ChangeMatch(match MatchConfig) error {
	if err := match.applyDefaults(); err != nil {
		return err
	}
	if got, expected := match.Mode.MaxHumans(), h.config.Mode.MaxHumans(); got != expected {
		return fmt.Errorf("mode %v has %d player slots per room, but the server has %d", match.Mode, got, expected)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.ctx.Err() != nil {
		return context.Cause(h.ctx)
	}
	if err := h.updateAnnouncement(&match); err != nil {
		return err
	}
	h.startRotation(match)
	rooms, _ := h.registry.listRooms()
	for _, r := range rooms {
		select {
		case r.tasks <- r.applyRotation:
		default: // The queued calls will load the new rotation.
		}
	}
	return nil
}

// startRotation makes match the current rotation and analyzes its levels in the background.
func (h *Host) startRotation(match MatchConfig) {
	next := newRotation(match)
	ctx, cancel := context.WithCancel(h.ctx)
	next.cancelBuild = cancel
	if previous := h.rotation.Load(); previous != nil {
		previous.cancelBuild()
		next.previousLevels = previous.Levels
	}
	h.rotation.Store(next)
	if match.Mode != game.AimRange {
		h.background.Go(func() { next.analyzeLevels(ctx, h.config.Logger) })
	}
}

// findLevelSource returns the .map text of the level with the given hash, for download.
func (h *Host) findLevelSource(hash [32]byte) ([]byte, bool) {
	current := h.rotation.Load()
	for _, lv := range slices.Concat(current.Levels, current.previousLevels) {
		if lv.Hash == hash {
			return lv.Source, true
		}
	}
	return nil, false
}

// analyzeLevels analyzes each level once, in rotation order, until ctx is done. It uses one goroutine, so that
// a frame loop in the same process finds an idle processor on two cores.
func (r *rotation) analyzeLevels(ctx context.Context, logger *slog.Logger) {
	for _, lv := range r.Levels {
		if analysis := r.analyses[lv.Hash]; analysis.deadEnds.Load() == nil && ctx.Err() == nil {
			err := recoverPanic(func() {
				if r.Mode == game.Rounds {
					lv.Layout() // Otherwise the first tick that needs it would build it.
				}
				// The only error is cancellation, which yields nil and also ends the loop.
				if r.MaxBots > 0 {
					graph, _ := bot.BuildNavGraph(ctx, lv)
					analysis.navGraph.Store(graph)
				}
				// Only a stranded player needs the dead ends, so they must not slow the level's loading or its first frames.
				deadEnds, _ := nav.FindDeadEnds(throttle.WithDutyCycle(ctx), lv)
				analysis.deadEnds.Store(deadEnds)
			})
			if err != nil {
				logger.Error("cannot build the navigation graph; bots will be idle", "map", lv.Name, "fault", err)
			}
		}
	}
}

// classifyFloor reports an exit everywhere until lv has been analyzed.
func (r *rotation) classifyFloor(lv *level.Level, pos geom.Vec) game.FloorClass {
	if deadEnds := r.analyses[lv.Hash].deadEnds.Load(); deadEnds != nil {
		return deadEnds.ClassifyFloor(pos)
	}
	return game.FloorClass{HasExit: true}
}

func (r *rotation) newBot(lv *level.Level, slot game.PlayerSlot) (name string, _ server.Bot) {
	return bot.DefaultName(slot), &lazyBot{graph: &r.analyses[lv.Hash].navGraph, skill: r.Skill}
}

// lazyBot is idle until its level's navigation graph is built, so that no player waits for the build.
type lazyBot struct {
	graph *atomic.Pointer[bot.NavGraph]
	skill bot.Skill
	bot   *bot.Bot
}

func (b *lazyBot) Think(observation *game.Observation) game.Command {
	if b.bot == nil {
		graph := b.graph.Load()
		if graph == nil {
			return game.Command{TotalRotation: observation.State.TotalRotation}
		}
		b.bot = bot.New(graph, b.skill, rand.Uint64())
	}
	return b.bot.Think(observation)
}
