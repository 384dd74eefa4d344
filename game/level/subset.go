package level

import (
	"slices"

	"subtick/game/geom"
)

// maxSubsetSolids is the solid count above which a subset is no faster than the level's own BVH.
const maxSubsetSolids = 48

// Beam bounds a set of rays that leave one surface.
type Beam struct {
	// Every point of every ray is inside Box swept by Delta.
	Box   geom.Box
	Delta geom.Vec
	// Every point of every ray is in front of the plane through Point with the given Normal.
	Normal, Point geom.Vec
}

// Subset accelerates many similar rays, by finding once the solids that any of them can hit. The zero value is
// ready to use.
type Subset struct {
	view    Level
	indices [maxSubsetSolids]int32
}

// SelectSolids returns a view of l for the rays within beam, and reports whether they can hit anything. The view is
// valid until the next call, and only for ray queries.
func (s *Subset) SelectSolids(l *Level, beam Beam) (view *Level, canHit bool) {
	surface, indices := plane{beam.Normal, beam.Normal.Dot(beam.Point)}, s.indices[:0]
	var traversal bvhTraversal
	traversal.reset(l.solidBVH, blocksRays, beam.Box, beam.Delta)
	for i, visitedCount := traversal.nextSolid(1), 0; i >= 0; i, visitedCount = traversal.nextSolid(1), visitedCount+1 {
		if visitedCount == maxSubsetSolids {
			return l, true
		}
		if !l.solids[i].isBehind(surface) {
			indices = append(indices, i)
		}
	}
	s.view.solidBVH = append(s.view.solidBVH[:0], bvhNode{})
	if len(indices) > 0 {
		// The traversal order is spatially coherent, so equal-count splits give a good tree.
		s.view.solidBVH.buildNode(0, l.solids, indices, maxSAHDepth)
	}
	s.view.solids, s.view.Bounds, s.view.rayCostLimit = l.solids, l.Bounds, l.rayCostLimit
	return &s.view, len(indices) > 0
}

// isBehind is a conservative test of whether no point of s is in front of p.
func (s *solid) isBehind(p plane) bool {
	return p.signedDistance(s.bounds.Center())+p.normal.Abs().Dot(s.bounds.Size().Scale(0.5)) <= 0 ||
		slices.ContainsFunc(s.planes[:s.sideCount], func(side plane) bool { return side.normal == p.normal && side.dist <= p.dist })
}
