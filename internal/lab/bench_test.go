package lab

import (
	"bytes"
	"fmt"
	"testing"
	"time"

	"subtick/game"
	"subtick/game/level"
	"subtick/internal/bot"
)

// BenchmarkRoomTick times one server tick of a recorded match: decoding each player's packet, movement, hit
// registration and encoding each snapshot.
func BenchmarkRoomTick(b *testing.B) {
	for _, players := range []int{2, 10} {
		b.Run(fmt.Sprint(players, "-players"), func(b *testing.B) {
			var l *Lab
			var ticks [][][]byte
			send := func(game.PlayerSlot, []byte) {}
			b.ReportAllocs()
			for b.Loop() {
				if len(ticks) == 0 {
					b.StopTimer()
					l, ticks = recordInputs(b, players)
					b.StartTimer()
				}
				l.now += game.TickDuration
				for slot, packet := range ticks[0] {
					if packet != nil && l.room.Receive(l.now, game.PlayerSlot(slot), packet) != nil {
						b.Fatalf("Receive rejected the recorded packet %x", packet)
					}
				}
				l.room.Tick(l.now, send)
				ticks = ticks[1:]
			}
		})
	}
}

// recordInputs runs a match and records its input packets, indexed by tick and slot. replay is an identical match,
// stopped at the tick where the recording starts.
func recordInputs(b *testing.B, players int) (replay *Lab, ticks [][][]byte) {
	l, replay := newLab(b, "arena", Config{Players: players}), newLab(b, "arena", Config{Players: players})
	l.Run(2 * time.Second)
	replay.Run(2 * time.Second)
	for range 60 * game.TickRate {
		l.runClients()
		packets := make([][]byte, players)
		for _, p := range l.players {
			// Without loss, the newest packet holds every command that the server has not received.
			for packet, ok := p.Uplink.Receive(l.now); ok; packet, ok = p.Uplink.Receive(l.now) {
				packets[p.slot] = bytes.Clone(packet)
			}
			if packets[p.slot] != nil {
				p.Uplink.Send(l.now, packets[p.slot])
			}
		}
		l.runServer()
		ticks = append(ticks, packets)
	}
	return replay, ticks
}

// BenchmarkScene times the part of a frame that runs under the connection's lock.
func BenchmarkScene(b *testing.B) {
	for _, players := range []int{1, 10} {
		b.Run(fmt.Sprint(players, "-players"), func(b *testing.B) {
			l := newLab(b, "arena", Config{Players: players})
			l.Run(5 * time.Second)
			p := l.players[0]
			b.ReportAllocs()
			for b.Loop() {
				p.BuildFrame(p.now, &p.Frame)
			}
		})
	}
}

// BenchmarkRunDuels measures ten duels of each kind.
func BenchmarkRunDuels(b *testing.B) {
	for b.Loop() {
		if _, err := RunDuels(b.Context(), Config{Seed: 1}, 10, ignoreProgress); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkRunRounds measures ten rounds between bots, including their navigation graph.
func BenchmarkRunRounds(b *testing.B) {
	lv, err := level.Load(game.Rounds.DefaultLevel())
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if _, err := RunRounds(b.Context(), RoundsConfig{Level: lv, Skill: bot.Normal, Seed: 1, RoundCount: 10}); err != nil {
			b.Fatal(err)
		}
	}
}
