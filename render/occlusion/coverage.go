package occlusion

import "math"

// tolerance is the width, in pixels, below which a gap between occluders counts as closed.
const tolerance = 1.0 / 64

// point is a screen position, in pixels from the center of the bottom left pixel.
type point struct{ x, y float64 }

// edge is a line with a unit normal that points into its polygon.
type edge struct{ x, y, offset float64 }

func (e *edge) signedDistance(p point) float64 { return e.x*p.x + e.y*p.y + e.offset }

// region is an uncovered convex polygon, coverage.points[first:end].
type region struct{ first, end int32 }

// Capacities of coverage. When half of one is used, faces stop occluding, which is conservative.
const (
	maxRegions = 1 << 11
	maxPoints  = 1 << 16
)

// The work per frame has a budget, in comparisons of two packedRects. Beyond it, every face in the frustum counts
// as visible. Most real levels need under a tenth of it.
const (
	workBudget     = 4_000_000
	regionTestCost = 64
)

// coverage is the part of the screen that no occluder covers, as disjoint convex polygons. There are typically a few
// dozen, so a linear search of their bounds is faster than a tree.
type coverage struct {
	grid    pixelGrid
	regions []region
	bounds  []packedRect // parallel to regions
	points  []point
	// edges are those of the polygon under test.
	edges         []edge
	remainingWork int

	scratch [2][]point
}

// initialPolygonCapacity is more vertices than a face of a real level has.
const initialPolygonCapacity = 64

func newCoverage() coverage {
	return coverage{
		regions: make([]region, 0, maxRegions), bounds: make([]packedRect, 0, maxRegions), points: make([]point, 0, maxPoints),
		edges:   make([]edge, 0, initialPolygonCapacity),
		scratch: [...][]point{make([]point, 0, initialPolygonCapacity), make([]point, 0, initialPolygonCapacity)},
	}
}

func (c *coverage) reset(grid pixelGrid) {
	c.grid, c.remainingWork, c.regions, c.bounds = grid, workBudget, c.regions[:0], c.bounds[:0]
	right, top := float64(grid.maxX)+0.5, float64(grid.maxY)+0.5
	c.points = append(c.points[:0], point{-0.5, -0.5}, point{right, -0.5}, point{right, top}, point{-0.5, top})
	c.addRegion(0)
}

// addRegion adds points[first:] as a region, unless it lies between the pixels.
func (c *coverage) addRegion(first int) {
	if bounds := c.grid.computeBounds(c.points[first:]); !bounds.isEmpty() {
		c.regions, c.bounds = append(c.regions, region{int32(first), int32(len(c.points))}), append(c.bounds, bounds.pack())
	}
}

// findOverlap returns the index of the last region before end whose bounds overlap query, or -1.
func (c *coverage) findOverlap(query packedRect, end int) int {
	bounds := c.bounds[:end]
	i := len(bounds) - 1
	for i >= 0 && !bounds[i].overlaps(query) {
		i--
	}
	return i
}

// isRectUncovered reports whether r overlaps the bounds of a region.
func (c *coverage) isRectUncovered(r Rect) bool {
	if r.isEmpty() {
		return false
	}
	c.remainingWork -= len(c.bounds)
	return c.remainingWork < 0 || c.findOverlap(r.packQuery(), len(c.bounds)) >= 0
}

// testPolygon returns the bounds of the uncovered part of a counterclockwise convex polygon, which may be empty. If
// occludes is true, it then covers that part.
func (c *coverage) testPolygon(polygon []point, occludes bool) (visibleBounds Rect) {
	bounds := c.grid.computeBounds(polygon)
	if bounds.isEmpty() || c.remainingWork < 0 {
		return bounds
	}
	c.remainingWork -= len(c.bounds)
	query := bounds.packQuery()
	index := c.findOverlap(query, len(c.bounds))
	if index < 0 || !c.computeEdges(polygon) {
		return emptyRect
	}
	occludes, visibleBounds = occludes && len(c.regions) < maxRegions/2 && len(c.points) < maxPoints/2, emptyRect
	// The search runs backward, because testRegion changes only the regions from index on.
	for ; index >= 0; index = c.findOverlap(query, index) {
		visibleBounds = visibleBounds.union(c.testRegion(index, occludes))
	}
	return visibleBounds
}

