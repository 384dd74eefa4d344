package render

import (
	"image"
	"testing"
)

func TestGlyphFallback_NeverBlocksOrAllocates(t *testing.T) {
	const size, advance = 16, 14
	requests, glyphs := make(chan GlyphRequest, 1), make(chan FallbackGlyph, 1)
	var canvas Canvas
	canvas.SetGlyphFallback(GlyphFallback{requests, glyphs})
	drawFrame := func(text string) (width float32) {
		canvas.Reset(640, 360)
		return canvas.DrawText(0, 0, size, RegularFont, Color{A: 0xff}, text)
	}
	if drawFrame("é"); len(requests) != 0 {
		t.Fatal("DrawText(é) requested a fallback glyph, expected the built-in one")
	}

	const firstHangul, count = 0xac00, 500
	var texts []string
	for i := range count + 1 {
		texts = append(texts, string(rune(firstHangul+i)))
	}
	mask := image.NewAlpha(image.Rect(0, -12, 12, 2))
	allocations := testing.AllocsPerRun(count, func() {
		text := texts[0]
		texts = texts[1:]
		if width := drawFrame(text); width != size || canvas.ElementCount() != 0 {
			t.Errorf("DrawText(%s) before its glyph = %v px and %d elements, expected %d and 0", text, width, canvas.ElementCount(), size)
		}
		glyphs <- FallbackGlyph{<-requests, mask, advance}
		if width := drawFrame(text); width != advance || canvas.ElementCount() != 1 {
			t.Errorf("DrawText(%s) after its glyph = %v px and %d elements, expected %d and 1", text, width, canvas.ElementCount(), advance)
		}
	})
	if allocations != 0 {
		t.Errorf("a new fallback glyph allocates %v times, expected 0", allocations)
	}

	drawFrame("漢字") // The second request finds the queue full.
	glyphs <- FallbackGlyph{GlyphRequest: <-requests}
	if drawFrame("漢字"); canvas.ElementCount() != 1 || len(requests) != 1 {
		t.Errorf("got %d elements and %d requests, expected a box for the missing glyph and a repeated request", canvas.ElementCount(), len(requests))
	}
}
