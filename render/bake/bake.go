// Package bake ray-traces a level's lighting, in linear RGB: sunlight with shadows, sky light with ambient
// occlusion, one bounce of indirect light, and point lights. The result is either vertex colors, which are quick
// to bake and to draw, or a lightmap.
package bake

import (
	"context"
	"math"
	"slices"

	"subtick/game/geom"
	"subtick/game/level"
	"subtick/render/polygon"
)

// Baker holds the inputs that both kinds of bake share. It is immutable.
type Baker struct {
	level *level.Level
	faces []level.Face
	// area is the total area of faces, by which sample spacings are scaled to bound the bake time.
	area          float64
	lights        lightGrid
	hasSkyBrushes bool
	// exitance is the light that leaves surfaces, which is the source of the bounce.
	exitance volume
}

// NewBaker prepares to light faces, which cover the faces of lv. albedos has the linear color of each. Like every
// function of this package, it fails only if ctx is canceled.
func NewBaker(ctx context.Context, lv *level.Level, faces []level.Face, albedos []geom.Vec) (*Baker, error) {
	b := &Baker{
		level: lv.Approximate(), faces: faces, lights: newLightGrid(lv.Lights),
		hasSkyBrushes: slices.ContainsFunc(faces, func(f level.Face) bool { return f.Surface == level.Sky }),
	}
	for i := range faces {
		if faces[i].Surface != level.Sky {
			b.area += polygon.Polygon(faces[i].Points).Area()
		}
	}
	const minSpacing, sampleBudget = 64, 30_000
	spacing := b.selectSpacing(minSpacing, sampleBudget)
	var err error
	b.exitance, err = b.buildVolume(ctx, spacing, spacing, func(index int, p geom.Vec) geom.Vec {
		light, normal := assumedAmbient, faces[index].Normal
		if isSunlit(b.level, p, normal) {
			light = light.Add(ComputeSunlight(normal))
		}
		return Modulate(light, albedos[index])
	})
	return b, err
}

// Modulate returns the componentwise product of two colors.
func Modulate(a, b geom.Vec) geom.Vec { return geom.Vec{X: a.X * b.X, Y: a.Y * b.Y, Z: a.Z * b.Z} }

// selectSpacing returns the sample spacing, at least minSpacing, that gives about sampleBudget samples per level.
func (b *Baker) selectSpacing(minSpacing, sampleBudget float64) float64 {
	return max(math.Sqrt(b.area/sampleBudget), minSpacing)
}

// isInsideSolid reports whether p is inside a brush. Such a sample would leak darkness into its neighbors.
func isInsideSolid(lv *level.Level, p geom.Vec) bool {
	return lv.TraceRay(p, p.AddZ(1.0/64)).StartSolid
}

// isInDenseCluster reports whether face lies among abnormally many overlapping solids. Rays are slow there, and such
// faces are many, so they get uniform light.
func (b *Baker) isInDenseCluster(face *level.Face) bool {
	const maxDensity = 32
	center := polygon.Polygon(face.Points).Center()
	return b.level.MeasureDensity(geom.Box{Min: center, Max: center}, maxDensity) >= maxDensity
}

// sampleVogelDisc returns point i of n on a golden-angle spiral, which covers the unit disc uniformly.
func sampleVogelDisc(i, n int) (x, y float64) {
	const goldenAngle = 2 * math.Pi / (math.Phi * math.Phi)
	radius := math.Sqrt((float64(i) + 0.5) / float64(n))
	sin, cos := math.Sincos(float64(i) * goldenAngle)
	return radius * cos, radius * sin
}