// computeEdges lists the most vertical edges first. Cutting in that order leaves columns, which later faces cross
// less often than rows.
func (c *coverage) computeEdges(polygon []point) (hasArea bool) {
	c.edges = c.edges[:0]
	from := polygon[len(polygon)-1]
	for _, to := range polygon {
		x, y := from.y-to.y, to.x-from.x
		if lengthSquared := x*x + y*y; lengthSquared > 1e-12 {
			scale := 1 / math.Sqrt(lengthSquared)
			c.edges = append(c.edges, edge{x * scale, y * scale, -(x*to.x + y*to.y) * scale})
			for i := len(c.edges) - 1; i > 0 && math.Abs(c.edges[i].x) > math.Abs(c.edges[i-1].x); i-- {
				c.edges[i], c.edges[i-1] = c.edges[i-1], c.edges[i]
			}
		}
		from = to
	}
	return len(c.edges) >= 3
}

// testRegion returns the bounds of the part of a region that is inside c.edges, or emptyRect. If occludes is true,
// it replaces the region by the parts outside them.
func (c *coverage) testRegion(index int, occludes bool) Rect {
	c.remainingWork -= regionTestCost
	regionCount, pointCount := len(c.regions), len(c.points)
	bounds := c.clipRegion(c.regions[index])
	if occludes && bounds != emptyRect {
		regionCount, pointCount = len(c.regions)-1, len(c.points)
		c.regions[index], c.bounds[index] = c.regions[regionCount], c.bounds[regionCount]
	}
	c.regions, c.bounds, c.points = c.regions[:regionCount], c.bounds[:regionCount], c.points[:pointCount]
	return bounds
}

// clipRegion returns the bounds of the part of r that is inside c.edges, or emptyRect. It appends the parts that it
// cuts off as regions.
func (c *coverage) clipRegion(r region) Rect {
	inside := c.points[r.first:r.end]
	for i := range c.edges {
		isInside, isOutside := classifyPoints(inside, &c.edges[i])
		if !isInside {
			return emptyRect
		}
		if isOutside {
			inside = c.splitRegion(inside, &c.edges[i])
		}
	}
	if bounds := c.grid.computeBounds(inside); !bounds.isEmpty() {
		return bounds
	}
	return emptyRect
}

func classifyPoints(points []point, e *edge) (isInside, isOutside bool) {
	// Sign bits are accumulated, because branches here are unpredictable.
	var insideBits, outsideBits uint64
	for _, p := range points {
		distance := e.signedDistance(p)
		insideBits, outsideBits = insideBits|math.Float64bits(tolerance-distance), outsideBits|math.Float64bits(distance+tolerance)
	}
	return insideBits>>63 != 0, outsideBits>>63 != 0
}

// splitRegion appends the part of polygon outside e as a region, and returns the part inside.
func (c *coverage) splitRegion(polygon []point, e *edge) (inside []point) {
	inside, outside := c.scratch[0][:0], c.points
	from := polygon[len(polygon)-1]
	a := e.signedDistance(from)
	for _, to := range polygon {
		b := e.signedDistance(to)
		if a > tolerance && b < -tolerance || a < -tolerance && b > tolerance {
			t := a / (a - b)
			intersection := point{from.x + (to.x-from.x)*t, from.y + (to.y-from.y)*t}
			inside, outside = append(inside, intersection), append(outside, intersection)
		}
		if b >= -tolerance {
			inside = append(inside, to)
		}
		if b <= tolerance {
			outside = append(outside, to)
		}
		from, a = to, b
	}
	first := len(c.points)
	c.points, c.scratch[0], c.scratch[1] = outside, c.scratch[1], inside
	c.addRegion(first)
	return inside
}
