package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"subtick/internal/profiler"
)

func mustRead(t testing.TB, paths ...string) *Report {
	t.Helper()
	r, err := Read(paths, func(float64) {})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// renderBody returns the page without its head, which holds the chart library.
func renderBody(t *testing.T, r *Report) string {
	t.Helper()
	var page strings.Builder
	if err := r.WritePage(&page); err != nil {
		t.Fatal(err)
	}
	_, body, _ := strings.Cut(page.String(), "</head>")
	return body
}

func TestWritePage_ShowsEveryFormat(t *testing.T) {
	var paths []string
	for _, f := range fixtures {
		paths = append(paths, filepath.Join("testdata", f.file))
	}
	body := renderBody(t, mustRead(t, paths...))
	swap := profiler.Swap.Color()
	for _, expected := range []string{
		"subtick-v1.csv", "dwm.exe", "125.0", "Lock took 20.00 ms", "Test GPU, 2560x1440", "PC latency", "too few runs",
		fmt.Sprintf(`background: #%02x%02x%02x"></span>Swap`, swap.R, swap.G, swap.B),
	} {
		if !strings.Contains(body, expected) {
			t.Errorf("WritePage: the page does not contain %q", expected)
		}
	}
	if bad := regexp.MustCompile(`<script|src=|href=|url\(|\bNaN\b|\bInf\b|ZgotmplZ`).FindString(body); bad != "" {
		t.Errorf("WritePage: the page contains %q, expected no external reference or invalid value", bad)
	}
}

func TestWritePage_EscapesLogText(t *testing.T) {
	const text = "<i>R&D</i>"
	log := strings.ReplaceAll("Application,msBetweenPresents,msSwap,HitchCause,Build,GPU,Settings\nX,5,1,X,X,X,X\nb,5,1,,,,\n", "X", text)
	if body := renderBody(t, &Report{mustReadLog(t, log)}); strings.Contains(body, "<i>") || !strings.Contains(body, html.EscapeString(text)) {
		t.Errorf("WritePage with %s in every text column: expected it to be HTML-escaped", text)
	}
}

func TestRead_ErrorNamesFileOnce(t *testing.T) {
	_, err := Read([]string{filepath.Join("testdata", "subtick-v1.csv"), "absent.csv"}, func(float64) {})
	if err == nil || strings.Count(err.Error(), "absent.csv") != 1 {
		t.Errorf("Read with a missing log = %v, expected an error that names absent.csv once", err)
	}
}

func TestDisplayName_KeepsDirectoryForDuplicates(t *testing.T) {
	paths := []string{"old/run.csv", "new/run.csv", "new/other.csv"}
	if a, b := displayName(paths[0], paths), displayName(paths[2], paths); a != "old/run.csv" || b != "other.csv" {
		t.Errorf("displayName = %q and %q, expected old/run.csv and other.csv", a, b)
	}
}

func TestTimeline_MergingKeepsMeans(t *testing.T) {
	const frameCount = 50_000
	r := mustReadLog(t, "msBetweenPresents,msSwap\n"+strings.Repeat("1,0.25\n1,0.75\n", frameCount/2))[0]
	var swap runningMean
	for _, b := range r.timeline.buckets {
		swap.mergeFrom(b.phases[profiler.Swap])
	}
	if expected := (runningMean{frameCount, frameCount * float64(ms/2)}); len(r.timeline.buckets) > maxBuckets || swap != expected {
		t.Errorf("got %d buckets with a swap total of %+v, expected at most %d with %+v", len(r.timeline.buckets), swap, maxBuckets, expected)
	}
}

func TestDiagnoseHitch_Causes(t *testing.T) {
	const typicalRows = "4,2.5,0.5,1,1,0,1\n4,2.5,0.5,1,1,0,1\n"
	for _, c := range []struct{ gpuColumn, row, expected string }{
		{"msGPU", "20,18.5,0.5,1,1,0,NA", "Unknown"},
		{"msGPU", "20,0,19,1,1,0,NA", "Slow in Scene"},
		{"msGPU", "20,0,19,1,1,0,19", "Busy in Scene"},
		{"msGPU", "20,0,19,1,1,15,NA", "Garbage collection"},
		{"msGPU", "20,0,0.5,19.5,18,0,1", "Blocked in Swap"}, // The renderer may be a software one.
		{"msGPUActive", "20,0,0.5,19.5,18,0,1", "GPU"},
		{"msGPU", "20,2.5,0.5,1,1,0,1", "Unknown"},
	} {
		log := "msBetweenPresents,msWait,msScene,msSwap," + c.gpuColumn + ",msGCPause,msThreadCPU\n" + typicalRows + c.row
		if got := mustReadLog(t, log)[0].Hitches; len(got) != 1 || got[0].Cause != c.expected || got[0].Line != 4 {
			t.Errorf("readLog with %s and row %s: hitches = %+v, expected %q on line 4", c.gpuColumn, c.row, got, c.expected)
		}
	}
}

func TestRead_ReportsProgressWithinALog(t *testing.T) {
	path := filepath.Join(t.TempDir(), "long.csv")
	if err := os.WriteFile(path, []byte("msBetweenPresents\n"+strings.Repeat("4.000000000000\n", chunkBytes/4)), 0o600); err != nil {
		t.Fatal(err)
	}
	var fractions []float64
	_, err := Read([]string{path, path}, func(fraction float64) { fractions = append(fractions, fraction) })
	if err != nil || !slices.IsSorted(fractions) || fractions[0] > 0.2 || slices.Max(fractions) != 1 {
		t.Errorf("Read(two logs) reported %v with error %v, expected a rise from below 0.2 to 1", fractions, err)
	}
}

func TestGroupRuns_ComparesRepeatedRuns(t *testing.T) {
	newRuns := func(nameFormat, build string, rates ...float64) (runs []*run) {
		for i, rate := range rates {
			runs = append(runs, &run{Name: fmt.Sprintf(nameFormat, i+1), Metadata: profiler.Metadata{Build: build}, FPS: rate})
		}
		return runs
	}
	runs := newRuns("%d.csv", "old", 99, 100, 101)
	for _, more := range [][]*run{
		newRuns("%dx.csv", "slow", 94, 95, 96), newRuns("noisy-%d.csv", "", 80, 100, 130), newRuns("fast (%d).csv", "", 200, 200), newRuns("gtx%d080.csv", "", 50, 60),
	} {
		runs = append(runs, more...)
	}
	var got []string
	for _, view := range buildGroupViews(groupRuns(runs)) {
		conclusion, _, _ := strings.Cut(view.Conclusion, ":")
		got = append(got, fmt.Sprint(len(view.Logs), " ", conclusion))
	}
	expected := []string{"3 baseline", "3 slower", "3 not significantly different", "2 too few runs to tell", "1 too few runs to tell", "1 too few runs to tell"}
	if !cmp.Equal(got, expected) {
		t.Errorf("groupRuns = %q, expected %q", got, expected)
	}
}

// recordLog writes a log with a slow warm-up, input, hitches and a frame rate that halves midway.
func recordLog(t testing.TB, frameCount int) (path string, summary profiler.Summary) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "frames.csv")
	recorder, err := profiler.Open(profiler.Outputs{FrameLog: path})
	if err != nil {
		t.Fatal(err)
	}
	recorder.SetMetadata(profiler.Metadata{Build: "v2", Renderer: "Test GPU", Resolution: "640x360", Settings: "vsync=off"})
	now, rng := time.Hour, rand.New(rand.NewPCG(1, 2))
	recorder.ThreadClock = func() (cpuTime, runQueueTime time.Duration) { return now / 2, now / 64 }
	for i := range frameCount {
		const warmUpFrames = 50
		recorder.SetWarmUp(i < warmUpFrames)
		number := recorder.Begin(now)
		recorder.RecordMouseReport()
		if i%100 == 0 {
			recorder.RecordClick()
		}
		recorder.EndEventBatch(now-ms, now)
		recorder.LatchInput()
		sampleTime := now
		for p := range profiler.PhaseCount {
			now += time.Duration(1+2*i/frameCount) * time.Duration(100_000+rng.IntN(80_000))
			if i < warmUpFrames || rng.IntN(1000) == 0 {
				now += time.Duration(rng.IntN(9)) * ms
			}
			recorder.Mark(p, now)
		}
		recorder.End(profiler.RenderInfo{SampleTime: sampleTime})
		recorder.SetGPUTime(number, time.Duration(rng.IntN(500_000)))
		recorder.SetRenderComplete(number, now+ms)
	}
	if err := recorder.Close(); err != nil {
		t.Fatal(err)
	}
	return path, recorder.Summary()
}

