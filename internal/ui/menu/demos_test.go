package menu

import (
	"slices"
	"strings"
	"testing"

	"subtick/internal/demo"
)

func TestDemosPage_PlaysTheRowThatWasShown(t *testing.T) {
	f := newFixture(t, "")
	f.clickOn(f.menu.entryRect(demosEntry))
	if label := f.menu.rows[0].label; !strings.HasPrefix(label, "No demos yet") {
		t.Errorf("the first row without demos is %q, expected No demos yet", label)
	}

	f.menu.Open()
	f.demos = []demo.Entry{{Path: "a.demo", Name: "rounds lanes"}, {Path: "b.demo", Name: "ace\x1b", Saved: true}}
	f.clickOn(f.menu.entryRect(demosEntry))
	f.pressKeys(down)
	f.demos = append([]demo.Entry{{Path: "newer.demo"}}, f.demos...)
	row, bounds := f.findRow("ace")
	if f.clickOn(bounds); f.playedDemo != "b.demo" || !strings.HasPrefix(row.value, "Saved") {
		t.Errorf("a click on the row %q played %q, expected a saved demo and b.demo", row.value, f.playedDemo)
	}
}

func TestDemosPage_ListsInTheBackgroundAndKeepsTheLatestList(t *testing.T) {
	f := newFixture(t, "")
	var completions []func()
	for _, name := range []string{"earlier", "later"} {
		f.demos = []demo.Entry{{Name: name}}
		f.menu.showEntry(demosEntry)
		completions, f.pendingTasks = append(completions, f.pendingTasks[0]()), nil
	}
	if f.pressKeys(enter, down, enter); !strings.Contains(f.pageText(), loadingText) {
		t.Errorf("the page shows %q before a list has arrived, expected %q", f.pageText(), loadingText)
	}
	completions[1]()
	completions[0]()
	if got := f.menu.rows[0].label; got != "later" {
		t.Errorf("the first row is %q, expected later", got)
	}
}

// BenchmarkDemosPage measures 4,000 demos: building their rows in the background, and a key press with its frame.
func BenchmarkDemosPage(b *testing.B) {
	f := newFixture(b, "")
	f.demos = slices.Repeat([]demo.Entry{{Name: "deathmatch arena", Size: 4e6, Saved: true}}, 4000)
	f.clickOn(f.menu.entryRect(demosEntry))
	b.Run("BuildRows", func(b *testing.B) {
		for b.Loop() {
			f.menu.buildDemoRows(f.demos)
		}
	})
	b.Run("KeyPress", func(b *testing.B) {
		for b.Loop() {
			f.pressKeys(down)
		}
	})
}
