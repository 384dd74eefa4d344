package render

import (
	"context"
	"errors"
	"math"
	"testing"

	"subtick/game"
	"subtick/game/level"
	"subtick/internal/test/leveltest"
)

var options720p = Options{Width: 1280, Height: 720}

func TestBuild_DoesNotAllocate(t *testing.T) {
	lv := loadLevel(t, "range")
	f := drawList{cullsOccluded: true}
	f.setWorld(newTestWorld(t, lv, LowQuality))
	scenes := newCombatScenes(lv)
	for weapon := range game.NumWeapons {
		scenes[0].ViewModel.Weapon = weapon
		if n := testing.AllocsPerRun(3, func() { f.build(&scenes[0], options720p) }); n > 0 {
			t.Errorf("build allocates %v times with weapon %d, expected 0", n, weapon)
		}
	}
}

func TestBuild_CullsBehindCamera(t *testing.T) {
	f := drawList{cullsOccluded: true}
	f.setWorld(newTestWorld(t, leveltest.NewTown(2).Build(t), LowQuality))
	scene := game.Scene{Eye: vec{X: -500, Y: 500, Z: eyeHeight}, Magnification: 1}
	scene.Entities[0] = newStandingEntity(vec{X: 80, Y: 500}, 0)
	for yaw, expected := range map[float64]bool{0: true, 180: false} {
		scene.View.Yaw = game.AngleFromDegrees(yaw)
		f.build(&scene, options720p)
		if town, entity := len(f.levelMeshes[level.Opaque].indices) > 0, len(f.layers[entityLayer]) > 0; town != expected || entity != expected {
			t.Errorf("build(yaw %v): level listed = %v, entity listed = %v, expected %v", yaw, town, entity, expected)
		}
	}
}

func TestBuild_WallCullsSkyAndPlayer(t *testing.T) {
	f := drawList{cullsOccluded: true}
	lv := leveltest.Builder{Solids: []leveltest.Box{{-512, -512, -16, 512, 512, 0}, {0, -512, 0, 16, 512, 512}}, Entities: []string{leveltest.SpawnEntity(-400, 0, 0)}}.Build(t)
	f.setWorld(newTestWorld(t, lv, LowQuality))
	for eyeX, expected := range map[float64]bool{-64: false, 64: true} {
		scene := game.Scene{Eye: vec{X: eyeX, Z: eyeHeight}, Magnification: 1}
		scene.Entities[0] = newStandingEntity(vec{X: 300}, 0)
		f.build(&scene, options720p)
		if sky, entity := len(f.layers[skyLayer]) > 0, len(f.layers[entityLayer]) > 0; sky != expected || entity != expected {
			t.Errorf("build(eye at X = %v): sky listed = %v, entity listed = %v, expected %v", eyeX, sky, entity, expected)
		}
	}
}

func TestAngleToPixels_FOVIsHorizontalAt4x3(t *testing.T) {
	if got := options720p.AngleToPixels(game.AngleFromDegrees(45), 1); math.Abs(float64(got)-480) > 0.01 {
		t.Errorf("AngleToPixels(45°, 1) at 1280x720 = %v, expected 480", got)
	}
}

func TestBuild_UsesLowQualityUntilPrepared(t *testing.T) {
	lv := leveltest.NewTown(1).Build(t)
	w := newTestWorld(t, lv, LowQuality)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := w.Prepare(ctx, HighQuality, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("Prepare(canceled context) = %v, expected context.Canceled", err)
	}
	f := drawList{cullsOccluded: true}
	f.setWorld(w)
	if f.build(&newSpawnScenes(lv, 0)[0], Options{Width: 320, Height: 240, Quality: HighQuality}); f.options.Quality != LowQuality || len(f.levelMeshes[level.Opaque].indices) == 0 {
		t.Errorf("build(HighQuality) used %v quality and listed %d indices, expected low and some", f.options.Quality, len(f.levelMeshes[level.Opaque].indices))
	}
}

type benchmarkLevel struct {
	name  string
	level *level.Level
}

func loadBenchmarkLevels(b *testing.B) []benchmarkLevel {
	return []benchmarkLevel{{"arena", loadLevel(b, "arena")}, {"5000 brushes", leveltest.NewTown(41).Build(b)}}
}

func BenchmarkBuild(b *testing.B) {
	for _, size := range loadBenchmarkLevels(b) {
		for _, mode := range []struct {
			name          string
			quality       Quality
			cullsOccluded bool
		}{{"low", LowQuality, false}, {"low, culled", LowQuality, true}, {"high", HighQuality, false}} {
			b.Run(size.name+"/"+mode.name, func(b *testing.B) {
				f := drawList{cullsOccluded: mode.cullsOccluded}
				f.setWorld(newTestWorld(b, size.level, mode.quality))
				scenes, o := newCombatScenes(size.level), Options{Width: 1280, Height: 720, Quality: mode.quality}
				b.ReportAllocs()
				for i := 0; b.Loop(); i++ {
					f.build(&scenes[i%len(scenes)], o)
				}
			})
		}
	}
}

// BenchmarkNewWorld measures the time until a level can be drawn.
func BenchmarkNewWorld(b *testing.B) {
	for _, size := range loadBenchmarkLevels(b) {
		for quality := range numQualities {
			b.Run(size.name+"/"+quality.String(), func(b *testing.B) {
				for b.Loop() {
					newTestWorld(b, size.level, quality)
				}
			})
		}
	}
}
