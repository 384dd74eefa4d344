package hud

import (
	"slices"

	"subtick/game"
	"subtick/game/geom"
	"subtick/game/level"
	"subtick/input"
	"subtick/internal/ui"
)

var roundEndTexts = [game.NumRoundEnds]string{
	game.EndAttackersEliminated: "The attackers were eliminated",
	game.EndDefendersEliminated: "The defenders were eliminated",
	game.EndTimeExpired:         "Time ran out",
	game.EndBombExploded:        "The bomb exploded",
	game.EndBombDefused:         "The bomb was defused",
}

// describeRole returns the local team's objective.
func (h *HUD) describeRole() string {
	if h.localTeam() == game.Attackers {
		return "Plant the bomb at A or B"
	}
	return "Defend A and B"
}

// drawObjectives draws the markers and prompts of game.Rounds.
func (h *HUD) drawObjectives() {
	p, state := &h.painter, h.inputs.State
	if state.Mode != game.Rounds {
		return
	}
	if state.Status.SwitchPending {
		h.drawPrompt(p.Viewport.H*0.3, input.SwitchTeam, "Cancel the team switch, which waits for a new round and a free slot")
	} else if state.Round.Phase == game.Freeze && !h.inputs.BuyMenuOpen {
		h.drawPrompt(h.bottomBarRect().Y+padding, input.SwitchTeam, "Switch team")
	}
	if !state.Alive {
		return
	}
	if state.Round.Bomb.IsCarriedBy(state.Slot) {
		text := p.Concat(h.keyName(input.DropBomb), "  Drop")
		width := ui.BombIcon.Width + p.TextWidth(ui.Small, text) + 3*padding
		b := h.bottomBarRect().Row(gaugeHeight-lineHeight, lineHeight).Column(p.SafeArea.W-weaponGaugeWidth-gap-width, width)
		p.FillRect(b, ui.LabelBackground)
		p.DrawIcon(b.Column(padding, 0), &ui.BombIcon, 0.875, ui.Accent)
		p.DrawTextRight(b.Inset(padding, 0), ui.Small, ui.White, text)
	}
	if state.Round.Phase <= game.Freeze {
		h.drawObjectiveMarkers()
		h.drawUsePrompt()
	}
}

// drawObjectiveMarkers labels the bomb on the floor or, for its carrier and before a round, the sites.
func (h *HUD) drawObjectiveMarkers() {
	const markerHeight = 110
	state := h.inputs.State
	switch bomb := &state.Round.Bomb; {
	case bomb.State == game.BombDropped, bomb.State == game.BombPlanted:
		h.drawWorldLabel(bomb.Pos.AddZ(game.ItemReach/2), ui.Accent, "Bomb")
	case bomb.IsCarriedBy(state.Slot), state.Round.Phase == game.Freeze:
		for i, site := range h.inputs.Scene.Objectives.Sites {
			h.drawWorldLabel(site.Center().Horizontal().AddZ(site.Min.Z+markerHeight), ui.Accent, siteNames[i])
		}
	}
}

// drawUsePrompt draws the progress of a plant or defuse, or else what the use key would do.
func (h *HUD) drawUsePrompt() {
	const barWidth, barHeight = 180, 6
	p, state, scene := &h.painter, h.inputs.State, h.inputs.Scene
	bomb, y := &state.Round.Bomb, p.Viewport.H*0.58
	feet := scene.Eye.AddZ(-(game.StandEyeHeight + game.CrouchEyeHeight) / 2)
	isInSite := slices.ContainsFunc(scene.Objectives.Sites[:], func(bounds geom.Box) bool {
		return (&level.BombSite{Bounds: bounds}).Contains(feet)
	})
	switch isPlanted := bomb.State == game.BombPlanted; {
	case bomb.InUse && bomb.Holder == state.Slot:
		text := "Planting"
		if isPlanted {
			text = "Defusing"
		}
		h.drawCaption(y, 1, textRun{ui.Strong, ui.White, text})
		bar := h.centerRect(y-barHeight-gap, barWidth, barHeight)
		p.FillRect(bar, ui.LabelBackground)
		p.DrawProgressBar(bar, float32(bomb.UseFraction(state.Tick)), ui.Accent)
	case bomb.IsCarriedBy(state.Slot) && isInSite:
		h.drawPrompt(y, input.Use, "Stand still and hold to plant")
	case isPlanted && !bomb.InUse && h.localTeam() == game.Defenders && game.IsWithinReach(feet, bomb.Pos):
		h.drawPrompt(y, input.Use, "Stand still and hold to defuse")
	default:
		for _, dropped := range &state.Round.DroppedWeapons {
			if dropped.Weapon != game.NoWeapon && !state.Weapon.Owned.Has(dropped.Weapon) && game.IsWithinReach(feet, dropped.Pos) {
				h.drawPrompt(y, input.Use, p.Concat("Pick up: ", game.Weapons[dropped.Weapon].Name))
				return
			}
		}
	}
}

// drawPrompt draws a caption with action's key and text.
func (h *HUD) drawPrompt(y float32, action input.Action, text string) {
	h.drawCaption(y, 1, textRun{ui.Label, ui.Accent, h.keyName(action)}, textRun{ui.Small, ui.White, h.painter.Concat("  ", text)})
}
