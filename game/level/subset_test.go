package level

import (
	"testing"

	"subtick/game/geom"
)

func TestSelectSolids_RaysMatchWholeLevel(t *testing.T) {
	const rayLength = 48
	l, rng, cube := mustLoad(t, "arena"), newRNG(), geom.Box{}.ExpandUniform(1)
	var subset Subset
	hitCount, emptyCount := 0, 0
	for _, face := range l.Faces {
		from := winding(face.Points).centroid().MulAdd(face.Normal, 0.25)
		beam := Beam{Box: geom.Box{Min: from, Max: from}.ExpandUniform(rayLength), Normal: face.Normal, Point: from.MulAdd(face.Normal, -0.125)}
		if rng.IntN(2) == 0 {
			beam.Delta = face.Normal.Add(randomPointIn(rng, cube).Scale(0.5)).Scale(500)
		}
		view, canHit := subset.SelectSolids(l, beam)
		if !canHit {
			emptyCount++
		}
		for range 16 {
			delta := face.Normal.Add(randomPointIn(rng, cube).Normalize()).Normalize().Scale(rayLength).Add(beam.Delta)
			got, expected := view.TraceRay(from, from.Add(delta)), l.TraceRay(from, from.Add(delta))
			if got.Fraction != expected.Fraction || got.StartSolid != expected.StartSolid || expected.Hit() && !canHit {
				t.Fatalf("SelectSolids(%+v): canHit = %v and TraceRay(delta %v) = %+v, expected %+v", beam, canHit, delta, got, expected)
			}
			if got.Hit() {
				hitCount++
			}
		}
	}
	if hitCount < len(l.Faces) || emptyCount < len(l.Faces)/10 {
		t.Errorf("%d faces: %d rays hit and %d subsets are empty, expected at least 1 and 0.1 per face", len(l.Faces), hitCount, emptyCount)
	}
}
