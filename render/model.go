package render

// lod is a level of detail. A model keeps its outline at each level, and loses bevels and small parts.
type lod uint8

const (
	nearLOD lod = iota
	middleLOD
	farLOD

	numLODs
)

// paint is an index into a paintColors table.
type paint uint8

const (
	noPaint paint = iota
	teamPaint
	darkTeamPaint
	lightTeamPaint
	glovePaint
	visorPaint
	whitePaint
	blackPaint
	gunmetalPaint
	steelPaint
	sandPaint
	greenPaint
	amberPaint
	lensPaint

	numPaints
)

// packedColor is a Color with R in the low byte, so that one multiplication scales two channels.
type packedColor uint32

func packColor(c Color) packedColor {
	return packedColor(c.R) | packedColor(c.G)<<8 | packedColor(c.B)<<16 | packedColor(c.A)<<24
}

// scale returns c with its RGB multiplied by brightness/256, for brightness in [0, 256].
func (c packedColor) scale(brightness uint32) packedColor {
	k := packedColor(brightness)
	return (c&0xff00ff*k&0xff00ff00|c&0xff00*k&0xff0000)>>8 | c&0xff000000
}

// storeIn compiles to a single store.
func (c packedColor) storeIn(out *Color) {
	out.R, out.G, out.B, out.A = uint8(c), uint8(c>>8), uint8(c>>16), uint8(c>>24)
}

type paintColors [numPaints]packedColor

var fixedPaintColors = func() (colors paintColors) {
	for p, rgb := range [numPaints]uint32{
		glovePaint: 0x55524f, visorPaint: 0x101824, whitePaint: 0xf4f6f8, blackPaint: 0x2a2f38, gunmetalPaint: 0x66717f,
		steelPaint: 0xc4ced8, sandPaint: 0xd2b484, greenPaint: 0x74945e, amberPaint: 0xffa630, lensPaint: 0x64dcff,
	} {
		colors[p] = packColor(hexColor(rgb))
	}
	return colors
}()

func newPaintColors(teamColor Color) paintColors {
	colors := fixedPaintColors
	colors[teamPaint], colors[darkTeamPaint] = packColor(teamColor), packColor(scaleBrightness(teamColor, 0.6))
	colors[lightTeamPaint] = packColor(lerpColor(teamColor, hexColor(0xffffff), 0.12))
	return colors
}

// section is a rectangular cross-section of a loft. Its width is along Y.
type section struct {
	center               vec
	halfWidth, halfDepth float64
	// paint is that of the faces up to the next section. frontPaint, if set, replaces it on the side of positive
	// depth.
	paint, frontPaint paint
	// maxLOD is the coarsest level that has this section. It does not apply to the first and last sections.
	maxLOD lod
}

// loft is a closed surface through parallel sections. In model space X is forward and Z is up.
type loft struct {
	// vertical selects sections that ascend along Z, with their depth along X. Otherwise they ascend along X, with
	// their depth along Z.
	vertical bool
	// bevel is the corner cut, as a fraction of a section's smaller half extent. 0.6 makes a square a regular octagon.
	bevel float64
	// maxLOD is the coarsest level that has the loft, and maxBevelLOD the coarsest that has its bevel.
	maxLOD, maxBevelLOD lod
	sections            []section
}

// modelFace is a quad of a modelMesh.
type modelFace struct {
	normal        vec32
	planeDistance float32
	corners       [4]uint8
	paint         paint
	// startDarkening is subtracted from the brightness of the first two corners, in units of 1/256.
	startDarkening uint8
}

// maxModelVertices is the most vertices in a modelMesh. It is a power of two, so that an index needs no bounds check.
const maxModelVertices = 64

// modelMesh is a rigid mesh at one level of detail.
type modelMesh struct {
	vertices []vec32
	faces    []modelFace
}

// model is a rigid object at each level of detail, in as many meshes as maxModelVertices requires.
type model [numLODs][]modelMesh

func newModel(lofts ...loft) (m model) {
	for level := range numLODs {
		for i := range lofts {
			if level > lofts[i].maxLOD {
				continue
			}
			if n := len(m[level]); n == 0 || len(m[level][n-1].vertices)+8*len(lofts[i].sections) > maxModelVertices {
				m[level] = append(m[level], modelMesh{})
			}
			m[level][len(m[level])-1].addLoft(&lofts[i], level)
		}
	}
	return m
}

// computeRing returns the corners of s, counterclockwise about the loft's axis. The front side starts at the first.
func (l *loft) computeRing(s *section, level lod) []vec {
	w, d, bevel := s.halfWidth, s.halfDepth, l.bevel*min(s.halfWidth, s.halfDepth)
	points := [][2]float64{{w - bevel, d}, {bevel - w, d}, {-w, d - bevel}, {-w, bevel - d}, {bevel - w, -d}, {w - bevel, -d}, {w, bevel - d}, {w, d - bevel}}
	if l.bevel == 0 || level > l.maxBevelLOD {
		w, d = w-bevel/5, d-bevel/5 // keeps the perimeter, which is proportional to the mean width of the outline
		points = [][2]float64{{w, d}, {-w, d}, {-w, -d}, {w, -d}}
	}
	ring := make([]vec, len(points))
	for i, p := range points {
		ring[i] = s.center.Add(vec{Y: p[0], Z: p[1]})
		if l.vertical {
			ring[i] = s.center.Add(vec{X: p[1], Y: -p[0]})
		}
	}
	return ring
}

func (m *modelMesh) addLoft(l *loft, level lod) {
	const gradientDarkening = 26 // a gradient along each face stands in for ambient occlusion
	var points []vec
	var sections []*section
	for i := range l.sections {
		if s := &l.sections[i]; level <= s.maxLOD || i == 0 || i == len(l.sections)-1 {
			points, sections = append(points, l.computeRing(s, level)...), append(sections, s)
		}
	}
	addFace := func(p paint, startDarkening uint8, a, b, c, d int) {
		normal, first := points[c].Sub(points[a]).Cross(points[d].Sub(points[b])).Normalize(), len(m.vertices)
		// The lower diagonal defines the plane, so that a slightly twisted quad is culled late and leaves no gap.
		m.faces = append(m.faces, modelFace{
			toVec32(normal), float32(min(normal.Dot(points[a]), normal.Dot(points[b]))),
			[...]uint8{uint8(first + a), uint8(first + b), uint8(first + c), uint8(first + d)}, p, startDarkening,
		})
	}
	n, last := len(points)/len(sections), len(sections)-1
	for i := range n/2 - 1 {
		addFace(sections[0].paint, 0, n-1-i, n-2-i, i+1, i)
		addFace(sections[last-1].paint, 0, last*n+i, last*n+i+1, last*n+n-2-i, last*n+n-1-i)
	}
	for k, s := range sections[:last] {
		for i := range n {
			p := s.paint
			if isFront := i == 0 || n == 8 && (i == 1 || i == 7); isFront && s.frontPaint != noPaint {
				p = s.frontPaint
			}
			addFace(p, gradientDarkening, k*n+i, k*n+(i+1)%n, (k+1)*n+(i+1)%n, (k+1)*n+i)
		}
	}
	for _, p := range points {
		m.vertices = append(m.vertices, toVec32(p))
	}
}
