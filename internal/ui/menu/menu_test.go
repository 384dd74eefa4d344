package menu

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"subtick/game"
	"subtick/input"
	"subtick/internal/bot"
	"subtick/internal/test/uitest"
)

func (f *fixture) expectText(text string) {
	f.Helper()
	if !strings.Contains(f.pageText(), text) {
		f.Errorf("page text = %[2]q, expected it to contain %[1]q", text, f.pageText())
	}
}

func TestEscape_GoesBackOneLevelAndIgnoresRepeat(t *testing.T) {
	f := newFixture(t, "")
	f.pressKeys(down, enter, escape)
	f.menu.HandleKey(escape, true, Repeat)
	if !f.menu.IsOpen() {
		t.Fatal("IsOpen() = false after Escape and a repeated Escape on a page, expected true")
	}
	if f.pressKeys(escape); f.menu.IsOpen() || f.elementCount != 0 {
		t.Errorf("after a second Escape: IsOpen() = %t with %d elements, expected false with 0", f.menu.IsOpen(), f.elementCount)
	}
	f.menu.Open()
	if f.pressKeys(up, enter); !f.quit {
		t.Error("Quit was not called after Up and Enter")
	}
}

func TestPlayPage_KeyboardOnly(t *testing.T) {
	f := newFixture(t, "")
	f.pressKeys(down, enter, right, up, enter)
	f.menu.Open()
	f.pressKeys(down, enter, down, right, right, down)
	f.typeText("42")
	f.pressKeys(down, left, down, right, down, left, down, down, enter)
	expected := []MatchConfig{
		{Mode: game.Rounds, Level: "lanes", Bots: 7, Skill: bot.Normal},
		{Mode: game.Rounds, Level: "gen:42", Bots: 6, Skill: bot.Hard, Limits: game.Limits{Wins: 5}},
	}
	if !slices.Equal(f.played, expected) || f.menu.IsOpen() {
		t.Errorf("Play calls = %v, expected %v and a closed menu", f.played, expected)
	}
}

func TestPlayPage_KeepsMapPathAfterError(t *testing.T) {
	f := newFixture(t, "")
	f.pressKeys(down, enter, down, left, up, up, enter)
	f.expectText("Choose a .map file first.")
	f.pressKeys(down, down, down)
	f.typeText(`"my maps/a.map"`)
	f.pressKeys(enter, up, up, up, enter)
	if len(f.played) != 1 || f.played[0].Level != "my maps/a.map" {
		t.Fatalf("Play calls = %v, expected one with level my maps/a.map", f.played)
	}
	f.menu.ShowError(errors.New("there is no such level"))
	f.expectText("There is no such level.")
	if r, _ := f.findRow("File"); !f.menu.IsOpen() || r.value != "my maps/a.map" {
		t.Errorf("File row after ShowError = %q, expected my maps/a.map in an open menu", r.value)
	}
}

func TestHostPage_ShowsAndCopiesInvite(t *testing.T) {
	f := newFixture(t, "")
	f.pressKeys(down, down, enter, left, up, enter)
	if len(f.hosted) != 1 || f.hosted[0].Mode != game.Rounds {
		t.Fatalf("Host calls = %v, expected one in rounds mode, since the aim range is single-player", f.hosted)
	}
	f.menu.ShowInvite(testInvite)
	f.expectText(testInvite.URL())
	first := f.clipboard
	f.clipboard = ""
	if f.pressKeys(enter); first != testInvite.URL() || f.clipboard != first || len(f.hosted) != 1 {
		t.Errorf("got clipboard %q, then %q, and %d Host calls; expected the invite twice and 1 call", first, f.clipboard, len(f.hosted))
	}
}

func TestJoinPage_InviteSources(t *testing.T) {
	for name, join := range map[string]func(*fixture){
		"typed":  func(f *fixture) { f.typeText(testInvite.URL()) },
		"pasted": func(f *fixture) { f.menu.HandleKey('V', true, Control) },
		"button": func(f *fixture) { f.pressKeys(down, down) },
		"recent": func(f *fixture) { f.pressKeys(up) },
	} {
		f := newFixture(t, "")
		f.clipboard = " " + testInvite.URL() + "\r\n"
		f.store.AddRecentInvite(testInvite.URL())
		f.pressKeys(down, down, down, enter)
		if f.expectText("127.0.0.1:27960/friday"); strings.Contains(f.pageText(), "opensesame") {
			t.Error("the recent server row contains the secret, expected only the address and room")
		}
		join(f)
		if f.pressKeys(enter); len(f.joined) != 1 || f.joined[0].URL() != testInvite.URL() || f.menu.IsOpen() {
			t.Errorf("%s: Join calls = %v, expected one with testInvite and a closed menu", name, f.joined)
		}
	}
}

