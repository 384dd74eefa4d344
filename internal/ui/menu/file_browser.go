package menu

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"subtick/internal/ui"
	"subtick/net/wire"
)

// maxFileNameBytes limits a file name in a row's label.
const maxFileNameBytes = 40

// fileKind describes the files that a fileBrowser lists.
type fileKind struct {
	title      string
	extensions []string
}

var (
	configFiles = fileKind{"Choose a config file", []string{".cfg", ".vcfg", "_video.txt"}}
	mapFiles    = fileKind{"Choose a map", []string{".map"}}
	demoFiles   = fileKind{"Choose a demo", []string{".demo"}}
)

func (k *fileKind) matchesName(name string) bool {
	return slices.ContainsFunc(k.extensions, func(extension string) bool { return strings.HasSuffix(strings.ToLower(name), extension) })
}

// fileBrowser replaces the current page while the player chooses a file.
type fileBrowser struct {
	kind     *fileKind
	onChoose func(path string)
	// rows lists Menu.browserDir. returnFocus is the row of the page that opened the browser.
	rows        []row
	returnFocus int
}

// buildBrowseRow returns a button that opens a fileBrowser.
func (m *Menu) buildBrowseRow(label string, kind *fileKind, onChoose func(path string)) row {
	return row{label: label, help: "You can also drop the file on the window.", onActivate: func() {
		m.browser = &fileBrowser{kind: kind, onChoose: onChoose, returnFocus: m.focus}
		if m.browserDir == "" {
			m.browserDir, _ = os.Getwd() // On failure, only the shortcuts are listed.
		}
		m.showDirectory(m.browserDir)
	}}
}

func (m *Menu) closeBrowser() {
	m.focus, m.browser = m.browser.returnFocus, nil
	m.rebuildRows()
	m.setFocus(m.focus)
}

// showDirectory shows dir's parent at once, and adds the other rows in the background.
func (m *Menu) showDirectory(dir string) {
	browser, parentRow := m.browser, m.buildDirectoryRow("Up", formatPath(dir), filepath.Dir(dir))
	browser.rows = []row{parentRow, {label: loadingText, color: ui.Gray}}
	m.browserDir, m.focus, m.scrollOffset, m.rows = dir, 0, 0, browser.rows
	m.window.RunAsync(func() (complete func()) {
		entryRows, err := m.readDirectoryRows(browser, dir)
		rows := slices.Concat([]row{parentRow}, entryRows, m.buildShortcutRows())
		return func() {
			if m.browser != browser || m.browserDir != dir {
				return
			}
			if browser.rows = rows; err != nil {
				m.setError(err)
			}
			m.rebuildRows()
		}
	})
}

// readDirectoryRows lists dir's files of the browser's kind, and then its subdirectories. It may be called on any
// goroutine.
func (m *Menu) readDirectoryRows(browser *fileBrowser, dir string) ([]row, error) {
	entries, err := os.ReadDir(dir)
	var fileRows, dirRows []row
	for _, entry := range entries {
		name, path := wire.SanitizeText(entry.Name(), maxFileNameBytes), filepath.Join(dir, entry.Name())
		switch {
		case strings.HasPrefix(name, "."):
		case entry.IsDir() || entry.Type()&os.ModeSymlink != 0 && isDirectory(path):
			dirRows = append(dirRows, m.buildDirectoryRow(name, "Folder", path))
		case browser.kind.matchesName(entry.Name()):
			fileRows = append(fileRows, row{label: name, value: "Open", help: formatPath(path), onActivate: func() {
				m.closeBrowser()
				browser.onChoose(path)
			}})
		}
	}
	return append(fileRows, dirRows...), err
}

func (m *Menu) buildDirectoryRow(label, value, dir string) row {
	return row{label: label, value: value, help: formatPath(dir), onActivate: func() { m.showDirectory(dir) }}
}

// buildShortcutRows lists the user's usual directories and, on Windows, the drives. It may be called on any goroutine.
func (m *Menu) buildShortcutRows() (rows []row) {
	addShortcut := func(label, dir string) {
		if filepath.IsAbs(dir) && isDirectory(dir) {
			rows = append(rows, m.buildDirectoryRow(label, "Go to", dir))
		}
	}
	home, _ := os.UserHomeDir() // On failure, the paths below are relative.
	addShortcut("Home", home)
	for _, name := range []string{"Downloads", "Desktop", "Documents"} {
		addShortcut(name, filepath.Join(home, name))
	}
	for drive := 'C'; drive <= 'Z'; drive++ {
		addShortcut(string(drive)+":", string(drive)+`:\`)
	}
	return rows
}

// jumpToInitial focuses the next focusable row whose label starts with initial.
func (m *Menu) jumpToInitial(initial rune) {
	for offset := range m.rows {
		index := (m.focus + 1 + offset) % len(m.rows)
		if !m.rows[index].isNote() && strings.HasPrefix(strings.ToLower(m.rows[index].label), strings.ToLower(string(initial))) {
			m.setFocus(index)
			return
		}
	}
}

func isDirectory(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func formatPath(path string) string { return wire.SanitizeText(path, maxFieldBytes) }
