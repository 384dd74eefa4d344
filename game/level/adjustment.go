package level

import (
	"fmt"
	"strings"
)

// Adjustment describes an entity that does not behave as the file specifies.
type Adjustment struct {
	// Line is the line on which the entity begins.
	Line        int    `json:"line"`
	Class       string `json:"class"`
	Description string `json:"description"`
}

func (b *builder) addAdjustment(e *entity, format string, args ...any) {
	b.Stats.Adjustments = append(b.Stats.Adjustments, Adjustment{e.line, e.className(), fmt.Sprintf(format, args...)})
}

// numericProperties are the entity properties that the builder parses as numbers.
var numericProperties = [...]string{"origin", "angle", "angles", "spawnflags", "dmg", "speed", "height", "light", "_light", "_color", "wait"}

// reportInvalidNumbers records each numeric property of e that parseNumbers cannot parse to its end.
func (b *builder) reportInvalidNumbers(e *entity) {
	for _, key := range &numericProperties {
		value := e.properties[key]
		if len(e.parseNumbers(key)) < min(len(strings.Fields(value)), maxPropertyNumbers) {
			b.addAdjustment(e, "%s %.40q is invalid: expected numbers such as 22.5, separated by spaces", key, value)
		}
	}
}

// reportPlacement records how spawn differs from the origin of e, beyond the difference between the games' origin
// heights.
func (b *builder) reportPlacement(e *entity, spawn Spawn) {
	origin, _ := e.parseOrigin()
	offset := spawn.Pos.Sub(origin)
	if distance := offset.Horizontal().Len(); distance >= 1 {
		b.addAdjustment(e, "moved %.0f units sideways, to %.0f %.0f, where a player fits", distance, spawn.Pos.X, spawn.Pos.Y)
	}
	if offset.Z >= 1 {
		b.addAdjustment(e, "raised %.0f units, out of the floor", offset.Z)
	} else if offset.Z < -maxOriginHeight {
		b.addAdjustment(e, "lowered %.0f units, to the floor", -offset.Z)
	}
	if spawn.IsCrouched {
		b.addAdjustment(e, "players arrive crouched: the ceiling is less than %d units high", StandHeight)
	}
}
