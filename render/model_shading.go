package render

import (
	"math"
	"slices"
)

// modelShading is the state that the models of one object share.
type modelShading struct {
	// eye and the unit vector light are in the space that the models are transformed to.
	eye, light vec
	level      lod
	colors     paintColors

	// The current model's transform, and eye and light in its space.
	origin, x, y, z      vec32
	modelEye, modelLight vec32
	// The current mesh's transformed vertices and visible faces. A mesh has fewer faces than vertices.
	vertices    [maxModelVertices]vertex
	faceIndices [maxModelVertices]uint8
}

// The brightness of a face is modelAmbient plus modelDiffuse times N·L, in units of 1/256.
const modelAmbient, modelDiffuse = 0.76 * 256, 0.24 * 256

// addModel adds the faces of m that face s.eye. The axes of t must be perpendicular, and may have any length and
// handedness. Each loop is a function of its own, because together they would not fit in registers.
func (q *quadList) addModel(m *model, t *transform, s *modelShading) {
	if len(m[s.level]) == 0 {
		return
	}
	x, y, z := toVec32(t.x), toVec32(t.y), toVec32(t.z)
	toEye, toLight := toVec32(s.eye.Sub(t.origin)), toVec32(s.light)
	s.origin, s.x, s.y, s.z = toVec32(t.origin), x, y, z
	s.modelEye = vec32{toEye.dot(x) / x.dot(x), toEye.dot(y) / y.dot(y), toEye.dot(z) / z.dot(z)}
	s.modelLight = vec32{toLight.dot(x), toLight.dot(y), toLight.dot(z)}.scaleToLength(modelDiffuse)
	for i := range m[s.level] {
		mesh := &m[s.level][i]
		s.transformVertices(mesh.vertices)
		first, count := len(*q), s.selectFrontFaces(mesh.faces)
		*q = slices.Grow(*q, count)[:first+count]
		s.shadeFaces(mesh.faces, (*q)[first:])
	}
}

func (s *modelShading) transformVertices(vertices []vec32) {
	out := s.vertices[:len(vertices)]
	for i, v := range vertices {
		p := &out[i].position
		p.x = s.origin.x + s.x.x*v.x + s.y.x*v.y + s.z.x*v.z
		p.y = s.origin.y + s.x.y*v.x + s.y.y*v.y + s.z.y*v.z
		p.z = s.origin.z + s.x.z*v.x + s.y.z*v.y + s.z.z*v.z
	}
}

// selectFrontFaces fills s.faceIndices. Whether a face is visible is unpredictable, so it has no branch.
func (s *modelShading) selectFrontFaces(faces []modelFace) (count int) {
	eye := s.modelEye
	for i := range faces {
		face := &faces[i]
		s.faceIndices[count&(maxModelVertices-1)] = uint8(i)
		count += int(math.Float32bits(face.planeDistance-face.normal.dot(eye)) >> 31)
	}
	return count
}

// shadeFaces sets a quad for each face in s.faceIndices.
func (s *modelShading) shadeFaces(faces []modelFace, quads quadList) {
	light := s.modelLight
	for i := range quads {
		quad, face := &quads[i], &faces[s.faceIndices[i&(maxModelVertices-1)]]
		quad[0], quad[1] = s.vertices[face.corners[0]%maxModelVertices], s.vertices[face.corners[1]%maxModelVertices]
		quad[2], quad[3] = s.vertices[face.corners[2]%maxModelVertices], s.vertices[face.corners[3]%maxModelVertices]
		color, brightness := s.colors[face.paint], uint32(int32(modelAmbient+face.normal.dot(light)))
		start, end := color.scale(brightness-uint32(face.startDarkening)), color.scale(brightness)
		start.storeIn(&quad[0].color)
		start.storeIn(&quad[1].color)
		end.storeIn(&quad[2].color)
		end.storeIn(&quad[3].color)
	}
}
