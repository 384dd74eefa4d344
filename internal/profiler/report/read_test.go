package report

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"subtick/internal/profiler"
)

const ms = time.Millisecond

// Every fixture holds the same five frames: 4.25, 3.75, 4, 24 and 4 ms.
var fixtures = []struct {
	file   string
	source source
	cause  string
}{
	{"subtick-v1.csv", subtick, "Slow in Lock"},
	{"presentmon-v1.csv", presentMon, "Slow in Swap"},
	{"presentmon-v2.csv", presentMon, "GPU"},
	{"ocat.csv", ocat, "Slow in Swap"},
	{"capframex.csv", capFrameX, "Slow in Swap"},
	{"frameview.csv", frameView, "Slow outside the swap"},
	{"mangohud-microseconds.csv", mangoHud, "Unknown"},
	{"mangohud-milliseconds.csv", mangoHud, "Unknown"},
}

func readFixture(t testing.TB, file string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", file))
	if err != nil {
		t.Fatal(err)
	}
	return strings.NewReplacer("\uFEFF", "", "\r", "").Replace(string(text))
}

func mustReadLog(t testing.TB, text string) []*run {
	t.Helper()
	runs, err := readLog(strings.NewReader(text), "log")
	if err != nil {
		t.Fatal(err)
	}
	return runs
}

func TestReadFile_AllFormatsGiveSameStats(t *testing.T) {
	for _, f := range fixtures {
		longest := 24 * ms
		if f.file == "presentmon-v1.csv" {
			longest = 28 * ms // The long frame was dropped, so the display changed one frame later.
		}
		low := 1 / longest.Seconds()
		expected := profiler.Stats{FrameCount: 5, FPS: 125, P50: 4 * ms, P99: longest, P999: longest, Max: longest, Low1: low, Low01: low}
		t.Run(f.file, func(t *testing.T) {
			runs, err := readFile(filepath.Join("testdata", f.file), f.file, func(float64) {})
			if err != nil {
				t.Fatal(err)
			}
			r := runs[0]
			if r.Stats != expected || r.Source != f.source || r.Duration != 40*ms || len(r.Notes) > 0 {
				t.Errorf("readFile(%q) = %s log of %v with %+v and notes %q, expected %s log of 40ms with %+v and no notes", f.file, r.Source, r.Duration, r.Stats, r.Notes, f.source, expected)
			}
			if len(r.Hitches) != 1 || r.Hitches[0].Cause != f.cause || r.Hitches[0].Time != 36*ms {
				t.Errorf("hitches = %+v, expected one at 36 ms with cause %q", r.Hitches, f.cause)
			}
		})
	}
}

func TestReadLog_SpreadsheetVariants(t *testing.T) {
	utf16 := func(order unicode.Endianness, s string) string {
		s, _ = unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(s)
		return s
	}
	cell := regexp.MustCompile(`[^,\n]+`)
	quote := func(s string) string { return cell.ReplaceAllString(s, `"$0"`) }
	variants := map[string]func(string) string{
		"BOM":                   func(s string) string { return "\uFEFF" + s },
		"CRLF":                  strings.NewReplacer("\n", "\r\n").Replace,
		"CR":                    strings.NewReplacer("\n", "\r").Replace,
		"semicolons":            strings.NewReplacer(",", ";").Replace,
		"decimal commas":        strings.NewReplacer(",", ";", ".", ",").Replace,
		"quotes":                quote,
		"quoted decimal commas": func(s string) string { return strings.ReplaceAll(quote(s), ".", ",") },
		"UTF-16 with tabs":      func(s string) string { return utf16(unicode.LittleEndian, strings.ReplaceAll(s, ",", "\t")) },
		"UTF-16 big-endian":     func(s string) string { return utf16(unicode.BigEndian, s) },
		"empty rows":            strings.NewReplacer("\n", "\n\n,,,\n").Replace,
		"empty columns":         strings.NewReplacer("\n", ",,\n").Replace,
		"spaces":                strings.NewReplacer(",", ", ").Replace,
		"spaces before quotes":  func(s string) string { return strings.ReplaceAll(quote(s), ",", ", ") },
		"capitals":              strings.ToUpper,
		"spaced names":          strings.NewReplacer("Between", " Between_").Replace,
		"a title":               func(s string) string { return "sep=,\nMy \"best\" run\n" + s },
		"no final newline":      strings.TrimSpace,
	}
	comparableFields := func(r *run) run {
		return run{Source: r.Source, Notes: r.Notes, Stats: r.Stats, Phases: r.Phases, Metrics: r.Metrics, intervals: r.intervals}
	}
	for _, f := range fixtures {
		clean := readFixture(t, f.file)
		expected := comparableFields(mustReadLog(t, clean)[0])
		for name, transform := range variants {
			t.Run(f.file+"/"+name, func(t *testing.T) {
				got := comparableFields(mustReadLog(t, transform(clean))[0])
				if diff := cmp.Diff(expected, got, cmp.AllowUnexported(run{}, curve{}, timeline{})); diff != "" {
					t.Errorf("readLog differs from the unmodified log (-expected +got):\n%s", diff)
				}
			})
		}
	}
}

