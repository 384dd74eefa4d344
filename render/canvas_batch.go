package render

// canvasBatch is two draw calls: shapes, and then the glyphs over them. It holds the end of each in the Canvas's
// lists; they start where the previous batch ends.
type canvasBatch struct{ shapeEnd, glyphEnd int }

// canvasRect is a rectangle on a Canvas.
type canvasRect struct{ left, top, right, bottom float32 }

func (r *canvasRect) overlaps(s *canvasRect) bool {
	return r.top < s.bottom && s.top < r.bottom && r.left < s.right && s.left < r.right
}

// includePoint extends r to contain p. It avoids the built-in min and max, whose NaN handling is slow.
func (r *canvasRect) includePoint(p Point) {
	if p.X < r.left {
		r.left = p.X
	} else if p.X > r.right {
		r.right = p.X
	}
	if p.Y < r.top {
		r.top = p.Y
	} else if p.Y > r.bottom {
		r.bottom = p.Y
	}
}

// maxBatchTextCount bounds the overlap tests for one shape.
const maxBatchTextCount = 64

// addTextBounds records a line of text or an icon in the current batch.
func (c *Canvas) addTextBounds(bounds canvasRect) {
	if bounds.left < bounds.right {
		c.textBounds = append(c.textBounds, bounds)
	}
}

// endBatchBefore ends the current batch if a shape with the given bounds would cover any of its text.
func (c *Canvas) endBatchBefore(shape canvasRect) {
	for i := range c.textBounds {
		if i == maxBatchTextCount || c.textBounds[i].overlaps(&shape) {
			c.batches, c.textBounds = append(c.batches, c.currentBatch()), c.textBounds[:0]
			return
		}
	}
}

func (c *Canvas) currentBatch() canvasBatch { return canvasBatch{len(c.shapes), len(c.glyphs)} }
