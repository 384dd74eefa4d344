package render

import (
	"subtick/render/bake"
	"subtick/render/polygon"
)

// indexRange is a half-open range of an index array.
type indexRange struct{ first, end int }

func (r indexRange) isEmpty() bool { return r.first == r.end }

// indexedMesh is a triangle list.
type indexedMesh[V any] struct {
	vertices []V
	indices  []uint32
}

// addFan triangulates the convex polygon vertices[first:end].
func (m *indexedMesh[V]) addFan(first, end int) {
	for i := first + 2; i < end; i++ {
		m.indices = append(m.indices, uint32(first), uint32(i-1), uint32(i))
	}
}

// dilateVertex returns points[i] moved outward by a small margin, which closes the pixel cracks that rounding
// opens at T-junctions.
func dilateVertex(points polygon.Polygon, i int, normal vec) vec {
	const margin, minMiter = 0.015, 0.05
	before, after := points.EdgePlane((i+len(points)-1)%len(points), normal).Normal, points.EdgePlane(i, normal).Normal
	return points[i].MulAdd(before.Add(after), -margin/max(1+before.Dot(after), minMiter))
}

// highQualityVertex is the input of world_high.vert.
type highQualityVertex struct {
	position                    vec32
	lightmapCoord, patternCoord [2]float32
	color                       Color // A is 255 if emissive, and otherwise 0
	normal, tangent, bitangent  vec32
	patternParams, chartBounds  [4]float32
}

// highQualityMesh is a level with its lightmap.
type highQualityMesh struct {
	indexedMesh[highQualityVertex]
	surfaceRanges [numSurfaceTypes]indexRange
	lightmap      *bake.Lightmap
}

func newHighQualityMesh(tiles *tileSet, lightmap *bake.Lightmap) *highQualityMesh {
	m := &highQualityMesh{lightmap: lightmap}
	for surface := range numSurfaceTypes {
		first := len(m.indices)
		for i, face := range tiles.faces {
			if face.Surface != surface {
				continue
			}
			mapping := tiles.mappings[i]
			v := newHighQualityVertex(mapping, face.Normal)
			v.chartBounds = lightmap.ChartBounds(i)
			for j := range face.Points {
				position := dilateVertex(face.Points, j, face.Normal)
				x, y := lightmap.TexelCoords(i, position)
				v.position, v.lightmapCoord = toVec32(position), [...]float32{float32(x), float32(y)}
				v.patternCoord = [...]float32{mapping.u.project(position), mapping.v.project(position)}
				m.vertices = append(m.vertices, v)
			}
			m.addFan(len(m.vertices)-len(face.Points), len(m.vertices))
		}
		m.surfaceRanges[surface] = indexRange{first, len(m.indices)}
	}
	return m
}

// newHighQualityVertex returns the attributes that are constant over a face.
func newHighQualityVertex(m *materialMapping, normal vec) highQualityVertex {
	v := highQualityVertex{color: withAlpha(m.color, 0), normal: toVec32(normal)}
	if m.emissive {
		v.color = m.color
	}
	// An axis without joints is in the middle of one very large tile.
	const unboundedTileSize = 1 << 14
	tangent := m.u.axis.MulAdd(normal, -m.u.axis.Dot(normal))
	bitangent, tileHeight := normal.Cross(tangent).Normalize(), float64(unboundedTileSize)
	if slope := m.v.axis.Dot(bitangent); slope != 0 {
		bitangent, tileHeight = bitangent.Scale(slope).Normalize(), 0.5/max(slope, -slope)
	}
	v.tangent, v.bitangent = toVec32(tangent.Normalize()), toVec32(bitangent)
	v.patternParams = [...]float32{float32(0.5 / tangent.Len()), float32(tileHeight), float32(m.pattern.jointWidth), float32(m.pattern.finish)}
	return v
}
