package mousetest

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"subtick/render"
)

const us = time.Microsecond

// generateReports returns count reports, where intervalBefore gives the time before each.
func generateReports(count int, intervalBefore func(index int) time.Duration) (reports []Report) {
	var now time.Duration
	for i := range count {
		now += intervalBefore(i)
		reports = append(reports, Report{Time: now, DX: 2, DY: -1})
	}
	return reports
}

func computeEvenInterval(int) time.Duration { return 250 * us }

// computeBurstInterval gives bursts of 32 at 125 Hz, which have the same mean rate as computeEvenInterval.
func computeBurstInterval(index int) time.Duration {
	if index%32 == 0 {
		return 8000*us - 31*2*us
	}
	return 2 * us
}

func TestAnalyze_ClassifiesEqualRates(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, test := range []struct {
		expected       Verdict
		intervalBefore func(int) time.Duration
		bursts, gaps   int
	}{
		{Even, computeEvenInterval, 0, 0},
		{Bursty, computeBurstInterval, 200, 199},
		{Uneven, func(int) time.Duration { return 70*us + time.Duration(rng.Int64N(int64(360*us))) }, 0, 0},
	} {
		got := new(Analyzer).Analyze(generateReports(6400, test.intervalBefore))
		if got.Verdict != test.expected || math.Abs(got.RateHz-4000) > 40 || got.Bursts != test.bursts || got.Gaps != test.gaps {
			t.Errorf("Analyze = %s at %.0f Hz with %d bursts and %d gaps, expected %s at 4000 Hz with %d and %d",
				got.Verdict, got.RateHz, got.Bursts, got.Gaps, test.expected, test.bursts, test.gaps)
		}
		if got.CountsX != 12800 || got.CountsY != -6400 || (got.Verdict == Bursty && got.BurstSize != 32) {
			t.Errorf("%s: counts = %g, %g and BurstSize = %g, expected 12800, -6400 and 32 if bursty", test.expected, got.CountsX, got.CountsY, got.BurstSize)
		}
	}
}

func TestAnalyze_IgnoresRestAndQueuedReports(t *testing.T) {
	reports := generateReports(1000, computeEvenInterval)
	for i := range reports {
		if i%100 < 40 {
			reports[i].Time, reports[i].IsQueued = reports[i/100*100+39].Time, true
		}
	}
	reports[999].Time += time.Second
	got := new(Analyzer).Analyze(reports)
	if bin := got.Histogram[findBin(250*us)]; got.Verdict != Even || got.Bursts+got.Gaps != 0 || bin != (Bin{0.25, got.Intervals}) {
		t.Errorf("Analyze = %+v, expected an even result with every interval in the 0.25 ms bin", got)
	}
}

func TestAnalyze_TooFewReports(t *testing.T) {
	for _, count := range []int{0, 1, minIntervalCount} {
		var text strings.Builder
		result := new(Analyzer).Analyze(generateReports(count, computeEvenInterval))
		if err := result.WriteTable(&text); err != nil || !strings.HasPrefix(text.String(), "Too few") {
			t.Errorf("WriteTable of %d reports = %q, %v, expected the verdict of too few", count, &text, err)
		}
	}
}

func TestWriteCSV_HasRowPerReport(t *testing.T) {
	var text strings.Builder
	err := WriteCSV(&text, []Report{{time.Hour, 1, -2, false}, {time.Hour + 125*us, 0.5, 0, true}})
	expected := csvHeader + "\n0.0000,NA,1,-2,0\n0.1250,0.1250,0.5,0,1\n"
	if err != nil || text.String() != expected || !CSVKind.Matches(strings.NewReader(expected)) {
		t.Errorf("WriteCSV = %q, %v, expected %q, which CSVKind matches", &text, err, expected)
	}
}

func TestDraw_DoesNotAllocate(t *testing.T) {
	var screen Screen
	var canvas render.Canvas
	reports := generateReports(2*liveReportCount, computeBurstInterval)
	if got := testing.AllocsPerRun(5, func() { canvas.Reset(960, 540); screen.Draw(&canvas, reports) }); got != 0 {
		t.Errorf("Draw allocates %v times, expected 0", got)
	}
}

// BenchmarkDraw includes the analysis of liveReportCount reports.
func BenchmarkDraw(b *testing.B) {
	var screen Screen
	var canvas render.Canvas
	reports := generateReports(liveReportCount, func(index int) time.Duration { return 100*us + time.Duration(index*7919%50_000) })
	for b.Loop() {
		canvas.Reset(1920, 1080)
		screen.Draw(&canvas, reports)
	}
}
