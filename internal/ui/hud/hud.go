// Package hud draws the heads-up display: the crosshair, health and ammunition, the match state, the kill feed and
// chat, and the profiling overlay.
//
// It handles no input, reads no clock and allocates nothing per frame. Backgrounds are kept small because a
// software renderer's cost is per pixel. The package is not safe for concurrent use.
package hud

import (
	"cmp"
	"time"

	"subtick/game"
	"subtick/input"
	"subtick/internal/ui"
	"subtick/render"
)

const (
	// padding is the space between a label's edge and its text; gap is the space between labels.
	padding, gap = 8, 2
	// lineHeight is the height of a single-line label, and captionHeight that of a centered one.
	lineHeight, captionHeight = 22, 26
	fadeDuration              = 300 * time.Millisecond
)

// HUD holds the state that persists between frames. The zero value is ready to use.
type HUD struct {
	painter  ui.Painter
	inputs   *Inputs
	keyNames ui.KeyNameCache

	offer                     offer
	toastText                 string
	toastTimer, controlsTimer displayTimer
	damageCounter             damageCounter
	worldLabels               worldLabelLayout
	frameGraph                frameGraph
	networkRates              networkRates
	disconnectReason          struct{ raw, formatted string } // cached, because ui.FormatSentence allocates
}

// Draw draws one frame.
func (h *HUD) Draw(c *render.Canvas, inputs *Inputs) {
	h.painter.Begin(c)
	h.painter.SafeArea.W -= inputs.CoveredRight
	h.painter.SafeArea.H -= inputs.CoveredBottom
	h.inputs, h.worldLabels.count = inputs, 0
	h.damageCounter.addNewHits(&inputs.State.Events)
	h.networkRates.updateRates(inputs)

	h.drawScopeMask()
	defer h.drawMatchStatus()
	if inputs.MenuOpen {
		h.drawFPSAndPing()
		return
	}

	state := inputs.State
	isMatch := state.Mode != game.AimRange
	showScoreboard := isMatch && (inputs.ShowScoreboard || state.Round.Phase == game.MatchOver)
	if !showScoreboard {
		h.drawNameTags()
		h.drawObjectives()
		h.drawAimElements()
		h.drawKillOrDeathMessage()
	}
	if h.isFirstPerson() {
		h.drawHealthAndArmor()
		h.drawWeapon()
	}
	h.drawMoney()
	if isMatch {
		h.drawClock()
		h.drawKillFeed()
	}
	h.drawFPSAndPing()
	h.drawChat(h.drawOverlay(showScoreboard))
	if showScoreboard {
		h.drawScoreboard()
	} else if isMatch {
		h.drawBanner()
	}
	h.drawAlerts()
	h.drawOffer()
}

// ShowToast shows text for toastDuration, starting at the next Draw.
func (h *HUD) ShowToast(text string) {
	h.toastText, h.toastTimer = text, displayTimer{restartPending: true}
}

// ShowControls lists the main key bindings for controlsDuration, starting at the next Draw.
func (h *HUD) ShowControls() { h.controlsTimer = displayTimer{restartPending: true} }

// displayTimer times an element that is requested between frames, when the HUD has no current time. It sums only the
// forward steps of the scene's clock, which restarts in each session and moves backward when a demo seeks.
type displayTimer struct {
	restartPending, started bool
	lastTime, age           time.Duration
}

func (t *displayTimer) updateOpacity(now, duration time.Duration) float32 {
	if t.restartPending {
		*t = displayTimer{started: true, lastTime: now}
	}
	if !t.started {
		return 0
	}
	t.age, t.lastTime = min(t.age+max(now-t.lastTime, 0), duration), now
	return fadeOpacity(t.age, duration)
}

// updateHintOpacity is timer.updateOpacity for an element that Inputs.HideHints hides.
func (h *HUD) updateHintOpacity(timer *displayTimer, duration time.Duration) float32 {
	if h.inputs.HideHints {
		return 0
	}
	return timer.updateOpacity(h.inputs.Scene.Now, duration)
}

// fadeOpacity returns the opacity at age of an element that is shown for duration and fades out at the end.
func fadeOpacity(age, duration time.Duration) float32 {
	return min(max(float32(duration-age)/float32(min(fadeDuration, duration)), 0), 1)
}

// eventOpacity returns the opacity of an event logged at eventTime. An eventTime of 0 marks an empty log entry.
func (h *HUD) eventOpacity(eventTime, duration time.Duration) float32 {
	if eventTime == 0 {
		return 0
	}
	// The age is clamped because an event can arrive after the frame reads the clock and before it takes the lock.
	return fadeOpacity(max(h.inputs.Scene.Now-eventTime, 0), duration)
}

// keyName returns the name of a's first key, or "(no key)" if a is unbound.
func (h *HUD) keyName(a input.Action) string {
	return cmp.Or(h.keyNames.Lookup(h.inputs.Settings.Bindings.Keys(a)[0], h.inputs.KeyName), "(no key)")
}

func (h *HUD) localTeam() game.Team { return h.inputs.State.Scores[h.inputs.State.Slot].Team }

// nameColor returns the color of a player's name.
func (h *HUD) nameColor(slot game.PlayerSlot, team game.Team) render.Color {
	switch {
	case team != game.NoTeam:
		return ui.Lighten(h.inputs.Options.Palette.TeamColor(team))
	case slot == h.inputs.State.Slot:
		return ui.Accent
	}
	return ui.White
}

// textRun is a part of a line with one style and color.
type textRun struct {
	style ui.TextStyle
	color render.Color
	text  string
}

// labelWidth returns the width of a label that holds runs, including padding.
func (h *HUD) labelWidth(runs []textRun) float32 {
	width := float32(2 * padding)
	for _, run := range runs {
		width += h.painter.TextWidth(run.style, run.text)
	}
	return width
}

// drawLabel draws runs on a background sized to fit them, left-aligned in b.
func (h *HUD) drawLabel(b ui.Rect, opacity float32, runs ...textRun) {
	b.W = h.labelWidth(runs)
	h.painter.FillRect(b, ui.Fade(ui.LabelBackground, opacity))
	b.X += padding
	for _, run := range runs {
		b.X += h.painter.DrawText(b, run.style, ui.Fade(run.color, opacity), run.text)
	}
}

// centerRect returns a rectangle with its top edge at y, centered in the width that the demo viewer leaves uncovered.
func (h *HUD) centerRect(y, width, height float32) ui.Rect {
	return ui.Rect{X: (h.painter.Viewport.W - h.inputs.CoveredRight - width) / 2, Y: y, W: width, H: height}
}

// drawCaption draws a horizontally centered label with its top edge at y.
func (h *HUD) drawCaption(y, opacity float32, runs ...textRun) {
	h.drawLabel(h.centerRect(y, h.labelWidth(runs), captionHeight), opacity, runs...)
}
