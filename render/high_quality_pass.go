//go:build cgo

package render

import (
	"cmp"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"subtick/game/level"
	"subtick/render/bake"
	"subtick/shaders"
)

// highQualityPass draws the sky and the lightmapped level. The whole mesh stays on the GPU and is drawn every
// frame, which costs the CPU nothing; a depth prepass keeps hidden surfaces from being shaded.
type highQualityPass struct {
	depthProgram, colorProgram, skyProgram program
	eyePosition, pixelToDirection          int32 // uniform locations
	buffer                                 meshBuffer[highQualityVertex]
	skyVertexArray                         uint32 // has no attributes
	lightmap, noise                        uint32
	uploadedMesh                           *highQualityMesh
	skyMatrix                              mgl32.Mat4
}

func (p *highQualityPass) createObjects() error {
	var v highQualityVertex
	gl.GenVertexArrays(1, &p.skyVertexArray)
	p.buffer = newMeshBuffer[highQualityVertex](
		vertexAttribute{3, gl.FLOAT, false, unsafe.Offsetof(v.position)},
		vertexAttribute{4, gl.FLOAT, false, unsafe.Offsetof(v.lightmapCoord)},
		vertexAttribute{4, gl.UNSIGNED_BYTE, true, unsafe.Offsetof(v.color)},
		vertexAttribute{3, gl.FLOAT, false, unsafe.Offsetof(v.normal)},
		vertexAttribute{3, gl.FLOAT, false, unsafe.Offsetof(v.tangent)},
		vertexAttribute{3, gl.FLOAT, false, unsafe.Offsetof(v.bitangent)},
		vertexAttribute{4, gl.FLOAT, false, unsafe.Offsetof(v.patternParams)},
		vertexAttribute{4, gl.FLOAT, false, unsafe.Offsetof(v.chartBounds)})
	withTextureUnit(lightmapUnit, func() { p.lightmap = newTexture(gl.LINEAR, gl.LINEAR) })
	var errs [3]error
	p.depthProgram, errs[0] = newProgram(shaders.WorldDepth)
	p.colorProgram, errs[1] = newProgram(shaders.WorldHigh)
	p.skyProgram, errs[2] = newProgram(shaders.Sky)
	if err := cmp.Or(errs[:]...); err != nil {
		return err
	}
	p.eyePosition, p.pixelToDirection = p.colorProgram.lookupUniform("eyePosition"), p.skyProgram.lookupUniform("pixelToDirection")
	return nil
}

// uploadTexels sets the active unit's texture.
func uploadTexels[T ~[4]uint8](width int, texels []T) {
	gl.TexImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, int32(width), int32(len(texels)/width), 0, gl.RGBA, gl.UNSIGNED_BYTE, unsafe.Pointer(unsafe.SliceData(texels)))
}

func (p *highQualityPass) deleteObjects() {
	p.buffer.deleteObjects()
	gl.DeleteVertexArrays(1, &p.skyVertexArray)
	gl.DeleteTextures(1, &p.lightmap)
	gl.DeleteTextures(1, &p.noise)
	for _, program := range [...]program{p.depthProgram, p.colorProgram, p.skyProgram} {
		gl.DeleteProgram(program.id)
	}
}

// uploadMesh uploads w's high-quality mesh, unless it is already on the GPU. w may be nil.
func (p *highQualityPass) uploadMesh(w *World) {
	var m *highQualityMesh
	if w != nil {
		m = w.highMesh.Load()
	}
	if m == p.uploadedMesh {
		return
	}
	if p.uploadedMesh = m; m == nil {
		m = &highQualityMesh{lightmap: &bake.Lightmap{}}
	}
	p.buffer.uploadMesh(&m.indexedMesh, gl.STATIC_DRAW)
	withTextureUnit(lightmapUnit, func() { uploadTexels(bake.LightmapWidth, m.lightmap.Texels) })
}

// drawLevel draws the sky, and the level if there is one.
func (p *highQualityPass) drawLevel(f *drawList) (drawCalls int) {
	if p.noise == 0 { // created on first use, which is in Renderer.warmUp, so that low quality starts sooner
		withTextureUnit(noiseUnit, func() {
			p.noise = newTexture(gl.LINEAR_MIPMAP_LINEAR, gl.LINEAR)
			uploadTexels(noiseSize, loadNoiseTexture())
			gl.GenerateMipmap(gl.TEXTURE_2D)
		})
	}
	var ranges [numSurfaceTypes]indexRange
	if p.uploadedMesh != nil {
		ranges = p.uploadedMesh.surfaceRanges
	}
	p.buffer.bind()
	// The prepass draws opaque faces as sky faces are drawn: depth only. The sky then fills what is left, and
	// where there are sky faces it is drawn first instead, because they hide what is behind them.
	hasSkyFaces := !ranges[level.Sky].isEmpty()
	if hasSkyFaces {
		drawCalls += p.drawSky(f)
	}
	p.depthProgram.use(&f.matrices[worldSpace])
	drawCalls += drawLevelTriangles(indexRange{ranges[level.Opaque].first, ranges[level.Sky].end}, level.Sky)
	if !hasSkyFaces {
		drawCalls += p.drawSky(f)
	}
	p.colorProgram.use(&f.matrices[worldSpace])
	setVec3Uniform(p.eyePosition, f.camera.eye)
	return drawCalls + drawLevelTriangles(ranges[level.Opaque], level.Opaque) + drawLevelTriangles(ranges[level.Liquid], level.Liquid)
}

// drawSky fills the pixels that are at maximum depth.
func (p *highQualityPass) drawSky(f *drawList) (drawCalls int) {
	cam := &f.camera
	width, height := f.options.renderSize()
	right, up := cam.right.Scale(cam.tanHalfFOVX), cam.up.Scale(cam.tanHalfFOVY)
	p.skyMatrix = mgl32.Mat4FromCols(toVec4(right.Scale(2/float64(width)), 0), toVec4(up.Scale(2/float64(height)), 0), mgl32.Vec4{}, toVec4(cam.forward.Sub(right).Sub(up), 0))
	gl.UseProgram(p.skyProgram.id)
	gl.UniformMatrix4fv(p.pixelToDirection, 1, false, &p.skyMatrix[0])
	gl.DepthRange(1, 1)
	gl.DepthMask(false)
	gl.Disable(gl.BLEND)
	gl.BindVertexArray(p.skyVertexArray)
	gl.DrawArrays(gl.TRIANGLES, 0, 3)
	p.buffer.bind()
	return 1
}
