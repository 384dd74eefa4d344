package render

import "image"

// shelfPacker allocates rectangles from the rows [top, bottom) of the atlas, from left to right in shelves.
type shelfPacker struct {
	top, bottom int
	cursor      image.Point // position of the next rectangle
	shelfBottom int
	isFull      bool
	// dirty is the region that has not been uploaded to the GPU.
	dirty image.Rectangle
}

func newShelfPacker(top, bottom int) shelfPacker {
	return shelfPacker{top: top, bottom: bottom, cursor: image.Pt(0, top), shelfBottom: top}
}

// allocateRect returns a rectangle of size, which must be narrower than the atlas. If there is no space, it sets
// p.isFull and returns false.
func (p *shelfPacker) allocateRect(size image.Point) (image.Rectangle, bool) {
	if p.cursor.X+size.X >= atlasWidth {
		p.cursor = image.Pt(0, p.shelfBottom)
	}
	// The left padding makes empty rectangles consume space too, which bounds the caches.
	rect := image.Rectangle{Max: size}.Add(p.cursor).Add(image.Pt(1, 0))
	if rect.Max.Y >= p.bottom {
		p.isFull = true
		return rect, false
	}
	p.cursor.X, p.shelfBottom = rect.Max.X, max(p.shelfBottom, rect.Max.Y+1)
	p.dirty = p.dirty.Union(rect)
	return rect, true
}

// markAllDirty makes every allocated rectangle dirty.
func (p *shelfPacker) markAllDirty() { p.dirty = image.Rect(0, p.top, atlasWidth, p.shelfBottom) }
