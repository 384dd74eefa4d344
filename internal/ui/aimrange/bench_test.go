package aimrange

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"subtick/input"
	"subtick/internal/trainer/analysis"
	"subtick/internal/trainer/history"
)

const benchmarkRunCount = 10_000

// newLongHistoryFixture returns a fixture whose history file has benchmarkRunCount runs of one drill.
func newLongHistoryFixture(b *testing.B) *fixture {
	f := newRangeFixture(b)
	f.playDrill("tracking", tracker{yawLag: 80 * time.Millisecond}.newController())
	line, err := os.ReadFile(filepath.Join(f.config.ConfigDir, history.FileName))
	f.requireNoError(err)
	writeConfigFile(b, f.config.ConfigDir, history.FileName, strings.Repeat(string(line), benchmarkRunCount))
	return f
}

// BenchmarkOpenHistory measures reading the file and drawing the History page once.
func BenchmarkOpenHistory(b *testing.B) {
	f := newLongHistoryFixture(b)
	for b.Loop() {
		f.Open()
		f.pressKeys(input.Tab, input.Tab)
	}
	if got := len(f.library.history.Runs); got != benchmarkRunCount {
		b.Errorf("loaded %d runs, expected %d", got, benchmarkRunCount)
	}
}

func BenchmarkDrawPage(b *testing.B) {
	f := newLongHistoryFixture(b)
	f.Open()
	for index, name := range append(tabLabels[:], "Results") {
		b.Run(name, func(b *testing.B) {
			f.openPage(page(index))
			b.ReportAllocs()
			for b.Loop() {
				f.drawFrame()
			}
		})
	}
}

// BenchmarkAnalyze measures the diagnosis of a 30 s drill at 256 fps, which runs in the background.
func BenchmarkAnalyze(b *testing.B) {
	for id, controller := range map[string]func(*fixture){
		"flick":    flicker{yawGain: 1.1, pitchGain: 1, reaction: 200 * time.Millisecond}.newController(),
		"tracking": tracker{yawLag: 80 * time.Millisecond}.newController(),
	} {
		b.Run(id, func(b *testing.B) {
			var recording *analysis.Recording
			newRangeFixture(b).playDrill(id, func(f *fixture) {
				recording = cmp.Or(f.run.recording, recording)
				controller(f)
			})
			for b.Loop() {
				recording.Analyze(history.Metrics{})
			}
		})
	}
}
