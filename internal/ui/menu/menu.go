// Package menu implements the UI that handles input: the main menu, the buy menu and the chat input.
//
// A page is a list of rows that is rebuilt after each input event, so that drawing allocates nothing. The package
// is not safe for concurrent use.
package menu

import (
	"subtick/game"
	"subtick/input"
	"subtick/internal/settings"
	"subtick/internal/ui"
	"subtick/net"
	"subtick/net/lan"
	"subtick/render"
)

// sidebarEntry identifies an item in the sidebar.
type sidebarEntry int

const (
	resumeEntry sidebarEntry = iota
	playEntry
	hostEntry
	joinEntry
	trainerEntry
	demosEntry
	settingsEntry
	quitEntry

	entryCount
)

var entryLabels = [entryCount]string{"Resume", "New match", "Host for friends", "Join", "Trainer", "Demos", "Settings", "Quit"}

// row is one line of a page. Its callbacks determine its appearance: with only onActivate it is a button, and with
// none it is a note, which cannot be focused.
type row struct {
	label, value, help string
	// editText is the editor's initial text; placeholder is shown while value is empty.
	editText, placeholder string

	onStep func(up bool)
	onEdit func(text string) error
	// onActivate is called on Enter, after any edit has been committed.
	onActivate func()

	slider  *settings.Number
	binding *settings.KeyList
	// color applies only to notes.
	color render.Color
}

func (r *row) isControl() bool { return r.onStep != nil || r.onEdit != nil || r.binding != nil }
func (r *row) isNote() bool    { return !r.isControl() && r.onActivate == nil }

// inputMode determines how keys and cursor movement are handled.
type inputMode uint8

const (
	modeNavigate inputMode = iota
	modeEditText
	modeCaptureKey // waiting for a key to bind
	modeDragSlider
	modeDragScrollbar
)

// noRow is the row index that means none. As Menu.focus, it means that the sidebar has the focus.
const noRow = -1

// loadingText is shown in place of rows that are being read in the background.
const loadingText = "Loading…"

// Menu is the main menu, opened with Escape.
type Menu struct {
	window Window
	store  *settings.Store
	// settings is the working copy of the store's settings, which the rows display and edit.
	settings settings.Settings

	open  bool
	entry sidebarEntry
	tab   int
	rows  []row
	// focus and scrollOffset index rows; bindingSlot indexes the keys of the focused binding.
	focus, scrollOffset, bindingSlot int
	mode                             inputMode
	editor                           lineEditor
	cursorPixels                     render.Point
	// usingMouse is set if the mouse was used more recently than the keyboard.
	usingMouse bool

	playForm, hostForm matchForm
	// hostedInvite is the URL of the hosted match; joinInvite is the text of the Join page's field.
	hostedInvite, joinInvite string
	selectedPlayerID         int
	lanGames                 []lan.Game
	isSearching              bool
	importSource             string
	// importReport is that of the last import, or nil.
	importReport *settings.ImportReport
	// demoRows is the Demos page. demoLoadCount numbers its loads, so that a slow one cannot replace a later one.
	demoRows      []row
	demoLoadCount int
	// browser is nil unless it replaces the page. browserDir is the directory that it showed last.
	browser    *fileBrowser
	browserDir string
	// confirmingRestore is set after the first of the two presses that restore the defaults.
	confirmingRestore bool

	message    statusMessage
	storeError cachedError
	keyNames   ui.KeyNameCache
	painter    ui.Painter
}

// statusMessage is a line in the footer. Menu.message is cleared by the next key press.
type statusMessage struct {
	text  string
	color render.Color
}

// New returns a closed menu. current provides the initial values of the New match and Host pages.
func New(window Window, store *settings.Store, current MatchConfig) *Menu {
	m := &Menu{window: window, store: store, focus: noRow, playForm: newMatchForm(current), hostForm: newMatchForm(current)}
	if current.Mode.MaxHumans() == 1 {
		m.hostForm.setMode(game.Deathmatch)
	}
	return m
}

// Open opens the menu with Resume selected. The menu closes itself.
func (m *Menu) Open() {
	// The key name cache is cleared because the keyboard layout may have changed.
	m.open, m.usingMouse, m.keyNames = true, false, ui.KeyNameCache{}
	m.showEntry(resumeEntry)
}

