package render

import (
	"testing"
	"time"

	"subtick/game"
	"subtick/game/level"
	"subtick/internal/test/leveltest"
)

func loadLevel(tb testing.TB, name string) *level.Level {
	tb.Helper()
	lv, err := level.Load(name)
	if err != nil {
		tb.Fatal(err)
	}
	return lv
}

func newFlatLevel(tb testing.TB, more ...leveltest.Box) *level.Level {
	return leveltest.Builder{Solids: append(more, leveltest.Box{-512, -512, -16, 512, 512, 0}), Entities: []string{leveltest.SpawnEntity(-400, 0, 0)}}.Build(tb)
}

// newTestWorld returns lv's World, ready for quality.
func newTestWorld(tb testing.TB, lv *level.Level, quality Quality) *World {
	tb.Helper()
	w, err := NewWorld(tb.Context(), lv)
	if err == nil {
		err = w.Prepare(tb.Context(), quality, nil)
	}
	if err != nil {
		tb.Fatal(err)
	}
	return w
}

const eyeHeight = 64

func newStandingEntity(position vec, yaw float64) game.Entity {
	return game.Entity{
		Visible: true, Alive: true, OnGround: true, Weapon: game.Rifle,
		Pos: position, View: game.ViewAngles{Yaw: game.AngleFromDegrees(yaw)}, EyeHeight: eyeHeight,
	}
}

// newSpawnScenes returns a scene for each of lv's spawns, with entities at the next entityCount spawns.
func newSpawnScenes(lv *level.Level, entityCount int) (scenes []game.Scene) {
	for i, spawn := range lv.Spawns {
		scene := game.Scene{
			Now: time.Minute, Eye: spawn.Pos.AddZ(eyeHeight), View: game.ViewAngles{Yaw: game.AngleFromDegrees(spawn.Yaw + 7), Pitch: game.AngleFromDegrees(-2)},
			Magnification: 1, ViewModel: game.ViewModel{Weapon: game.Rifle},
		}
		for slot := range min(entityCount, len(lv.Spawns)-1) {
			other := lv.Spawns[(i+1+slot)%len(lv.Spawns)]
			scene.Entities[slot] = newStandingEntity(other.Pos, other.Yaw)
		}
		scenes = append(scenes, scene)
	}
	return scenes
}

// newCombatScenes returns newSpawnScenes for a full room, with every tracer and decal active.
func newCombatScenes(lv *level.Level) []game.Scene {
	scenes := newSpawnScenes(lv, game.MaxPlayers-1)
	for i := range scenes {
		s := &scenes[i]
		for k := range s.Decals {
			aim := s.View.Rotate(game.AngleDelta{Yaw: game.AngleFromDegrees(float64(2*k - 48))})
			wall := lv.TraceRay(s.Eye, s.Eye.MulAdd(aim.Forward(), 4096))
			startTime := s.Now - time.Duration(k)*50*time.Millisecond
			s.Decals[k] = game.Decal{StartTime: startTime, Pos: wall.End, Normal: wall.Normal}
			if k < len(s.Tracers) {
				s.Tracers[k] = game.Tracer{StartTime: startTime, From: s.Eye, To: wall.End, FirstPerson: k%2 == 0}
			}
		}
	}
	return scenes
}
