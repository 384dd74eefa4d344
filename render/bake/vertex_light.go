package bake

import (
	"context"

	"subtick/game/geom"
	"subtick/render/polygon"
)

// LitPolygon is a part of a face with the light at each vertex.
type LitPolygon struct {
	Points polygon.Polygon
	Light  []geom.Vec
}

// BakeVertices returns, for each face, polygons that cover it. A face is cut along the edges of the shadows that
// fall on it, so drawing it needs no texture. Sky faces get no polygons.
func (b *Baker) BakeVertices(ctx context.Context) ([][]LitPolygon, error) {
	const cellSize, minSpacing, sampleBudget, rayCount = 128, 72, 8000, 12
	hemisphere, spacing := sampleHemisphere(rayCount), b.selectSpacing(minSpacing, sampleBudget)
	ambient, err := b.buildVolume(ctx, max(cellSize, spacing), spacing, func(index int, p geom.Vec) geom.Vec {
		normal := b.faces[index].Normal
		return b.traceIndirectLight(p, orientHemisphere(hemisphere, normal)).Add(b.lights.traceLights(b.level, p, normal))
	})
	if err != nil {
		return nil, err
	}
	casters := newCasterGrid(b.faces, b.selectSpacing(256, 4096))
	polygons := make([][]LitPolygon, len(b.faces))
	return polygons, b.forEachFace(ctx, nil, func(w *worker, i int) {
		face := &b.faces[i]
		cornerLight := make([]geom.Vec, len(face.Points))
		for j, p := range face.Points {
			cornerLight[j] = ambient.sampleTrilinear(p, face.Normal, assumedAmbient)
		}
		for _, piece := range b.cutAlongEdges(face.Points, face.Normal, w.findShadowEdges(face, &casters)) {
			lit := LitPolygon{piece.Polygon, make([]geom.Vec, len(piece.Polygon))}
			for j, p := range lit.Points {
				if lit.Light[j] = interpolateCorners(face.Points, cornerLight, p); piece.isSunlit {
					lit.Light[j] = lit.Light[j].Add(ComputeSunlight(face.Normal))
				}
			}
			polygons[i] = append(polygons[i], lit)
		}
	})
}

// interpolateCorners interpolates values at the point p of a convex polygon with Wachspress coordinates, which are
// bilinear on a rectangle.
func interpolateCorners(corners polygon.Polygon, values []geom.Vec, p geom.Vec) geom.Vec {
	const minArea = 1e-6 // keeps the weights finite on an edge
	var total weightedColor
	for i, corner := range corners {
		previous, next := corners[(i+len(corners)-1)%len(corners)], corners[(i+1)%len(corners)]
		weight := (polygon.Polygon{previous, corner, next}.Area() + minArea) /
			((polygon.Polygon{p, previous, corner}.Area() + minArea) * (polygon.Polygon{p, corner, next}.Area() + minArea))
		total = weightedColor{total.sum.MulAdd(values[i], weight), total.weight + weight}
	}
	return total.sum.Scale(1 / total.weight)
}
