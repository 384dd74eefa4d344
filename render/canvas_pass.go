//go:build cgo

package render

import (
	"image"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"subtick/shaders"
)

// canvasPass draws the 2D overlay.
type canvasPass struct {
	shapeProgram, textProgram program
	buffer                    vertexBuffer
	texture                   uint32
	uploadedAtlas             *glyphAtlas // the atlas that texture mirrors
	projection                mgl32.Mat4
}

func (p *canvasPass) createObjects(quadIndices uint32) (err error) {
	var c canvasVertex
	p.buffer = newVertexBuffer(quadIndices, unsafe.Sizeof(c),
		vertexAttribute{2, gl.FLOAT, false, unsafe.Offsetof(c.position)},
		vertexAttribute{2, gl.UNSIGNED_SHORT, false, unsafe.Offsetof(c.u)},
		vertexAttribute{4, gl.UNSIGNED_BYTE, true, unsafe.Offsetof(c.color)})
	p.texture = newTexture(gl.NEAREST, gl.NEAREST)
	gl.TexImage2D(gl.TEXTURE_2D, 0, gl.R8, atlasWidth, atlasHeight, 0, gl.RED, gl.UNSIGNED_BYTE, nil)
	if p.shapeProgram, err = newProgram(shaders.CanvasShape); err == nil {
		p.textProgram, err = newProgram(shaders.CanvasText)
	}
	return err
}

func (p *canvasPass) deleteObjects() {
	p.buffer.deleteObjects()
	gl.DeleteTextures(1, &p.texture)
	gl.DeleteProgram(p.shapeProgram.id)
	gl.DeleteProgram(p.textProgram.id)
}

func (p *canvasPass) drawCanvas(c *Canvas) (drawCalls int) {
	if c == nil || c.ElementCount() == 0 {
		return 0
	}
	width, height := c.Size()
	p.projection = mgl32.Ortho2D(0, width, height, 0)
	gl.Enable(gl.BLEND)
	p.uploadDirtyRegions(&c.atlas)
	var start canvasBatch
	for _, end := range c.batches {
		drawCalls += p.drawBatch(c, start, end)
		start = end
	}
	return drawCalls + p.drawBatch(c, start, c.currentBatch())
}

func (p *canvasPass) drawBatch(c *Canvas, start, end canvasBatch) (drawCalls int) {
	return p.drawWithProgram(p.shapeProgram, c.shapes[start.shapeEnd:end.shapeEnd]) + p.drawWithProgram(p.textProgram, c.glyphs[start.glyphEnd:end.glyphEnd])
}

func (p *canvasPass) drawWithProgram(program program, quads [][4]canvasVertex) (drawCalls int) {
	if len(quads) == 0 {
		return 0
	}
	program.use(&p.projection)
	drawQuads(&p.buffer, quads)
	return 1
}

// uploadDirtyRegions copies the modified parts of a to the texture.
func (p *canvasPass) uploadDirtyRegions(a *glyphAtlas) {
	for _, packer := range [...]*shelfPacker{&a.packer, &a.lineCache.packer} {
		if p.uploadedAtlas != a {
			packer.markAllDirty()
		}
		if r := packer.dirty; !r.Empty() {
			gl.PixelStorei(gl.UNPACK_ROW_LENGTH, atlasWidth)
			pixels := unsafe.Pointer(&a.bitmap.Pix[a.bitmap.PixOffset(r.Min.X, r.Min.Y)])
			gl.TexSubImage2D(gl.TEXTURE_2D, 0, int32(r.Min.X), int32(r.Min.Y), int32(r.Dx()), int32(r.Dy()), gl.RED, gl.UNSIGNED_BYTE, pixels)
			gl.PixelStorei(gl.UNPACK_ROW_LENGTH, 0)
			packer.dirty = image.Rectangle{}
		}
	}
	p.uploadedAtlas = a
}
