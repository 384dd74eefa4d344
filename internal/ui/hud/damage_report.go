package hud

import (
	"subtick/game"
	"subtick/internal/client"
	"subtick/internal/ui"
	"subtick/render"
)

// maxDamageReportRows keeps the report above the spectator bar in the smallest window.
const maxDamageReportRows = 3

// drawDamageReport lists the damage given to and taken from each opponent in the last life, the killer first.
func (h *HUD) drawDamageReport(y, opacity float32, killer game.PlayerSlot) {
	const width, nameWidth, totalWidth = 400, 112, 138
	p, events := &h.painter, &h.inputs.State.Events
	row, rowCount := h.centerRect(y, width, lineHeight), 0
	for i := range game.PlayerSlot(game.MaxPlayers) {
		slot := (killer + i) % game.MaxPlayers
		exchange := &events.Damage[slot]
		if *exchange == (client.DamageExchange{}) || rowCount == maxDamageReportRows {
			continue
		}
		p.FillRect(row, ui.Fade(ui.LabelBackground, opacity))
		p.DrawText(row.Column(padding, 0), ui.Label, ui.Fade(ui.White, opacity), p.Ellipsize(ui.Label, events.Names[slot], nameWidth-padding))
		h.drawDamageTotal(row.Column(padding+nameWidth, 0), opacity, "Given ", ui.Success, exchange.Given)
		h.drawDamageTotal(row.Column(padding+nameWidth+totalWidth, 0), opacity, "Taken ", ui.Danger, exchange.Taken)
		row.Y, rowCount = row.Y+lineHeight+gap, rowCount+1
	}
}

func (h *HUD) drawDamageTotal(b ui.Rect, opacity float32, label string, color render.Color, total client.DamageTotal) {
	p, unit := &h.painter, " hits"
	switch total.HitCount {
	case 0:
		color = ui.Muted
	case 1:
		unit = " hit"
	}
	b.X += p.DrawText(b, ui.Small, ui.Fade(ui.Gray, opacity), label)
	b.X += p.DrawText(b, ui.Label, ui.Fade(color, opacity), p.FormatInt(total.Damage))
	if total.HitCount > 0 {
		p.DrawText(b, ui.Small, ui.Fade(ui.Gray, opacity), p.Concat(" in ", p.FormatInt(total.HitCount), unit))
	}
}
