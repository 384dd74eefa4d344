package occlusion

import "math"

// Rect is a rectangle of pixels, with inclusive bounds and the origin at the bottom left.
type Rect struct{ MinX, MinY, MaxX, MaxY int32 }

// emptyRect is the identity of union.
var emptyRect = Rect{math.MaxInt32, math.MaxInt32, math.MinInt32, math.MinInt32}

func (r Rect) isEmpty() bool { return r.MinX > r.MaxX || r.MinY > r.MaxY }

func (r Rect) union(s Rect) Rect {
	return Rect{min(r.MinX, s.MinX), min(r.MinY, s.MinY), max(r.MaxX, s.MaxX), max(r.MaxY, s.MaxY)}
}

// packedRect is a Rect in four 16-bit lanes, so that one subtraction compares all four sides.
type packedRect uint64

const (
	// maxCoordinate is the largest coordinate of a packedRect. It leaves each lane's top bit free.
	maxCoordinate = 1<<15 - 1
	laneTopBits   = 0x8000_8000_8000_8000
)

func packLanes(a, b, c, d int32) packedRect {
	return packedRect(a) | packedRect(b)<<16 | packedRect(maxCoordinate-c)<<32 | packedRect(maxCoordinate-d)<<48
}

// pack and packQuery return the two operands of overlaps. r must not be empty.
func (r Rect) pack() packedRect { return packLanes(r.MinX, r.MinY, r.MaxX, r.MaxY) }

func (r Rect) packQuery() packedRect { return packLanes(r.MaxX, r.MaxY, r.MinX, r.MinY) | laneTopBits }

// overlaps reports whether no lane of r exceeds that of query. A lane that does borrows its top bit.
func (r packedRect) overlaps(query packedRect) bool { return (query-r)&laneTopBits == laneTopBits }

// Extents are fixed-point, because integer min and max compile to code without branches.
const (
	subpixelBits  = 8
	unitsPerPixel = 1 << subpixelBits
)

// pixelGrid finds the pixels that a shape may cover. Pixel centers have integer coordinates.
type pixelGrid struct {
	maxX, maxY int64
	// margin is the largest distance from a pixel's center to one of its samples, plus the rounding error.
	margin int64
}

func newPixelGrid(v *View) pixelGrid {
	g := pixelGrid{maxX: min(int64(v.Width)-1, maxCoordinate), maxY: min(int64(v.Height)-1, maxCoordinate), margin: unitsPerPixel / 32}
	if v.Multisampled {
		g.margin += unitsPerPixel / 2
	}
	return g
}

// snapExtent returns the pixels that have a sample in a fixed-point extent.
func (g *pixelGrid) snapExtent(minX, minY, maxX, maxY int64) Rect {
	roundUp := unitsPerPixel - 1 - g.margin
	return Rect{
		int32(min(max((minX+roundUp)>>subpixelBits, 0), g.maxX+1)), int32(min(max((minY+roundUp)>>subpixelBits, 0), g.maxY+1)),
		int32(max(min((maxX+g.margin)>>subpixelBits, g.maxX), -1)), int32(max(min((maxY+g.margin)>>subpixelBits, g.maxY), -1)),
	}
}

// computeBounds returns the pixels that have a sample in the bounding box of points.
func (g *pixelGrid) computeBounds(points []point) Rect {
	var minX, minY, maxX, maxY int64 = math.MaxInt64, math.MaxInt64, math.MinInt64, math.MinInt64
	for _, p := range points {
		x, y := int64(p.x*unitsPerPixel), int64(p.y*unitsPerPixel)
		minX, minY, maxX, maxY = min(minX, x), min(minY, y), max(maxX, x), max(maxY, y)
	}
	return g.snapExtent(minX, minY, maxX, maxY)
}
