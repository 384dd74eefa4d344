package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"subtick/render/occlusion"
)

// faceClipper transforms level polygons to clip space and clips them to the rectangle in which their face is
// visible. That removes most overdraw, and leaves nothing for a software driver's slow clipper.
type faceClipper struct {
	x, y, w       mgl32.Vec4 // rows of the view-projection matrix
	width, height int32      // of the viewport
	// The rectangle, in normalized device coordinates.
	minX, minY, maxX, maxY float32
	scratch                []lowQualityVertex
}

func (c *faceClipper) setView(viewProjection *mgl32.Mat4, width, height int) {
	c.x, c.y, c.w = viewProjection.Row(0), viewProjection.Row(1), viewProjection.Row(3)
	c.width, c.height = int32(width), int32(height)
}

// setRect sets the rectangle for a face that is visible in the pixels of r.
func (c *faceClipper) setRect(r occlusion.Rect) {
	// Without the margin, in pixels, the corners of unoccluded faces would be cut off, which adds triangles. The
	// inset ends the rectangle between the viewport's edge and its outermost samples.
	const margin, inset = 2, 1.0 / 32
	toDevice := func(low, high, size int32) (float32, float32) {
		scale := 2 / float32(size)
		return (float32(max(low-margin, 0))+inset)*scale - 1, (float32(min(high+1+margin, size))-inset)*scale - 1
	}
	c.minX, c.maxX = toDevice(r.MinX, r.MaxX, c.width)
	c.minY, c.maxY = toDevice(r.MinY, r.MaxY, c.height)
}

// addPolygon appends the part of polygon inside the rectangle to out, as a triangle fan.
func (c *faceClipper) addPolygon(out *indexedMesh[lowQualityVertex], polygon []lowQualityVertex) {
	first := len(out.vertices)
	out.vertices = append(out.vertices, polygon...)
	vertices := out.vertices[first:]
	// An outcode has a bit for each side of the rectangle that a vertex is outside.
	anyOutside, allOutside := uint32(0), ^uint32(0)
	for i := range vertices {
		p := &vertices[i].position
		x, y, w := c.x[0]*p.x+c.x[1]*p.y+c.x[2]*p.z+c.x[3], c.y[0]*p.x+c.y[1]*p.y+c.y[2]*p.z+c.y[3], c.w[0]*p.x+c.w[1]*p.y+c.w[2]*p.z+c.w[3]
		p.x, p.y, p.z = x, y, w
		outcode := extractSignBit(x-c.minX*w) | extractSignBit(c.maxX*w-x)<<1 | extractSignBit(y-c.minY*w)<<2 | extractSignBit(c.maxY*w-y)<<3
		anyOutside, allOutside = anyOutside|outcode, allOutside&outcode
	}
	if allOutside != 0 {
		out.vertices = out.vertices[:first]
		return
	}
	if anyOutside != 0 {
		for side, plane := range [...]vec32{{1, 0, -c.minX}, {-1, 0, c.maxX}, {0, 1, -c.minY}, {0, -1, c.maxY}} {
			if anyOutside>>side&1 != 0 && len(out.vertices) > first {
				c.scratch = append(c.scratch[:0], out.vertices[first:]...)
				out.vertices = appendClipped(out.vertices[:first], c.scratch, plane)
			}
		}
	}
	out.addFan(first, len(out.vertices))
}

func extractSignBit(x float32) uint32 { return math.Float32bits(x) >> 31 }

// appendClipped appends the part of polygon where plane·position is not negative (Sutherland-Hodgman).
func appendClipped(out, polygon []lowQualityVertex, plane vec32) []lowQualityVertex {
	from := &polygon[len(polygon)-1]
	a := plane.dot(from.position)
	for i := range polygon {
		to := &polygon[i]
		b := plane.dot(to.position)
		if a < 0 != (b < 0) {
			t := a / (a - b)
			out = append(out, lowQualityVertex{from.position.lerp(to.position, t), from.color.lerp(to.color, t), from.u + (to.u-from.u)*t, from.v + (to.v-from.v)*t})
		}
		if b >= 0 {
			out = append(out, *to)
		}
		from, a = to, b
	}
	return out
}

func (p vec32) dot(q vec32) float32 { return p.x*q.x + p.y*q.y + p.z*q.z }

func (p vec32) lerp(q vec32, t float32) vec32 {
	return vec32{p.x + (q.x-p.x)*t, p.y + (q.y-p.y)*t, p.z + (q.z-p.z)*t}
}
