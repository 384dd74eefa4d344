package menu

import (
	"errors"
	"fmt"
	"strings"

	"subtick/internal/settings"
	"subtick/internal/ui"
)

func (m *Menu) buildImportRows() []row {
	const help = "Type or paste a crosshair share code, or the path of a Counter-Strike or Quake .cfg file."
	source := buildPathRow("Code or file", help, &m.importSource)
	source.placeholder, source.onActivate = "share code or path", m.importTypedSource
	restore := row{label: "Restore defaults", help: "Puts every setting but your name back as it was at first.", onActivate: m.restoreDefaults}
	if m.confirmingRestore {
		restore.label = "Press again to restore every default"
	}
	rows := []row{source, m.buildBrowseRow("Choose a config file…", &configFiles, func(path string) { m.importSources(path) }), {
		label: "Import from Counter-Strike 2", help: "Finds your settings in Steam: sensitivity, keys, crosshair and view.", onActivate: m.importFromSteam,
	}, restore}
	if m.importReport == nil {
		return rows
	}
	if took := m.importReport.Imported; took != nil {
		rows = append(rows, m.buildNoteRows(ui.Gray, "Took "+strings.Join(took, "; "))...)
	}
	if path := m.importReport.BackupPath; path != "" {
		rows = append(rows, m.buildNoteRows(ui.Gray, "Your previous settings are in "+path)...)
	}
	for _, line := range m.importReport.Skipped {
		rows = append(rows, m.buildNoteRows(ui.Accent, "Skipped "+line)...)
	}
	return rows
}

// Import imports config files, and opens the menu on the report.
func (m *Menu) Import(paths []string) {
	m.Open()
	m.showTab(len(tabs) - 1)
	m.importSources(paths...)
}

func (m *Menu) importTypedSource() {
	if m.importSource == "" {
		m.setError(errors.New("type a share code or the path of a .cfg file first"))
		return
	}
	m.importSources(m.importSource)
}

func (m *Menu) importFromSteam() {
	m.window.RunAsync(func() (complete func()) {
		paths := settings.FindCounterStrikeFiles()
		if paths == nil {
			return func() { m.setError(settings.ErrNoCounterStrike) }
		}
		return func() { m.importSources(paths...) }
	})
}

// importSources reads sources in the background, and then applies them.
func (m *Menu) importSources(sources ...string) {
	m.window.RunAsync(func() (complete func()) {
		config, err := settings.ReadGameConfig(sources...)
		return func() {
			if m.importReport = new(settings.ImportReport); err == nil {
				err = m.applyGameConfig(config, m.importReport)
			}
			if err != nil {
				m.setError(err)
			}
			m.rebuildRows()
		}
	})
}

// applyGameConfig applies config and fills report, whose BackupPath it sets when the save has finished.
func (m *Menu) applyGameConfig(config *settings.GameConfig, report *settings.ImportReport) error {
	result, backupPath, err := m.store.ApplyGameConfig(config)
	if *report = result; err != nil {
		return err
	}
	m.window.SettingsChanged(m.store.Settings())
	m.message = statusMessage{fmt.Sprintf("Imported: %d taken, %d skipped.", len(report.Imported), len(report.Skipped)), ui.Success}
	m.window.RunAsync(func() (complete func()) {
		path := <-backupPath
		return func() {
			report.BackupPath = path
			m.rebuildRows()
		}
	})
	return nil
}
