package render

import (
	"github.com/go-gl/mathgl/mgl32"

	"subtick/game"
	"subtick/game/level"
	"subtick/render/occlusion"
)

// layer identifies a list of quads that is drawn in one call.
type layer uint8

const (
	viewModelLayer layer = iota
	entityLayer
	skyLayer
	effectLayer
	muzzleFlashLayer
	wireframeLayer

	numLayers
)

// space identifies the view-projection matrix that a layer uses.
type space uint8

const (
	worldSpace space = iota
	skySpace
	viewModelSpace

	numSpaces
)

// drawList is the geometry of one frame, built without OpenGL calls. Its slices are reused, so build does not
// allocate.
type drawList struct {
	world    *World
	options  Options
	camera   camera
	matrices [numSpaces]mgl32.Mat4

	// cullsOccluded enables occlusion culling at low quality, which puts the visible faces in levelMeshes by surface
	// type.
	cullsOccluded bool
	levelMeshes   [numSurfaceTypes]indexedMesh[lowQualityVertex]
	layers        [numLayers]quadList
	visibility    visibility
}

// setWorld resets the list and preallocates its slices, so that they rarely grow. w may be nil.
func (f *drawList) setWorld(w *World) {
	const initialCapacity = 2048
	*f = drawList{world: w, options: f.options, cullsOccluded: f.cullsOccluded}
	if w != nil {
		f.visibility.culler = occlusion.NewCuller(w.tree)
	}
	for i := range f.layers {
		f.layers[i] = make(quadList, 0, initialCapacity)
	}
	for i := range f.levelMeshes {
		f.levelMeshes[i] = indexedMesh[lowQualityVertex]{make([]lowQualityVertex, 0, 4*initialCapacity), make([]uint32, 0, 8*initialCapacity)}
	}
}

func (f *drawList) build(scene *game.Scene, o Options) {
	if f.world != nil && !f.world.IsReadyFor(o.Quality) {
		o.Quality = LowQuality
	}
	f.options = o
	forward, right, up := o.CameraAngles(scene).Basis()
	f.camera = newCamera(scene.Eye, forward, right, up, o.tanHalfFOV(scene.Magnification), o)
	f.matrices[worldSpace], f.matrices[skySpace] = f.camera.viewProjection(scene.Eye), f.camera.viewProjection(vec{})
	for i := range f.layers {
		f.layers[i] = f.layers[i][:0]
	}

	f.cullOccluded(scene)
	f.addSky()
	f.addViewModel(scene)
	f.addEntities(scene)
	f.addProtectionRings(scene)
	f.addDecals(scene)
	if f.world != nil {
		f.layers[effectLayer].addVisibleMeshes(&f.camera, f.world.triggerMarkers, vec{})
	}
	f.addTracers(scene)
	// The wider wireframe is drawn first, so that both are visible where they coincide.
	f.addHitboxWireframe(&scene.ServerTarget, 3.5, RewoundHitboxColor)
	f.addHitboxWireframe(&scene.ClientTarget, 1.5, DrawnHitboxColor)
}

// getSurfaceRange returns the indices to draw at low quality: of levelMeshes with cullsOccluded, and otherwise of the
// world's mesh.
func (f *drawList) getSurfaceRange(surface level.SurfaceType) indexRange {
	if f.cullsOccluded || f.world == nil {
		return indexRange{0, len(f.levelMeshes[surface].indices)}
	}
	return f.world.lowMesh.surfaceRanges[surface]
}

// hasSkyOccluders reports whether a sky face may occlude level geometry.
func (f *drawList) hasSkyOccluders() bool { return !f.getSurfaceRange(level.Sky).isEmpty() }
