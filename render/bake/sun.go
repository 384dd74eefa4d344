package bake

import (
	"image"
	"slices"

	"subtick/game/geom"
	"subtick/game/level"
	"subtick/render/polygon"
)

var (
	// SunDirection is the unit vector toward the sun.
	SunDirection = geom.Vec{X: 0.6, Y: 0.36, Z: 0.7}.Normalize()
	// SunColor is the sunlight on a surface that faces the sun, in linear RGB.
	SunColor = geom.Vec{X: 1.22, Y: 1.03, Z: 0.76}
)

// minSunCosine is the N·L below which a surface counts as facing away from the sun.
const minSunCosine = 0.02

// ComputeSunlight returns the unshadowed sunlight on a surface.
func ComputeSunlight(normal geom.Vec) geom.Vec {
	return SunColor.Scale(max(normal.Dot(SunDirection), 0))
}

// isSunlit reports whether the point p of a surface receives direct sunlight. The ray's bias is along the
// sunlight, so it does not move shadows.
func isSunlit(lv *level.Level, p, normal geom.Vec) bool {
	cosine := normal.Dot(SunDirection)
	return cosine >= minSunCosine && lv.IsSkyVisible(p.MulAdd(SunDirection, rayBias/4/cosine), SunDirection)
}

// probeSpacing is the distance in texels between the shadow rays of the coarse pass.
const probeSpacing = 3

// penumbraOffsets are the supersampling offsets, in texels, for nodes near a shadow edge.
var penumbraOffsets = func() (offsets [16]chartPoint) {
	const radius = 1.05
	for i := range offsets {
		x, y := sampleVogelDisc(i, len(offsets))
		offsets[i] = chartPoint{x * radius, y * radius}
	}
	return offsets
}()

// selectSunCasters returns the solids that can shadow the points of face within origins.
func (w *worker) selectSunCasters(face *level.Face, origins geom.Box) *level.Level {
	casters, _ := w.selectSolids(face, origins, SunDirection.Scale(2*w.level.Bounds.Size().Len()))
	return casters
}

// traceSun sets the X component of w.sun to the sun's visibility at each node of c. It samples adaptively: only nodes
// between probes that disagree are supersampled.
func (w *worker) traceSun(c *chart) {
	const blockSize, penumbraMargin = 8, 2
	selectCasters := func(nodes image.Rectangle) *level.Level {
		var corners [4]geom.Vec
		for i, corner := range [...]image.Point{nodes.Min, nodes.Max, {nodes.Min.X, nodes.Max.Y}, {nodes.Max.X, nodes.Min.Y}} {
			corners[i] = c.worldPosition(c.nodePosition(float64(corner.X), float64(corner.Y)))
		}
		return w.selectSunCasters(c.face, polygon.Polygon(corners[:]).Bounds())
	}
	w.sun.resize(c.cols+1, c.rows+1)
	if c.face.Normal.Dot(SunDirection) < minSunCosine {
		w.sun.fillUniform(w.sun.bounds(), geom.Vec{})
		return
	}
	w.probes.resize(c.cols/probeSpacing+2, c.rows/probeSpacing+2)
	for block := range w.splitIntoBlocks(&w.probes, blockSize) {
		casters := selectCasters(image.Rectangle{block.Min.Mul(probeSpacing), block.Max.Mul(probeSpacing)})
		w.probes.fillBlock(block, func(col, row int) geom.Vec {
			if isSunlit(casters, c.worldPosition(c.nodePosition(float64(col*probeSpacing), float64(row*probeSpacing))), c.face.Normal) {
				return geom.Vec{X: 1}
			}
			return geom.Vec{}
		})
	}
	for block := range w.splitIntoBlocks(&w.sun, blockSize) {
		var casters *level.Level
		w.sun.fillBlock(block, func(col, row int) geom.Vec {
			if visibility, unanimous := checkProbes(&w.probes, col, row); unanimous {
				return visibility
			}
			if casters == nil {
				casters = selectCasters(block.Inset(-penumbraMargin))
			}
			return traceSunVisibility(casters, c, float64(col), float64(row))
		})
	}
	w.sun.dilateInvalid(geom.Vec{}, &w.scratch)
}

// checkProbes returns the visibility of the probes that enclose a node's penumbra, if they all agree.
func checkProbes(probes *grid, col, row int) (visibility geom.Vec, unanimous bool) {
	visibility = probes.sampleAt(col/probeSpacing, row/probeSpacing)
	for r := max(row-1, 0) / probeSpacing; r <= (row+probeSpacing)/probeSpacing; r++ {
		for c := max(col-1, 0) / probeSpacing; c <= (col+probeSpacing)/probeSpacing; c++ {
			if probes.sampleAt(c, r).X != visibility.X {
				return geom.Vec{}, false
			}
		}
	}
	return visibility, true
}

// traceSunVisibility supersamples one node of c. It stops after the outermost offsets if they agree.
func traceSunVisibility(casters *level.Level, c *chart, col, row float64) geom.Vec {
	const outerCount = 5
	litCount, shadowCount, insideCount := 0, 0, 0
	for i, offset := range slices.Backward(penumbraOffsets[:]) {
		switch p := c.worldPosition(c.nodePosition(col+offset.u, row+offset.v)); {
		case isSunlit(casters, p, c.face.Normal):
			litCount++
		case isInsideSolid(casters, p):
			insideCount++
		default:
			shadowCount++
		}
		if i == len(penumbraOffsets)-outerCount && max(litCount, shadowCount, insideCount) == outerCount {
			break
		}
	}
	if litCount+shadowCount == 0 {
		return invalidSample
	}
	return geom.Vec{X: float64(litCount) / float64(litCount+shadowCount)}
}