func TestReadLog_LocalizedNumbers(t *testing.T) {
	const us = time.Microsecond
	for _, c := range []struct {
		cells    []string
		expected time.Duration // the maximum
	}{
		{[]string{"16,667", "16,668"}, 16668 * us},
		{[]string{"16.667", "16.668"}, 16668 * us},
		{[]string{"1,234", "16.5"}, 1234 * ms},
		{[]string{"1.234", "16,5"}, 1234 * ms},
		{[]string{"1,234.5"}, 1234500 * us},
		{[]string{"1.234,5"}, 1234500 * us},
		{[]string{"1\u00a0234,5", "0,5"}, 1234500 * us},
		{[]string{"1,5E+01"}, 15 * ms},
	} {
		log := "ProcessID;msBetweenPresents\n1;" + strings.Join(c.cells, "\n1;")
		if got := mustReadLog(t, log)[0].Max; got != c.expected {
			t.Errorf("readLog of %q: Max = %v, expected %v", c.cells, got, c.expected)
		}
	}
}

func TestReadLog_TruncatedLastRow(t *testing.T) {
	log := readFixture(t, "subtick-v1.csv")
	lastRow := strings.LastIndex(strings.TrimSpace(log), "\n") + 1
	for end := lastRow + 1; end < len(log)-1; end++ {
		cut := log[:end]
		padded := cut + strings.Repeat(",", strings.Count(log[end:], ",")) + "\n"
		for _, text := range []string{cut, padded} {
			r := mustReadLog(t, text)[0]
			if r.FrameCount != 4 || len(r.Notes) != 1 || !strings.Contains(r.Notes[0], "line 6") {
				t.Fatalf("readLog with last row %q: got %d frames and notes %q, expected 4 frames and a note about line 6", text[lastRow:], r.FrameCount, r.Notes)
			}
		}
	}
}

func TestReadLog_SeparatesProcesses(t *testing.T) {
	runs := mustReadLog(t, readFixture(t, "presentmon-v1.csv"))
	if len(runs) != 2 || runs[0].Name != "log: arena.exe 4120" || runs[1].Name != "log: dwm.exe 988" || runs[1].FrameCount != 2 {
		t.Errorf("readLog(presentmon-v1.csv): got %d runs, the first %+v; expected arena.exe 4120, then dwm.exe 988 with 2 frames", len(runs), runs[0])
	}
}

func buildMultiProcessLog(n int) string {
	log := "ProcessID,msBetweenPresents\n"
	for id := range n {
		log += fmt.Sprintf("%d,5\n", id)
	}
	return log
}

func TestReadLog_NotesOmittedData(t *testing.T) {
	for log, expected := range map[string]string{
		"Application,msBetweenPresents\na,5\na,5\nTotal,10\n":     "no frame time: 1",
		buildMultiProcessLog(6):                                   "6 swap chains",
		"ProcessID,msBetweenPresents\n1,0\n1,NA\n1,5\n":           "no frame time: 2",
		"fps,frametime,elapsed\n200,5,100000000\n200,5,200000000": "log_interval",
	} {
		if notes := mustReadLog(t, log)[0].Notes; len(notes) != 1 || !strings.Contains(notes[0], expected) {
			t.Errorf("readLog(%q): notes = %q, expected one containing %q", log, notes, expected)
		}
	}
}

