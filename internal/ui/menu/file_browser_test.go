package menu

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"subtick/input"
)

// createFiles creates files with the given text in a new working directory, which it returns.
func createFiles(t *testing.T, text string, names ...string) (dir string) {
	dir = t.TempDir()
	t.Chdir(dir)
	for _, name := range names {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func (f *fixture) clickRows(labels ...string) {
	f.Helper()
	for _, label := range labels {
		_, bounds := f.findRow(label)
		f.clickOn(bounds)
	}
}

func TestFileBrowser_ChoosesEachKindWithoutTyping(t *testing.T) {
	createFiles(t, "sensitivity 2", "games/AUTOEXEC.CFG", "games/yard.map", "games/ace.demo", "games/.hidden.cfg")
	f := newFixture(t, "")
	f.openSettingsTab("Import")
	f.clickRows("Choose a config file…", "games")
	if text := f.pageText(); strings.Contains(text, "yard") || strings.Contains(text, "hidden") {
		t.Errorf("the config browser shows %q, expected only visible config files", text)
	}
	if f.clickRows("AUTOEXEC.CFG"); f.applied.Mouse.Sensitivity != 2 {
		t.Errorf("sensitivity after choosing AUTOEXEC.CFG = %v, expected 2", f.applied.Mouse.Sensitivity)
	}

	f.clickOn(f.menu.entryRect(demosEntry))
	f.clickRows("Open a file…", "Up")
	f.typeText("G")
	if f.pressKeys(enter, down, enter); filepath.Base(f.playedDemo) != "ace.demo" {
		t.Errorf("played demo = %q, expected ace.demo", f.playedDemo)
	}

	f.clickOn(f.menu.entryRect(playEntry))
	f.pressKeys(down)
	for f.menu.playForm.Level != mapFileLevel {
		f.pressKeys(left)
	}
	f.clickRows("Choose a map…")
	f.pressKeys(escape, enter) // Escape returns to the button.
	f.clickRows("yard.map")
	if f.pressKeys(input.End, enter); len(f.played) != 1 || filepath.Base(f.played[0].Level) != "yard.map" {
		t.Errorf("played matches = %+v, expected one on yard.map", f.played)
	}
}

func TestFileBrowser_IgnoresTheListingOfADirectoryThatWasLeft(t *testing.T) {
	createFiles(t, "", "games/inner.cfg", "outer.cfg")
	f := newFixture(t, "")
	f.openSettingsTab("Import")
	f.clickRows("Choose a config file…")
	f.typeText("g")
	f.menu.HandleKey(enter, true, 0)
	if text := f.pageText(); strings.Contains(text, "inner") || !strings.Contains(text, loadingText) {
		t.Errorf("the browser shows %q before the background task has run, expected %q and no file", text, loadingText)
	}
	f.typeText("l")                  // The note cannot be focused,
	f.menu.HandleKey(enter, true, 0) // so this activates Up.
	slices.Reverse(f.pendingTasks)
	if f.drawFrame(); !strings.Contains(f.pageText(), "outer") {
		t.Errorf("the browser shows %q after Up, expected outer.cfg", f.pageText())
	}
}

func TestOpenFiles_DispatchesByExtension(t *testing.T) {
	createFiles(t, "sensitivity 2", "a.cfg")
	f := newFixture(t, "")
	for _, path := range []string{"a.cfg", "b.demo", "c.MAP", "d.png"} {
		f.menu.OpenFiles([]string{path})
		f.drawFrame()
	}
	if f.applied.Mouse.Sensitivity != 2 || f.playedDemo != "b.demo" || len(f.played) != 1 || f.played[0].Level != "c.MAP" {
		t.Errorf("sensitivity = %v, demo = %q, matches = %+v; expected 2, b.demo and c.MAP", f.applied.Mouse.Sensitivity, f.playedDemo, f.played)
	}
	if text := f.pageText(); !f.menu.IsOpen() || !strings.Contains(text, `"d.png"`) {
		t.Errorf("the menu shows %q after dropping d.png, expected an error that names it", text)
	}
	f.menu.ShowInvite(testInvite)
	if f.menu.OpenFiles([]string{"e.map"}); len(f.played) != 1 || f.menu.hostForm.path != "e.map" {
		t.Errorf("dropping e.map while hosting played %+v and selected %q, expected only the selection", f.played[1:], f.menu.hostForm.path)
	}
}

func TestMenuKey_CanBeReboundButNotLost(t *testing.T) {
	f := newFixture(t, "")
	f.openSettingsTab("Keys")
	f.menu.setFocus(slices.IndexFunc(f.menu.rows, func(r row) bool { return r.binding.Action == input.OpenMenu }))
	for _, step := range []struct {
		keys     []input.Key
		expected input.Key
	}{{[]input.Key{enter, 'P'}, 'P'}, {[]input.Key{input.Delete}, escape}, {[]input.Key{enter, escape}, escape}, {[]input.Key{enter, 'O'}, 'O'}} {
		f.pressKeys(step.keys...)
		if bindings := &f.applied.Bindings; !bindings.OpensMenu(step.expected) || bindings.OpensMenu(escape) != (step.expected == escape) {
			t.Errorf("menu keys after %v = %v, expected only %v to open the menu", step.keys, bindings.Keys(input.OpenMenu), step.expected)
		}
	}
	if f.pressKeys(escape, 'O'); f.menu.IsOpen() {
		t.Error("the menu is open after its key was pressed in the sidebar, expected it closed")
	}
}
