package occlusion

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"subtick/game/geom"
	"subtick/game/level"
	"subtick/internal/test/leveltest"
	"subtick/render/polygon"
)

const focalLength, width, height = 480, 1280, 720

// newView returns a multisampled view, so that every ray through the viewport counts.
func newView(eye, forward geom.Vec) View {
	right := forward.Cross(geom.Vec{Z: 1}).Normalize()
	return View{eye, forward, right.Scale(focalLength), right.Cross(forward).Scale(focalLength), width, height, true}
}

// newRandomView returns a view from eye height above one of lv's spawns.
func newRandomView(lv *level.Level, rng *rand.Rand) View {
	forward := geom.Vec{X: rng.NormFloat64(), Y: rng.NormFloat64(), Z: rng.NormFloat64() / 4}.Normalize()
	return newView(lv.Spawns[rng.IntN(len(lv.Spawns))].Pos.AddZ(64), forward)
}

// findNearestFace returns the index of the first front face that a ray hits, or -1.
func findNearestFace(faces []level.Face, from, direction geom.Vec) int {
	nearest, minDistance := -1, math.Inf(1)
	for i, face := range faces {
		approach := -face.Normal.Dot(direction)
		distance := face.Normal.Dot(from.Sub(face.Points[0])) / approach
		isHit := approach > 0 && distance > 0 && distance < minDistance
		for j := 0; isHit && j < len(face.Points); j++ {
			isHit = polygon.Polygon(face.Points).EdgePlane(j, face.Normal).SignedDistance(from.MulAdd(direction, distance)) >= 0
		}
		if isHit {
			nearest, minDistance = i, distance
		}
	}
	return nearest
}

func loadTestLevels(tb testing.TB) []*level.Level {
	tb.Helper()
	arena, err := level.Load("arena")
	if err != nil {
		tb.Fatal(err)
	}
	return []*level.Level{arena, leveltest.NewTown(6).Build(tb)}
}

func TestCull_ListsEveryFaceThatARayHits(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 5))
	for _, lv := range loadTestLevels(t) {
		const viewCount, rayCount = 20, 150
		c, listedCount := NewCuller(NewTree(lv.Faces)), 0
		for i := range viewCount {
			view := newRandomView(lv, rng)
			view.Multisampled = i%2 == 0
			c.Cull(view, nil, 0)
			listedCount += len(c.Faces)
			for range rayCount {
				// Most faces are near the horizon.
				column, row := rng.Int32N(width), int32(height/2*(1+(2*rng.Float64()-1)*rng.Float64()))
				x, y := float64(column)+0.5-width/2, float64(row)+0.5-height/2
				if view.Multisampled {
					x, y = x+rng.Float64()-0.5, y+rng.Float64()-0.5
				}
				hit := findNearestFace(lv.Faces, view.Eye, view.Forward.MulAdd(view.Right, x/focalLength/focalLength).MulAdd(view.Up, y/focalLength/focalLength))
				pixel := Rect{column, row, column, row}
				if hit >= 0 && !slices.ContainsFunc(c.Faces, func(f VisibleFace) bool { return int(f.Index) == hit && f.Bounds.union(pixel) == f.Bounds }) {
					t.Fatalf("%s: Cull(%+v) does not list face %d at pixel (%.1f, %.1f), expected it to", lv.Name, view, hit, x, y)
				}
			}
		}
		// Frustum and backface culling alone would leave about a sixth.
		if mean := listedCount / viewCount; mean == 0 || mean > len(lv.Faces)/8 {
			t.Errorf("%s: Cull lists %d of %d faces on average, expected some but at most an eighth", lv.Name, mean, len(lv.Faces))
		}
	}
}

func TestCull_IntersectingFacesExhaustBudgetsAndStayVisible(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 7))
	randomVec := func(scale float64) geom.Vec {
		return geom.Vec{X: rng.NormFloat64(), Y: rng.NormFloat64(), Z: rng.NormFloat64()}.Scale(scale)
	}
	faces := make([]level.Face, 2000)
	for i := range faces {
		a, b := randomVec(100), randomVec(100)
		c := b.Add(randomVec(8))
		faces[i] = level.Face{Points: []geom.Vec{a, b, c}, Normal: b.Sub(a).Cross(c.Sub(a)).Normalize()}
	}
	tree, view := NewTree(faces), newView(geom.Vec{X: -500}, geom.Vec{X: 1})
	c := NewCuller(tree)
	if c.Cull(view, nil, 0); tree.remainingSplits > 0 || c.coverage.remainingWork > 0 || len(tree.fragments) > 4*baseSplitBudget {
		t.Errorf("%d fragments, %d splits and %d work left; expected at most %d, and none left", len(tree.fragments), tree.remainingSplits, c.coverage.remainingWork, 4*baseSplitBudget)
	}
	for range 500 {
		if hit := findNearestFace(faces, view.Eye, randomVec(100).Sub(view.Eye).Normalize().Lerp(view.Forward, 0.5)); hit >= 0 && !slices.ContainsFunc(c.Faces, func(f VisibleFace) bool { return int(f.Index) == hit }) {
			t.Fatalf("Cull does not list face %d, expected it to because a ray hits it", hit)
		}
	}
}