func TestReadLog_ConcatenatedLogs(t *testing.T) {
	log := "fps,frametime,elapsed\n200,5,5000000\n200,5,10000000\n"
	if r := mustReadLog(t, log+log)[0]; r.FrameCount != 4 || r.Duration != 20*ms {
		t.Errorf("readLog of a log repeated twice: got %d frames in %v, expected 4 in 20ms", r.FrameCount, r.Duration)
	}
}

func TestReadLog_ErrorNamesCause(t *testing.T) {
	const header = "Application,msBetweenPresents,Dropped\n"
	for _, c := range []struct{ log, expected string }{
		{"", "empty"},
		{"name,score\nA,1\n", "not a frame log"},
		{header, "no frames"},
		{"msBetweenPresents,WarmUp\n5,1\n", "only warm-up"},
		{`{"traceEvents": []}`, `expected CapFrameX's "Runs"`},
		{`{"Runs": [{"CaptureData": {"MsBetweenPresents": [1,`, "invalid CapFrameX JSON"},
		{`{"Runs": [{}]}`, "run 1: expected an array MsBetweenPresents"},
		{header + "a,5,0\n\na,fast,0\n", `line 4: msBetweenPresents is "fast"`},
		{header + "a,-5,0\n", "line 2: msBetweenPresents is \"-5\", expected a duration"},
		{header + "a,NaN,0\n", "expected a duration"},
		{header + "a,1e300,0\n", "expected a duration"},
		{header + "a,2e9,0\na,2e9,0\n", "line 3: the sum of the frame times exceeds"},
		{header + "a,5,25,0\n", "line 2: the row has 4 cells"},
		{header + "a,5\na,5,0\n", "line 2: the row has 2 cells, expected 3"},
		{header + "a,\"5,25\",0\na,5.25,0\n", "line 3: msBetweenPresents is \"5.25\", expected a number with ','"},
		{header + "a,0.5,0\na,1.234.567,0\n", "line 3"}, {header + "a,5,0\n\"a,5,0\na,5,0\n", "line 3: the row has 1 cells"}, // An unclosed quote ends with its line.
		{header + strings.Repeat("a", maxLineBytes), "line 2: the line exceeds the limit"},
		{buildMultiProcessLog(maxSwapChains + 1), "limit of 256 swap chains"},
		{strings.ReplaceAll(readFixture(t, "subtick-v1.csv"), ",1\n", ",2\n"), "needs a newer Subtick"},
	} {
		if _, err := readLog(strings.NewReader(c.log), "log"); err == nil || !strings.Contains(err.Error(), c.expected) {
			t.Errorf("readLog(%.70q) = %v, expected an error containing %q", c.log, err, c.expected)
		}
	}
}

func TestReadLog_CapFrameXSession(t *testing.T) {
	runs := mustReadLog(t, readFixture(t, "capframex.json"))
	if len(runs) != 2 || runs[1].FrameCount != 2 || len(groupRuns(runs)) != 1 {
		t.Fatalf("readLog(capframex.json): got %d runs in %d groups, expected 2 in 1", len(runs), len(groupRuns(runs)))
	}
	if r := runs[0]; r.FPS != 125 || r.Hitches[0].Cause != "GPU" || r.Metrics[pcLatency].Mean != 17500*time.Microsecond {
		t.Errorf("readLog(capframex.json) = %v fps, hitches %+v and PC latency %+v; expected 125, the GPU and a mean of 17.5ms", r.FPS, r.Hitches, r.Metrics[pcLatency])
	}
}

func TestReadLog_OtherToolsGPU(t *testing.T) {
	for _, file := range []string{"ocat.csv", "frameview.csv", "capframex.csv", "capframex.json"} {
		if got := mustReadLog(t, readFixture(t, file))[0].Metadata.Renderer; got != "Test GPU" {
			t.Errorf("readLog(%s): Renderer = %q, expected Test GPU", file, got)
		}
	}
}

