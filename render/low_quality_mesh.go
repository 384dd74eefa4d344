package render

import (
	"subtick/game/level"
	"subtick/render/bake"
)

// lowQualityVertex is the input of world_low.vert.
type lowQualityVertex struct {
	// position is in world space in a lowQualityMesh. After a faceClipper it is the X, Y and W of clip space.
	position, color vec32
	u, v            float32 // pattern coordinates
}

// lowQualityMesh is a level as convex polygons, with its lighting in the vertex colors.
type lowQualityMesh struct {
	indexedMesh[lowQualityVertex]
	surfaceRanges [numSurfaceTypes]indexRange
	// Polygon i is vertices[firstVertex[i]:firstVertex[i+1]]. Likewise, firstPolygon gives each tile's polygons.
	firstVertex, firstPolygon []int32
}

// emissiveLight is the light on an emissive material. world_high.frag has the same value.
var emissiveLight = vec{X: 1.25, Y: 1.25, Z: 1.25}

func newLowQualityMesh(tiles *tileSet, litPolygons [][]bake.LitPolygon) lowQualityMesh {
	m := lowQualityMesh{firstVertex: []int32{0}, firstPolygon: []int32{0}}
	for i, face := range tiles.faces {
		mapping, parts, n := tiles.mappings[i], litPolygons[i], face.Normal
		isLit := !mapping.emissive && face.Surface != level.Sky
		if !isLit {
			parts = []bake.LitPolygon{{Points: face.Points}}
		}
		// Brightness varies with the normal, so that the edge between two shaded faces is visible.
		albedo, shade := decodeSRGB(mapping.color), 0.94+0.06*n.Z+0.1*(n.X*n.X-n.Y*n.Y)
		for _, part := range parts {
			for j := range part.Points {
				light := emissiveLight
				if isLit {
					light = part.Light[j].Scale(shade)
				}
				position := dilateVertex(part.Points, j, n)
				m.vertices = append(m.vertices, lowQualityVertex{toVec32(position), toVec32(toneMap(bake.Modulate(albedo, light))), mapping.u.project(position), mapping.v.project(position)})
			}
			m.firstVertex = append(m.firstVertex, int32(len(m.vertices)))
		}
		m.firstPolygon = append(m.firstPolygon, int32(len(m.firstVertex)-1))
	}
	for surface := range numSurfaceTypes {
		first := len(m.indices)
		for i := range tiles.faces {
			if tiles.faces[i].Surface != surface {
				continue
			}
			for j := m.firstPolygon[i]; j < m.firstPolygon[i+1]; j++ {
				m.addFan(int(m.firstVertex[j]), int(m.firstVertex[j+1]))
			}
		}
		m.surfaceRanges[surface] = indexRange{first, len(m.indices)}
	}
	return m
}
