package render

import (
	"image"

	"golang.org/x/image/vector"
)

// IconQuad is a convex quadrilateral, as four x, y pairs in clockwise order. No coordinate may be negative.
type IconQuad [8]float32

// iconKey identifies an icon by its first quad.
type iconKey struct {
	quads *IconQuad
	scale float32
}

// iconCache holds the icons that are in the atlas. Its buffers are large enough that adding one does not allocate.
type iconCache struct {
	glyphs     map[iconKey]glyph
	rasterizer *vector.Rasterizer
	mask       image.Alpha
}

const (
	maxCachedIcons = 256
	// Larger icons are cropped to this size, in pixels.
	maxIconWidth, maxIconHeight = 512, 160
)

func (c *iconCache) reset() {
	if c.glyphs == nil {
		c.glyphs, c.rasterizer = make(map[iconKey]glyph, 2*maxCachedIcons), vector.NewRasterizer(maxIconWidth, maxIconHeight)
		c.mask.Pix = make([]uint8, maxIconWidth*maxIconHeight)
	}
	clear(c.glyphs)
}

// DrawIcon draws the union of quads, multiplied by scale, with its origin at (x, y). It is cached by the address of
// quads, which must not change. Vertices snap to whole pixels, and slanted edges are anti-aliased.
func (c *Canvas) DrawIcon(x, y float32, quads []IconQuad, scale float32, color Color) {
	key, cache := iconKey{&quads[0], scale}, &c.atlas.iconCache
	g, isCached := cache.glyphs[key]
	if !isCached {
		g = c.atlas.rasterizeIcon(quads, scale)
		if cache.glyphs[key] = g; len(cache.glyphs) >= maxCachedIcons {
			c.atlas.packer.isFull = true
		}
	}
	x, y = roundHalfUp(x), roundHalfUp(y)
	bounds := canvasRect{x, y, x, y}
	c.addGlyphQuad(&g, 1, x, y, color, &bounds)
	c.addTextBounds(bounds)
}

func (a *glyphAtlas) rasterizeIcon(quads []IconQuad, scale float32) glyph {
	vertex := func(q *IconQuad, i int) (x, y float32) {
		return min(roundHalfUp(q[2*i]*scale), maxIconWidth), min(roundHalfUp(q[2*i+1]*scale), maxIconHeight)
	}
	var bounds image.Rectangle
	for i := range 4 * len(quads) {
		x, y := vertex(&quads[i/4], i%4)
		bounds.Max = image.Pt(max(bounds.Max.X, int(x)), max(bounds.Max.Y, int(y)))
	}
	rasterizer, mask := a.iconCache.rasterizer, &a.iconCache.mask
	rasterizer.Reset(bounds.Dx(), bounds.Dy())
	for i := range quads {
		rasterizer.MoveTo(vertex(&quads[i], 3))
		for corner := range 4 {
			rasterizer.LineTo(vertex(&quads[i], corner))
		}
	}
	*mask = image.Alpha{Pix: mask.Pix[:bounds.Dx()*bounds.Dy()], Stride: bounds.Dx(), Rect: bounds}
	clear(mask.Pix)
	rasterizer.Draw(mask, bounds, image.Opaque, image.Point{})
	return a.addGlyph(bounds, mask, image.Point{}, 0)
}