func TestCull_KeepsEveryBoxWithLineOfSight(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 6))
	for _, lv := range loadTestLevels(t) {
		c, culledCount := NewCuller(NewTree(lv.Faces)), 0
		for range 40 {
			view := newRandomView(lv, rng)
			boxes := make([]Box, 64)
			for i := range boxes {
				center := view.Eye.MulAdd(view.Forward.MulAdd(view.Right, (2*rng.Float64()-1)/focalLength), 100+900*rng.Float64())
				boxes[i] = Box{center, geom.Vec{X: 16, Y: 16, Z: 36}}
			}
			c.Cull(view, boxes, math.MaxUint64)
			for i, box := range boxes {
				if c.VisibleBoxes>>i&1 != 0 {
					continue
				}
				culledCount++
				for corner := range 8 {
					if p := (geom.Box{Min: box.Center, Max: box.Center}).Expand(box.HalfExtents).Corner(corner); lv.HasLineOfSight(view.Eye, p) {
						t.Fatalf("%s: Cull(%+v) removed the box at %v, expected to keep it because %v is visible", lv.Name, view, box.Center, p)
					}
				}
			}
		}
		if culledCount < 200 {
			t.Errorf("%s: Cull removed %d boxes, expected at least 200", lv.Name, culledCount)
		}
	}
}

func TestCull_LiquidIsDoubleSidedAndDoesNotOcclude(t *testing.T) {
	newSquare := func(x float64, surface level.SurfaceType) level.Face {
		return level.Face{Points: []geom.Vec{{X: x, Y: 9, Z: -9}, {X: x, Y: -9, Z: -9}, {X: x, Y: -9, Z: 9}, {X: x, Y: 9, Z: 9}}, Normal: geom.Vec{X: -1}, Surface: surface}
	}
	tree := NewTree([]level.Face{newSquare(10, level.Liquid), newSquare(20, level.Opaque), newSquare(30, level.Opaque)})
	c := NewCuller(tree)
	for sign, expected := range map[float64][]int32{1: {0, 1}, -1: {0}} {
		c.Cull(newView(geom.Vec{X: 25 - 25*sign}, geom.Vec{X: sign}), nil, 0)
		if !slices.EqualFunc(c.Faces, expected, func(f VisibleFace, index int32) bool { return f.Index == index }) {
			t.Errorf("Cull(looking along X × %v) = %v, expected faces %v", sign, c.Faces, expected)
		}
	}
}

func TestCull_SlitBetweenPixelCentersShowsOnlyWithMultisampling(t *testing.T) {
	newWall := func(x, left, right float64) level.Face {
		return level.Face{Points: []geom.Vec{{X: x, Y: left, Z: -2000}, {X: x, Y: right, Z: -2000}, {X: x, Y: right, Z: 2000}, {X: x, Y: left, Z: 2000}}, Normal: geom.Vec{X: -1}}
	}
	// At the near walls a unit is a pixel, and the pixel centers are at Y = ±0.5.
	for _, test := range []struct {
		halfWidth              float64
		multisampled, expected bool
	}{{0.4, false, false}, {0.4, true, true}, {0.6, false, true}} {
		tree := NewTree([]level.Face{newWall(2*focalLength, 2000, -2000), newWall(focalLength, 2000, test.halfWidth), newWall(focalLength, -test.halfWidth, -2000)})
		view := newView(geom.Vec{}, geom.Vec{X: 1})
		view.Multisampled = test.multisampled
		c := NewCuller(tree)
		c.Cull(view, nil, 0)
		if got := slices.ContainsFunc(c.Faces, func(f VisibleFace) bool { return f.Index == 0 }); got != test.expected {
			t.Errorf("Cull(%+v) lists the wall behind the slit = %v", test, got)
		}
	}
}

func TestPackedRect_OverlapsMatchesComparisons(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 8))
	coordinates := [...]int32{0, 1, 2, 1000, maxCoordinate - 1, maxCoordinate}
	newRect := func() Rect {
		var v [4]int32
		for i := range v {
			v[i] = coordinates[rng.IntN(len(coordinates))]
		}
		return Rect{min(v[0], v[1]), min(v[2], v[3]), max(v[0], v[1]), max(v[2], v[3])}
	}
	for range 5000 {
		r, s := newRect(), newRect()
		if got, expected := r.pack().overlaps(s.packQuery()), r.MinX <= s.MaxX && s.MinX <= r.MaxX && r.MinY <= s.MaxY && s.MinY <= r.MaxY; got != expected {
			t.Fatalf("%v overlaps %v = %v, expected %v", r, s, got, expected)
		}
	}
}

func BenchmarkCull(b *testing.B) {
	for _, lv := range loadTestLevels(b) {
		b.Run(lv.Name, func(b *testing.B) {
			tree, rng := NewTree(lv.Faces), rand.New(rand.NewPCG(1, 2))
			c := NewCuller(tree)
			b.ReportAllocs()
			for b.Loop() {
				c.Cull(newRandomView(lv, rng), nil, 0)
			}
		})
	}
}
