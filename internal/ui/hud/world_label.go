package hud

import (
	"slices"

	"subtick/game"
	"subtick/game/geom"
	"subtick/internal/ui"
	"subtick/render"
)

// worldLabelLayout holds the rectangles of this frame's name tags and objective markers.
type worldLabelLayout struct {
	rects [game.MaxPlayers + len(siteNames)]ui.Rect
	count int
}

// addRect returns b, moved up until it overlaps no rectangle that was added earlier.
func (l *worldLabelLayout) addRect(b ui.Rect) ui.Rect {
	for {
		index := slices.IndexFunc(l.rects[:l.count], b.Overlaps)
		if index < 0 {
			l.rects[l.count] = b
			l.count++
			return b
		}
		b.Y = l.rects[index].Y - b.H - 1
	}
}

// drawNameTags labels living teammates, including those behind walls.
func (h *HUD) drawNameTags() {
	const aboveEye, maxWidth = 16, 110
	inputs, team := h.inputs, h.localTeam()
	for slot := range game.PlayerSlot(game.MaxPlayers) {
		if teammate := &inputs.Scene.Entities[slot]; teammate.Visible && teammate.Alive && teammate.Team.IsAlly(team) {
			h.drawWorldLabel(teammate.Eye().AddZ(aboveEye), h.nameColor(slot, team), h.painter.Ellipsize(ui.Label, inputs.State.Events.Names[slot], maxWidth))
		}
	}
}

// drawWorldLabel draws text above the screen position of pos, if that is in view.
func (h *HUD) drawWorldLabel(pos geom.Vec, color render.Color, text string) {
	const minDepth, height = 32, 14
	inputs, p := h.inputs, &h.painter
	position, depth := inputs.Options.Project(inputs.Scene, pos.Sub(inputs.Scene.Eye))
	position.X, position.Y = position.X/p.Scale, position.Y/p.Scale
	if depth > minDepth && p.Viewport.Contains(position) {
		b := ui.Rect{X: position.X, Y: position.Y - padding}.Centered(p.TextWidth(ui.Label, text)+padding, height)
		p.DrawTextOutlined(h.worldLabels.addRect(b), ui.Label, color, text)
	}
}