func TestJoinPage_RejectsInvalidInvite(t *testing.T) {
	f := newFixture(t, "")
	f.pressKeys(down, down, down, enter)
	f.typeText("hello")
	f.pressKeys(enter)
	if f.expectText("That is not an invite"); f.joined != nil || !f.menu.IsOpen() {
		t.Errorf("Join calls for the text hello = %v, expected none and an open menu", f.joined)
	}
}

func TestHandleCursor_KeepsKeyboardFocus(t *testing.T) {
	f := newFixture(t, "")
	f.moveCursorTo(f.menu.entryRect(quitEntry))
	if f.pressKeys(enter); f.quit || f.menu.IsOpen() {
		t.Error("Enter with the cursor over Quit did not activate Resume")
	}
}

func TestDraw_ShowsErrorsAndWarnings(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	f := newFixture(t, filepath.Join(file, "subtick"))
	f.noRawMotion = true
	f.openSettingsTab("Mouse")
	f.pressKeys(right)
	if f.store.Flush() == nil {
		t.Fatal("Flush() = nil for a directory below a regular file, expected an error")
	}
	f.drawFrame()
	f.expectText("can't be saved")
	f.expectText("Raw motion is not available")
	f.menu.ShowMessage("look out")
	f.expectText("Look out.")
	uitest.ExpectNoAllocs(t, "Draw with errors", 10, f.drawFrame)
}

func TestDraw_DoesNotAllocate(t *testing.T) {
	f := newFixture(t, t.TempDir())
	f.store.AddRecentInvite(testInvite.URL())
	f.menu.ShowInvite(testInvite)
	expectNoAllocs := func() {
		t.Helper()
		if err := f.store.Flush(); err != nil {
			t.Fatal(err)
		}
		uitest.ExpectNoAllocs(t, f.pageText(), 20, func() {
			f.moveCursorTo(f.menu.rowRect(1))
			f.drawFrame()
		})
	}
	for range entryCount {
		expectNoAllocs()
		f.pressKeys(down)
	}
	f.openSettingsTab("Mouse")
	for range tabs {
		expectNoAllocs()
		f.pressKeys(enter) // edits, steps or captures a key
		expectNoAllocs()
		f.pressKeys(escape, tab)
		f.menu.setFocus(0)
	}
}

func TestMenu_RandomInputKeepsFocusValid(t *testing.T) {
	keys := []input.Key{
		up, down, down, left, right, enter, enter, escape, tab, input.Space, input.Delete, input.Backspace, input.Home, input.End,
		input.PageUp, input.PageDown, 'V', 'A', input.MouseLeft, input.MouseLeft, input.MouseRight, input.WheelUp, input.WheelDown,
	}
	f, rng := newFixture(t, ""), rand.New(rand.NewPCG(3, 4))
	f.clipboard = "é\x00\xff 12"
	t.Chdir(t.TempDir())
	m := f.menu
	for step := range 20000 {
		switch n := rng.IntN(100); {
		case !m.IsOpen():
			m.Open()
		case n == 0:
			m.ShowInvite(testInvite)
		case n < 20:
			m.HandleCursor(500+900*rng.Float32(), 250+500*rng.Float32())
		case n < 30:
			m.HandleChar([]rune("1é x")[n%4])
		default:
			m.HandleKey(keys[rng.IntN(len(keys))], n < 90, Modifiers(rng.IntN(int(Repeat)+1)))
		}
		if step%10 == 0 {
			f.drawFrame()
		}
		if m.focus != noRow && m.rows[m.focus].isNote() || m.focus == noRow && m.mode != modeNavigate && m.mode != modeDragScrollbar {
			t.Fatalf("step %d: focus = %d in mode %d, expected a focusable row, or the sidebar with no edit in progress", step, m.focus, m.mode)
		}
	}
}

func BenchmarkDraw(b *testing.B) {
	for _, page := range []string{"Home", "Keys"} {
		b.Run(page, func(b *testing.B) {
			f := newFixture(b, "")
			if page != "Home" {
				f.openSettingsTab(page)
			}
			b.ReportAllocs()
			for b.Loop() {
				f.drawFrame()
			}
		})
	}
}
