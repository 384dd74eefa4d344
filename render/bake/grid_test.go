package bake

import (
	"image"
	"slices"
	"testing"

	"subtick/game/geom"
)

func TestFillAdaptively_ComputesOnlyNearEdges(t *testing.T) {
	const cols, rows, edgeCol = 20, 15, 9
	getExpected := func(col, row int) geom.Vec {
		switch {
		case col == 2 && row == 2:
			return invalidSample
		case col >= edgeCol:
			return geom.Vec{X: 4 + float64(row)/16}
		}
		return geom.Vec{X: 1 + float64(col)/16}
	}
	var g grid
	g.resize(cols, rows)
	computedCount := 0
	g.fillAdaptively(slices.Values([]image.Rectangle{g.bounds()}), func(col, row int) geom.Vec {
		computedCount++
		return getExpected(col, row)
	})
	for i, got := range g.values {
		if expected := getExpected(i%cols, i/cols); got != expected {
			t.Errorf("fillAdaptively: sample (%d, %d) = %v, expected %v", i%cols, i/cols, got, expected)
		}
	}
	if computedCount > cols*rows*2/5 {
		t.Errorf("fillAdaptively computed %d of %d samples, expected at most 40%%", computedCount, cols*rows)
	}
}
