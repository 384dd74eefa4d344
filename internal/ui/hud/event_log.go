package hud

import (
	"time"

	"subtick/game"
	"subtick/internal/client"
	"subtick/internal/ui"
)

const (
	killFeedDuration     = 6 * time.Second
	killMessageDuration  = 1800 * time.Millisecond
	deathMessageDuration = 5 * time.Second
	chatDuration         = 10 * time.Second
	toastDuration        = 4 * time.Second

	maxNameWidth = 100
	chatWidth    = 380
	// maxChatLines limits the chat log's height after word wrapping.
	maxChatLines = 7
)

// ChatInputRect returns the rectangle of the chat input, directly below the chat log.
func ChatInputRect(p *ui.Painter) ui.Rect {
	const height, bottomMargin, centerMargin = 28, 12, 140
	b := p.SafeArea.Row(p.SafeArea.H-gaugeHeight-lineHeight-bottomMargin-height, height)
	return b.Column(0, min(chatWidth, b.W/2-centerMargin))
}

// drawKillFeed draws the recent kills, newest first.
func (h *HUD) drawKillFeed() {
	row := h.painter.SafeArea.Row(0, lineHeight)
	for i := range h.inputs.State.Events.Kills {
		kill := &h.inputs.State.Events.Kills[i]
		opacity := h.eventOpacity(kill.Time, killFeedDuration)
		if opacity == 0 {
			return
		}
		h.drawKillFeedEntry(row, kill, opacity)
		row.Y += lineHeight + gap
	}
}

func (h *HUD) drawKillFeedEntry(row ui.Rect, kill *client.LogEntry, opacity float32) {
	const scale, space = 0.875, 6
	p, localSlot := &h.painter, h.inputs.State.Slot
	// A narrow window leaves less width beside the clock.
	maxWidth := min(maxNameWidth, (p.SafeArea.W-3*scoreTileWidth)/4-54)
	killer, victim := p.Ellipsize(ui.Label, kill.SourceName, maxWidth), p.Ellipsize(ui.Label, kill.TargetName, maxWidth)
	icons := []*ui.Icon{&ui.WeaponIcons[kill.Weapon], &ui.SkullIcon}
	if kill.HitGroup != game.Head {
		icons = icons[:1]
	}
	var killerWidth float32
	if kill.Source != kill.Target {
		killerWidth = p.TextWidth(ui.Label, killer) + space
	}
	width := 2*padding + killerWidth + p.TextWidth(ui.Label, victim)
	for _, icon := range icons {
		width += icon.Width*scale + space
	}

	b := row.Column(row.W-width, width)
	p.FillRect(b, ui.Fade(ui.LabelBackground, opacity))
	if kill.Target == localSlot {
		p.FillRect(b.Column(0, 2), ui.Fade(ui.Danger, opacity))
	} else if kill.Source == localSlot {
		p.FillRect(b.Column(0, 2), ui.Fade(ui.Accent, opacity))
	}
	b.X += padding
	if killerWidth > 0 {
		p.DrawText(b, ui.Label, ui.Fade(h.nameColor(kill.Source, kill.SourceTeam), opacity), killer)
	}
	b.X += killerWidth
	for _, icon := range icons {
		p.DrawIcon(b, icon, scale, ui.Fade(ui.Gray, opacity))
		b.X += icon.Width*scale + space
	}
	p.DrawText(b, ui.Label, ui.Fade(h.nameColor(kill.Target, kill.TargetTeam), opacity), victim)
}

// lastKill returns the local player's latest kill of another player, or nil if the event log has none.
func (h *HUD) lastKill() *client.LogEntry {
	state := h.inputs.State
	for i := range state.Events.Kills {
		if kill := &state.Events.Kills[i]; kill.Time != 0 && kill.Source == state.Slot && kill.Target != state.Slot {
			return kill
		}
	}
	return nil
}

func (h *HUD) killMessageY() float32 { return h.painter.Viewport.H*0.66 - h.inputs.CoveredBottom }

