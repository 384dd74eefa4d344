package render

import "image"

// GlyphRequest identifies a character that the built-in fonts lack.
type GlyphRequest struct {
	Rune rune
	// Size is the em size in pixels.
	Size int32
}

// FallbackGlyph is the answer to a GlyphRequest.
type FallbackGlyph struct {
	GlyphRequest
	// Mask is nil if no font has the character. Its bounds are relative to the origin on the baseline.
	Mask    *image.Alpha
	Advance float32
}

// GlyphFallback connects a Canvas to a goroutine that rasterizes glyphs from other fonts. The Canvas never blocks on it.
type GlyphFallback struct {
	Requests chan<- GlyphRequest
	Glyphs   <-chan FallbackGlyph
}

const (
	// maxFallbackGlyphs bounds fallbackCache.glyphs, so that the map never grows. Beyond it the atlas is reset.
	maxFallbackGlyphs = 2048
	// maxGlyphsPerFrame bounds the copies into the atlas in one Canvas.Reset.
	maxGlyphsPerFrame = 32
)

// fallbackCache holds the requested glyphs. One that has not arrived is blank and one em wide.
type fallbackCache struct {
	GlyphFallback
	glyphs map[GlyphRequest]fallbackEntry
}

type fallbackEntry struct {
	glyph
	isMissing bool
}

// SetGlyphFallback makes c request the characters that the built-in fonts lack. They appear in a later frame.
func (c *Canvas) SetGlyphFallback(fallback GlyphFallback) {
	c.atlas.fallback = fallbackCache{fallback, make(map[GlyphRequest]fallbackEntry, 2*maxFallbackGlyphs)}
}

// lookupFallbackGlyph returns the glyph of r from the fallback. It returns false if f should draw r: f has it, there
// is no fallback, or no font has it.
func (a *glyphAtlas) lookupFallbackGlyph(f *fontFace, r rune) (glyph, bool) {
	cache, request := &a.fallback, GlyphRequest{r, f.size}
	if entry, isRequested := cache.glyphs[request]; isRequested {
		return entry.glyph, !entry.isMissing
	}
	if _, isBuiltIn := f.rasterizer.GlyphAdvance(r); isBuiltIn || cache.Requests == nil {
		return glyph{}, false
	}
	placeholder := glyph{advance: float32(f.size)}
	if len(cache.glyphs) == maxFallbackGlyphs {
		a.packer.isFull = true
		return placeholder, true
	}
	select {
	case cache.Requests <- request:
		cache.glyphs[request] = fallbackEntry{glyph: placeholder}
	default: // The next frame repeats the request.
	}
	return placeholder, true
}

// receiveFallbackGlyphs adds the glyphs that have arrived, unless the atlas has been reset since their request.
func (a *glyphAtlas) receiveFallbackGlyphs() {
	for range min(len(a.fallback.Glyphs), maxGlyphsPerFrame) {
		received := <-a.fallback.Glyphs
		if _, isRequested := a.fallback.glyphs[received.GlyphRequest]; !isRequested {
			continue
		}
		entry := fallbackEntry{isMissing: received.Mask == nil}
		if !entry.isMissing {
			entry.glyph = a.addGlyph(received.Mask.Rect, received.Mask, received.Mask.Rect.Min, received.Advance)
		}
		a.fallback.glyphs[received.GlyphRequest] = entry
	}
}
