package hud

import (
	"testing"

	"subtick/game"
	"subtick/game/geom"
	"subtick/internal/test/leveltest"
	"subtick/internal/test/uitest"
)

func newRadarFixture(t testing.TB) *fixture {
	t.Helper()
	f := newFixture()
	f.setRoundsMode()
	f.Level = leveltest.Load(t, "lanes")
	return f
}

func TestRadar_ShowsOnlySentAndSpottedEnemies(t *testing.T) {
	const enemy = 1
	f := newRadarFixture(t)
	baseline := f.drawFrame()
	f.Scene.Objectives.Spotted[enemy] = true
	if got := f.drawFrame(); got != baseline+1 {
		t.Errorf("elements with one spotted enemy = %d, expected %d", got, baseline+1)
	}
	f.Scene.Entities[enemy] = game.Entity{}
	if got := f.drawFrame(); got != baseline {
		t.Errorf("elements after the server stopped sending the enemy = %d, expected %d", got, baseline)
	}
}

func TestDrawObjectives_DrawsEachStateWithoutAllocating(t *testing.T) {
	for name, setUp := range map[string]func(*fixture){
		"carried":  func(f *fixture) { f.State.Round.Bomb = game.Bomb{State: game.BombCarried} },
		"planting": func(f *fixture) { f.State.Round.Bomb = game.Bomb{State: game.BombCarried, InUse: true} },
		"planted":  func(f *fixture) { f.State.Round.Bomb = game.Bomb{State: game.BombPlanted, Site: 1} },
		"weapon": func(f *fixture) {
			f.State.Round.DroppedWeapons[3] = game.DroppedWeapon{Weapon: game.Sniper, Pos: geom.Vec{Z: -game.StandEyeHeight}}
		},
		"switch": func(f *fixture) { f.State.Status.SwitchPending = true },
	} {
		f := newRadarFixture(t)
		f.State.Weapon.Owned = game.Sidearms
		baseline := f.drawFrame()
		if setUp(f); f.drawFrame() == baseline {
			t.Errorf("Draw(%s) gave %d elements, expected a count other than the baseline's", name, baseline)
		}
		uitest.ExpectNoAllocs(t, name, 10, func() { f.drawFrame() })
	}
}

func BenchmarkDraw_Radar(b *testing.B) {
	for _, name := range []string{"with", "without"} {
		b.Run(name, func(b *testing.B) {
			f := newRadarFixture(b)
			if name == "without" {
				f.Level = nil
			}
			for b.Loop() {
				f.drawFrame()
			}
		})
	}
}
