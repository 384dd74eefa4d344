package bake

import (
	"errors"
	"image"
	"math"
	"slices"
	"testing"

	"subtick/game/geom"
	"subtick/game/level"
	"subtick/internal/test/leveltest"
	"subtick/internal/throttle"
	"subtick/render/polygon"
)

// newFloorBaker returns a baker for a floor with boxes on it. floor is the index of the floor's top face.
func newFloorBaker(t *testing.T, albedo geom.Vec, boxes ...leveltest.Box) (b *Baker, floor int) {
	t.Helper()
	lv := leveltest.Builder{Solids: append(boxes, leveltest.Box{-256, -256, -16, 256, 256, 0}), Entities: []string{leveltest.SpawnEntity(-200, 0, 0)}}.Build(t)
	b, err := NewBaker(t.Context(), lv, lv.Faces, slices.Repeat([]geom.Vec{albedo}, len(lv.Faces)))
	if err != nil {
		t.Fatal(err)
	}
	return b, slices.IndexFunc(lv.Faces, func(f level.Face) bool { return f.Normal.Z == 1 && f.Points[0].Z == 0 })
}

var (
	gray = geom.Vec{X: 0.5, Y: 0.5, Z: 0.5}
	up   = geom.Vec{Z: 1}
	wall = leveltest.Box{0, -200, 0, 16, 200, 160}
)

func TestBakeLightmap_WallCastsShadowAndDarkensCorner(t *testing.T) {
	b, floor := newFloorBaker(t, gray, wall)
	lightmap, err := b.BakeLightmap(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	texelAt := func(x float64) Texel {
		u, v := lightmap.TexelCoords(floor, geom.Vec{X: x})
		return lightmap.Texels[int(v)*LightmapWidth+int(u)]
	}
	if sun, shade, corner := texelAt(-220), texelAt(-100), texelAt(-4); sun[3] != 255 || shade[3] != 0 || corner[1] > shade[1]-10 {
		t.Errorf("texel = %v in sun, %v in shade, %v in the corner; expected alpha 255, then 0, then less green", sun, shade, corner)
	}
}

func TestBakeLightmap_ThrottleDoesNotChangeTexels(t *testing.T) {
	b, _ := newFloorBaker(t, gray, wall)
	foreground, foregroundErr := b.BakeLightmap(t.Context(), nil)
	background, backgroundErr := b.BakeLightmap(t.Context(), throttle.WithDutyCycle)
	if err := errors.Join(foregroundErr, backgroundErr); err != nil || !slices.Equal(foreground.Texels, background.Texels) {
		t.Errorf("BakeLightmap with and without a throttle: error %v or different texels, expected equal texels", err)
	}
}

func TestTraceIndirectLight_SunlitWallReflectsItsColor(t *testing.T) {
	traceBesideWall := func(albedo geom.Vec) geom.Vec {
		b, _ := newFloorBaker(t, albedo, wall)
		return b.traceIndirectLight(geom.Vec{X: 64, Z: rayBias}, sampleHemisphere(32))
	}
	if red, green := traceBesideWall(geom.Vec{X: 0.8}), traceBesideWall(geom.Vec{Y: 0.8}); red.X < green.X+0.1 || green.Y < red.Y+0.1 {
		t.Errorf("traceIndirectLight = %v beside a red wall and %v beside a green one, expected each to have 0.1 more of its color", red, green)
	}
}

func TestTraceIndirectLight_SealedRoomIsLit(t *testing.T) {
	b, _ := newFloorBaker(t, gray, leveltest.Box{-256, -256, 128, 256, 256, 144},
		leveltest.Box{-272, -256, 0, -256, 256, 128}, leveltest.Box{256, -256, 0, 272, 256, 128},
		leveltest.Box{-256, -272, 0, 256, -256, 128}, leveltest.Box{-256, 256, 0, 256, 272, 128})
	if got := b.traceIndirectLight(geom.Vec{Z: rayBias}, sampleHemisphere(32)); got.Y < 0.25 {
		t.Errorf("traceIndirectLight = %v, expected at least 0.25", got)
	}
}

func TestBakeVertices_PolygonsCoverFaceAndMatchShadowRays(t *testing.T) {
	b, floor := newFloorBaker(t, gray, wall, leveltest.Box{-90, 100, 0, -40, 150, 220}, leveltest.Box{100, -80, 60, 180, 20, 70})
	polygons, err := b.BakeVertices(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	area, shadowArea := 0.0, 0.0
	for _, p := range polygons[floor] {
		isLit := p.Light[0].X > ComputeSunlight(up).X
		if area += p.Points.Area(); !isLit {
			shadowArea += p.Points.Area()
		}
		for _, corner := range p.Points {
			if point := corner.Lerp(p.Points.Center(), 0.2); isSunlit(b.level, point, up) != isLit && p.Points.Area() > 16 {
				t.Errorf("polygon at %v: sunlit = %v, expected the shadow ray's %v", point, isLit, !isLit)
			}
		}
	}
	if expected := polygon.Polygon(b.faces[floor].Points).Area(); math.Abs(area-expected) > 1 || shadowArea < expected/10 || len(polygons[floor]) > 60 {
		t.Errorf("BakeVertices: %d polygons of area %v, %v of it in shadow; expected at most 60, %v and a tenth of it", len(polygons[floor]), area, shadowArea, expected)
	}
}

func TestPackCharts_ChartsDoNotOverlap(t *testing.T) {
	charts, height := packCharts(leveltest.NewTown(5).Build(t).Faces, minTexelSize)
	var taken []image.Rectangle
	for _, c := range charts {
		rect := image.Rect(c.x, c.y, c.x+c.cols+1, c.y+c.rows+1)
		if !rect.In(image.Rect(0, 0, LightmapWidth, height)) || slices.ContainsFunc(taken, rect.Overlaps) {
			t.Fatalf("chart rectangle = %v, expected inside the lightmap and disjoint from the others", rect)
		}
		taken = append(taken, rect)
	}
}
