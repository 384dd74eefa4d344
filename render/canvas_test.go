package render

import (
	"image"
	"image/draw"
	"strconv"
	"testing"
)

// drawGlyphQuads composites c's glyph quads on the CPU.
func drawGlyphQuads(c *Canvas) *image.Alpha {
	result := image.NewAlpha(image.Rect(0, 0, c.width, c.height))
	for _, q := range c.glyphs {
		rect := image.Rect(int(q[0].position.X), int(q[0].position.Y), int(q[2].position.X), int(q[2].position.Y))
		draw.Draw(result, rect, c.atlas.bitmap, image.Pt(int(q[0].u), int(q[0].v)), draw.Over)
	}
	return result
}

func TestDrawText_CachedLineMatchesItsGlyphs(t *testing.T) {
	var whole, separate Canvas
	resetCount := 0
	// The text changes in every frame, so the cache fills and reuses its pixels.
	for frame := range 2*maxCachedLines + 100 {
		text, size := "fj Tÿ_"+strconv.Itoa(frame), float32(5+frame%(maxCachedTextSize-4))
		whole.Reset(200, 40)
		if len(whole.atlas.lineCache.lines) == 0 {
			resetCount++
		}
		width := whole.DrawText(5, 5, size, BoldFont, skyColor, text)
		if frame%41 != 0 {
			continue
		}
		separate.Reset(200, 40)
		x := float32(5)
		for _, r := range text {
			x += separate.DrawText(x, 5, size, BoldFont, skyColor, string(r))
		}
		if len(whole.glyphs) != 1 || width != x-5 || whole.ElementCount() != separate.ElementCount() {
			t.Fatalf("DrawText(%q) = %v px and %d glyphs in %d quads, expected %v px and %d glyphs in 1", text, width, whole.ElementCount(), len(whole.glyphs), x-5, separate.ElementCount())
		}
		got, expected := drawGlyphQuads(&whole), drawGlyphQuads(&separate)
		for i := range got.Pix {
			if difference := int(got.Pix[i]) - int(expected.Pix[i]); max(difference, -difference) > 1 {
				t.Fatalf("DrawText(%q) at size %v: alpha of pixel %d = %d, expected %d", text, size, i, got.Pix[i], expected.Pix[i])
			}
		}
	}
	if resetCount < 3 {
		t.Errorf("the line cache was empty in %d frames, expected at least 3", resetCount)
	}
}

func TestCanvas_NewLinesAndIconsDoNotAllocate(t *testing.T) {
	var c Canvas
	texts, icon := make([]string, 3*maxCachedLines), []IconQuad{{0, 0, 4, 0, 4, 4, 0, 4}}
	for i := range texts {
		texts[i] = strconv.Itoa(i)
	}
	scale := float32(1)
	// The warm-up run rasterizes the digits.
	if got := testing.AllocsPerRun(1, func() {
		for i, text := range texts {
			c.Reset(200, 40)
			if c.DrawText(0, 0, 13, RegularFont, skyColor, text); i%100 == 0 {
				scale += 0.25
				c.DrawIcon(0, 0, icon, scale, skyColor)
			}
		}
	}); got != 0 {
		t.Errorf("%d frames with new text allocate %v times, expected 0", len(texts), got)
	}
}

func TestDrawIcon_FillsUnionOfQuads(t *testing.T) {
	var c Canvas
	c.Reset(40, 40)
	c.DrawIcon(10, 20, []IconQuad{{0, 0, 4, 0, 4, 2, 0, 2}, {2, 1, 6, 1, 6, 3, 2, 3}}, 2, skyColor)
	drawn := drawGlyphQuads(&c)
	for i, alpha := range drawn.Pix {
		p, expected := image.Pt(i%40, i/40), uint8(0)
		if p.In(image.Rect(10, 20, 18, 24)) || p.In(image.Rect(14, 22, 22, 26)) {
			expected = 0xff
		}
		if alpha != expected {
			t.Fatalf("DrawIcon: alpha at %v = %d, expected %d", p, alpha, expected)
		}
	}
}
