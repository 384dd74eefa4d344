package render

import (
	"math"
	"time"

	"subtick/game"
)

const (
	fallDuration = 520 * time.Millisecond
	// corpseDuration is how long a dead entity is drawn. It shrinks to nothing at the end.
	corpseDuration = 2500 * time.Millisecond
	// maxGroundDistance is how far below an entity its shadow is drawn, and how far its corpse falls.
	maxGroundDistance = 96
	// Each level of detail is used up to this size of a pixel, in level units.
	maxNearPixelSize, maxMiddlePixelSize = 0.6, 1.3
)

var corpseColor = hexColor(0x8a9098)

func (f *drawList) addEntities(scene *game.Scene) {
	f.addObjectives(scene)
	var s modelShading
	for slot := range scene.Entities {
		entity := &scene.Entities[slot]
		if !f.mayEntityBeVisible(slot) {
			continue
		}
		if entity.IsSphere() {
			f.addSphereTarget(entity)
			continue
		}
		color := f.options.Palette.TeamColor(entity.Team)
		if entity.Alive {
			hitboxes := entity.Hitboxes()
			s.setObject(&f.camera, entity.Eye(), color)
			f.addBody(&hitboxes, 1, &s)
			f.addHeldWeapon(entity, scene.Now, scene.FireTime[slot], &s)
			f.addShadow(entity.Pos)
		} else if age := elapsedFraction(scene.Now, scene.DeathTime[slot], corpseDuration); age < 1 {
			scale := 1 - smoothStep(0.85, 1, age)
			corpse := *entity
			corpse.Pos = f.dropCorpse(entity, scene.Now-scene.DeathTime[slot])
			hitboxes := animateDeath(corpse, elapsedFraction(scene.Now, scene.DeathTime[slot], fallDuration), scale)
			// Corpses fade to gray, so that they are not mistaken for targets.
			s.setObject(&f.camera, entity.Eye(), lerpColor(color, corpseColor, 0.3+0.45*smoothStep(0, 0.15, age)))
			f.addBody(&hitboxes, scale, &s)
		}
	}
}

// setObject prepares s for an object at position. The light ignores the level's shadows and is partly
// from the camera, so that players are equally visible everywhere.
func (s *modelShading) setObject(cam *camera, position vec, teamColor Color) {
	s.eye, s.colors = cam.eye, newPaintColors(teamColor)
	s.light = keyLight.MulAdd(cam.forward, -0.7).Normalize()
	s.level = cam.selectLOD(position)
}

// selectLOD returns the level of detail for an object at position.
func (c *camera) selectLOD(position vec) lod {
	switch pixelSize := c.pixelSizeAt(position); {
	case pixelSize < maxNearPixelSize:
		return nearLOD
	case pixelSize < maxMiddlePixelSize:
		return middleLOD
	}
	return farLOD
}

// addBody adds a part of the player model for each of the hitboxes that hit registration tests. scale is the factor
// by which the hitboxes were resized.
func (f *drawList) addBody(hitboxes *[game.NumHitboxes]game.Hitbox, scale float64, s *modelShading) {
	for i := range hitboxes {
		h, part := &hitboxes[i], &bodyParts[i]
		t := transform{h.Center, h.Axes[0].Scale(scale), h.Axes[1].Scale(scale), h.Axes[2].Scale(h.HalfExtents[2] / part.halfLength)}
		f.layers[entityLayer].addModel(part.model, &t, s)
	}
}

// addHeldWeapon adds entity's weapon and its muzzle flash, with the shading of its body. It is not a hitbox, so it
// can move with time.
func (f *drawList) addHeldWeapon(entity *game.Entity, now, fireTime time.Duration, s *modelShading) {
	const magazinePeriod = 900 * time.Millisecond
	forward, right, up := entity.View.Basis()
	m, t := &weaponModels[entity.Weapon], transform{entity.GripPosition(), forward, right.Scale(-1), up}
	remaining, magazineOffset := 1-elapsedFraction(now, fireTime, recoilDuration), 0.0
	switch {
	case entity.Reloading:
		t.x, t.z = rotateAxes(t.x, t.z, 0.35)
		t.y, t.z = rotateAxes(t.y, t.z, 0.5)
		magazineOffset = 2 + 2*math.Sin(2*math.Pi*float64(now%magazinePeriod)/float64(magazinePeriod))
	case entity.Weapon == game.Knife:
		t.x, t.z = rotateAxes(t.x, t.z, -0.4-remaining)
	case remaining > 0:
		recoil := m.recoil * remaining * remaining
		t.origin = t.origin.MulAdd(forward, -0.8*recoil)
		t.x, t.z = rotateAxes(t.x, t.z, 0.07*recoil)
		if age := elapsedFraction(now, fireTime, muzzleFlashDuration); age < 1 {
			f.layers[effectLayer].addMuzzleFlash(&f.camera, t.transformPoint(m.muzzle.Scale(m.worldScale)), t.x, 5, fireTime, age)
		}
	}
	f.addWorldWeapon(m, t, remaining*remaining, magazineOffset, s)
}

// addWeaponModel adds a dropped weapon, with its grip at the origin of t.
func (f *drawList) addWeaponModel(weapon game.WeaponID, t transform) {
	var s modelShading
	s.setObject(&f.camera, t.origin, Color{})
	f.addWorldWeapon(&weaponModels[weapon], t, 0, 0, &s)
}

