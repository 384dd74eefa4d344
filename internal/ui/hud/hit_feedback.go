package hud

import (
	"math"
	"time"

	"subtick/game"
	"subtick/internal/client"
	"subtick/internal/ui"
	"subtick/render"
)

const (
	hitMarkerDuration       = 250 * time.Millisecond
	damageCounterDuration   = 1200 * time.Millisecond
	damageIndicatorDuration = time.Second
)

// damageCounter sums consecutive confirmed hits on one target, so that a burst shows as one number.
type damageCounter struct {
	hitCount int
	lastHit  client.LogEntry
	damage   int
}

func (c *damageCounter) addNewHits(events *client.EventLog) {
	if events.HitCount < c.hitCount {
		*c = damageCounter{} // A new session has started.
	}
	for i := min(events.HitCount-c.hitCount, len(events.HitsDealt)) - 1; i >= 0; i-- {
		hit := &events.HitsDealt[i]
		if hit.Target != c.lastHit.Target || hit.Time-c.lastHit.Time > damageCounterDuration || c.damage >= game.MaxHealth {
			c.damage = 0
		}
		c.lastHit, c.damage = *hit, c.damage+int(hit.Damage)
	}
	c.hitCount = events.HitCount
}

// drawAimElements draws the crosshair or scope, the hit marker and the damage indicators.
func (h *HUD) drawAimElements() {
	inputs, c := h.inputs, h.painter.Canvas
	if !h.isFirstPerson() {
		return
	}
	width, height := c.Size()
	zoom := inputs.Scene.Magnification
	center := h.findCrosshairCenter()
	spread := inputs.Options.AngleToPixels(inputs.State.Spread, zoom)
	if zoom > 1 {
		drawScope(c, render.Color(inputs.Settings.Crosshair.Color), center, spread)
	} else {
		DrawCrosshair(c, inputs.Settings.Crosshair, center, spread)
	}
	if inputs.State.Alive {
		h.drawHitMarker(center)
		h.drawSpeed()
		h.drawDamageIndicators(render.Point{X: width / 2, Y: height / 2})
	}
}

// drawHitMarker draws the marker and the damage number for a server-confirmed hit.
func (h *HUD) drawHitMarker(center render.Point) {
	p, hit := &h.painter, &h.damageCounter.lastHit
	opacity := h.eventOpacity(hit.Time, damageCounterDuration)
	if opacity == 0 {
		return
	}
	color := ui.White
	if kill := h.lastKill(); kill != nil && kill.Target == hit.Target && kill.Time >= hit.Time {
		color = ui.Danger
	} else if hit.HitGroup == game.Head {
		color = ui.Accent
	}
	if state := h.inputs.State; state.Mode != game.AimRange || state.Round.Drill() == game.FreePractice {
		number := p.Viewport.Centered(0, 0)
		number.X, number.Y = number.X+52, number.Y-26
		p.DrawTextOutlined(number, ui.Title, ui.Fade(color, opacity), p.FormatInt(h.damageCounter.damage))
	}

	opacity = h.eventOpacity(hit.Time, hitMarkerDuration)
	near, far, thickness := 9*p.Scale, 16*p.Scale, 2.5*p.Scale
	for _, d := range [...]render.Point{{X: 1, Y: 1}, {X: 1, Y: -1}, {X: -1, Y: 1}, {X: -1, Y: -1}} {
		x0, y0, x1, y1 := center.X+d.X*near, center.Y+d.Y*near, center.X+d.X*far, center.Y+d.Y*far
		p.Canvas.DrawLine(x0-d.X, y0-d.Y, x1+d.X, y1+d.Y, thickness+2, ui.Fade(outlineColor, opacity/2))
		p.Canvas.DrawLine(x0, y0, x1, y1, thickness, ui.Fade(color, opacity))
	}
}

// drawDamageIndicators draws an arc toward the source of each recent hit. The view direction is up.
func (h *HUD) drawDamageIndicators(center render.Point) {
	const radius, halfSpan, segments = 110, 0.3, 8
	p := &h.painter
	for i := range h.inputs.State.Events.HitsTaken {
		hit := &h.inputs.State.Events.HitsTaken[i]
		color := ui.Fade(render.Color{R: 0xf0, G: 0x28, B: 0x28, A: 0xd0}, h.eventOpacity(hit.Time, damageIndicatorDuration))
		if color.A == 0 {
			return
		}
		angle := (hit.SourceYaw - h.inputs.Scene.View.Yaw).Radians()
		drawArc(p.Canvas, center, radius*p.Scale, (radius+4)*p.Scale, angle-halfSpan, angle+halfSpan, segments, color)
		vertex := func(radialOffset float32, angleOffset float64) render.Point {
			sin, cos := math.Sincos(angle + angleOffset)
			return pointOnCircle(center, (radius+radialOffset)*p.Scale, sin, cos)
		}
		p.Canvas.FillTriangle(vertex(4, -halfSpan/4), vertex(14, 0), vertex(4, halfSpan/4), color)
	}
}
