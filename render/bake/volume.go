package bake

import (
	"context"
	"iter"
	"math"

	"subtick/game/geom"
)

// volume is a sparse grid of ambient cubes: for each node and each of the six axial directions, the weighted mean
// color of the nearby surfaces that face that way.
type volume struct {
	cellSize float64
	nodes    map[uint64]weightedColor // see packNodeKey
}

type weightedColor struct {
	sum    geom.Vec
	weight float64
}

// packNodeKey packs integer grid coordinates and a direction from classifyNormal.
func packNodeKey(x, y, z float64, direction uint64) uint64 {
	const mask = 1<<20 - 1
	return uint64(int64(x)&mask)<<43 | uint64(int64(y)&mask)<<23 | uint64(int64(z)&mask)<<3 | direction
}

// classifyNormal returns the index, from 0 to 5, of the axial direction that is nearest to normal.
func classifyNormal(normal geom.Vec) uint64 {
	u, v := ProjectionAxes(normal)
	axis := u.Cross(v).Abs()
	direction := uint64(2*axis.Y + 4*axis.Z)
	if axis.Dot(normal) < 0 {
		direction++
	}
	return direction
}

// enclosingNodes yields the eight nodes around p with their trilinear weights.
func (v *volume) enclosingNodes(p, normal geom.Vec) iter.Seq2[uint64, float64] {
	return func(yield func(uint64, float64) bool) {
		p, direction := p.Scale(1/v.cellSize), classifyNormal(normal)
		for i := range 8 {
			x, y, z := math.Floor(p.X)+float64(i&1), math.Floor(p.Y)+float64(i>>1&1), math.Floor(p.Z)+float64(i>>2)
			weight := (1 - math.Abs(p.X-x)) * (1 - math.Abs(p.Y-y)) * (1 - math.Abs(p.Z-z))
			if weight > 0 && !yield(packNodeKey(x, y, z, direction), weight) {
				return
			}
		}
	}
}

// buildVolume evaluates computeColor about every spacing units on each face, and averages the results.
func (b *Baker) buildVolume(ctx context.Context, cellSize, spacing float64, computeColor func(face int, p geom.Vec) geom.Vec) (volume, error) {
	type sample struct {
		position, color geom.Vec
		area            float64
	}
	samples := make([][]sample, len(b.faces))
	err := b.forEachFace(ctx, nil, func(_ *worker, i int) {
		c := newChart(&b.faces[i])
		for p, area := range c.samplePositions(spacing) {
			if !isInsideSolid(b.level, p) {
				samples[i] = append(samples[i], sample{p, computeColor(i, p), area})
			}
		}
	})
	v := volume{cellSize, map[uint64]weightedColor{}}
	for i := range samples { // in order, so that rounding does not depend on scheduling
		for _, s := range samples[i] {
			for key, weight := range v.enclosingNodes(s.position, b.faces[i].Normal) {
				node := v.nodes[key]
				v.nodes[key] = weightedColor{node.sum.MulAdd(s.color, weight*s.area), node.weight + weight*s.area}
			}
		}
	}
	return v, err
}

// sampleNearest returns the color at the node nearest to p, if it has one.
func (v *volume) sampleNearest(p, normal geom.Vec) (color geom.Vec, ok bool) {
	p = p.Scale(1 / v.cellSize)
	node := v.nodes[packNodeKey(math.Floor(p.X+0.5), math.Floor(p.Y+0.5), math.Floor(p.Z+0.5), classifyNormal(normal))]
	return node.sum.Scale(1 / node.weight), node.weight > 0
}

// sampleTrilinear interpolates the nodes around p. Where there are none, it returns fallback.
func (v *volume) sampleTrilinear(p, normal, fallback geom.Vec) geom.Vec {
	const fallbackWeight = 1e-3
	total := weightedColor{fallback.Scale(fallbackWeight), fallbackWeight}
	for key, weight := range v.enclosingNodes(p, normal) {
		node := v.nodes[key]
		total = weightedColor{total.sum.MulAdd(node.sum, weight), total.weight + node.weight*weight}
	}
	return total.sum.Scale(1 / total.weight)
}
