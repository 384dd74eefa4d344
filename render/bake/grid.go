package bake

import (
	"image"
	"iter"
	"slices"

	"subtick/game/geom"
	"subtick/render/polygon"
)

// invalidSample marks a sample inside a solid.
var invalidSample = geom.Vec{X: -1}

// grid is a 2D array of samples: either positions, or non-negative colors and invalidSample.
type grid struct {
	cols, rows int
	values     []geom.Vec
}

// resize leaves the samples undefined.
func (g *grid) resize(cols, rows int) {
	*g = grid{cols, rows, slices.Grow(g.values[:0], cols*rows)[:cols*rows]}
}

func (g *grid) bounds() image.Rectangle { return image.Rect(0, 0, g.cols, g.rows) }

func (g *grid) fillBlock(block image.Rectangle, computeValue func(col, row int) geom.Vec) {
	for row := block.Min.Y; row < block.Max.Y; row++ {
		for col := block.Min.X; col < block.Max.X; col++ {
			g.values[row*g.cols+col] = computeValue(col, row)
		}
	}
}

func (g *grid) fillUniform(block image.Rectangle, value geom.Vec) {
	g.fillBlock(block, func(int, int) geom.Vec { return value })
}

// fillAdaptively calls computeValue for every second column and row, and the last. It interpolates each other
// sample if those around it are valid and similar, and otherwise computes it too. blocks must cover g.
func (g *grid) fillAdaptively(blocks iter.Seq[image.Rectangle], computeValue func(col, row int) geom.Vec) {
	const maxRelativeRange = 0.25
	isCoarse := func(i, count int) bool { return i%2 == 0 || i == count-1 }
	findCoarseNeighbors := func(i, count int) (low, high int) {
		if isCoarse(i, count) {
			return i, i
		}
		return i - 1, i + 1
	}
	for block := range blocks {
		g.fillBlock(block, func(col, row int) geom.Vec {
			if isCoarse(col, g.cols) && isCoarse(row, g.rows) {
				return computeValue(col, row)
			}
			return geom.Vec{}
		})
	}
	for block := range blocks {
		g.fillBlock(block, func(col, row int) geom.Vec {
			left, right := findCoarseNeighbors(col, g.cols)
			top, bottom := findCoarseNeighbors(row, g.rows)
			if left == right && top == bottom {
				return g.sampleAt(col, row)
			}
			neighbors := polygon.Polygon{g.sampleAt(left, top), g.sampleAt(right, top), g.sampleAt(left, bottom), g.sampleAt(right, bottom)}
			mean := neighbors.Center()
			if slices.Contains(neighbors, invalidSample) || neighbors.Bounds().Size().Len() > maxRelativeRange*mean.Len() {
				return computeValue(col, row)
			}
			return mean
		})
	}
}

// computeBounds returns the componentwise range of the samples in block.
func (g *grid) computeBounds(block image.Rectangle) geom.Box {
	first := g.sampleAt(block.Min.X, block.Min.Y)
	bounds := geom.Box{Min: first, Max: first}
	for row := block.Min.Y; row < block.Max.Y; row++ {
		bounds = bounds.Union(polygon.Polygon(g.values[row*g.cols:][block.Min.X:block.Max.X]).Bounds())
	}
	return bounds
}

func (g *grid) sampleAt(col, row int) geom.Vec { return g.values[row*g.cols+col] }

// sampleBilinear interpolates at the fractions u and v of the grid's size, clamped to [0, 1].
func (g *grid) sampleBilinear(u, v float64) geom.Vec {
	col, row := clampUnit(u)*float64(g.cols-1), clampUnit(v)*float64(g.rows-1)
	c, r := min(int(col), g.cols-2), min(int(row), g.rows-2)
	x, y := col-float64(c), row-float64(r)
	return g.sampleAt(c, r).Lerp(g.sampleAt(c+1, r), x).Lerp(g.sampleAt(c, r+1).Lerp(g.sampleAt(c+1, r+1), x), y)
}

// dilateInvalid replaces each invalid sample by the mean of its valid neighbors, or by fallback if it has none.
func (g *grid) dilateInvalid(fallback geom.Vec, scratch *grid) {
	if !slices.Contains(g.values, invalidSample) {
		return
	}
	scratch.resize(g.cols, g.rows)
	scratch.fillBlock(g.bounds(), func(col, row int) geom.Vec {
		if value := g.sampleAt(col, row); value != invalidSample {
			return value
		}
		sum, count := geom.Vec{}, 0.0
		for r := max(row-1, 0); r <= min(row+1, g.rows-1); r++ {
			for c := max(col-1, 0); c <= min(col+1, g.cols-1); c++ {
				if value := g.sampleAt(c, r); value != invalidSample {
					sum, count = sum.Add(value), count+1
				}
			}
		}
		if count == 0 {
			return fallback
		}
		return sum.Scale(1 / count)
	})
	*g, *scratch = *scratch, *g
}

func clampUnit(x float64) float64 { return geom.FastMin(geom.FastMax(x, 0), 1) }
