package render

import (
	"image"
	"image/draw"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// Font is a typeface.
type Font uint8

// The fonts. Both have tabular digits.
const (
	RegularFont Font = iota
	BoldFont

	numFonts
)

const (
	atlasWidth, atlasHeight = 2048, 1536
	// glyphRowCount is the height of the part for glyphs and icons. The rest is the lineCache's.
	glyphRowCount = 1024
	// maxTextSize is the maximum text size in pixels. Larger sizes are clamped to it.
	maxTextSize = 320
)

var loadFonts = sync.OnceValue(func() [numFonts]*opentype.Font {
	return [...]*opentype.Font{RegularFont: mustSucceed(opentype.Parse(goregular.TTF)), BoldFont: mustSucceed(opentype.Parse(gobold.TTF))}
})

// mustSucceed panics on err. It is for calls whose only input is embedded data.
func mustSucceed[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// glyph is a character's rectangle in the atlas and its metrics relative to the baseline.
type glyph struct {
	u, v, w, h         uint16
	left, top, advance float32
	cached             bool
}

// newGlyph returns the glyph in rect of the atlas, whose top left corner is at offset from its origin.
func newGlyph(rect image.Rectangle, offset image.Point, advance float32) glyph {
	return glyph{uint16(rect.Min.X), uint16(rect.Min.Y), uint16(rect.Dx()), uint16(rect.Dy()), float32(offset.X), float32(offset.Y), advance, true}
}

// computeBounds returns g's rectangle when its origin is at (x, 0).
func (g *glyph) computeBounds(x float32) image.Rectangle {
	return image.Rect(0, 0, int(g.w), int(g.h)).Add(image.Pt(int(roundHalfUp(x+g.left)), int(g.top)))
}

// fontFace caches the glyphs of one font at one size.
type fontFace struct {
	rasterizer font.Face
	size       int32
	ascii      [utf8.RuneSelf]glyph
	nonASCII   map[rune]*glyph
}

// glyphAtlas packs every glyph and icon in use into one bitmap. When it is full, the next Canvas.Reset clears it.
type glyphAtlas struct {
	bitmap    *image.Alpha
	faces     [numFonts][maxTextSize + 1]*fontFace
	packer    shelfPacker
	lineCache lineCache
	iconCache iconCache
	fallback  fallbackCache
	// scratchGlyph holds the last fallback glyph that lookupGlyph returned.
	scratchGlyph glyph
}

func (a *glyphAtlas) reset() {
	if a.bitmap == nil {
		a.bitmap = image.NewAlpha(image.Rect(0, 0, atlasWidth, atlasHeight))
	}
	clear(a.faces[:])
	clear(a.fallback.glyphs)
	a.packer = newShelfPacker(0, glyphRowCount)
	a.lineCache.reset()
	a.iconCache.reset()
}

func (a *glyphAtlas) lookupFace(f Font, size float32) *fontFace {
	pixels := min(max(int(roundHalfUp(size)), 1), maxTextSize)
	slot := &a.faces[f][pixels]
	if *slot == nil {
		options := opentype.FaceOptions{Size: float64(pixels), DPI: 72, Hinting: font.HintingFull}
		*slot = &fontFace{rasterizer: mustSucceed(opentype.NewFace(loadFonts()[f], &options)), size: int32(pixels), nonASCII: map[rune]*glyph{}}
	}
	return *slot
}

func (a *glyphAtlas) lookupGlyph(f *fontFace, r rune) *glyph {
	if r < utf8.RuneSelf {
		if !f.ascii[r].cached {
			f.ascii[r] = a.rasterizeGlyph(f, r)
		}
		return &f.ascii[r]
	}
	if f.nonASCII[r] == nil {
		var isFallback bool
		if a.scratchGlyph, isFallback = a.lookupFallbackGlyph(f, r); isFallback {
			return &a.scratchGlyph
		}
		f.nonASCII[r] = new(a.rasterizeGlyph(f, r))
	}
	return f.nonASCII[r]
}

// rasterizeGlyph adds r to the atlas. A control character becomes a space, and a missing glyph a box.
func (a *glyphAtlas) rasterizeGlyph(f *fontFace, r rune) glyph {
	if unicode.IsControl(r) {
		r = ' '
	}
	bounds, mask, maskOrigin, advance, _ := f.rasterizer.Glyph(fixed.Point26_6{}, r)
	return a.addGlyph(bounds, mask, maskOrigin, float32(advance.Round()))
}

// addGlyph copies mask, from maskOrigin on, into the atlas. bounds is relative to the glyph's origin.
func (a *glyphAtlas) addGlyph(bounds image.Rectangle, mask image.Image, maskOrigin image.Point, advance float32) glyph {
	rect, ok := a.packer.allocateRect(bounds.Size())
	if !ok || bounds.Empty() {
		rect = image.Rectangle{}
	}
	draw.Draw(a.bitmap, rect, mask, maskOrigin, draw.Src)
	return newGlyph(rect, bounds.Min, advance)
}
