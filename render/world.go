package render

import (
	"context"
	"sync/atomic"

	"subtick/game/level"
	"subtick/render/bake"
	"subtick/render/occlusion"
)

// World is a level's render data. Its methods may be called from any goroutine.
type World struct {
	level *level.Level
	// triggerMarkers show the positions of triggers.
	triggerMarkers []staticMesh
	landmarks      []staticMesh
	tiles          tileSet
	baker          *bake.Baker
	tree           *occlusion.Tree
	lowMesh        lowQualityMesh
	highMesh       atomic.Pointer[highQualityMesh] // nil until Prepare(HighQuality) returns
}

// NewWorld builds and lights lv's mesh for LowQuality. It fails only if ctx is canceled.
func NewWorld(ctx context.Context, lv *level.Level) (*World, error) {
	w := &World{level: lv, triggerMarkers: buildTriggerMarkers(lv), landmarks: buildLandmarks(lv.Name), tiles: newTileSet(lv)}
	tree := make(chan *occlusion.Tree, 1)
	go func() { tree <- occlusion.NewTree(w.tiles.faces) }()
	var err error
	if w.baker, err = bake.NewBaker(ctx, lv, w.tiles.faces, w.tiles.computeAlbedos()); err != nil {
		return nil, err
	}
	polygons, err := w.baker.BakeVertices(ctx)
	if err != nil {
		return nil, err
	}
	w.lowMesh, w.tree = newLowQualityMesh(&w.tiles, polygons), <-tree
	return w, nil
}

// Prepare bakes what quality needs, unless w is ready for it. throttle may be nil. It fails only if ctx is canceled.
func (w *World) Prepare(ctx context.Context, quality Quality, throttle bake.Throttle) error {
	if w.IsReadyFor(quality) {
		return nil
	}
	loadNoiseTexture()
	lightmap, err := w.baker.BakeLightmap(ctx, throttle)
	if err == nil {
		w.highMesh.Store(newHighQualityMesh(&w.tiles, lightmap))
	}
	return err
}

// IsReadyFor reports whether w can be drawn at quality.
func (w *World) IsReadyFor(quality Quality) bool {
	return quality == LowQuality || w.highMesh.Load() != nil
}
