package lab

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"text/tabwriter"

	"subtick/game"
	"subtick/game/level"
	"subtick/internal/bot"
	"subtick/internal/profiler"
	"subtick/internal/server"
)

// RoundsConfig describes a series of rounds between ten server-side bots.
type RoundsConfig struct {
	Level      *level.Level
	Skill      bot.Skill
	Seed       uint64
	RoundCount int
	// OnProgress, if not nil, is called after each round with the fraction completed.
	OnProgress func(fraction float64)
}

// RoundStats describes the pace and balance of a level in rounds mode.
type RoundStats struct {
	Rounds int `json:"rounds"`
	// The durations run from the end of the freeze to the end of the round.
	MedianSeconds      float64 `json:"median_s"`
	MinSeconds         float64 `json:"min_s"`
	MaxSeconds         float64 `json:"max_s"`
	AttackerWinPercent float64 `json:"attacker_win_percent"`
	Plants             int     `json:"plants"`
	// Endings counts the rounds by the reason for their end, and has every key of roundEndNames.
	Endings map[string]int `json:"endings"`
}

var roundEndNames = [game.NumRoundEnds]string{
	game.EndAttackersEliminated: "attackers_eliminated", game.EndDefendersEliminated: "defenders_eliminated",
	game.EndTimeExpired: "time_expired", game.EndBombExploded: "bomb_exploded", game.EndBombDefused: "bomb_defused",
}

// RunRounds plays whole matches, in virtual time, until config.RoundCount > 0 rounds have ended. Its only error is
// ctx.Err().
func RunRounds(ctx context.Context, config RoundsConfig) (RoundStats, error) {
	graph, err := bot.BuildNavGraph(ctx, config.Level)
	if err != nil {
		return RoundStats{}, err
	}
	rng := rand.New(rand.NewPCG(config.Seed, 0))
	room := server.New(server.Config{
		Mode: game.Rounds, Levels: []*level.Level{config.Level}, SnapshotInterval: 1, MaxBots: game.MaxPlayers,
		Seed: rng.Uint64(), FirstTick: game.Tick(rng.Uint32()),
		NewBot: func(_ *level.Level, slot game.PlayerSlot) (string, server.Bot) {
			return bot.DefaultName(slot), bot.New(graph, config.Skill, rng.Uint64())
		},
	})
	stats := RoundStats{Rounds: config.RoundCount, Endings: map[string]int{}}
	for _, name := range roundEndNames[1:] {
		stats.Endings[name] = 0
	}
	var durations []float64
	attackerWins := 0
	for round := &room.Match().Round; len(durations) < config.RoundCount; {
		wasLive, startTick := round.Phase == game.Live, round.StartTick
		if room.Tick(0, nil); !wasLive || round.Phase == game.Live {
			continue
		}
		durations = append(durations, float64(round.StartTick.Since(startTick))/game.TickRate)
		stats.Endings[roundEndNames[round.End]]++
		if round.Winner == game.Attackers {
			attackerWins++
		}
		if round.Bomb.State >= game.BombPlanted {
			stats.Plants++
		}
		if ctx.Err() != nil {
			return RoundStats{}, ctx.Err()
		}
		if config.OnProgress != nil {
			config.OnProgress(float64(len(durations)) / float64(config.RoundCount))
		}
	}
	stats.MinSeconds, stats.MedianSeconds, stats.MaxSeconds = slices.Min(durations), profiler.Median(durations), slices.Max(durations)
	stats.AttackerWinPercent = 100 * float64(attackerWins) / float64(stats.Rounds)
	return stats, nil
}

// WriteTable writes s as text.
func (s RoundStats) WriteTable(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "Rounds\t%d\nDuration\tmedian %.1f s, from %.1f to %.1f s\nAttackers won\t%.1f%%\nBomb planted\t%d\n",
		s.Rounds, s.MedianSeconds, s.MinSeconds, s.MaxSeconds, s.AttackerWinPercent, s.Plants)
	for _, name := range roundEndNames[1:] {
		fmt.Fprintf(table, "Ended by %s\t%d\n", name, s.Endings[name])
	}
	return table.Flush()
}
