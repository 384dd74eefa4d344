package render

import (
	"math/rand/v2"
	"sync"

	"subtick/game/geom"
)

// noiseSize is the width and height of the noise texture.
const noiseSize = 256

// loadNoiseTexture caches buildNoiseTexture, so that World.Prepare can run it off the render thread.
var loadNoiseTexture = sync.OnceValue(buildNoiseTexture)

// buildNoiseTexture returns tileable noise, centered on 0.5: fractal value noise in red, fine grain in green, and
// the gradient of red in blue and alpha.
func buildNoiseTexture() [][4]uint8 {
	const firstCellSize, persistence, firstAmplitude, gradientScale = 64, 0.62, 0.5, 9
	rng := rand.New(rand.NewPCG(7, 3))
	wrapIndex := func(x, y int) int { return y%noiseSize*noiseSize + x%noiseSize }
	lattice, fractal := make([]float64, noiseSize*noiseSize), make([]float64, noiseSize*noiseSize)
	for i := range lattice {
		lattice[i] = rng.Float64() - 0.5
	}
	for cellSize, amplitude := firstCellSize, firstAmplitude; cellSize > 1; cellSize, amplitude = cellSize/2, amplitude*persistence {
		for i := range fractal {
			// Each octave is offset, so that its lattice does not align with the others.
			x, y := i%noiseSize+cellSize/2, i/noiseSize+cellSize*3/4
			left, top := x&-cellSize, y&-cellSize
			s, t := smoothStep(0, float64(cellSize), float64(x-left)), smoothStep(0, float64(cellSize), float64(y-top))
			sampleRow := func(y int) float64 {
				return geom.Lerp(lattice[wrapIndex(left+cellSize/2, y)], lattice[wrapIndex(left+cellSize+cellSize/2, y)], s)
			}
			fractal[i] += amplitude * geom.Lerp(sampleRow(top), sampleRow(top+cellSize), t)
		}
	}
	encode := func(value float64) uint8 { return uint8(min(max(value+0.5, 0), 1) * 255) }
	texels := make([][4]uint8, len(fractal))
	for i, value := range fractal {
		x, y := i%noiseSize, i/noiseSize
		texels[i] = [...]uint8{encode(value), encode(lattice[i]), encode(gradientScale * (value - fractal[wrapIndex(x+1, y)])), encode(gradientScale * (value - fractal[wrapIndex(x, y+1)]))}
	}
	return texels
}
