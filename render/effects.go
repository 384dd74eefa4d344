package render

import (
	"time"

	"subtick/game"
)

const (
	tracerDuration = 130 * time.Millisecond
	impactDuration = 320 * time.Millisecond
	decalDuration  = 12 * time.Second
	// maxFlashOpacity leaves a player visible through the center of a flash.
	maxFlashOpacity = 0.7
)

var (
	sootColor      = hexColor(0x141a24)
	dustColor      = hexColor(0xf4efe4)
	flameColor     = hexColor(0xffa028)
	flameCoreColor = hexColor(0xfffbe0)
	tracerColor    = hexColor(0xffc83c)
	bloodColor     = hexColor(0xc81428)
)

// applyDepthBias offsets p along normal to prevent z-fighting. The offset grows with squared distance, as depth
// precision falls.
func (f *drawList) applyDepthBias(p, normal vec) vec {
	to := p.Sub(f.camera.eye)
	return p.MulAdd(normal, 0.1+to.Dot(to)*1e-7)
}

// addDecals adds the bullet holes, and the impact effect of each new one.
func (f *drawList) addDecals(scene *game.Scene) {
	// A hole covers less than two pixels beyond maxHolePixelSize.
	const maxHolePixelSize, effectRadius = 1.6, 24
	cam := &f.camera
	for i := range scene.Decals {
		decal := &scene.Decals[i]
		age := elapsedFraction(scene.Now, decal.StartTime, decalDuration)
		if age == 1 || cam.eye.Sub(decal.Pos).Dot(decal.Normal) <= 0 || !cam.frustumIntersectsSphere(decal.Pos, effectRadius) {
			continue
		}
		if pixelSize := cam.pixelSizeAt(decal.Pos); pixelSize < maxHolePixelSize {
			f.addBulletHole(decal, 1-smoothStep(0.8, 1, age), pixelSize)
		}
		if age := elapsedFraction(scene.Now, decal.StartTime, impactDuration); age < 1 {
			f.addImpact(decal.Pos, decal.Normal, decal.StartTime, age, &surfaceImpact)
		}
	}
}

// addBulletHole adds a hole, and from nearby a ring of soot and a chipped crater around it.
func (f *drawList) addBulletHole(decal *game.Decal, opacity, pixelSize float64) {
	const radius = 1.5
	q, position := &f.layers[effectLayer], f.applyDepthBias(decal.Pos, decal.Normal)
	// A disc of a few pixels is a diamond. A larger one is an octagon, with notches if innerRadius is less than 1.
	addDisc := func(u, v vec, innerRadius float32, core, rim Color) {
		if pixelSize < radius/8 {
			q.addStar(position, u.Scale(0.85), v.Scale(0.85), innerRadius, core, rim)
		} else {
			q.addQuad(toVec32(position.Add(u)), toVec32(position.Add(v)), toVec32(position.Sub(u)), toVec32(position.Sub(v)), rim, rim)
		}
	}
	u, v := computeTangents(decal.Normal)
	u, v = u.Scale(radius), v.Scale(radius)
	hole := withAlpha(sootColor, 0.9*opacity)
	if pixelSize < radius/4 {
		u, v = rotateAxes(u, v, randomAngle(decal.StartTime))
		q.addStar(position, u.Scale(2.2), v.Scale(2.1), 1, hole, withAlpha(sootColor, 0))
		addDisc(u.Add(v).Scale(0.9), u.Sub(v).Scale(0.82), 0.9, withAlpha(dustColor, 0.2*opacity), withAlpha(dustColor, 0.3*opacity))
		u, v = u.Scale(0.8), v.Scale(0.8)
	}
	addDisc(u, v, 1, withAlpha(sootColor, opacity), hole)
}

// impactStyle is the appearance of an impact effect.
type impactStyle struct {
	flash, cloud, particleHead, particleTail Color
	// cloudOffset is where the cloud starts, along the normal. It drifts on by as much again.
	cloudOffset float64
}

var (
	surfaceImpact = impactStyle{flameColor, hexColor(0xb8ab98), flameCoreColor, flameColor, 5}
	// The cloud is behind the player, so that the depth test keeps the player in full view.
	playerImpact = impactStyle{hexColor(0xffffff), hexColor(0x80081c), hexColor(0xffd0d0), bloodColor, -12}
)

