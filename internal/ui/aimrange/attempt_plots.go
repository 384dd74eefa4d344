package aimrange

import (
	"math"
	"time"

	"subtick/game"
	"subtick/input"
	"subtick/internal/profiler"
	"subtick/internal/shotanalysis"
	"subtick/internal/trainer/analysis"
	"subtick/internal/trainer/history"
	"subtick/internal/ui"
	"subtick/render"
)

func selectImpactColor(impact analysis.Impact) render.Color {
	if impact.IsHit {
		return ui.Success
	}
	return ui.Danger
}

// drawAttemptBars draws a bar per attempt, and handles the selection of one.
func (t *Trainer) drawAttemptBars(b ui.Rect) {
	const maxPitch = 80
	p, results := &t.painter, &t.results
	attempts, rules := results.Attempts, &results.drill.Rules
	results.selectedAttempt = min(max(results.selectedAttempt+t.consumeStep(input.ArrowLeft, input.ArrowRight), 0), len(attempts)-1)
	title, maxRating := "Time per attempt", 0.0
	if rules.Target.Hits == game.NeverKilled {
		title, maxRating = "Accuracy, every 3 seconds", 1
	}
	titleRow, b := t.drawPlotCard(b, title)
	p.DrawTextRight(titleRow, ui.Small, ui.Muted, "Left, Right or click to select")
	for i := range attempts {
		maxRating = max(maxRating, rateAttempt(&attempts[i], rules))
	}
	b.H -= 4
	pitch := min(b.W/float32(len(attempts)), maxPitch)
	for i := range attempts {
		a, column := &attempts[i], b.Column(float32(i)*pitch, pitch)
		if t.consumeClick(column) {
			results.selectedAttempt = i
		}
		color := ui.Fade(secondaryColor, 0.7)
		switch {
		case i == results.selectedAttempt:
			color = ui.Accent
		case t.isHovered(column):
			color = ui.White
		case a.HitCount == 0:
			color = ui.Fade(ui.Danger, 0.7)
		}
		height := max(b.H*float32(rateAttempt(a, rules)/max(maxRating, 1e-3)), 2)
		p.FillRect(column.Row(b.H-height, height).Column(0, max(pitch-gap, 1)), color)
	}
}

// describeAttempt returns the flick, the reaction and the hits of a.
func (t *Trainer) describeAttempt(a *analysis.Attempt) string {
	p := &t.painter
	if len(a.Impacts) == 0 {
		return "No shot before the target left"
	}
	text := p.Concat(p.FormatInt(a.HitCount), " of ", p.FormatInt(len(a.Impacts)), " hit")
	if a.Reaction > 0 {
		text = p.Concat(text, separator, "reacted in ", t.formatMetric(history.Reaction, profiler.Milliseconds(a.Reaction)))
	}
	if a.HasFlick {
		overshoot, direction := 100*a.Flick.OvershootFraction(), "% over"
		if overshoot < 0 {
			direction = "% short"
		}
		text = p.Concat(text, separator, p.FormatFloat(a.Flick.Distance.Len(), 1), "° flick, ", p.FormatFloat(math.Abs(overshoot), 0), direction)
	}
	return text
}

// drawAimErrorPlot plots the crosshair's offset from the target over time, on both axes. An overshoot crosses the center
// line, and each shot is a mark on it.
func (t *Trainer) drawAimErrorPlot(b ui.Rect, a *analysis.Attempt) {
	const maxSegmentCount, axisWidth = 160, 44
	p := &t.painter
	legend, b := t.drawPlotCard(b, p.Concat("Attempt ", p.FormatInt(t.results.selectedAttempt+1), ": aim error"))
	t.drawLegend(&legend, secondaryColor, "up")
	t.drawLegend(&legend, ui.Accent, "right")
	caption := b.Row(b.H-lineHeight, lineHeight)
	p.DrawText(caption, ui.Small, ui.Gray, p.Ellipsize(ui.Small, t.describeAttempt(a), b.W))

	stride, low, high := len(a.Path)/maxSegmentCount+1, -0.5, 0.5
	for i := 0; i < len(a.Path); i += stride {
		offset := a.Path[i].Error()
		low, high = min(low, offset.Right, offset.Up), max(high, offset.Right, offset.Up)
	}
	// The center line keeps room for its label.
	low, high = min(low, -high/4), max(high, -low/4)
	plot := b.Column(axisWidth, b.W-axisWidth-4).Row(padding, b.H-2*lineHeight-padding)
	locate := func(at time.Duration, degrees float64) render.Point {
		return render.Point{X: plot.X + plot.W*float32(at-a.Start)/float32(max(a.Duration, 1)), Y: plot.Y + plot.H*float32((high-degrees)/(high-low))}
	}
	for _, degrees := range [...]float64{low, 0, high} {
		y, label, color := locate(a.Start, degrees).Y, p.Concat(p.FormatFloat(degrees, 1), "°"), ui.Highlight
		if degrees == 0 {
			label, color = "target", ui.Muted
		}
		p.FillRect(ui.Rect{X: plot.X, Y: y, W: plot.W, H: 1}, color)
		p.DrawTextRight(ui.Rect{X: b.X, Y: y, W: axisWidth - 6}, ui.Small, ui.Muted, label)
	}
	p.DrawText(plot.Row(plot.H, lineHeight), ui.Small, ui.Muted, "0")
	p.DrawTextRight(plot.Row(plot.H, lineHeight), ui.Small, ui.Muted, t.formatMetric(history.TimeToHit, profiler.Milliseconds(a.Duration)))
	for i := 0; i < len(a.Path)-1; i += stride {
		from, to := a.Path[i], a.Path[min(i+stride, len(a.Path)-1)]
		t.drawLine(locate(from.Time, from.Error().Up), locate(to.Time, to.Error().Up), 2, secondaryColor)
		t.drawLine(locate(from.Time, from.Error().Right), locate(to.Time, to.Error().Right), 2, ui.Accent)
	}
	for _, impact := range a.Impacts {
		t.drawImpact(locate(impact.Time, 0), 6, impact, 1)
	}
}

