package menu

import (
	"cmp"
	"slices"

	"subtick/internal/settings"
	"subtick/internal/ui"
)

// tabs lists the settings tabs. section selects entries of settings.Fields.
var tabs = [...]struct {
	label, section string
	preview        func(*Menu, ui.Rect)
}{
	{"Mouse", "mouse", nil},
	{"Video", "video", nil},
	{"Crosshair", "crosshair", drawCrosshairPreview},
	{"Keys", "keys", nil},
	{"View", "view", nil},
	{"Player", "player", drawTeamColorPreview},
	{"Import", "", nil},
}

// maxSliderSteps is the largest number of steps for which a numeric setting gets a slider.
const maxSliderSteps = 100

func (m *Menu) hasTabs() bool { return m.entry == settingsEntry && m.browser == nil }

func (m *Menu) showTab(tab int) {
	m.tab, m.bindingSlot = tab, 0
	rowFocused := m.focus != noRow
	if m.showEntry(settingsEntry); rowFocused {
		m.setFocus(0)
	}
}

func (m *Menu) buildSettingsRows() []row {
	section := tabs[m.tab].section
	if section == "" {
		return m.buildImportRows()
	}
	var monitors []settings.Monitor
	if section == "video" {
		monitors = m.window.Monitors()
	}
	var rows []row
	for i := range settings.Fields {
		if field := &settings.Fields[i]; field.Section == section {
			r := m.buildFieldRow(field)
			m.restrictToMonitorModes(&r, field.Key, monitors)
			rows = append(rows, r)
		}
	}
	if section == "mouse" {
		rows = append(rows, row{label: "Test polling", help: "Shows how evenly your mouse's reports arrive.", onActivate: m.window.TestMouse})
	}
	if section == "mouse" && !m.window.RawMotion() {
		rows = append(rows, m.buildNoteRows(ui.Accent, "Raw motion is not available here: the desktop's acceleration applies.")...)
	}
	return rows
}

func (m *Menu) buildFieldRow(field *settings.Field) row {
	s := &m.settings
	text := string(field.Append(nil, s))
	r := row{
		label: field.Label, help: field.Help, value: text, editText: text,
		onStep: func(up bool) { field.Step(s, up) },
		onEdit: func(text string) error { return field.Parse(s, text) },
	}
	switch value := field.Value.(type) {
	case settings.KeyList:
		return row{label: field.Label, binding: &value, help: "Enter or a click rebinds. Delete or a right click clears."}
	case *settings.Choice, settings.Toggle:
		r.onEdit = nil
	case settings.PlayerName:
		r.onStep = nil
	case *settings.Number:
		if value.Presets == nil && value.ZeroName == "" && value.Max-value.Min <= maxSliderSteps*value.Increment {
			r.slider = value
		}
	}
	return r
}

// restrictToMonitorModes makes a video row step through only the values that the monitors support.
func (m *Menu) restrictToMonitorModes(r *row, key string, monitors []settings.Monitor) {
	video := &m.settings.Video
	if len(monitors) == 0 {
		return
	}
	monitor := monitors[0]
	if video.Monitor > 0 && video.Monitor <= len(monitors) {
		monitor = monitors[video.Monitor-1]
	}
	sizes, rates := listModes(monitor, video.Resolution)
	switch {
	case key == "monitor":
		r.value += ": " + monitor.Name
		r.onStep = func(up bool) { video.Monitor = cycleIndex(video.Monitor, len(monitors)+1, up) }
	case key == "resolution" && video.Mode != settings.Windowed:
		r.onStep = func(up bool) { cycleChoice(sizes, &video.Resolution, up) }
	case key == "refresh_rate":
		r.onStep = func(up bool) { cycleChoice(rates, &video.RefreshRate, up) }
	}
}

// listModes returns the monitor's resolutions and its refresh rates at size. Each list starts with the zero value,
// which selects the desktop's mode.
func listModes(monitor settings.Monitor, size settings.Size) (sizes []settings.Size, rates []int) {
	sizes, rates = []settings.Size{{}}, []int{0}
	for _, mode := range monitor.Modes {
		sizes = append(sizes, mode.Size)
		if mode.Size == size || size == (settings.Size{}) {
			rates = append(rates, mode.RefreshRate)
		}
	}
	slices.SortFunc(sizes, func(a, b settings.Size) int { return cmp.Or(a.Width-b.Width, a.Height-b.Height) })
	slices.Sort(rates)
	return slices.Compact(sizes), slices.Compact(rates)
}

func cycleChoice[T comparable](choices []T, value *T, up bool) {
	*value = choices[cycleIndex(slices.Index(choices, *value), len(choices), up)]
}

func (m *Menu) restoreDefaults() {
	if m.confirmingRestore = !m.confirmingRestore; m.confirmingRestore {
		return
	}
	name := m.settings.Name
	m.settings, m.importReport = settings.Default(), nil
	m.settings.Name = name
	m.message = statusMessage{"The defaults are back.", ui.Success}
}
