//go:build cgo

package render

import (
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"subtick/game/level"
	"subtick/shaders"
)

// lowQualityPass draws the level with vertex lighting. The whole mesh stays on the GPU, but a frame with occlusion
// culling uploads and draws only what is visible.
type lowQualityPass struct {
	program        program
	whole, visible meshBuffer[lowQualityVertex]
}

func (p *lowQualityPass) createObjects() (err error) {
	var v lowQualityVertex
	layout := []vertexAttribute{
		{3, gl.FLOAT, false, unsafe.Offsetof(v.position)},
		{3, gl.FLOAT, false, unsafe.Offsetof(v.color)},
		{2, gl.FLOAT, false, unsafe.Offsetof(v.u)},
	}
	p.whole, p.visible = newMeshBuffer[lowQualityVertex](layout...), newMeshBuffer[lowQualityVertex](layout...)
	p.program, err = newProgram(shaders.WorldLow)
	return err
}

func (p *lowQualityPass) deleteObjects() {
	p.whole.deleteObjects()
	p.visible.deleteObjects()
	gl.DeleteProgram(p.program.id)
}

// uploadWorld uploads w's whole mesh. w may be nil.
func (p *lowQualityPass) uploadWorld(w *World) {
	mesh := &indexedMesh[lowQualityVertex]{}
	if w != nil {
		mesh = &w.lowMesh.indexedMesh
	}
	p.whole.uploadMesh(mesh, gl.STATIC_DRAW)
}

// clipSpaceFromXYW completes the positions of a faceClipper with the depth of camera.viewProjection.
var clipSpaceFromXYW = mgl32.Mat4FromRows(mgl32.Vec4{1, 0, 0, 0}, mgl32.Vec4{0, 1, 0, 0}, mgl32.Vec4{0, 0, 1, -2 * nearPlane}, mgl32.Vec4{0, 0, 1, 0})

func (p *lowQualityPass) drawSurfaces(f *drawList, surface level.SurfaceType) (drawCalls int) {
	indices := f.getSurfaceRange(surface)
	switch {
	case indices.isEmpty():
	case f.cullsOccluded:
		p.visible.uploadMesh(&f.levelMeshes[surface], gl.STREAM_DRAW)
		p.program.use(&clipSpaceFromXYW)
	default:
		p.whole.bind()
		p.program.use(&f.matrices[worldSpace])
	}
	return drawLevelTriangles(indices, surface)
}
