package occlusion

import (
	"math/bits"

	"subtick/game/geom"
)

// Box is the bounds of an object that is not in the tree.
type Box struct{ Center, HalfExtents geom.Vec }

// VisibleFace is a face and the screen bounds of its visible parts.
type VisibleFace struct {
	Index  int32
	Bounds Rect
}

// Culler holds the buffers of Cull, so that it does not allocate.
type Culler struct {
	// Faces are the visible faces, from front to back.
	Faces []VisibleFace
	// VisibleBoxes has bit i set if boxes[i] may be visible.
	VisibleBoxes uint64

	tree          *Tree
	boxes         []Box
	listPositions []int32 // by face: its 1-based position in Faces, or 0
	projector     projector
	coverage      coverage
}

// NewCuller returns a Culler for the faces of tree.
func NewCuller(tree *Tree) *Culler {
	return &Culler{
		Faces: make([]VisibleFace, 0, tree.faceCount), tree: tree, listPositions: make([]int32, tree.faceCount),
		projector: projector{polygon: make([]point, 0, initialPolygonCapacity)}, coverage: newCoverage(),
	}
}

// Cull sets c.Faces and c.VisibleBoxes. It tests boxes[i] if boxMask has bit i set.
func (c *Culler) Cull(view View, boxes []Box, boxMask uint64) {
	for _, face := range c.Faces {
		c.listPositions[face.Index] = 0
	}
	c.boxes, c.Faces, c.VisibleBoxes = boxes, c.Faces[:0], 0
	c.projector.setView(view)
	c.coverage.reset(c.projector.grid)
	if len(c.tree.nodes) > 0 {
		c.visitNode(0, boxMask)
	} else {
		c.testBoxes(boxMask)
	}
}

// IsScreenCovered reports whether faces covered every pixel in the last Cull.
func (c *Culler) IsScreenCovered() bool { return len(c.coverage.regions) == 0 }

func (c *Culler) isBoxUncovered(center, halfExtents *geom.Vec) bool {
	return c.coverage.isRectUncovered(c.projector.projectBox(center, halfExtents))
}

// visitNode visits a subtree from front to back. Each box in boxMask is tested just before the first face that
// is not entirely in front of it.
func (c *Culler) visitNode(index int32, boxMask uint64) {
	for {
		n := &c.tree.nodes[index]
		side, sign := 0, -1.0
		if n.plane.SignedDistance(c.projector.Eye) > 0 {
			side, sign = 1, 1
		}
		// The bounds of a node with nothing to test but one child are left to that child's tighter bounds.
		isPassThrough := n.sides[side] == n.sides[side+1] && (n.children[0] == 0 || n.children[1] == 0)
		if !isPassThrough && !c.isBoxUncovered(&n.center, &n.halfExtents) {
			break
		}
		nearMask := uint64(0)
		if boxMask != 0 {
			nearMask = c.selectBoxesOnSide(n, sign, boxMask)
			boxMask &^= nearMask
		}
		if near := n.children[side]; near != 0 {
			c.visitNode(near, nearMask)
		} else if nearMask != 0 {
			c.testBoxes(nearMask)
		}
		for i := n.sides[side]; i < n.sides[side+1]; i++ {
			c.testFragment(&c.tree.fragments[i])
		}
		if index = n.children[1-side]; index == 0 {
			break
		}
	}
	c.testBoxes(boxMask)
}

// selectBoxesOnSide returns the boxes in mask that extend to the side of n's plane that sign selects.
func (c *Culler) selectBoxesOnSide(n *node, sign float64, mask uint64) (selected uint64) {
	absolute := n.plane.Normal.Abs()
	for ; mask != 0; mask &= mask - 1 {
		i := bits.TrailingZeros64(mask)
		if box := &c.boxes[i]; sign*n.plane.SignedDistance(box.Center)+box.HalfExtents.Dot(absolute) > 0 {
			selected |= 1 << i
		}
	}
	return selected
}

func (c *Culler) testBoxes(mask uint64) {
	for ; mask != 0; mask &= mask - 1 {
		if i := bits.TrailingZeros64(mask); c.isBoxUncovered(&c.boxes[i].Center, &c.boxes[i].HalfExtents) {
			c.VisibleBoxes |= 1 << i
		}
	}
}

func (c *Culler) testFragment(f *fragment) {
	polygon := c.projector.projectPolygon(c.tree.points[f.firstPoint:f.endPoint])
	if len(polygon) < 3 {
		return
	}
	visibleBounds := c.coverage.testPolygon(polygon, f.occludes)
	if visibleBounds.isEmpty() {
		return
	}
	if position := c.listPositions[f.face]; position > 0 {
		bounds := &c.Faces[position-1].Bounds
		*bounds = bounds.union(visibleBounds)
		return
	}
	c.Faces = append(c.Faces, VisibleFace{f.face, visibleBounds})
	c.listPositions[f.face] = int32(len(c.Faces))
}
