// Package ui holds the theme (text styles, colors and icons) that the HUD and the menus share, and a Painter that
// draws in resolution-independent layout units.
package ui

import (
	"math"

	"subtick/render"
)

// The minimum size of Painter.Viewport in layout units, for any window size and aspect ratio.
const (
	MinWidth  = 850
	MinHeight = 480
)

const (
	// maxViewportHeight is the height of the viewport in a large window, in layout units.
	maxViewportHeight = 800
	// maxAspectRatio limits the safe area's width, so that HUD corners stay near the center of an ultrawide
	// screen.
	maxAspectRatio = 2
	safeAreaMargin = 16
)

// The theme colors.
var (
	White   = render.Color{R: 0xf4, G: 0xf6, B: 0xf8, A: 0xff}
	Gray    = render.Color{R: 0xb4, G: 0xbc, B: 0xc8, A: 0xff}
	Muted   = render.Color{R: 0x84, G: 0x8e, B: 0x9c, A: 0xff}
	Accent  = render.Color{R: 0xff, G: 0xc8, B: 0x3c, A: 0xff}
	Success = render.Color{R: 0x78, G: 0xe6, B: 0x8c, A: 0xff}
	Danger  = render.Color{R: 0xff, G: 0x5c, B: 0x54, A: 0xff}

	// LabelBackground is the translucent fill behind in-game text, and PanelBackground the opaque fill of a page.
	LabelBackground = render.Color{R: 0x0c, G: 0x10, B: 0x16, A: 0xc8}
	PanelBackground = render.Color{R: 0x14, G: 0x18, B: 0x20, A: 0xff}
	Black           = render.Color{R: 0x0c, G: 0x0f, B: 0x14, A: 0xff}
	// Highlight is a translucent white that lightens part of a background.
	Highlight = render.Color{R: 0xff, G: 0xff, B: 0xff, A: 0x1c}
)

// Fade returns c with its alpha multiplied by fraction, which is clamped to [0, 1].
func Fade(c render.Color, fraction float32) render.Color {
	c.A = uint8(float32(c.A) * min(max(fraction, 0), 1))
	return c
}

// Lighten moves c a third of the way to white, so that it is legible on LabelBackground.
func Lighten(c render.Color) render.Color {
	lightenChannel := func(v uint8) uint8 { return v + (0xff-v)/3 }
	return render.Color{R: lightenChannel(c.R), G: lightenChannel(c.G), B: lightenChannel(c.B), A: c.A}
}

// Rect is a rectangle in layout units, with the origin at the top left.
type Rect struct{ X, Y, W, H float32 }

// Right returns the x coordinate of b's right edge.
func (b Rect) Right() float32 { return b.X + b.W }

// Bottom returns the y coordinate of b's bottom edge.
func (b Rect) Bottom() float32 { return b.Y + b.H }

// Inset returns b shrunk by dx on the left and right, and by dy on the top and bottom.
func (b Rect) Inset(dx, dy float32) Rect { return Rect{b.X + dx, b.Y + dy, b.W - 2*dx, b.H - 2*dy} }

// Row returns the horizontal strip of height h that starts dy below b's top edge.
func (b Rect) Row(dy, h float32) Rect { return Rect{b.X, b.Y + dy, b.W, h} }

// Column returns the vertical strip of width w that starts dx right of b's left edge.
func (b Rect) Column(dx, w float32) Rect { return Rect{b.X + dx, b.Y, w, b.H} }

// Centered returns a rectangle of size w by h with the same center as b.
func (b Rect) Centered(w, h float32) Rect { return b.Inset((b.W-w)/2, (b.H-h)/2) }

// Contains reports whether p is inside b.
func (b Rect) Contains(p render.Point) bool {
	return p.X >= b.X && p.X < b.Right() && p.Y >= b.Y && p.Y < b.Bottom()
}

// Overlaps reports whether b and other have a common area.
func (b Rect) Overlaps(other Rect) bool {
	return b.X < other.Right() && other.X < b.Right() && b.Y < other.Bottom() && other.Y < b.Bottom()
}

// Painter draws on a canvas in layout units and snaps every edge to a whole pixel. The zero value is ready for
// Begin.
type Painter struct {
	Canvas *render.Canvas
	// Scale is the number of pixels per layout unit.
	Scale float32
	// Viewport covers the whole window. SafeArea is the part that corner-anchored elements stay inside.
	Viewport, SafeArea Rect

	// scratch backs the strings formatted since Begin.
	scratch []byte
}

// Begin starts a frame. It invalidates the strings formatted in the previous frame.
func (p *Painter) Begin(c *render.Canvas) {
	p.scratch = p.scratch[:0]
	width, height := c.Size()
	width, height = max(width, 1), max(height, 1)
	scale := min(max(height/maxViewportHeight, 1), width/MinWidth, height/MinHeight)
	changed := c != p.Canvas || scale != p.Scale
	p.Canvas, p.Scale, p.Viewport = c, scale, Rect{W: width / scale, H: height / scale}
	p.SafeArea = p.Viewport.Centered(min(p.Viewport.W, maxAspectRatio*p.Viewport.H), p.Viewport.H).Inset(safeAreaMargin, safeAreaMargin)
	if changed {
		p.preloadGlyphs()
	}
}

// Round rounds x to the nearest integer, with halves rounded up.
func Round(x float32) float32 { return float32(math.Floor(float64(x) + 0.5)) }

// FillRect fills b. A side of at most 2 units gets the same pixel size at any position, so thin lines look
// uniform.
func (p *Painter) FillRect(b Rect, c render.Color) {
	x, w := p.snapToPixels(b.X, b.W)
	y, h := p.snapToPixels(b.Y, b.H)
	if w > 0 && h > 0 {
		p.Canvas.FillRect(x, y, w, h, c)
	}
}

func (p *Painter) snapToPixels(from, length float32) (start, pixels float32) {
	start = Round(from * p.Scale)
	if length > 0 && length <= 2 {
		return start, max(Round(length*p.Scale), 1)
	}
	return start, Round((from+length)*p.Scale) - start
}

// DrawProgressBar draws a bar that is filled to fraction, which is clamped to [0, 1].
func (p *Painter) DrawProgressBar(b Rect, fraction float32, c render.Color) {
	p.FillRect(b, Highlight)
	p.FillRect(b.Column(0, b.W*min(max(fraction, 0), 1)), c)
}
