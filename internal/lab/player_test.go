package lab

import (
	"testing"
	"time"
)

func TestNoMeasurement_PlaysSameMatch(t *testing.T) {
	measured, unmeasured := runMatch(t, 5*time.Second, Config{Seed: 1}), runMatch(t, 5*time.Second, Config{Seed: 1, NoMeasurement: true})
	if unmeasured.StateHash != measured.StateHash || unmeasured.Shots != 0 || measured.Shots == 0 {
		t.Errorf("with NoMeasurement: StateHash = %s and Shots = %d, expected %s and 0 instead of %d", unmeasured.StateHash, unmeasured.Shots, measured.StateHash, measured.Shots)
	}
}