func TestWriteJSON_EqualsRecorderSummary(t *testing.T) {
	path, summary := recordLog(t, 3000)
	var output bytes.Buffer
	var got struct{ Logs []map[string]json.RawMessage }
	var expected map[string]json.RawMessage
	summaryJSON, _ := json.Marshal(summary)
	for _, err := range []error{mustRead(t, path).WriteJSON(&output), json.Unmarshal(output.Bytes(), &got), json.Unmarshal(summaryJSON, &expected)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	if summary.Hitches < 3 || summary.Frames != 2950 {
		t.Fatalf("the run has %d hitches in %d frames, expected at least 3 in 2950", summary.Hitches, summary.Frames)
	}
	for key := range strings.FieldsSeq(`build renderer resolution settings frames seconds fps low_1pct_fps low_01pct_fps
		frame_p50_ms frame_p99_ms frame_p999_ms frame_max_ms hitches hitch_causes animation_error_p50_ms animation_error_p99_ms
		mouse_to_swap_mean_p50_ms mouse_to_swap_mean_p99_ms click_to_swap_p50_ms click_to_swap_p99_ms`) {
		if value := got.Logs[0][key]; value == nil || !bytes.Equal(value, expected[key]) {
			t.Errorf("WriteJSON: %s = %s, expected the recorder's %s", key, value, expected[key])
		}
	}
}

func BenchmarkWritePage(b *testing.B) {
	const recordedFrames = 1000
	path, _ := recordLog(b, recordedFrames)
	text, err := os.ReadFile(path)
	if err != nil {
		b.Fatal(err)
	}
	header, rows, _ := strings.Cut(string(text), "\n")
	for _, frameCount := range []int{recordedFrames, 600_000} {
		b.Run(fmt.Sprint(frameCount, "frames"), func(b *testing.B) {
			log := header + "\n" + strings.Repeat(rows, frameCount/recordedFrames)
			if err := os.WriteFile(path, []byte(log), 0o600); err != nil {
				b.Fatal(err)
			}
			b.SetBytes(int64(len(log)))
			b.ReportAllocs()
			for b.Loop() {
				if err := mustRead(b, path).WritePage(io.Discard); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
