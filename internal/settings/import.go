package settings

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"subtick/internal/safefile"
	"subtick/internal/tomlfile"
)

const (
	maxImportBytes  = 1 << 20
	maxSkippedLines = 100
)

// ImportReport describes the result of an import, in sanitized lines of text.
type ImportReport struct {
	Imported, Skipped []string
	// BackupPath is a copy of the previous settings.toml, or "" if that file did not change.
	BackupPath string
}

// String formats the report for a terminal.
func (r ImportReport) String() string {
	var text strings.Builder
	for _, line := range r.Imported {
		fmt.Fprintln(&text, "took   ", line)
	}
	for _, line := range r.Skipped {
		fmt.Fprintln(&text, "skipped", line)
	}
	if r.BackupPath != "" {
		fmt.Fprintln(&text, "backup ", tomlfile.FormatSanitized("%s", r.BackupPath))
	}
	return text.String()
}

func (r *ImportReport) addSkipped(format string, args ...any) {
	switch count := len(r.Skipped); {
	case count < maxSkippedLines:
		r.Skipped = append(r.Skipped, tomlfile.FormatSanitized(format, args...))
	case count == maxSkippedLines:
		r.Skipped = append(r.Skipped, "more, too many to list")
	}
}

// Import applies the result of ReadGameConfig(sources...) and waits for the save, as ApplyGameConfig describes.
func (store *Store) Import(sources ...string) (ImportReport, error) {
	config, err := ReadGameConfig(sources...)
	if err != nil {
		return ImportReport{}, err
	}
	report, backupPath, err := store.ApplyGameConfig(config)
	if err == nil {
		report.BackupPath = <-backupPath
	}
	return report, err
}

// ReadGameConfig executes sources in order. Each is a crosshair share code, or the path of a Counter-Strike or Quake
// config file.
func ReadGameConfig(sources ...string) (*GameConfig, error) {
	config := newGameConfig()
	config.sources = sources
	for _, source := range sources {
		if err := config.loadSource(source); err != nil {
			return nil, err
		}
	}
	return config, nil
}

// ApplyGameConfig changes the effective settings, and backs up and saves settings.toml in the background. backupPath
// then receives the value for report.BackupPath, and Err reports a failed save. A config with nothing to import
// returns an error and a report.
func (store *Store) ApplyGameConfig(config *GameConfig) (report ImportReport, backupPath <-chan string, err error) {
	if report = config.applyTo(&store.effective); report.Imported == nil {
		return report, nil, fmt.Errorf("%q has no setting or key binding that Subtick supports", strings.Join(config.sources, ", "))
	}
	// Applying the config again under the file lock merges it with any concurrent update.
	return report, store.settingsFile.enqueueEditWithBackup(func(stored *Settings) { config.applyTo(stored) }), nil
}

// loadSource executes a share code or a file.
func (c *GameConfig) loadSource(source string) error {
	if _, err := os.Stat(source); err != nil && isShareCode(source) {
		variables, err := decodeShareCode(source)
		if err != nil {
			return fmt.Errorf("cannot import the share code: %w", err)
		}
		// An earlier source's variables could select the other unit of length.
		maps.DeleteFunc(c.variables, func(name, _ string) bool { return strings.HasPrefix(name, "cl_crosshair") })
		maps.Copy(c.variables, variables)
		return nil
	}
	text, err := safefile.File{Path: source, MaxBytes: maxImportBytes}.Read()
	if err == nil {
		text, err = tomlfile.DecodeText(text)
	}
	if err != nil {
		return fmt.Errorf("cannot import: %w", err)
	}
	// A text file can end with NUL bytes, as a terminator or after a crash.
	if bytes.IndexByte(bytes.TrimRight(text, "\x00"), 0) >= 0 {
		return fmt.Errorf("cannot import: %q is a binary file, expected a text config file", source)
	}
	c.executeText(string(text))
	return nil
}

// importer is the state of one application of a GameConfig, which it does not modify.
type importer struct {
	*GameConfig
	settings        *Settings
	report          ImportReport
	unusedVariables map[string]string
}

func (c *GameConfig) applyTo(s *Settings) ImportReport {
	m := importer{c, s, ImportReport{Skipped: slices.Clone(c.report.Skipped)}, maps.Clone(c.variables)}
	m.importMouse()
	m.importCrosshair()
	m.importView()
	m.importBindings()
	if names := slices.Sorted(maps.Keys(m.unusedVariables)); names != nil {
		line := tomlfile.FormatSanitized("other settings and commands (%d): %.400s", len(names), strings.Join(names, ", "))
		m.report.Skipped = append(m.report.Skipped, line)
	}
	return m.report
}

func (m *importer) reportField(field *Field) {
	m.report.Imported = append(m.report.Imported, field.Label+": "+string(field.Append(nil, m.settings)))
}