// IsOpen reports whether the menu is open, in which case it needs the cursor and all keys.
func (m *Menu) IsOpen() bool { return m.open }

// ShowInvite displays the invite that resulted from Window.Host, and copies it to the clipboard.
func (m *Menu) ShowInvite(invite net.Invite) {
	m.hostedInvite = invite.URL()
	m.copyInvite()
	if m.entry == hostEntry && m.mode == modeNavigate {
		m.rebuildRows()
		m.setFocus(len(m.rows) - 1)
	}
}

// ForgetInvite removes the invite of a hosted match that has ended.
func (m *Menu) ForgetInvite() { m.hostedInvite = "" }

// ShowError reopens the menu on its last page and displays err.
func (m *Menu) ShowError(err error) {
	m.open = true
	m.setError(err)
	m.rebuildRows()
}

// ShowMessage displays text in the footer, now or when the menu next opens.
func (m *Menu) ShowMessage(text string) {
	m.message = statusMessage{ui.FormatSentence(text), ui.Accent}
}

func (m *Menu) setError(err error) {
	m.message = statusMessage{ui.FormatSentence(err.Error()), ui.Danger}
}

// showEntry switches to e's page and focuses the sidebar.
func (m *Menu) showEntry(e sidebarEntry) {
	m.entry, m.focus, m.scrollOffset, m.mode, m.confirmingRestore = e, noRow, 0, modeNavigate, false
	m.browser = nil
	if e == demosEntry {
		m.loadDemoRows()
	}
	m.rebuildRows()
}

// activateEntry runs the selected sidebar entry's action, or focuses its page.
func (m *Menu) activateEntry() {
	switch m.entry {
	case resumeEntry:
		m.open = false
	case trainerEntry:
		m.open = false
		m.window.OpenTrainer()
	case quitEntry:
		m.window.Quit()
	default:
		m.setFocus(0)
	}
}

// rebuildRows rebuilds the current page from the store's settings.
func (m *Menu) rebuildRows() {
	m.settings = m.store.Settings()
	if m.browser != nil {
		m.rows = m.browser.rows
		return
	}
	switch m.entry {
	case playEntry:
		m.rows = m.buildPlayRows()
	case hostEntry:
		m.rows = m.buildHostRows()
	case joinEntry:
		m.rows = m.buildJoinRows()
	case demosEntry:
		m.rows = m.demoRows
	case settingsEntry:
		m.rows = m.buildSettingsRows()
	default:
		m.rows = nil
	}
	m.focus = min(m.focus, len(m.rows)-1)
	m.scrollTo(m.scrollOffset)
}

// applySettings saves m.settings and notifies the window, if they differ from the store's.
func (m *Menu) applySettings() {
	if m.settings != m.store.Settings() {
		m.store.Set(m.settings)
		m.window.SettingsChanged(m.settings)
	}
}

func (m *Menu) setFocus(i int) {
	if i != m.focus {
		m.confirmingRestore = false
	}
	m.focus = i
	m.scrollTo(min(max(m.scrollOffset, i-visibleRowCount+1), i))
}

func (m *Menu) scrollTo(top int) { m.scrollOffset = max(min(top, len(m.rows)-visibleRowCount), 0) }

// buildNoteRows word-wraps text into note rows.
func (m *Menu) buildNoteRows(color render.Color, text string) []row {
	var rows []row
	for text != "" {
		line, rest := text, ""
		// Text cannot be measured before the first Draw, which rebuilds the rows.
		if m.painter.Canvas != nil {
			line, rest = m.painter.BreakLine(ui.Small, text, rowWidth-2*padding)
		}
		rows, text = append(rows, row{label: line, color: color}), rest
	}
	return rows
}

// cycleIndex returns the index after or before i, modulo n. For i = -1 it returns the first or the last index.
func cycleIndex[T ~int | ~uint8](i, n T, up bool) T {
	if up {
		return (i + 1) % n
	}
	return (max(i, 0) + n - 1) % n
}

func (m *Menu) keyName(k input.Key) string { return m.keyNames.Lookup(k, m.window.KeyName) }
