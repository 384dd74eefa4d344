//go:build cgo

package render

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"subtick/game"
	"subtick/game/level"
)

// countCompiledShaders calls draw with a new context and an empty Mesa shader cache, and returns the number of
// entries that the driver added to the cache.
func countCompiledShaders(t *testing.T, name string, draw func(*Renderer)) int {
	cacheDir := t.TempDir()
	t.Run(name, func(t *testing.T) { // Its cleanup destroys the context, which flushes the cache.
		t.Setenv("MESA_SHADER_CACHE_DIR", cacheDir)
		t.Setenv("MESA_SHADER_CACHE_DISABLE", "false")
		r, _ := newTestRenderer(t, options240p)
		draw(r)
	})
	entries, err := filepath.Glob(filepath.Join(cacheDir, "mesa_shader_cache", "??", "*"))
	if err != nil {
		t.Fatal(err)
	}
	return len(entries)
}

func TestWarmUp_LaterFramesCompileNoShader(t *testing.T) {
	lv := *newFlatLevel(t)
	lv.Faces = slices.Clone(lv.Faces)
	for i := range lv.Faces {
		lv.Faces[i].Surface = level.SurfaceType(i) % numSurfaceTypes
	}
	world, combatScene := newTestWorld(t, &lv, HighQuality), newCombatScenes(&lv)[0]
	combatScene.ViewModel.FireTime = combatScene.Now - time.Millisecond
	combatScene.ClientTarget = newStandingEntity(combatScene.Eye.MulAdd(combatScene.View.Forward(), 200), 0)
	for _, quality := range []Quality{LowQuality, HighQuality} {
		o := Options{Width: 64, Height: 48, Quality: quality}
		drawFirstFrame := func(r *Renderer) {
			r.SetWorld(world)
			r.renderImage(&game.Scene{Magnification: 1, Eye: vec{X: 4096}}, o, nil)
		}
		expected := countCompiledShaders(t, "first frame", drawFirstFrame)
		if expected == 0 {
			t.Skip("the driver does not store a file for each shader")
		}
		got := countCompiledShaders(t, "later frames", func(r *Renderer) {
			drawFirstFrame(r)
			r.renderImage(&combatScene, o, nil)
			scoped := o
			scoped.MaskedWidth = 8
			r.renderImage(&combatScene, scoped, nil)
			scoped.Quality = LowQuality
			r.renderImage(&combatScene, scoped, nil)
		})
		if got != expected {
			t.Errorf("%v quality: %d shaders compiled after combat, the scope and a drop to low, expected the first frame's %d", quality, got, expected)
		}
	}
}