// drawKillOrDeathMessage names the local player's latest victim or, while dead, the killer and the spectated
// player.
func (h *HUD) drawKillOrDeathMessage() {
	state, y := h.inputs.State, h.killMessageY()
	if state.Alive {
		if kill := h.lastKill(); kill != nil && state.Mode != game.AimRange && h.eventOpacity(kill.Time, killMessageDuration) > 0 {
			h.drawCaption(y, h.eventOpacity(kill.Time, killMessageDuration), textRun{ui.Body, ui.Gray, "Killed  "}, textRun{ui.Strong, ui.White, kill.TargetName})
		}
		return
	}
	// state.Alive is also false for the demo viewer's other cameras, so only the score shows a death.
	isDead := !state.Scores[state.Slot].Alive
	for i := range state.Events.Kills {
		if kill := &state.Events.Kills[i]; isDead && kill.Target == state.Slot {
			h.drawDeathMessage(y, kill)
			break
		}
	}
	h.drawSpectatorCaption()
}

func (h *HUD) drawDeathMessage(y float32, kill *client.LogEntry) {
	opacity := h.eventOpacity(kill.Time, deathMessageDuration)
	h.drawDamageReport(y+lineHeight+padding, opacity, kill.Source)
	if kill.Source == kill.Target {
		h.drawCaption(y, opacity, textRun{ui.Strong, ui.Danger, "You died"})
		return
	}
	cause := h.painter.Concat("  ·  ", game.Weapons[kill.Weapon].Name)
	if kill.HitGroup == game.Head {
		cause = h.painter.Concat(cause, ", headshot")
	}
	h.drawCaption(y, opacity, textRun{ui.Body, ui.Gray, "Killed by  "}, textRun{ui.Strong, ui.Danger, kill.SourceName}, textRun{ui.Body, ui.Gray, cause})
}

// drawChat draws messages upward from the newest, stopping at minY. Expired messages are shown while the chat
// input is open.
func (h *HUD) drawChat(minY float32) {
	const height = 20
	p := &h.painter
	row, linesLeft := ChatInputRect(p).Row(-gap, height), maxChatLines
	for i := range h.inputs.State.Events.Chat {
		message := &h.inputs.State.Events.Chat[i]
		opacity := h.eventOpacity(message.Time, chatDuration)
		if h.inputs.ChatOpen && message.Time != 0 {
			opacity = 1
		}
		if opacity == 0 {
			return
		}
		name := p.Concat(p.Ellipsize(ui.Label, message.SourceName, maxNameWidth), "  ")
		if message.TeamOnly {
			name = p.Concat("(Team) ", name)
		}
		var lines [maxChatLines]string
		count, width := 0, row.W-2*padding-p.TextWidth(ui.Label, name)
		for rest := message.Text; rest != "" && count < len(lines); count++ {
			lines[count], rest = p.BreakLine(ui.Small, rest, width)
			width = row.W - 2*padding
		}
		linesLeft, row.Y = linesLeft-count, row.Y-float32(count)*height
		if linesLeft < 0 || row.Y < minY {
			return
		}
		for j, line := range lines[:count] {
			h.drawLabel(row.Row(float32(j)*height, height), opacity,
				textRun{ui.Label, h.nameColor(message.Source, message.SourceTeam), name}, textRun{ui.Small, ui.White, line})
			name = ""
		}
	}
}

// toastY returns the toast's top edge: below the kill message or, while the damage report is there, above it.
func (h *HUD) toastY() float32 {
	if h.inputs.State.Alive {
		return h.bottomBarRect().Y - 70
	}
	return h.killMessageY() - captionHeight - gap
}

// drawAlerts draws the toast and the connection warning.
func (h *HUD) drawAlerts() {
	p := &h.painter
	if opacity := h.toastTimer.updateOpacity(h.inputs.Scene.Now, toastDuration); opacity > 0 {
		h.drawCaption(h.toastY(), opacity, textRun{ui.Body, ui.White, p.Ellipsize(ui.Body, h.toastText, p.SafeArea.W-2*weaponGaugeWidth)})
	}
	if warning := selectConnectionWarning(h.inputs.State); warning != "" {
		h.drawCaption(p.Viewport.H*0.36, 1, textRun{ui.Strong, ui.Danger, warning})
	}
}

func selectConnectionWarning(state *client.HUDState) string {
	switch {
	case state.Stalled:
		return "Connection is behind"
	case state.LagWarning == client.PingTooHigh:
		return "Ping too high for lag compensation: aim ahead"
	case state.LagWarning == client.ShotDelayed:
		return "Lag spike: your shot arrived too late"
	}
	return ""
}
