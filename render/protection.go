package render

import (
	"math"

	"subtick/game"
)

// ProtectionColor marks spawn protection.
var ProtectionColor = hexColor(0x5ae6ff)

var ringSegmentCounts = [numLODs]int{nearLOD: 16, middleLOD: 8, farLOD: 5}

// addProtectionRings surrounds each entity that has spawn protection with horizontal rings.
func (f *drawList) addProtectionRings(scene *game.Scene) {
	const ringCount, radius, width, minPixels = 5, 24, 1.5, 1
	for slot := range scene.Entities {
		entity := &scene.Entities[slot]
		if !entity.Protected || !f.mayEntityBeVisible(slot) {
			continue
		}
		u, v, segmentCount := vec{X: radius}, vec{Y: radius}, ringSegmentCounts[f.camera.selectLOD(entity.Pos)]
		for range segmentCount {
			from := entity.Pos.Add(u)
			u, v = rotateAxes(u, v, 2*math.Pi/float64(segmentCount))
			for ring := range ringCount {
				height := 4 + (entity.EyeHeight+6)*float64(ring)/(ringCount-1)
				f.layers[effectLayer].addRibbon(&f.camera, from.AddZ(height), entity.Pos.Add(u).AddZ(height), width, minPixels, ProtectionColor, ProtectionColor)
			}
		}
	}
}
