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
	// minEdgeLength is the length, in level units, of the shortest shadow edge that cuts a face.
	minEdgeLength = 3
	// maxCasters and maxShadowEdges bound the time and the triangle count per face.
	maxCasters, maxShadowEdges = 512, 96
)

// segment is a line segment.
type segment struct{ from, to geom.Vec }

func (s segment) length() float64 { return s.to.Sub(s.from).Len() }

// casterGrid is a spatial hash of faces as the sun sees them.
type casterGrid struct {
	faces    []level.Face
	bounds   []geom.Box // by face, in sun space
	cellSize float64
	cells    map[[2]int][]int32
}

// computeSunSpaceBounds returns the bounds of points in a space whose Z axis points to the sun.
func computeSunSpaceBounds(points polygon.Polygon) (bounds geom.Box) {
	x := SunDirection.Cross(geom.Vec{Z: 1}).Normalize()
	bounds.Min.X, bounds.Max.X = points.Extent(x)
	bounds.Min.Y, bounds.Max.Y = points.Extent(SunDirection.Cross(x))
	bounds.Min.Z, bounds.Max.Z = points.Extent(SunDirection)
	return bounds
}

func newCasterGrid(faces []level.Face, cellSize float64) casterGrid {
	g := casterGrid{faces, make([]geom.Box, len(faces)), cellSize, map[[2]int][]int32{}}
	for i := range faces {
		g.bounds[i] = computeSunSpaceBounds(faces[i].Points)
		for cell := range g.overlappedCells(g.bounds[i]) {
			g.cells[cell] = append(g.cells[cell], int32(i))
		}
	}
	return g
}

func (g *casterGrid) overlappedCells(b geom.Box) iter.Seq[[2]int] {
	return func(yield func([2]int) bool) {
		for x := math.Floor(b.Min.X / g.cellSize); x*g.cellSize <= b.Max.X; x++ {
			for y := math.Floor(b.Min.Y / g.cellSize); y*g.cellSize <= b.Max.Y; y++ {
				if !yield([2]int{int(x), int(y)}) {
					return
				}
			}
		}
	}
}

// findCasters returns the indices of the faces that may be between face and the sun.
func (g *casterGrid) findCasters(face *level.Face) (casters []int32) {
	beam := computeSunSpaceBounds(face.Points)
	beam.Max.Z = math.Inf(1)
	for cell := range g.overlappedCells(beam) {
		for _, i := range g.cells[cell][:min(len(g.cells[cell]), 8*maxCasters)] {
			if g.faces[i].Surface == level.Opaque && g.bounds[i].Overlaps(beam) && len(casters) < 4*maxCasters {
				casters = append(casters, i)
			}
		}
	}
	slices.Sort(casters)
	casters = slices.Compact(casters)
	return casters[:min(len(casters), maxCasters)]
}

// findShadowEdges returns the segments on face that separate sunlight from shadow, longest first. It projects the
// edges of other faces along the sunlight, and keeps those on whose two sides shadow rays disagree.
func (w *worker) findShadowEdges(face *level.Face, casters *casterGrid) (edges []segment) {
	if !w.receivesSunlight(face) || w.isInDenseCluster(face) {
		return nil
	}
	plane := polygon.NewPlane(face.Normal, face.Points[0])
	project := func(p geom.Vec) geom.Vec {
		return p.MulAdd(SunDirection, -plane.SignedDistance(p)/face.Normal.Dot(SunDirection))
	}
	var candidates []segment
	for _, i := range casters.findCasters(face) {
		caster, _ := polygon.Polygon(w.faces[i].Points).Split(plane)
		for j, p := range caster {
			candidates = append(candidates, segment{project(p), project(caster[(j+1)%len(caster)])})
		}
	}
	for _, s := range clipSegmentsToPolygon(candidates, face.Points, face.Normal) {
		if edge := w.trimToShadowEdge(s, face); edge.length() >= minEdgeLength {
			edges = append(edges, edge)
		}
	}
	slices.SortStableFunc(edges, func(a, b segment) int { return cmp.Compare(b.length(), a.length()) })
	return edges[:min(len(edges), maxShadowEdges)]
}

// receivesSunlight reports whether any point of a sparse grid on face is sunlit.
func (b *Baker) receivesSunlight(face *level.Face) bool {
	if face.Normal.Dot(SunDirection) < minSunCosine {
		return false
	}
	c := newChart(face)
	for p := range c.samplePositions(b.selectSpacing(32, 60_000)) {
		if isSunlit(b.level, p, face.Normal) {
			return true
		}
	}
	return false
}

