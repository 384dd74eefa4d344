package hud

import (
	"testing"

	"subtick/game"
	"subtick/internal/client"
	"subtick/internal/test/uitest"
)

func TestScoreboard_ShowsCombatStats(t *testing.T) {
	f := newFixture()
	f.ShowScoreboard = true
	baseline := f.drawFrame()
	f.State.Scores[3].Combat = game.CombatStats{Shots: 40, Hits: 10, HeadHits: 10, Damage: 1234}
	// The cells "-", "-" and "0" become "25%", "100%" and "1234".
	if got, expected := f.drawFrame()-baseline, 2+3+3; got != expected {
		t.Errorf("Draw with %+v added %d glyphs, expected %d", f.State.Scores[3].Combat, got, expected)
	}
}

func TestDamageReport_ShowsUpToThreeOpponentsWhileDead(t *testing.T) {
	f := newFixture()
	f.State.Alive, f.State.Scores[0].Alive, f.State.Events.Kills[0] = false, false, f.newLogEntry(9, 0)
	previous := f.drawFrame()
	for slot := 1; slot <= 4; slot++ {
		f.State.Events.Damage[slot] = client.DamageExchange{Given: client.DamageTotal{Damage: 27, HitCount: 1}}
		elementCount := f.drawFrame()
		if got, expected := elementCount > previous, slot <= maxDamageReportRows; got != expected {
			t.Errorf("opponent %d adds a row: %v, expected %v", slot, got, expected)
		}
		previous = elementCount
	}
	uitest.ExpectNoAllocs(t, "Draw with a damage report", 5, func() { f.drawFrame() })
}