// addWorldWeapon adds m at its size in the level. Its parts are thinner than the body's, so it uses the next level of
// detail unless it is very close.
func (f *drawList) addWorldWeapon(m *weaponModel, t transform, slideFraction, magazineOffset float64, s *modelShading) {
	const thicknessScale = 1.3 // keeps the weapon visible from the front
	t.x, t.y, t.z = t.x.Scale(m.worldScale), t.y.Scale(m.worldScale*thicknessScale), t.z.Scale(m.worldScale)
	if f.camera.pixelSizeAt(t.origin) > maxNearPixelSize/3 {
		s.level = min(s.level+1, farLOD)
	}
	f.layers[entityLayer].addWeapon(m, &t, slideFraction, magazineOffset, s)
}

// addShadow adds a blob shadow below feet, which shows an entity's ground position and jump height.
func (f *drawList) addShadow(feet vec) {
	const radius = 21
	if f.world == nil {
		return
	}
	if ground := f.world.level.TraceRay(feet.AddZ(1), feet.AddZ(-maxGroundDistance)); ground.Hit() && !ground.StartSolid {
		u, v := computeTangents(ground.Normal)
		f.layers[effectLayer].addStar(f.applyDepthBias(ground.End, ground.Normal), u.Scale(radius), v.Scale(radius), 1,
			withAlpha(sootColor, 0.55*(1-ground.Fraction)), withAlpha(sootColor, 0))
	}
}

// dropCorpse returns the position of entity's corpse, which falls from the point of death.
func (f *drawList) dropCorpse(entity *game.Entity, elapsed time.Duration) vec {
	const gravity = 800
	if f.world == nil {
		return entity.Pos
	}
	drop := min(gravity/2*elapsed.Seconds()*elapsed.Seconds(), maxGroundDistance)
	return f.world.level.TraceRay(entity.Pos.AddZ(1), entity.Pos.AddZ(-drop)).End
}

// animateDeath returns entity's hitboxes as its knees buckle and it falls backward with its arms spread, from upright
// at progress 0 to horizontal at 1, scaled by scale.
func animateDeath(entity game.Entity, progress, scale float64) [game.NumHitboxes]game.Hitbox {
	const halfThickness, buckleDepth, shoulderHalfWidth = 5, 14, 11
	entity.EyeHeight += (game.StandEyeHeight-2-entity.EyeHeight)*progress - buckleDepth*math.Sin(math.Pi*progress)
	entity.View.Pitch, entity.Vel = entity.View.Pitch.Scale(1-progress), entity.Vel.Scale(1-progress)
	entity.OnGround, entity.Reloading = true, false
	hitboxes := entity.Hitboxes()
	forward, right, up := game.ViewAngles{Yaw: entity.View.Yaw}.Basis()
	upright := transform{entity.Pos, forward, right, up}

	for i, side := range [...]float64{-1, 1} {
		joint := entity.Eye().AddZ(-9).MulAdd(right, side*shoulderHalfWidth)
		for bone, spread := range [...]vec{{Y: 0.8 * side, Z: -0.6}, {X: -0.1, Y: 0.5 * side, Z: 0.8 * side}} {
			h := &hitboxes[game.HitboxLeftArm+2*i+bone]
			axis := h.Axes[2].Lerp(upright.transformDirection(spread), smoothStep(0, 0.8, progress)).Normalize()
			u, v := computeTangents(axis)
			h.Axes, h.Center = [...]vec{u, v, axis}, joint.MulAdd(axis, h.HalfExtents[2]-1)
			joint = joint.Lerp(h.Center, 2)
		}
	}

	lying := transform{origin: entity.Pos.AddZ(halfThickness * progress * scale), y: right}
	lying.x, lying.z = rotateAxes(forward, up, progress*progress*math.Pi/2)
	for i := range hitboxes {
		h := &hitboxes[i]
		h.Center = lying.transformPoint(upright.inverseTransformDirection(h.Center.Sub(entity.Pos)))
		for axis := range h.Axes {
			h.Axes[axis] = lying.transformDirection(upright.inverseTransformDirection(h.Axes[axis]))
			h.HalfExtents[axis] *= scale
		}
	}
	return hitboxes
}

// hitboxTransform maps the cube [-1, 1]³ onto a hitbox.
func hitboxTransform(l *game.Hitbox) transform {
	return transform{l.Center, l.Axes[0].Scale(l.HalfExtents[0]), l.Axes[1].Scale(l.HalfExtents[1]), l.Axes[2].Scale(l.HalfExtents[2])}
}

// addHitboxWireframe adds the edges of entity's hitboxes, which are drawn over all other geometry.
func (f *drawList) addHitboxWireframe(entity *game.Entity, pixels float64, color Color) {
	if !entity.Visible {
		return
	}
	if entity.IsSphere() {
		f.addSphereWireframe(entity, pixels, color)
		return
	}
	for _, hitbox := range entity.Hitboxes() {
		b := hitboxTransform(&hitbox)
		for range 3 {
			for _, corner := range [...]vec{{X: 1, Y: 1}, {X: 1, Y: -1}, {X: -1, Y: 1}, {X: -1, Y: -1}} {
				f.layers[wireframeLayer].addRibbon(&f.camera, b.transformPoint(corner.AddZ(-1)), b.transformPoint(corner.AddZ(1)), 0, pixels, color, color)
			}
			b.x, b.y, b.z = b.y, b.z, b.x
		}
	}
}