// trimToShadowEdge returns the part of s along which one side is sunlit and the other is not.
func (w *worker) trimToShadowEdge(s segment, face *level.Face) segment {
	const spacing, maxSamples, sideOffset = 8, 48, 0.5
	normal, casters := face.Normal, w.selectSunCasters(face, polygon.Polygon{s.from, s.to}.Bounds().ExpandUniform(sideOffset))
	side := normal.Cross(s.to.Sub(s.from)).Normalize().Scale(sideOffset)
	count := min(math.Ceil(s.length()/spacing), maxSamples)
	isEdgeAt := func(sample float64) bool {
		p := s.from.Lerp(s.to, (sample+0.5)/count)
		return isSunlit(casters, p.Add(side), normal) != isSunlit(casters, p.Sub(side), normal)
	}
	first, last := 0.0, count-1
	for ; !isEdgeAt(first); first++ {
		if first == last {
			return segment{}
		}
	}
	for last > first && !isEdgeAt(last) {
		last--
	}
	return segment{s.from.Lerp(s.to, max(first-0.5, 0)/count), s.from.Lerp(s.to, min(last+1.5, count)/count)}
}

// clipSegments returns the parts of segments that are in front of plane, except those that are too short or that
// run along it.
func clipSegments(segments []segment, plane polygon.Plane) (kept []segment) {
	const minDistance = 0.25
	for _, s := range segments {
		a, b := plane.SignedDistance(s.from), plane.SignedDistance(s.to)
		switch {
		case max(a, b) < minDistance:
			continue
		case a < 0:
			s.from = s.from.Lerp(s.to, a/(a-b))
		case b < 0:
			s.to = s.from.Lerp(s.to, a/(a-b))
		}
		if s.length() >= minEdgeLength {
			kept = append(kept, s)
		}
	}
	return kept
}

func clipSegmentsToPolygon(segments []segment, p polygon.Polygon, normal geom.Vec) []segment {
	for i := range p {
		segments = clipSegments(segments, p.EdgePlane(i, normal))
	}
	return segments
}

// shadowPiece is a part of a face that is entirely sunlit or entirely in shadow.
type shadowPiece struct {
	polygon.Polygon
	isSunlit bool
}

// cutAlongEdges splits p recursively along the lines of edges, and merges the pieces again where it can.
func (b *Baker) cutAlongEdges(p polygon.Polygon, normal geom.Vec, edges []segment) []shadowPiece {
	if len(edges) == 0 {
		return []shadowPiece{{p, isSunlit(b.level, p.Center(), normal)}}
	}
	index := selectCut(p, normal, edges)
	plane := edges[index].computePlane(normal)
	remaining := slices.Delete(slices.Clone(edges), index, index+1)
	front, back := p.Split(plane)
	if front == nil || back == nil {
		return b.cutAlongEdges(p, normal, remaining)
	}
	pieces := b.cutAlongEdges(front, normal, clipSegments(remaining, plane))
	for _, piece := range b.cutAlongEdges(back, normal, clipSegments(remaining, polygon.NewPlane(plane.Normal.Scale(-1), edges[index].from))) {
		pieces = appendMerged(pieces, piece, normal)
	}
	return pieces
}

// computePlane returns the plane through s that is perpendicular to the surface with the given normal.
func (s segment) computePlane(normal geom.Vec) polygon.Plane {
	return polygon.Polygon{s.from, s.to}.EdgePlane(0, normal)
}

// selectCut returns the index of the edge whose line through p adds the least length that is not a shadow edge.
// A software renderer's cost grows with the total length of triangle edges.
func selectCut(p polygon.Polygon, normal geom.Vec, edges []segment) (best int) {
	const maxCandidates, crossingCost, margin, lineLength = 24, 48, 0.5, 1 << 16
	bestCost := math.Inf(1)
	for i, edge := range edges[:min(len(edges), maxCandidates)] {
		offset := edge.to.Sub(edge.from).Normalize().Scale(lineLength)
		cost, plane := -2*edge.length(), edge.computePlane(normal)
		for _, chord := range clipSegmentsToPolygon([]segment{{edge.from.Sub(offset), edge.from.Add(offset)}}, p, normal) {
			cost += chord.length()
		}
		for _, other := range edges {
			if a, b := plane.SignedDistance(other.from), plane.SignedDistance(other.to); min(a, b) < -margin && max(a, b) > margin {
				cost += crossingCost
			}
		}
		if cost < bestCost {
			best, bestCost = i, cost
		}
	}
	return best
}

// appendMerged appends piece, after absorbing each piece with the same lighting with which its union is convex.
func appendMerged(pieces []shadowPiece, piece shadowPiece, normal geom.Vec) []shadowPiece {
	for i, other := range pieces {
		if other.isSunlit != piece.isSunlit {
			continue
		}
		if merged, ok := polygon.Merge(piece.Polygon, other.Polygon, normal); ok {
			return appendMerged(slices.Delete(pieces, i, i+1), shadowPiece{merged, piece.isSunlit}, normal)
		}
	}
	return append(pieces, piece)
}
