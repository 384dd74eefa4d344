//go:build cgo

package render

import (
	"image"
	"slices"
	"testing"
	"time"

	"subtick/game/level"
)

// countDifferentPixels ignores differences that rounding explains.
func countDifferentPixels(a, b *image.RGBA) (count int) {
	const tolerance = 10 // a pixel on an edge of the checkerboard can take either tint
	for i := 0; i < len(a.Pix); i += 4 {
		if !slices.EqualFunc(a.Pix[i:i+3], b.Pix[i:i+3], func(x, y uint8) bool { return max(x, y)-min(x, y) <= tolerance }) {
			count++
		}
	}
	return count
}

func TestSubmit_OcclusionCullingKeepsImage(t *testing.T) {
	r, _ := newTestRenderer(t, options240p)
	arena := loadLevel(t, "arena")
	mixed := *arena
	mixed.Faces = slices.Clone(arena.Faces)
	for i := 0; i < len(mixed.Faces); i += 7 {
		mixed.Faces[i].Surface = level.Sky
	}
	for _, lv := range []*level.Level{arena, &mixed} {
		r.SetWorld(newTestWorld(t, lv, LowQuality))
		for i, scene := range newSpawnScenes(lv, 9) {
			o := options240p
			o.Samples = 4 * (i % 2)
			r.isSoftware = false
			whole := r.renderImage(&scene, o, nil)
			r.isSoftware = true
			// Clipping moves an edge by a fraction of the rasterizer's precision, which changes a few pixels.
			if got, limit := countDifferentPixels(whole, r.renderImage(&scene, o, nil)), o.Width*o.Height/1000; got > limit {
				t.Errorf("spawn %d, %+v: occlusion culling changes %d pixels, expected at most %d", i, o, got, limit)
			}
		}
	}
}

func TestBuild_CullsOccludedOnlyForSlowGPU(t *testing.T) {
	r, _ := newTestRenderer(t, options240p)
	lv := loadLevel(t, "range")
	world, scene := newTestWorld(t, lv, LowQuality), &newSpawnScenes(lv, 0)[0]
	r.isSoftware = false
	for gpuTime, expected := range map[time.Duration]bool{200 * time.Microsecond: false, 3 * time.Millisecond: true} {
		r.SetWorld(world)
		r.Build(scene, options240p)
		for range 1000 {
			r.wholeLevelBudget.addGPUTime(gpuTime)
		}
		if r.Build(scene, options240p); r.drawList.usesCuller() != expected {
			t.Errorf("usesCuller after frames of %v = %v, expected %v", gpuTime, r.drawList.usesCuller(), expected)
		}
	}
}
