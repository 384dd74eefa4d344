package render

import "math"

// Point is a position on a Canvas, in pixels.
type Point struct{ X, Y float32 }

// maxQuads is the capacity of a Canvas or layer. Further quads are dropped.
const maxQuads = 1 << 14

// canvasVertex is a vertex of the 2D overlay.
type canvasVertex struct {
	position Point
	u, v     uint16 // in atlas texels
	color    Color
}

// Canvas is the 2D overlay: shapes and text in framebuffer pixels, with the origin at the top left, composited in
// call order. It takes two draw calls unless shapes cover text, and allocates only when it grows or rasterizes a new glyph. Call Reset
// before drawing on the zero value. It is not safe for concurrent use.
type Canvas struct {
	width, height  int
	shapes, glyphs [][4]canvasVertex
	glyphCount     int // visible characters and icons in glyphs
	// batches excludes the current one, whose lines of text have textBounds.
	batches    []canvasBatch
	textBounds []canvasRect
	atlas      glyphAtlas
}

// Reset empties the canvas for a new frame of the given size.
func (c *Canvas) Reset(width, height int) {
	c.width, c.height, c.glyphCount = width, height, 0
	c.shapes, c.glyphs, c.batches, c.textBounds = c.shapes[:0], c.glyphs[:0], c.batches[:0], c.textBounds[:0]
	if c.batches == nil {
		const initialCapacity = 1024 // enough for the HUD, so that a frame does not allocate
		c.shapes, c.glyphs = make([][4]canvasVertex, 0, initialCapacity), make([][4]canvasVertex, 0, initialCapacity)
		c.batches, c.textBounds = make([]canvasBatch, 0, initialCapacity), make([]canvasRect, 0, initialCapacity)
	}
	if c.atlas.bitmap == nil || c.atlas.packer.isFull {
		c.atlas.reset()
	} else if c.atlas.lineCache.packer.isFull {
		c.atlas.lineCache.reset()
	}
	c.atlas.receiveFallbackGlyphs()
}

// Size returns the size passed to Reset.
func (c *Canvas) Size() (width, height float32) { return float32(c.width), float32(c.height) }

// ElementCount returns the number of shapes, icons and visible characters drawn since Reset.
func (c *Canvas) ElementCount() int { return len(c.shapes) + c.glyphCount }

// FillRect fills a rectangle.
func (c *Canvas) FillRect(x, y, w, h float32, color Color) {
	c.FillQuad(Point{x, y}, Point{x + w, y}, Point{x + w, y + h}, Point{x, y + h}, color)
}

// DrawLine draws a line segment with butt caps.
func (c *Canvas) DrawLine(x0, y0, x1, y1, width float32, color Color) {
	length := float32(math.Hypot(float64(x1-x0), float64(y1-y0)))
	if length == 0 {
		return
	}
	dx, dy := (y0-y1)*width/(2*length), (x1-x0)*width/(2*length)
	c.FillQuad(Point{x0 + dx, y0 + dy}, Point{x1 + dx, y1 + dy}, Point{x1 - dx, y1 - dy}, Point{x0 - dx, y0 - dy}, color)
}

// FillTriangle fills a triangle.
func (c *Canvas) FillTriangle(p, q, r Point, color Color) { c.FillQuad(p, q, r, r, color) }

// FillQuad fills a convex quadrilateral, in either winding order.
func (c *Canvas) FillQuad(p, q, r, s Point, color Color) {
	if color.A == 0 || len(c.shapes) == maxQuads {
		return
	}
	bounds := canvasRect{p.X, p.Y, p.X, p.Y}
	bounds.includePoint(q)
	bounds.includePoint(r)
	bounds.includePoint(s)
	c.endBatchBefore(bounds)
	quad := appendQuad(&c.shapes)
	quad[0], quad[1] = canvasVertex{position: p, color: color}, canvasVertex{position: q, color: color}
	quad[2], quad[3] = canvasVertex{position: r, color: color}, canvasVertex{position: s, color: color}
}

// appendQuad appends a zero quad to quads and returns it. Setting its vertices in place avoids a store-forwarding
// stall in the copy from a temporary.
func appendQuad(quads *[][4]canvasVertex) *[4]canvasVertex {
	*quads = append(*quads, [4]canvasVertex{})
	return &(*quads)[len(*quads)-1]
}

// DrawText draws one line of text and returns its width. The line box has height size and its top left corner at
// (x, y). Capitals are centered in it, and descenders extend slightly below it.
func (c *Canvas) DrawText(x, y, size float32, font Font, color Color, text string) (width float32) {
	face := c.atlas.lookupFace(font, size)
	// Snap to whole pixels, so that texels map 1:1 to pixels.
	x, y = roundHalfUp(x), roundHalfUp(y+size*baselineFraction)
	bounds := canvasRect{x, y, x, y}
	if line := c.atlas.lookupLine(face, text); line.cached {
		c.addGlyphQuad(&line.glyph, line.visibleGlyphCount, x, y, color, &bounds)
		width = line.advance
	} else {
		for _, r := range text {
			g := c.atlas.lookupGlyph(face, r)
			c.addGlyphQuad(g, 1, x+width, y, color, &bounds)
			width += g.advance
		}
	}
	c.addTextBounds(bounds)
	return width
}

// addGlyphQuad draws g, which shows glyphCount glyphs, with its origin at (x, y), and extends bounds to contain it.
func (c *Canvas) addGlyphQuad(g *glyph, glyphCount int, x, y float32, color Color, bounds *canvasRect) {
	if g.w == 0 || color.A == 0 || len(c.glyphs) == maxQuads {
		return
	}
	c.glyphCount += glyphCount
	left, top := x+g.left, y+g.top
	right, bottom := left+float32(g.w), top+float32(g.h)
	bounds.includePoint(Point{left, top})
	bounds.includePoint(Point{right, bottom})
	quad := appendQuad(&c.glyphs)
	quad[0] = canvasVertex{Point{left, top}, g.u, g.v, color}
	quad[1] = canvasVertex{Point{right, top}, g.u + g.w, g.v, color}
	quad[2] = canvasVertex{Point{right, bottom}, g.u + g.w, g.v + g.h, color}
	quad[3] = canvasVertex{Point{left, bottom}, g.u, g.v + g.h, color}
}

// TextWidth returns the width that DrawText would return.
func (c *Canvas) TextWidth(size float32, font Font, text string) (width float32) {
	face := c.atlas.lookupFace(font, size)
	for _, r := range text {
		width += c.atlas.lookupGlyph(face, r).advance
	}
	return width
}

// baselineFraction is the baseline's offset from the top of the line box, as a fraction of the text size.
const baselineFraction = 0.86

func roundHalfUp(x float32) float32 { return float32(math.Floor(float64(x) + 0.5)) }
