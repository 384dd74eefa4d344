//go:build cgo

package render

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"subtick/game/level"
)

// drawLevelTriangles draws a range of the bound index buffer in the pipeline state of surface. Sky faces write
// only depth, and liquids are translucent and double-sided.
func drawLevelTriangles(r indexRange, surface level.SurfaceType) (drawCalls int) {
	if r.isEmpty() {
		return 0
	}
	gl.DepthRange(0, 1)
	gl.DepthMask(surface != level.Liquid)
	setCapability(gl.BLEND, surface == level.Liquid)
	setCapability(gl.CULL_FACE, surface != level.Liquid)
	defer gl.Disable(gl.CULL_FACE)
	switch surface {
	case level.Sky:
		gl.ColorMask(false, false, false, false)
		defer gl.ColorMask(true, true, true, true)
	case level.Liquid:
		gl.BlendFunc(gl.CONSTANT_ALPHA, gl.ONE_MINUS_CONSTANT_ALPHA)
		defer setAlphaBlending()
	}
	gl.DrawElementsWithOffset(gl.TRIANGLES, int32(r.end-r.first), gl.UNSIGNED_INT, uintptr(4*r.first))
	return 1
}

func setCapability(capability uint32, enabled bool) {
	if enabled {
		gl.Enable(capability)
	} else {
		gl.Disable(capability)
	}
}

// setAlphaBlending selects source-over blending that keeps destination alpha at 1, because some compositors treat
// lower values as window transparency.
func setAlphaBlending() {
	gl.BlendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ONE, gl.ONE_MINUS_SRC_ALPHA)
}
