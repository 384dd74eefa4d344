package render

import (
	"subtick/game"
	"subtick/render/occlusion"
)

// computeEntityBounds returns a box around everything that is drawn for entity.
func computeEntityBounds(entity *game.Entity) occlusion.Box {
	const (
		halfWidth, headHeight = game.EntityWidth/2 + 2, 12
		muzzleMargin          = 18 // the flash, and the recoil and reload rotations
	)
	center := entity.Pos.AddZ(game.EntityCenterHeight)
	if !entity.Alive || entity.IsSphere() {
		return occlusion.Box{Center: center.AddZ(-maxGroundDistance / 2), HalfExtents: vecXYZ(2*game.EntityRadius, 2*game.EntityRadius, game.EntityRadius+maxGroundDistance/2+headHeight)}
	}
	shadowDepth := float64(halfWidth)
	if !entity.OnGround {
		shadowDepth += maxGroundDistance
	}
	low, high := entity.Pos.Sub(vecXYZ(halfWidth, halfWidth, shadowDepth)), entity.Eye().Add(vecXYZ(halfWidth, halfWidth, headHeight))
	m := &weaponModels[entity.Weapon]
	muzzle := entity.GripPosition().MulAdd(entity.View.Forward(), m.muzzle.X*m.worldScale)
	low = vecXYZ(min(low.X, muzzle.X-muzzleMargin), min(low.Y, muzzle.Y-muzzleMargin), min(low.Z, muzzle.Z-muzzleMargin))
	high = vecXYZ(max(high.X, muzzle.X+muzzleMargin), max(high.Y, muzzle.Y+muzzleMargin), max(high.Z, muzzle.Z+muzzleMargin))
	return occlusion.Box{Center: low.Lerp(high, 0.5), HalfExtents: high.Sub(low).Scale(0.5)}
}

// visibility is the result of culling a frame's entities, and the buffers that culling reuses.
type visibility struct {
	// entityMask has a bit for each slot whose entity may be visible.
	entityMask uint64
	culler     *occlusion.Culler
	clipper    faceClipper
	boxes      [game.MaxPlayers]occlusion.Box
}

func (f *drawList) mayEntityBeVisible(slot int) bool { return f.visibility.entityMask>>slot&1 != 0 }

func (f *drawList) usesCuller() bool {
	return f.cullsOccluded && f.world != nil && f.options.Quality == LowQuality
}

// cullOccluded finds the entities in the frustum. If usesCuller, it then removes those that the level occludes, and
// lists the visible faces.
func (f *drawList) cullOccluded(scene *game.Scene) {
	v, cam := &f.visibility, &f.camera
	v.entityMask = 0
	for slot := range scene.Entities {
		entity := &scene.Entities[slot]
		const maxReach = 4 * game.EntityRadius // a cheap test comes first
		if !entity.Visible || !cam.frustumIntersectsSphere(entity.Pos, maxReach) {
			continue
		}
		if box := computeEntityBounds(entity); cam.frustumIntersectsSphere(box.Center, box.HalfExtents.Len()) {
			v.entityMask, v.boxes[slot] = v.entityMask|1<<slot, box
		}
	}
	for surface := range f.levelMeshes {
		m := &f.levelMeshes[surface]
		m.vertices, m.indices = m.vertices[:0], m.indices[:0]
	}
	if !f.usesCuller() {
		return
	}
	width, height := f.options.renderSize()
	halfWidth, halfHeight := float64(width)/2, float64(height)/2
	v.culler.Cull(occlusion.View{
		Eye: cam.eye, Forward: cam.forward, Right: cam.right.Scale(halfWidth / cam.tanHalfFOVX), Up: cam.up.Scale(halfHeight / cam.tanHalfFOVY),
		Width: width, Height: height, Multisampled: f.options.sampleCount() > 1,
	}, v.boxes[:], v.entityMask)
	v.entityMask = v.culler.VisibleBoxes
	f.addVisibleFaces(width, height)
}

// addVisibleFaces adds the polygons of the culler's faces, each clipped to its visible bounds. The parameters are
// the viewport's size.
func (f *drawList) addVisibleFaces(width, height int) {
	mesh, clipper := &f.world.lowMesh, &f.visibility.clipper
	clipper.setView(&f.matrices[worldSpace], width, height)
	for _, face := range f.visibility.culler.Faces {
		clipper.setRect(face.Bounds)
		out := &f.levelMeshes[f.world.tiles.faces[face.Index].Surface]
		for i := mesh.firstPolygon[face.Index]; i < mesh.firstPolygon[face.Index+1]; i++ {
			clipper.addPolygon(out, mesh.vertices[mesh.firstVertex[i]:mesh.firstVertex[i+1]])
		}
	}
}

// addSky adds the landmarks at high quality, and at low quality the clouds, unless the level hides the whole sky.
func (f *drawList) addSky() {
	q, isLow := &f.layers[skyLayer], f.options.Quality == LowQuality
	switch {
	case !isLow && f.world != nil:
		q.addVisibleMeshes(&f.camera, f.world.landmarks, f.camera.eye)
	case isLow && (!f.usesCuller() || !f.visibility.culler.IsScreenCovered() || f.hasSkyOccluders()):
		q.addVisibleMeshes(&f.camera, skyMeshes, f.camera.eye)
	}
}
