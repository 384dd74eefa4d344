package bake

import (
	"math"

	"subtick/game/geom"
)

const (
	// rayLength is the distance beyond which geometry neither occludes the sky nor reflects light.
	rayLength = 400
	// contactRadius is the distance within which reflected light fades toward contactBrightness, as it would
	// over many bounces in a corner.
	contactRadius, contactBrightness = 48, 0.3
)

// Linear RGB light levels. At 1, a surface shows its albedo.
var (
	skyLight = geom.Vec{X: 0.27, Y: 0.37, Z: 0.60}
	// groundLight comes from ground beyond rayLength.
	groundLight = geom.Vec{X: 0.40, Y: 0.36, Z: 0.31}
	// assumedAmbient stands in for the indirect light on a surface that reflects.
	assumedAmbient = geom.Vec{X: 0.40, Y: 0.42, Z: 0.46}
	// minAmbient keeps a room without lights readable.
	minAmbient = geom.Vec{X: 0.07, Y: 0.075, Z: 0.09}
)

// sampleHemisphere returns n cosine-weighted directions around +Z. All samples share them, which trades noise for
// slight banding.
func sampleHemisphere(n int) []geom.Vec {
	directions := make([]geom.Vec, n)
	for i := range directions {
		x, y := sampleVogelDisc(i, n)
		directions[i] = geom.Vec{X: x, Y: y, Z: math.Sqrt(1 - x*x - y*y)}
	}
	return directions
}

// orientHemisphere returns the directions of hemisphere, rotated from +Z to normal.
func orientHemisphere(hemisphere []geom.Vec, normal geom.Vec) []geom.Vec {
	u, _ := ProjectionAxes(normal)
	v := normal.Cross(u).Normalize()
	u = v.Cross(normal)
	directions := make([]geom.Vec, len(hemisphere))
	for i, d := range hemisphere {
		directions[i] = u.Scale(d.X).MulAdd(v, d.Y).MulAdd(normal, d.Z)
	}
	return directions
}

// traceIndirectLight returns the light at p from the sky and from other surfaces. hemisphere comes from
// orientHemisphere.
func (b *Baker) traceIndirectLight(p geom.Vec, hemisphere []geom.Vec) geom.Vec {
	var sum geom.Vec
	for _, direction := range hemisphere {
		sum = sum.Add(b.traceRadiance(p, direction))
	}
	return minAmbient.MulAdd(sum, 1/float64(len(hemisphere)))
}

// traceRadiance returns the light that reaches p from direction.
func (b *Baker) traceRadiance(p, direction geom.Vec) geom.Vec {
	distant := groundLight.Lerp(skyLight, clampUnit(0.5+2*direction.Z))
	hit := b.level.TraceRay(p, p.MulAdd(direction, rayLength))
	if !hit.Hit() {
		return distant
	}
	reflected, ok := b.exitance.sampleNearest(hit.End, hit.Normal)
	if !ok && b.hasSkyBrushes && b.level.IsSkyVisible(p, direction) {
		return distant
	} else if !ok {
		reflected = assumedAmbient.Scale(0.5)
	}
	contact := geom.Lerp(contactBrightness, 1, min(hit.Fraction*rayLength/contactRadius, 1))
	return reflected.Scale(contact).Lerp(distant, hit.Fraction*hit.Fraction*hit.Fraction)
}