func TestReadLog_JudgesByDisplayTimes(t *testing.T) {
	const header = "msBetweenPresents,msBetweenDisplayChange\n"
	for name, c := range map[string]struct {
		rows           string
		expectedMax    time.Duration
		expectedCauses []string
	}{
		"generated frames":     {strings.Repeat("0.5,5\n9.5,5\n", 4), 5 * ms, nil},
		"even presents":        {"5,5\n5,5\n5,5\n5,0\n5,NA\n5,15\n5,5\n5,5\n", 15 * ms, []string{"Displayed late"}},
		"a slow dropped frame": {"4,4\n4,4\n4,4\n12,0\n4,16\n4,4\n4,4\n4,4\n", 16 * ms, []string{"Unknown"}},
		"a hidden window":      {"5,1\n" + strings.Repeat("5,NA\n", 7), 5 * ms, nil},
	} {
		r := mustReadLog(t, header+c.rows)[0]
		var causes []string
		for _, h := range r.Hitches {
			causes = append(causes, h.Cause)
		}
		if r.FrameCount != 8 || r.FPS != 200 || r.Max != c.expectedMax || !cmp.Equal(causes, c.expectedCauses) {
			t.Errorf("readLog with %s = %+v and hitches %q, expected 8 frames at 200 fps, Max %v and %q", name, r.Stats, causes, c.expectedMax, c.expectedCauses)
		}
	}
}

func TestReadLog_DisplayedTimeBlamesNextFrame(t *testing.T) {
	const log = "Application,FrameTime,CPUWait,DisplayedTime\na,4,1,4\na,4,1,4\na,4,1,20\na,20,1,4\na,4,1,4\n"
	if got := mustReadLog(t, log)[0].Hitches; len(got) != 1 || got[0].Line != 5 || got[0].Cause != "Slow outside the swap" {
		t.Errorf("readLog(%q): hitches = %+v, expected the slow frame on line 5", log, got)
	}
}

func TestReadLog_ManyChunks(t *testing.T) {
	const rowCount = 16_000
	for _, ending := range []string{"\n", "\r\n", "\r"} {
		// With CRLF the rows have 17 bytes, so a chunk ends between CR and LF for one length of the header.
		for padding := range 17 {
			if padding > 0 && ending != "\r\n" {
				break
			}
			log := "msBetweenPresents" + strings.Repeat(" ", padding) + ending + strings.Repeat("1.0000000000000"+ending, rowCount) + "50" + ending
			if r := mustReadLog(t, log)[0]; r.FrameCount != rowCount+1 || r.Hitches[0].Line != rowCount+2 {
				t.Fatalf("readLog with ending %q and padding %d: got %d frames and %+v, expected %d and a hitch on the last line", ending, padding, r.FrameCount, r.Hitches, rowCount+1)
			}
		}
	}
}

func FuzzParsePlainNumber(f *testing.F) {
	for _, seed := range []string{"", ".", "5.", ".5", "0.1", "16,667", "1.2.3", "-1", "123456789.012345", "0.9999999999999999999"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, format := range []numberFormat{decimalPoint, decimalComma} {
			got, isPlain := format.parsePlainNumber(text)
			if expected, ok := format.parseNumber(text); isPlain && (!ok || got != expected) {
				t.Errorf("parsePlainNumber(%q) with %q = %v, expected parseNumber's %v, %v", text, format.decimal, got, expected, ok)
			}
		}
	})
}

// FuzzReadLog checks that every log that parses has consistent statistics and renders.
func FuzzReadLog(f *testing.F) {
	for _, seed := range fixtures {
		f.Add(readFixture(f, seed.file))
	}
	f.Add(readFixture(f, "capframex.json"))
	f.Add("msBetweenPresents\n0.000001\n")
	f.Add("msBetweenPresents;msSwap\n1e-6;9\n2.000.000.000,0;0\n")
	f.Fuzz(func(t *testing.T, log string) {
		runs, err := readLog(strings.NewReader(log), "log")
		if err != nil {
			return
		}
		for _, r := range runs {
			if r.FrameCount < 1 || r.P50 <= 0 || r.P50 > r.Max || r.Duration <= 0 {
				t.Fatalf("readLog: got duration %v and %+v, expected positive values and P50 <= Max", r.Duration, r.Stats)
			}
		}
		if err := (&Report{runs}).WritePage(io.Discard); err != nil {
			t.Fatal(err)
		}
	})
}

func BenchmarkReadLog_CapFrameXSession(b *testing.B) {
	array := "[" + strings.Repeat("4.1234,", 100_000) + "4]"
	log := fmt.Sprintf(`{"Runs": [{"CaptureData": {"MsBetweenPresents": %s, "MsInPresentAPI": %[1]s, "GpuActive": %[1]s}}]}`, array)
	b.SetBytes(int64(len(log)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := readLog(strings.NewReader(log), "log"); err != nil {
			b.Fatal(err)
		}
	}
}
