package menu

import (
	"strings"
	"testing"

	"subtick/game"
	"subtick/input"
	"subtick/internal/client"
	"subtick/internal/test/uitest"
	"subtick/net/wire"
	"subtick/render"
)

func TestBuyMenu_ConsumesOwnKeysAndClosesAfterBuyPeriod(t *testing.T) {
	var shop BuyMenu
	var screen uitest.Screen
	r := &client.HUDState{Mode: game.Rounds, Alive: true, Round: game.Round{Phase: game.Freeze}, Status: game.Status{Money: 3000}}
	elementCount := 0
	draw := func() { elementCount = screen.Render(func(c *render.Canvas) { shop.Draw(c, r) }) }
	if _, consumed := shop.HandleKeyPress('1'); consumed {
		t.Error("HandleKeyPress('1') consumed the key while closed")
	}
	shop.Toggle()
	for key, expected := range map[input.Key]game.Request{'1': game.BuyRifle, input.Pad0 + 4: game.BuyHelmet, 'W': game.NoRequest} {
		if request, consumed := shop.HandleKeyPress(key); request != expected || consumed != (expected != game.NoRequest) {
			t.Errorf("HandleKeyPress(%v) = %d, %t, expected request %d", key, request, consumed, expected)
		}
	}
	if uitest.ExpectNoAllocs(t, "BuyMenu.Draw", 10, draw); elementCount == 0 {
		t.Error("Draw gave 0 elements while open")
	}
	if _, consumed := shop.HandleKeyPress(escape); !consumed || shop.IsOpen() {
		t.Error("HandleKeyPress(Escape): expected it to consume the key and close the menu")
	}
	shop.Toggle()
	r.Round.Phase, r.Tick = game.Live, 60*game.TickRate
	if draw(); shop.IsOpen() {
		t.Error("IsOpen() = true after the buy period, expected false")
	}
}

func TestChatInput_EditingKeys(t *testing.T) {
	type press struct {
		key  input.Key
		mods Modifiers
	}
	for expected, presses := range map[string][]press{
		"one twö!":       nil,
		"one tw!":        {{input.Backspace, 0}},
		"one !":          {{input.Backspace, Control}},
		"one tw!ö":       {{left, 0}},
		"!ne twö":        {{input.Home, 0}, {input.Delete, 0}},
		"one! twö":       {{input.Home, 0}, {right, Control}},
		"!":              {{'A', Control}},
		"one twöa [1mb!": {{'V', Control}},
		"":               {{escape, 0}},
	} {
		chat := NewChatInput(func() string { return "a\n\x1b[1m\u202eb\n" })
		chat.Open()
		for _, r := range "yone twö" { // y is the key that opened the field.
			chat.HandleChar(r)
		}
		for _, p := range append(presses, press{enter, Repeat}) {
			chat.HandleKeyPress(p.key, p.mods)
		}
		chat.HandleChar('!')
		if got := chat.HandleKeyPress(enter, 0); got != expected || chat.IsOpen() {
			t.Errorf("message after keys %v = %q, expected %q and a closed field", presses, got, expected)
		}
	}
}

func TestChatInput_LimitsLengthAndDoesNotAllocate(t *testing.T) {
	chat := NewChatInput(func() string { return strings.Repeat("é", 1000) })
	chat.Open()
	chat.HandleKeyPress('V', Control)
	var screen uitest.Screen
	uitest.ExpectNoAllocs(t, "ChatInput.Draw", 10, func() { screen.Render(chat.Draw) })
	if got, expected := chat.HandleKeyPress(enter, 0), strings.Repeat("é", wire.MaxChatBytes/2); got != expected {
		t.Errorf("message after pasting 2000 bytes = %q, expected %q", got, expected)
	}
}
