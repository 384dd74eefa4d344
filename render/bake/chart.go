package bake

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"subtick/game/geom"
	"subtick/game/level"
	"subtick/render/polygon"
)

const (
	// minTexelSize is the texel size of a small level, in level units. Larger levels get larger texels, so that
	// they total about texelBudget.
	minTexelSize = 3
	texelBudget  = 2 << 20
	// maxChartTexels is the maximum width and height of one face's chart.
	maxChartTexels = 1024
	// LightmapWidth is the width of every lightmap.
	LightmapWidth = 2048
)

// chart is a face's lightmap parameterization. Its grid is aligned to the level's axes, not to the face's edges,
// so that shadows are continuous across faces.
type chart struct {
	face       *level.Face
	u, v       geom.Vec   // see ProjectionAxes
	low, high  chartPoint // the face's extent along u and v
	texelSize  float64    // in level units
	origin     chartPoint // of the grid
	cols, rows int        // in cells; the chart has a texel for each node
	x, y       int        // in the lightmap

	// base, alongU and alongV map a chartPoint to the world position rayBias above the face.
	base, alongU, alongV geom.Vec
}

// chartPoint is a position on a chart, in level units.
type chartPoint struct{ u, v float64 }

// ProjectionAxes returns the two level axes perpendicular to normal's dominant axis. On a wall, v is up.
func ProjectionAxes(normal geom.Vec) (u, v geom.Vec) {
	x, y, z := math.Abs(normal.X), math.Abs(normal.Y), math.Abs(normal.Z)
	const epsilon = 1e-3 // gives all faces of a 45° surface the same axes
	switch {
	case z+epsilon >= max(x, y):
		return geom.Vec{X: 1}, geom.Vec{Y: 1}
	case x+epsilon >= y:
		return geom.Vec{Y: 1}, geom.Vec{Z: 1}
	}
	return geom.Vec{X: 1}, geom.Vec{Z: 1}
}

// rayBias offsets ray origins from their face, to prevent self-intersection.
const rayBias = 0.25

func newChart(face *level.Face) chart {
	c := chart{face: face}
	c.u, c.v = ProjectionAxes(face.Normal)
	c.low.u, c.high.u = polygon.Polygon(face.Points).Extent(c.u)
	c.low.v, c.high.v = polygon.Polygon(face.Points).Extent(c.v)
	w := c.u.Cross(c.v)
	out := w.Scale(1 / w.Dot(face.Normal)) // the step along w that adds 1 to the distance from the plane
	c.base = out.Scale(face.Normal.Dot(face.Points[0])).MulAdd(face.Normal, rayBias)
	c.alongU = c.u.MulAdd(out, -face.Normal.Dot(c.u))
	c.alongV = c.v.MulAdd(out, -face.Normal.Dot(c.v))
	return c
}

// layOutGrid sets the grid's size and origin, with a margin for pixels that sample just outside the face.
func (c *chart) layOutGrid(texelSize float64) {
	const margin = 0.5
	c.texelSize = max(texelSize, max(c.high.u-c.low.u, c.high.v-c.low.v)/maxChartTexels)
	span := func(low, high float64) (origin float64, count int) {
		first := math.Floor(low/c.texelSize - margin)
		return first * c.texelSize, int(math.Ceil(high/c.texelSize+margin) - first)
	}
	c.origin.u, c.cols = span(c.low.u, c.high.u)
	c.origin.v, c.rows = span(c.low.v, c.high.v)
}

// nodePosition converts grid coordinates, which may be fractional, to a chartPoint.
func (c *chart) nodePosition(col, row float64) chartPoint {
	return chartPoint{c.origin.u + col*c.texelSize, c.origin.v + row*c.texelSize}
}

func (c *chart) worldPosition(s chartPoint) geom.Vec {
	return c.base.MulAdd(c.alongU, s.u).MulAdd(c.alongV, s.v)
}

// countCells returns the size of a grid that spans the face's extent exactly, with cells no larger than spacing.
func (c *chart) countCells(spacing float64) (cols, rows int) {
	return int((c.high.u-c.low.u)/spacing) + 1, int((c.high.v-c.low.v)/spacing) + 1
}

// appendEdgePlanes appends the inward-facing plane of each edge of the face to dst.
func (c *chart) appendEdgePlanes(dst []polygon.Plane) []polygon.Plane {
	for i := range c.face.Points {
		dst = append(dst, polygon.Polygon(c.face.Points).EdgePlane(i, c.face.Normal))
	}
	return dst
}

// clampedPosition returns the world position at the given fractions of the face's extent, moved slightly inside
// edges, from appendEdgePlanes, so that it is not inside an adjacent wall.
func (c *chart) clampedPosition(u, v float64, edges []polygon.Plane) geom.Vec {
	const inset = 0.5
	p := c.worldPosition(chartPoint{geom.Lerp(c.low.u, c.high.u, u), geom.Lerp(c.low.v, c.high.v, v)})
	for range 2 { // the second iteration resolves acute corners
		for _, edge := range edges {
			if deficit := inset - edge.SignedDistance(p); deficit > 0 {
				p = p.MulAdd(edge.Normal, deficit)
			}
		}
	}
	return p
}

// samplePositions yields the center and the area of each cell of countCells.
func (c *chart) samplePositions(spacing float64) iter.Seq2[geom.Vec, float64] {
	return func(yield func(geom.Vec, float64) bool) {
		cols, rows := c.countCells(spacing)
		area := polygon.Polygon(c.face.Points).Area() / float64(cols*rows)
		var buffer [16]polygon.Plane
		edges := c.appendEdgePlanes(buffer[:0])
		for i := range cols * rows {
			if !yield(c.clampedPosition((float64(i%cols)+0.5)/float64(cols), (float64(i/cols)+0.5)/float64(rows), edges), area) {
				return
			}
		}
	}
}

// packCharts returns a chart for each face, and the lightmap's height. A sky face's chart is empty.
func packCharts(faces []level.Face, texelSize float64) (charts []chart, height int) {
	charts = make([]chart, len(faces))
	var order []*chart
	for i := range faces {
		if faces[i].Surface != level.Sky {
			charts[i] = newChart(&faces[i])
			order = append(order, &charts[i])
		}
	}
	// The smallest chart has 3×3 texels, so the loop terminates for any level within the parser's limits.
	for ; ; texelSize *= 1.5 {
		if height = packShelves(order, texelSize); height <= maxLightmapHeight {
			return charts, height
		}
	}
}

// maxLightmapHeight is the minimum GL_MAX_TEXTURE_SIZE that OpenGL 4.1 guarantees.
const maxLightmapHeight = 16384

// packShelves shelf-packs charts in order of decreasing height, and returns the total height.
func packShelves(charts []*chart, texelSize float64) (height int) {
	for _, c := range charts {
		c.layOutGrid(texelSize)
	}
	slices.SortFunc(charts, func(a, b *chart) int { return cmp.Compare(b.rows, a.rows) })
	x, y := 0, 0
	for _, c := range charts {
		if x+c.cols+1 > LightmapWidth {
			x, y = 0, height
		}
		c.x, c.y = x, y
		x, height = x+c.cols+1, max(height, y+c.rows+1)
	}
	return max(height, 1)
}
