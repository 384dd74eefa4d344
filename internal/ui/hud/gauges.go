package hud

import (
	"subtick/game"
	"subtick/input"
	"subtick/internal/ui"
)

const (
	// The size of the gauges in the two bottom corners.
	gaugeWidth, gaugeHeight = 104, 48
	weaponGaugeWidth        = 104

	lowHealth = 25
)

// weaponSlots is the weapon list's order, from bottom to top.
var weaponSlots = [...]struct {
	weapon game.WeaponID
	action input.Action
}{
	{game.Sniper, input.SelectSniper},
	{game.Knife, input.SelectKnife},
	{game.Pistol, input.SelectPistol},
	{game.Rifle, input.SelectRifle},
}

// bottomBarRect returns the strip of the safe area that holds the gauges.
func (h *HUD) bottomBarRect() ui.Rect {
	return h.painter.SafeArea.Row(h.painter.SafeArea.H-gaugeHeight, gaugeHeight)
}

// drawGauge fills b, and returns the rectangles for its value and for the bar below the value.
func (h *HUD) drawGauge(b ui.Rect) (content, bar ui.Rect) {
	h.painter.FillRect(b, ui.LabelBackground)
	b = b.Inset(padding+2, 0)
	return b.Row(1, gaugeHeight-10), b.Row(gaugeHeight-9, 3)
}

func (h *HUD) drawHealthAndArmor() {
	p, status := &h.painter, &h.inputs.State.Status
	color := ui.White
	if status.Health <= lowHealth {
		color = ui.Danger
	}
	health := h.bottomBarRect().Column(0, gaugeWidth)
	content, bar := h.drawGauge(health)
	p.DrawProgressBar(bar, float32(status.Health)/game.MaxHealth, color)
	p.DrawIcon(content, &ui.HealthIcon, 1, color)
	p.DrawTextRight(content, ui.LargeDigits, color, p.FormatInt(int(status.Health)))
	if status.Armor == 0 {
		return
	}

	armor := h.bottomBarRect().Column(gaugeWidth+gap, 80)
	if status.Helmet {
		armor.W += ui.HelmetIcon.Width + 4
	}
	content, bar = h.drawGauge(armor)
	p.DrawProgressBar(bar, float32(status.Armor)/game.MaxHealth, ui.Gray)
	p.DrawIcon(content, &ui.ArmorIcon, 1, ui.Gray)
	if status.Helmet {
		p.DrawIcon(content.Column(ui.ArmorIcon.Width+4, 0), &ui.HelmetIcon, 1, ui.Gray)
	}
	p.DrawTextRight(content, ui.Title, ui.Gray, p.FormatInt(int(status.Armor)))
}

func (h *HUD) drawMoney() {
	p, state := &h.painter, h.inputs.State
	if state.Mode != game.Rounds {
		return
	}
	b := h.bottomBarRect().Row(-lineHeight-gap, lineHeight).Column(0, gaugeWidth)
	p.FillRect(b, ui.LabelBackground)
	p.DrawTextRight(b.Inset(padding+2, 0), ui.Strong, ui.Success, p.Concat("$", p.FormatInt(int(state.Status.Money))))
	if state.Alive && !h.inputs.BuyMenuOpen && state.Round.IsBuyPeriod(state.Mode, state.Tick) {
		h.drawLabel(b.Column(gaugeWidth+gap, 0), 1, textRun{ui.Label, ui.Accent, h.keyName(input.Buy)}, textRun{ui.Small, ui.White, "  Buy"})
	}
}

func (h *HUD) drawWeapon() {
	p, weapon := &h.painter, &h.inputs.State.Weapon
	b := h.bottomBarRect().Column(p.SafeArea.W-weaponGaugeWidth, weaponGaugeWidth)
	content, bar := h.drawGauge(b)
	ammo, magazine := int(weapon.Ammo[weapon.Active]), int(weapon.Spec().MagazineSize)
	switch {
	case magazine == 0 || ammo > magazine: // Ammunition is unlimited in the aim range.
		p.DrawTextCentered(b, ui.Title, ui.White, weapon.Spec().Name)
	case h.inputs.Scene.ViewModel.ReloadFraction > 0:
		p.DrawTextCentered(content, ui.Strong, ui.Accent, "Reloading")
		p.DrawProgressBar(bar, float32(h.inputs.Scene.ViewModel.ReloadFraction), ui.Accent)
	default:
		color := ui.White
		if 5*ammo <= magazine {
			color = ui.Danger
		}
		p.DrawTextRight(content.Column(0, 44), ui.LargeDigits, color, p.FormatInt(ammo))
		p.DrawText(content.Column(52, 0).Row(6, content.H), ui.Body, ui.Gray, p.Concat("/ ", p.FormatInt(magazine)))
		p.DrawProgressBar(bar, float32(ammo)/float32(magazine), color)
	}
	h.drawWeaponList(b)
}

// drawWeaponList lists the owned weapons and their keys above gauge.
func (h *HUD) drawWeaponList(gauge ui.Rect) {
	const width, scale = weaponGaugeWidth, 0.875
	p, weapon := &h.painter, &h.inputs.State.Weapon
	b := gauge.Row(-gap, 0)
	for _, slot := range weaponSlots {
		if !weapon.Owned.Has(slot.weapon) {
			continue
		}
		b = b.Row(-lineHeight, lineHeight)
		p.FillRect(b, ui.LabelBackground)
		color := ui.Muted
		if slot.weapon == weapon.Active {
			color = ui.White
			p.FillRect(b.Column(0, 2), ui.Accent)
		}
		icon := &ui.WeaponIcons[slot.weapon]
		p.DrawIcon(b.Column(padding+2, 0), icon, scale, color)
		// A long key name such as WheelDown is omitted.
		if key := h.keyName(slot.action); p.TextWidth(ui.Label, key) < width-2*padding-icon.Width*scale {
			p.DrawTextRight(b.Inset(padding+2, 0), ui.Label, color, key)
		}
	}
}
