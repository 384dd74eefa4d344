package render

import (
	"flag"
	"fmt"
	"testing"
	"time"

	"subtick/game/level"
	"subtick/internal/bot/nav"
	"subtick/internal/test/leveltest"
)

var fullSizeShapes = flag.Bool("full-size-shapes", false, "run BenchmarkLoadShapes at two large sizes in the ratio 1:4, which takes a minute")

// BenchmarkLoadShapes times each stage of loading a level. It needs no display.
func BenchmarkLoadShapes(b *testing.B) {
	for _, shape := range leveltest.StressShapes {
		counts := []int{shape.MaxCount / 40}
		if *fullSizeShapes {
			counts = []int{shape.MaxCount / 4, shape.MaxCount}
		}
		for _, count := range counts {
			b.Run(fmt.Sprintf("%s/%d", shape.Name, count), func(b *testing.B) {
				runStage := func(name string, run func() error) {
					start := time.Now()
					if err := run(); err != nil {
						b.Fatalf("%s: %v", name, err)
					}
					b.ReportMetric(time.Since(start).Seconds()*1000, name+"-ms")
				}
				source := shape.Source(count)
				b.ReportAllocs()
				for b.Loop() {
					var lv *level.Level
					var world *World
					runStage("parse", func() (err error) { lv, err = level.Parse(shape.Name, source); return err })
					runStage("layout", func() error { lv.Layout(); return nil })
					runStage("dead-ends", func() (err error) { _, err = nav.FindDeadEnds(b.Context(), lv); return err })
					runStage("world", func() (err error) { world, err = NewWorld(b.Context(), lv); return err })
					runStage("lightmap", func() error { return world.Prepare(b.Context(), HighQuality, nil) })
				}
			})
		}
	}
}
