package menu

import (
	"fmt"
	"math"

	"subtick/internal/demo"
	"subtick/net/wire"
)

// loadDemoRows replaces the Demos page with a placeholder, and builds the list in the background.
func (m *Menu) loadDemoRows() {
	m.demoRows = []row{{label: "Demos", value: loadingText, onActivate: func() {}}}
	m.demoLoadCount++
	loadNumber := m.demoLoadCount
	m.window.RunAsync(func() (complete func()) {
		rows := m.buildDemoRows(m.window.ListDemos())
		return func() {
			if loadNumber == m.demoLoadCount {
				m.demoRows = rows
				m.rebuildRows()
			}
		}
	})
}

// buildDemoRows may be called on any goroutine.
func (m *Menu) buildDemoRows(demos []demo.Entry) []row {
	const maxNameBytes = 30
	browse := m.buildBrowseRow("Open a file…", &demoFiles, m.window.PlayDemo)
	if len(demos) == 0 {
		return []row{{label: "No demos yet", value: "Check again", help: "Matches and drills are recorded as you play.", onActivate: m.loadDemoRows}, browse}
	}
	rows := make([]row, len(demos), len(demos)+1)
	for i, entry := range demos {
		rows[i] = row{
			label: wire.SanitizeText(entry.Name, maxNameBytes), value: entry.Date.Format("Jan 2, 15:04"), help: describeDemo(entry),
			onActivate: func() { m.window.PlayDemo(entry.Path) },
		}
		if entry.Saved {
			rows[i].value = "Saved  ·  " + rows[i].value
		}
	}
	return append(rows, browse)
}

func describeDemo(entry demo.Entry) string {
	retention := "It is deleted when newer demos need the space, unless you save it in the viewer."
	if entry.Saved {
		retention = "It is never deleted."
	}
	return fmt.Sprintf("Opens this demo (%.1f MB). %s", math.Ceil(float64(entry.Size)/1e5)/10, retention)
}

// Close closes the menu, when the demo that Window.PlayDemo requested has opened.
func (m *Menu) Close() { m.open = false }

// Reopen opens the menu on its last page.
func (m *Menu) Reopen() { m.open = true }
