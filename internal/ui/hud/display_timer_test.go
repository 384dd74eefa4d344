package hud

import (
	"testing"
	"time"
)

func showControlHints(f *fixture) { f.hud.ShowControls() }
func showOffer(f *fixture)        { f.hud.ShowOffer("F1", "Import") }

func TestDraw_ExpiredNoticeStaysHiddenAfterClockRestarts(t *testing.T) {
	for name, show := range map[string]func(*fixture){
		"toast": func(f *fixture) { f.hud.ShowToast("Hello") }, "controls": showControlHints, "offer": showOffer,
	} {
		f := newFixture()
		baseline, shownTime := f.drawFrame(), f.Scene.Now
		show(f)
		f.drawFrame()
		for _, now := range []time.Duration{shownTime + time.Minute, 0, shownTime + time.Second} {
			f.Scene.Now = now
			if got := f.drawFrame(); got != baseline {
				t.Errorf("Draw(%s shown at %v) at %v gave %d elements, expected %d", name, shownTime, now, got, baseline)
			}
		}
	}
}

func TestDraw_HideHintsDefersHints(t *testing.T) {
	for name, show := range map[string]func(*fixture){"controls": showControlHints, "offer": showOffer} {
		f := newFixture()
		baseline := f.drawFrame()
		show(f)
		f.HideHints = true
		hidden := f.drawFrame()
		f.HideHints = false
		if shown := f.drawFrame(); hidden != baseline || shown <= baseline {
			t.Errorf("Draw(%s) gave %d elements with HideHints and then %d without, expected %d and then more", name, hidden, shown, baseline)
		}
	}
}
