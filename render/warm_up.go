//go:build cgo

package render

// pipelineConfig is what the pipeline states depend on. No options give the zero value.
type pipelineConfig struct {
	quality     Quality
	sampleCount int
	isScaled    bool
}

func newPipelineConfig(o Options) pipelineConfig {
	width, height := o.renderSize()
	return pipelineConfig{o.Quality, max(o.sampleCount(), 1), width != o.Width || height != o.Height}
}

// warmUp draws a degenerate triangle in every pipeline state that a frame with options o can use. Drivers compile a
// shader for each state when it is first used, which would otherwise be a hitch at the first shot, scope or sight of
// water. High quality can drop to low at any time, so its states include those of low.
func (r *Renderer) warmUp(o Options) {
	f := drawList{options: o, cullsOccluded: true}
	for i := range f.layers {
		f.layers[i] = make(quadList, 1)
	}
	for i := range f.levelMeshes {
		f.levelMeshes[i] = indexedMesh[lowQualityVertex]{make([]lowQualityVertex, 1), make([]uint32, 3)}
	}
	for f.options.Quality = range o.Quality + 1 {
		r.target.beginScene(f.options)
		for _, f.options.MaskedWidth = range [...]int{1, 0} { // A scissored clear has a shader of its own.
			r.drawScene(&f)
		}
		r.target.endScene()
	}
}