// addImpact adds a short flash, a cloud that drifts along normal, and particles on ballistic paths. age is in [0, 1),
// and startTime seeds the particles' directions.
func (f *drawList) addImpact(position, normal vec, startTime time.Duration, age float64, style *impactStyle) {
	const flashEnd, maxCloudOpacity, goldenAngle = 0.2, 0.45, 2.4
	q, cam := &f.layers[effectLayer], &f.camera
	// The effect shrinks near the camera, so that it cannot cover the view.
	scale := min(position.Sub(cam.eye).Len()*cam.tanHalfFOVY/60, 1)
	travel := scale * (1 - (1-age)*(1-age))
	radius := 4*scale + 7*travel
	q.addStar(position.MulAdd(normal, style.cloudOffset*(1+travel)), cam.right.Scale(radius), cam.up.Scale(radius), 1, withAlpha(style.cloud, maxCloudOpacity*(1-age*age)), withAlpha(style.cloud, 0))
	if age < flashEnd {
		u, v := rotateAxes(cam.right.Scale(4*scale), cam.up.Scale(4*scale), randomAngle(startTime))
		q.addStar(position.MulAdd(normal, 2), u, v, 0.25, withAlpha(flameCoreColor, 0.6*(1-age/flashEnd)), withAlpha(style.flash, 0.3))
	}
	particleCount := 7
	if cam.pixelSizeAt(position) > maxMiddlePixelSize/2 {
		particleCount = 2
	}
	u, v := computeTangents(normal)
	for i := range particleCount {
		side, _ := rotateAxes(u, v, randomAngle(startTime)+goldenAngle*float64(i))
		dir := normal.Scale(0.5+0.25*float64(i%3)).MulAdd(side, 1-0.09*float64(i))
		head := position.MulAdd(dir, 6*scale+16*travel).AddZ(-8 * scale * age * age)
		q.addRibbon(cam, head, head.MulAdd(dir.AddZ(-age), -4.5*scale), 0.45*scale, 1, withAlpha(style.particleHead, maxFlashOpacity*(1-age*age)), withAlpha(style.particleTail, 0.4*(1-age)))
	}
}

// randomAngle returns a pseudorandom angle in radians, derived from startTime.
func randomAngle(startTime time.Duration) float64 { return float64(startTime / time.Millisecond % 44) }

func (f *drawList) addTracers(scene *game.Scene) {
	for i := range scene.Tracers {
		t := &scene.Tracers[i]
		age := elapsedFraction(scene.Now, t.StartTime, impactDuration)
		if age == 1 {
			continue
		}
		dir := t.To.Sub(t.From).Normalize()
		if t.HitPlayer {
			f.addImpact(t.To, dir.Scale(-1), t.StartTime, age, &playerImpact)
		}
		from := t.From
		if t.FirstPerson {
			from = f.viewModelMuzzlePosition(scene, t.From, dir)
		}
		// Shots are hitscan, so the tracer starts at full length and its tail then moves to the impact point.
		if age := elapsedFraction(scene.Now, t.StartTime, tracerDuration); age < 1 {
			f.addStreak(from.Lerp(t.To, age*age), t.To, withAlpha(flameCoreColor, maxFlashOpacity*(1-age)), withAlpha(tracerColor, 0.6*(1-age)))
		}
	}
}

// addStreak adds a thin line. It is split at its closest point to the camera, where its world-space width is
// smallest.
func (f *drawList) addStreak(tail, head vec, tailColor, headColor Color) {
	const width, minPixels = 0.25, 1.6
	path := head.Sub(tail)
	fraction := min(max(f.camera.eye.Sub(tail).Dot(path)/(path.Dot(path)+1e-9), 0), 1)
	closest, color := tail.MulAdd(path, fraction), lerpColor(tailColor, headColor, fraction)
	f.layers[effectLayer].addRibbon(&f.camera, tail, closest, width, minPixels, tailColor, color)
	f.layers[effectLayer].addRibbon(&f.camera, closest, head, width, minPixels, color, headColor)
}

// addMuzzleFlash adds a billboarded star at position, and a jet along the unit vector dir. age is in [0, 1).
func (q *quadList) addMuzzleFlash(cam *camera, position, dir vec, radius float64, startTime time.Duration, age float64) {
	radius *= 1 - 0.4*age
	core, rim := withAlpha(flameCoreColor, maxFlashOpacity), withAlpha(flameColor, 0.3)
	side := dir.Cross(position.Sub(cam.eye)).Normalize().Scale(radius * 0.4)
	middle := position.MulAdd(dir, radius*0.6)
	*q = append(*q, [4]vertex{
		{toVec32(position), rim}, {toVec32(middle.Add(side)), rim}, {toVec32(position.MulAdd(dir, radius*2.4)), withAlpha(tracerColor, 0.6)}, {toVec32(middle.Sub(side)), rim},
	})
	u, v := rotateAxes(cam.right.Scale(radius), cam.up.Scale(radius), randomAngle(startTime))
	q.addStar(position, u, v, 0.38, core, rim)
}
