package menu

import (
	"slices"
	"testing"

	"subtick/input"
	"subtick/internal/bot"
	"subtick/internal/demo"
	"subtick/internal/settings"
	"subtick/internal/test/uitest"
	"subtick/internal/ui"
	"subtick/net"
)

const (
	up, down, left, right = input.ArrowUp, input.ArrowDown, input.ArrowLeft, input.ArrowRight
	enter, escape, tab    = input.Enter, input.Escape, input.Tab
)

var testInvite = net.Invite{Address: "127.0.0.1:27960", Room: "friday", Pin: net.Pin{7}, Secret: net.SecretFrom("opensesame")}

// fixture drives a Menu. It is also a fake Window that records the menu's calls.
type fixture struct {
	testing.TB
	menu         *Menu
	store        *settings.Store
	dir          string
	screen       uitest.Screen
	elementCount int // of the last frame

	played, hosted    []MatchConfig
	joined            []net.Invite
	applied           settings.Settings
	quit, noRawMotion bool
	clipboard         string
	remotePlayers     []RemotePlayer
	searchCount       int
	demos             []demo.Entry
	playedDemo        string
	// pendingTasks holds the work passed to RunAsync, which the next frame runs.
	pendingTasks []func() func()
}

func (f *fixture) Play(m MatchConfig)                  { f.played = append(f.played, m) }
func (f *fixture) Host(m MatchConfig)                  { f.hosted = append(f.hosted, m) }
func (f *fixture) Join(i net.Invite)                   { f.joined = append(f.joined, i) }
func (f *fixture) ListDemos() []demo.Entry             { return f.demos }
func (f *fixture) PlayDemo(path string)                { f.playedDemo = path }
func (*fixture) OpenTrainer()                          {}
func (*fixture) TestMouse()                            {}
func (f *fixture) Quit()                               { f.quit = true }
func (f *fixture) SettingsChanged(s settings.Settings) { f.applied = s }
func (f *fixture) Clipboard() string                   { return f.clipboard }
func (f *fixture) SetClipboard(text string)            { f.clipboard = text }
func (f *fixture) KeyName(input.Key) string            { return "" }
func (f *fixture) RawMotion() bool                     { return !f.noRawMotion }

func (f *fixture) RunAsync(work func() func()) { f.pendingTasks = append(f.pendingTasks, work) }

func (f *fixture) Monitors() []settings.Monitor {
	hd, fullHD := settings.Size{Width: 1280, Height: 720}, settings.Size{Width: 1920, Height: 1080}
	return []settings.Monitor{
		{Name: "Office", Modes: []settings.VideoMode{{Size: hd, RefreshRate: 60}}},
		{Name: "Fast", Modes: []settings.VideoMode{
			{Size: fullHD, RefreshRate: 240}, {Size: hd, RefreshRate: 75}, {Size: fullHD, RefreshRate: 144}, {Size: fullHD, RefreshRate: 144},
		}},
	}
}

// newFixture returns an open menu whose settings are stored in dir.
func newFixture(t testing.TB, dir string) *fixture {
	store := uitest.OpenStore(t, dir)
	f := &fixture{TB: t, store: store, dir: dir, screen: uitest.Screen{Width: 1920, Height: 1080}}
	f.menu = New(f, store, MatchConfig{Level: "arena", Bots: 7, Skill: bot.Normal})
	f.menu.Open()
	f.drawFrame()
	return f
}

func (f *fixture) drawFrame() {
	for ; len(f.pendingTasks) > 0; f.pendingTasks = f.pendingTasks[1:] {
		f.pendingTasks[0]()()
	}
	f.elementCount = f.screen.Render(f.menu.Draw)
}

func (f *fixture) pressKeys(keys ...input.Key) {
	for _, k := range keys {
		f.menu.HandleKey(k, true, 0)
		f.menu.HandleKey(k, false, 0)
		f.drawFrame()
	}
}

func (f *fixture) typeText(text string) {
	for _, r := range text {
		f.menu.HandleChar(r)
	}
}

// openSettingsTab navigates from Resume to the first row of the settings tab with the given label.
func (f *fixture) openSettingsTab(label string) {
	f.pressKeys(up, up, enter)
	for tabs[f.menu.tab].label != label {
		f.pressKeys(tab)
	}
}

func (f *fixture) moveCursorTo(b ui.Rect) {
	f.menu.HandleCursor((b.X+b.W/2)*f.menu.painter.Scale, (b.Y+b.H/2)*f.menu.painter.Scale)
}

func (f *fixture) clickOn(b ui.Rect) {
	f.moveCursorTo(b)
	f.pressKeys(input.MouseLeft)
}

// findRow returns the visible row with the given label, and its bounds.
func (f *fixture) findRow(label string) (*row, ui.Rect) {
	f.Helper()
	i := slices.IndexFunc(f.menu.rows, func(r row) bool { return r.label == label })
	if i < f.menu.scrollOffset || i >= f.menu.visibleEnd() {
		f.Fatalf("findRow(%q): no such row is visible", label)
	}
	return &f.menu.rows[i], f.menu.rowRect(i)
}

// pageText returns the concatenated text of the page's rows and the footer.
func (f *fixture) pageText() (text string) {
	for _, r := range f.menu.rows {
		text += r.label + r.value
	}
	return text + f.menu.footerMessage().text + f.menu.storeError.text
}

// reloadSettings flushes the store and returns the settings that the next launch would load.
func (f *fixture) reloadSettings() settings.Settings {
	f.Helper()
	if err := f.store.Flush(); err != nil {
		f.Fatal(err)
	}
	return newFixture(f.TB, f.dir).store.Settings()
}
