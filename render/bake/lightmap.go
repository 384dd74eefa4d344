package bake

import (
	"context"
	"math"

	"subtick/game/geom"
	"subtick/render/polygon"
)

// Texel holds sqrt(ambient light / MaxAmbient) in RGB, and the sun's visibility in alpha.
type Texel [4]uint8

// MaxAmbient is the ambient light that a Texel encodes as 255.
const MaxAmbient = 2

// Lightmap is the lighting of every face, in one texture.
type Lightmap struct {
	// Texels are in row-major order, LightmapWidth per row.
	Texels []Texel
	Height int
	charts []chart // by face
}

// BakeLightmap returns the lightmap of the faces.
func (b *Baker) BakeLightmap(ctx context.Context, throttle Throttle) (*Lightmap, error) {
	const minSpacing, sampleBudget, rayBudget, minRays, maxRays = 22, 60_000, 1_800_000, 12, 48
	l := &Lightmap{}
	l.charts, l.Height = packCharts(b.faces, b.selectSpacing(minTexelSize, texelBudget))
	l.Texels = make([]Texel, LightmapWidth*l.Height)
	spacing, sampleCount := b.selectSpacing(minSpacing, sampleBudget), 1
	for i := range l.charts {
		cols, rows := l.charts[i].countCells(spacing)
		sampleCount += (cols + 1) * (rows + 1)
	}
	hemisphere := sampleHemisphere(min(max(rayBudget/sampleCount, minRays), maxRays))
	return l, b.forEachFace(ctx, throttle, func(w *worker, i int) {
		c := &l.charts[i]
		if b.isInDenseCluster(c.face) {
			for g, value := range map[*grid]geom.Vec{&w.ambient: assumedAmbient, &w.openness: {X: 1}, &w.sun: {}} {
				g.resize(c.cols+2, c.rows+2)
				g.fillUniform(g.bounds(), value)
			}
		} else {
			w.traceAmbientGrid(c, spacing, hemisphere)
			w.traceContactShadows(c, spacing/2)
			w.traceSun(c)
		}
		w.fillChart(l, c)
	})
}

// traceAmbientGrid sets w.ambient, which spans c's face exactly, to all light except direct sunlight.
func (w *worker) traceAmbientGrid(c *chart, spacing float64, hemisphere []geom.Vec) {
	cols, rows := c.countCells(spacing)
	directions := orientHemisphere(hemisphere, c.face.Normal)
	w.placeSamples(c, cols, rows)
	w.ambient.resize(cols+1, rows+1)
	blocks := w.splitIntoBlocks(&w.ambient, 2)
	w.ambient.fillAdaptively(blocks, func(col, row int) geom.Vec {
		if p := w.positions.sampleAt(col, row); !isInsideSolid(w.level, p) {
			return w.traceIndirectLight(p, directions)
		}
		return invalidSample
	})
	// Point lights cast sharp shadows, so they are traced at every sample.
	for block := range blocks {
		w.ambient.fillBlock(block, func(col, row int) geom.Vec {
			if light := w.ambient.sampleAt(col, row); light != invalidSample {
				return light.Add(w.lights.traceLights(w.level, w.positions.sampleAt(col, row), c.face.Normal))
			}
			return invalidSample
		})
	}
	w.ambient.dilateInvalid(assumedAmbient.Scale(0.5), &w.scratch)
}

// placeSamples sets w.positions to the nodes of a grid of cols×rows cells that spans c's face exactly.
func (w *worker) placeSamples(c *chart, cols, rows int) {
	var buffer [16]polygon.Plane
	edges := c.appendEdgePlanes(buffer[:0])
	w.positions.resize(cols+1, rows+1)
	w.positions.fillBlock(w.positions.bounds(), func(col, row int) geom.Vec {
		return c.clampedPosition(float64(col)/float64(cols), float64(row)/float64(rows), edges)
	})
}

// traceContactShadows sets the X component of w.openness, which spans c's face exactly, to the fraction of light that
// nearby geometry leaves. It darkens sunlight too, which anchors objects to the ground where no sun shadow falls.
func (w *worker) traceContactShadows(c *chart, spacing float64) {
	const radius, strength, minOpenness, blockSize = 30, 1.25, 0.5, 4
	cols, rows := c.countCells(spacing)
	directions := orientHemisphere(contactHemisphere, c.face.Normal)
	reach := append(polygon.Polygon{{}}, directions...).Bounds() // of unit rays from the origin
	w.placeSamples(c, cols, rows)
	w.openness.resize(cols+1, rows+1)
	for block := range w.splitIntoBlocks(&w.openness, blockSize) {
		origins := w.positions.computeBounds(block)
		nearby, canHit := w.selectSolids(c.face, geom.Box{Min: origins.Min.MulAdd(reach.Min, radius), Max: origins.Max.MulAdd(reach.Max, radius)}, geom.Vec{})
		if !canHit {
			w.openness.fillUniform(block, geom.Vec{X: 1})
			continue
		}
		w.openness.fillBlock(block, func(col, row int) geom.Vec {
			p, occlusion := w.positions.sampleAt(col, row), 0.0
			for _, direction := range directions {
				hit := nearby.TraceRay(p, p.MulAdd(direction, radius))
				if hit.StartSolid {
					return invalidSample
				}
				occlusion += 1 - hit.Fraction
			}
			return geom.Vec{X: max(1-strength*occlusion/float64(len(directions)), minOpenness)}
		})
	}
	w.openness.dilateInvalid(geom.Vec{X: minOpenness}, &w.scratch)
}

var contactHemisphere = sampleHemisphere(12)

// fillChart writes one texel of l for each node of c.
func (w *worker) fillChart(l *Lightmap, c *chart) {
	const epsilon = 1e-6
	encode := func(light float64) uint8 { return uint8(math.Sqrt(clampUnit(light/MaxAmbient))*255 + 0.5) }
	uScale, vScale := 1/max(c.high.u-c.low.u, epsilon), 1/max(c.high.v-c.low.v, epsilon)
	for row := 0; row <= c.rows && w.ctx.Err() == nil; row++ {
		for col := range c.cols + 1 {
			s := c.nodePosition(float64(col), float64(row))
			u, v := (s.u-c.low.u)*uScale, (s.v-c.low.v)*vScale
			openness := w.openness.sampleBilinear(u, v).X
			// The contrast curve sharpens the penumbra.
			light, visibility := w.ambient.sampleBilinear(u, v).Scale(openness), w.sun.sampleAt(col, row).X
			visibility *= visibility * (3 - 2*visibility) * openness
			l.Texels[(c.y+row)*LightmapWidth+c.x+col] = Texel{encode(light.X), encode(light.Y), encode(light.Z), uint8(visibility*255 + 0.5)}
		}
	}
}

// ChartBounds returns the centers of the first and last texels of the face with the given index: x, y, x, y.
func (l *Lightmap) ChartBounds(face int) [4]float32 {
	c := &l.charts[face]
	return [...]float32{float32(c.x) + 0.5, float32(c.y) + 0.5, float32(c.x+c.cols) + 0.5, float32(c.y+c.rows) + 0.5}
}

// TexelCoords returns the lightmap coordinates, in texels, of the point p on the face with the given index.
func (l *Lightmap) TexelCoords(face int, p geom.Vec) (x, y float64) {
	c := &l.charts[face]
	if c.face == nil {
		return 0, 0
	}
	return float64(c.x) + 0.5 + (p.Dot(c.u)-c.origin.u)/c.texelSize, float64(c.y) + 0.5 + (p.Dot(c.v)-c.origin.v)/c.texelSize
}