// drawImpact draws a hit as a square and a miss as a cross, so that color is not the only difference.
func (t *Trainer) drawImpact(center render.Point, size float32, impact analysis.Impact, opacity float32) {
	color, half := ui.Fade(selectImpactColor(impact), opacity), size/2
	if impact.IsHit {
		t.drawDot(center, size, color)
		return
	}
	for _, slope := range [...]float32{-half, half} {
		t.drawLine(render.Point{X: center.X - half, Y: center.Y - slope}, render.Point{X: center.X + half, Y: center.Y + slope}, 1.5, color)
	}
}

// drawImpactPlot draws the target and where every bullet passed it. Those of the selected attempt are larger.
func (t *Trainer) drawImpactPlot(b ui.Rect) {
	_, b = t.drawPlotCard(b, "Where shots landed")
	b.H -= 4
	// The plot spans sizeUnits, and centerUp is the height of its center relative to the head.
	radius := t.results.drill.Rules.Target.SphereDiameter / 2
	sizeUnits, centerUp := 6*radius, 0.0
	if radius == 0 {
		sizeUnits, centerUp = 100, -18
	}
	scale := float64(min(b.W, b.H)) / sizeUnits
	locate := func(offset shotanalysis.Offset) render.Point {
		return render.Point{
			X: min(max(b.X+b.W/2+float32(offset.Right*scale), b.X), b.Right()),
			Y: min(max(b.Y+b.H/2-float32((offset.Up-centerUp)*scale), b.Y), b.Bottom()),
		}
	}
	t.drawSilhouette(radius, locate)
	for i := range t.results.Attempts {
		size, opacity := float32(4), float32(0.6)
		if i == t.results.selectedAttempt {
			size, opacity = 7, 1
		}
		for _, impact := range t.results.Attempts[i].Impacts {
			t.drawImpact(locate(shotanalysis.Offset{Right: impact.Right, Up: impact.Up}), size, impact, opacity)
		}
	}
}

// drawSilhouette draws a sphere of the given radius or, if that is 0, the hitboxes of a standing player. locate maps
// an offset from the head, in units, to the plot.
func (t *Trainer) drawSilhouette(radius float64, locate func(shotanalysis.Offset) render.Point) {
	const segmentCount = 32
	color, p := render.Color{R: 0x3a, G: 0x42, B: 0x50, A: 0xff}, &t.painter
	toPixels := func(right, up float64) render.Point {
		point := locate(shotanalysis.Offset{Right: right, Up: up})
		return render.Point{X: point.X * p.Scale, Y: point.Y * p.Scale}
	}
	if radius > 0 {
		for segment := range segmentCount {
			sin, cos := math.Sincos(2 * math.Pi * float64(segment) / segmentCount)
			nextSin, nextCos := math.Sincos(2 * math.Pi * float64(segment+1) / segmentCount)
			p.Canvas.FillTriangle(toPixels(0, 0), toPixels(radius*cos, radius*sin), toPixels(radius*nextCos, radius*nextSin), color)
		}
		return
	}
	// The player faces +X, so Y is the horizontal axis.
	player := game.Entity{OnGround: true, EyeHeight: game.StandEyeHeight}
	for _, hitbox := range player.Hitboxes() {
		var halfWidth, halfHeight float64
		for i, axis := range hitbox.Axes {
			halfWidth, halfHeight = halfWidth+math.Abs(axis.Y)*hitbox.HalfExtents[i], halfHeight+math.Abs(axis.Z)*hitbox.HalfExtents[i]
		}
		right, up := hitbox.Center.Y, hitbox.Center.Z-game.StandEyeHeight
		from, to := toPixels(right-halfWidth, up+halfHeight), toPixels(right+halfWidth, up-halfHeight)
		p.Canvas.FillRect(from.X, from.Y, to.X-from.X, to.Y-from.Y, color)
	}
}
