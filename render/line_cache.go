package render

import (
	"hash/maphash"
	"image"
)

// Only lines within these limits, in pixels, are cached. In larger ones the pixels cost more than the triangles.
const maxCachedTextSize, maxCachedLineWidth = 24, 256

// maxCachedLines bounds lineCache.lines, so that the map never grows.
const maxCachedLines = 1024

// lineCache holds whole lines of text in the atlas, so that each is one quad: a software renderer spends more on a
// small glyph's two triangles than on its pixels. When it is full, the next Canvas.Reset clears it.
type lineCache struct {
	packer shelfPacker
	lines  map[lineKey]textLine
}

// textLine is a line of text as a single glyph, which has cached set unless it must be drawn glyph by glyph.
type textLine struct {
	glyph
	visibleGlyphCount int
}

// lineKey has a hash in place of the text, because callers reuse the memory of their strings.
type lineKey struct {
	face     *fontFace
	textHash uint64
}

var lineHashSeed = maphash.MakeSeed()

func (c *lineCache) reset() {
	if c.lines == nil {
		c.lines = make(map[lineKey]textLine, 2*maxCachedLines)
	}
	clear(c.lines)
	c.packer = newShelfPacker(glyphRowCount, atlasHeight)
}

func (a *glyphAtlas) lookupLine(face *fontFace, text string) textLine {
	if face.size > maxCachedTextSize {
		return textLine{}
	}
	key := lineKey{face, maphash.String(lineHashSeed, text)}
	line, isKnown := a.lineCache.lines[key]
	if isKnown {
		return line
	}
	bounds, advance, isFinal := a.measureLine(face, text)
	if len(a.lineCache.lines) == maxCachedLines {
		a.lineCache.packer.isFull = true
	}
	if !isFinal || a.lineCache.packer.isFull {
		return textLine{}
	}
	if bounds.Dx() <= maxCachedLineWidth && bounds.Dy() <= 2*maxCachedTextSize {
		if rect, ok := a.lineCache.packer.allocateRect(bounds.Size()); ok {
			line = textLine{newGlyph(rect, bounds.Min, advance), a.composeLine(face, text, rect, rect.Min.Sub(bounds.Min))}
		}
	}
	a.lineCache.lines[key] = line
	return line
}

// measureLine returns the bounds of text's glyphs relative to its origin. isFinal is false if a glyph is not in the
// atlas yet.
func (a *glyphAtlas) measureLine(face *fontFace, text string) (bounds image.Rectangle, advance float32, isFinal bool) {
	isFinal = true
	for _, r := range text {
		g := a.lookupGlyph(face, r)
		bounds, advance, isFinal = bounds.Union(g.computeBounds(advance)), advance+g.advance, isFinal && g.cached
	}
	return bounds, advance, isFinal
}

// composeLine fills rect of the bitmap with the glyphs of text, which starts at origin.
func (a *glyphAtlas) composeLine(face *fontFace, text string, rect image.Rectangle, origin image.Point) (visibleGlyphCount int) {
	row := func(x, y, width int) []uint8 { return a.bitmap.Pix[y*atlasWidth+x:][:width] }
	for y := rect.Min.Y; y < rect.Max.Y; y++ {
		clear(row(rect.Min.X, y, rect.Dx()))
	}
	advance := float32(0)
	for _, r := range text {
		g := a.lookupGlyph(face, r)
		corner := g.computeBounds(advance).Min.Add(origin)
		for y := range int(g.h) {
			destination := row(corner.X, corner.Y+y, int(g.w))
			for x, alpha := range row(int(g.u), int(g.v)+y, int(g.w)) {
				destination[x] += uint8(uint(alpha) * uint(0xff-destination[x]) / 0xff)
			}
		}
		advance, visibleGlyphCount = advance+g.advance, visibleGlyphCount+min(int(g.w), 1)
	}
	return visibleGlyphCount
}
