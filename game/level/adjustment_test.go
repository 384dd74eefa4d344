package level

import "testing"

func TestParse_ReportsInvalidNumericProperty(t *testing.T) {
	for property, expected := range map[string]bool{
		"angle=22,5": true, "origin=0, 0, 24": true, "dmg=five": true, "angle=22.5": false, "angle=": false, "_light=1 1 1 200 1 1 1 1": false,
	} {
		l := mustParse(t, floorMap()+formatEntity("light", property))
		if got := hasAdjustment(l, "is invalid"); got != expected {
			t.Errorf("Parse with %s reported an invalid number: %t, expected %t; adjustments: %v", property, got, expected, l.Stats.Adjustments)
		}
	}
}
