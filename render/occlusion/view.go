package occlusion

import (
	"subtick/game/geom"
)

// View is a perspective camera.
type View struct {
	Eye geom.Vec
	// Forward is the unit view direction. Right and Up are scaled by the focal length, in pixels.
	Forward, Right, Up geom.Vec
	// Width and Height are the viewport's, in pixels.
	Width, Height int
	// Multisampled is false if a pixel's only sample is at its center. What lies between the centers is then not
	// visible.
	Multisampled bool
}

// minDepth is the distance of the near clipping plane. It only keeps the projection finite.
const minDepth = 1.0 / 16

// projector maps level geometry to the screen.
type projector struct {
	View
	// frustum holds the inward normals of the left, right, bottom and top planes.
	frustum [4]axis
	// axes are Right, Up and Forward.
	axes    [3]axis
	grid    pixelGrid
	center  point
	polygon []point
}

// axis is a direction and its componentwise absolute value, which projects a box's half extents.
type axis struct{ direction, absolute geom.Vec }

func newAxis(v geom.Vec) axis {
	return axis{v, v.Abs()}
}

func (p *projector) setView(v View) {
	p.View, p.axes = v, [...]axis{newAxis(v.Right), newAxis(v.Up), newAxis(v.Forward)}
	p.grid, p.center = newPixelGrid(&v), point{float64(v.Width-1) / 2, float64(v.Height-1) / 2}
	width, height := v.Forward.Scale(float64(v.Width)/2), v.Forward.Scale(float64(v.Height)/2)
	p.frustum = [...]axis{newAxis(width.Add(v.Right)), newAxis(width.Sub(v.Right)), newAxis(height.Add(v.Up)), newAxis(height.Sub(v.Up))}
}

// projectBox returns a rectangle that contains a box's projection. It is empty if the box is outside the frustum.
func (p *projector) projectBox(center, halfExtents *geom.Vec) Rect {
	to := center.Sub(p.Eye)
	depth, depthRadius := to.Dot(p.Forward), halfExtents.Dot(p.axes[2].absolute)
	if depth-depthRadius < minDepth {
		for i := range p.frustum {
			if to.Dot(p.frustum[i].direction)+halfExtents.Dot(p.frustum[i].absolute) < 0 {
				return emptyRect
			}
		}
	}
	near, far := unitsPerPixel/geom.FastMax(depth-depthRadius, minDepth), unitsPerPixel/geom.FastMax(depth+depthRadius, minDepth)
	x, xRadius := to.Dot(p.Right), halfExtents.Dot(p.axes[0].absolute)
	y, yRadius := to.Dot(p.Up), halfExtents.Dot(p.axes[1].absolute)
	centerX, centerY := int64(p.center.x*unitsPerPixel), int64(p.center.y*unitsPerPixel)
	return p.grid.snapExtent(
		centerX+min(int64((x-xRadius)*near), int64((x-xRadius)*far)), centerY+min(int64((y-yRadius)*near), int64((y-yRadius)*far)),
		centerX+max(int64((x+xRadius)*near), int64((x+xRadius)*far)), centerY+max(int64((y+yRadius)*near), int64((y+yRadius)*far)))
}

// projectPolygon returns the projection of the part of a polygon beyond minDepth. It is valid until the next call.
func (p *projector) projectPolygon(points []geom.Vec) []point {
	polygon := p.polygon[:0]
	from := points[len(points)-1].Sub(p.Eye)
	fromDepth := from.Dot(p.Forward)
	for i := range points {
		to := points[i].Sub(p.Eye)
		toDepth := to.Dot(p.Forward)
		if fromDepth > minDepth != (toDepth > minDepth) {
			intersection := from.Lerp(to, (fromDepth-minDepth)/(fromDepth-toDepth))
			polygon = append(polygon, p.projectPoint(intersection, minDepth))
		}
		if toDepth > minDepth {
			polygon = append(polygon, p.projectPoint(to, toDepth))
		}
		from, fromDepth = to, toDepth
	}
	p.polygon = polygon
	return polygon
}

// projectPoint projects an offset from the eye.
func (p *projector) projectPoint(offset geom.Vec, depth float64) point {
	scale := 1 / depth
	return point{p.center.x + offset.Dot(p.Right)*scale, p.center.y + offset.Dot(p.Up)*scale}
}
