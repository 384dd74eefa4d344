//go:build cgo

package render

import (
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"
)

// vertexAttribute describes one vertex field. Its index in the layout is its location in the shader.
type vertexAttribute struct {
	componentCount int32
	componentType  uint32
	normalized     bool
	offset         uintptr
}

// vertexBuffer is a vertex array object and its vertex buffer object.
type vertexBuffer struct{ vao, vbo uint32 }

// newVertexBuffer creates a vertex array with the given layout, whose element buffer is indexBuffer.
func newVertexBuffer(indexBuffer uint32, stride uintptr, layout ...vertexAttribute) vertexBuffer {
	var b vertexBuffer
	gl.GenVertexArrays(1, &b.vao)
	gl.GenBuffers(1, &b.vbo)
	b.bind()
	gl.BindBuffer(gl.ELEMENT_ARRAY_BUFFER, indexBuffer)
	for i, a := range layout {
		gl.VertexAttribPointerWithOffset(uint32(i), a.componentCount, a.componentType, a.normalized, int32(stride), a.offset)
		gl.EnableVertexAttribArray(uint32(i))
	}
	return b
}

func (b *vertexBuffer) bind() {
	gl.BindVertexArray(b.vao)
	gl.BindBuffer(gl.ARRAY_BUFFER, b.vbo)
}

func (b *vertexBuffer) deleteObjects() {
	gl.DeleteVertexArrays(1, &b.vao)
	gl.DeleteBuffers(1, &b.vbo)
}

// meshBuffer holds an indexedMesh: a vertexBuffer with an index buffer of its own.
type meshBuffer[V any] struct {
	vertexBuffer
	indices uint32
}

func newMeshBuffer[V any](layout ...vertexAttribute) (b meshBuffer[V]) {
	var v V
	gl.GenBuffers(1, &b.indices)
	b.vertexBuffer = newVertexBuffer(b.indices, unsafe.Sizeof(v), layout...)
	return b
}

// uploadMesh binds b and replaces its contents.
func (b *meshBuffer[V]) uploadMesh(mesh *indexedMesh[V], usage uint32) {
	b.bind()
	uploadBuffer(gl.ARRAY_BUFFER, mesh.vertices, usage)
	uploadBuffer(gl.ELEMENT_ARRAY_BUFFER, mesh.indices, usage)
}

func (b *meshBuffer[V]) deleteObjects() {
	b.vertexBuffer.deleteObjects()
	gl.DeleteBuffers(1, &b.indices)
}

// uploadBuffer replaces the contents of the buffer bound to target. The driver orphans the old storage, so the
// call does not wait for the GPU.
func uploadBuffer[T any](target uint32, data []T, usage uint32) {
	first := unsafe.SliceData(data)
	gl.BufferData(target, len(data)*int(unsafe.Sizeof(*first)), unsafe.Pointer(first), usage)
}

// newQuadIndices creates the index buffer that triangulates up to maxQuads quads.
func newQuadIndices() (name uint32) {
	indices := make([][6]uint16, maxQuads)
	for i := range indices {
		first := uint16(4 * i)
		indices[i] = [...]uint16{first, first + 1, first + 2, first, first + 2, first + 3}
	}
	gl.GenBuffers(1, &name)
	gl.BindBuffer(gl.ARRAY_BUFFER, name)
	uploadBuffer(gl.ARRAY_BUFFER, indices, gl.STATIC_DRAW)
	return name
}

// drawQuads uploads and draws quads. b's element buffer must come from newQuadIndices.
func drawQuads[T any](b *vertexBuffer, quads [][4]T) {
	b.bind()
	uploadBuffer(gl.ARRAY_BUFFER, quads, gl.STREAM_DRAW)
	gl.DrawElementsWithOffset(gl.TRIANGLES, int32(6*min(len(quads), maxQuads)), gl.UNSIGNED_SHORT, 0)
}

// Texture units. Each texture stays bound to its own, and glyphUnit is active except while another is updated.
const (
	glyphUnit = iota
	lightmapUnit
	noiseUnit
)

// newTexture creates a 2D texture and binds it to the active unit.
func newTexture(minFilter, magFilter int32) (name uint32) {
	gl.GenTextures(1, &name)
	gl.BindTexture(gl.TEXTURE_2D, name)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, minFilter)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, magFilter)
	return name
}

// withTextureUnit calls update with unit active.
func withTextureUnit(unit uint32, update func()) {
	gl.ActiveTexture(gl.TEXTURE0 + unit)
	update()
	gl.ActiveTexture(gl.TEXTURE0 + glyphUnit)
}
