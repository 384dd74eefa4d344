package level

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"subtick/game/geom"
)

// brush holds the build-time data of a solid, which face generation needs and collision does not.
type brush struct {
	sides    []brushSide
	windings []winding // one per side; nil for a redundant side
	usage    entityUsage
	// hidesFaces is true if faces inside the brush are invisible and can be removed.
	hidesFaces bool
}

// brushKey is equal for identical brushes, and rarely for others.
type brushKey struct {
	bounds    geom.Box
	firstSide plane
}

// builder converts parsed entities into a Level.
type builder struct {
	*Level
	game       sourceGame
	brushes    []brush // parallel to Level.solids
	entities   []entity
	facetCount int
	// placementCount is the number of calls to findSpawnNear.
	placementCount int
	// lastBrushes maps each key to the index of the last brush that has it.
	lastBrushes map[brushKey]int
}

// skipReasons maps each unsupported usage to its key in Stats.Skipped.
var skipReasons = map[entityUsage]string{
	usageDoor:    "doors, which count as open",
	usageMover:   "trains and other moving parts",
	usageIgnored: "volumes for other games and tools",
}

func buildLevel(entities []entity, game sourceGame, stats Stats) (*Level, error) {
	b := builder{Level: &Level{Stats: stats, Bounds: emptyBox, rayCostLimit: math.MaxInt}, game: game, lastBrushes: map[brushKey]int{}}
	b.filterEntities(entities)
	for i := range b.entities {
		if err := b.addEntity(&b.entities[i]); err != nil {
			return nil, err
		}
	}
	if len(b.solids) == 0 {
		return nil, errors.New("file contains no solid brushes")
	}
	b.solidBVH, b.grid = newBVH(b.solids), newUniformGrid(b.solids, b.Bounds)
	b.buildOccluders()
	b.addTriggers()
	if err := b.addSpawns(); err != nil {
		return nil, err
	}
	b.addBombSites()
	b.addFaces()
	slices.SortStableFunc(b.Stats.Adjustments, func(a, b Adjustment) int { return a.Line - b.Line })
	return b.Level, nil
}

func (b *builder) countSkipped(reason string) { b.Stats.Skipped[reason]++ }

// skipEntity is countSkipped for a fault of the map, which its author needs to locate.
func (b *builder) skipEntity(e *entity, reason string) {
	b.countSkipped(reason)
	b.addAdjustment(e, "left out with the %s", reason)
}

func (b *builder) filterEntities(entities []entity) {
	for i, skip := range findOmittedEntities(entities) {
		switch {
		case skip:
			b.countSkipped("entities in layers omitted from export")
		case entities[i].notInDeathmatch():
			b.countSkipped("entities marked not in deathmatch")
		default:
			b.entities = append(b.entities, entities[i])
			b.reportInvalidNumbers(&entities[i])
		}
	}
}

func (b *builder) addEntity(e *entity) error {
	if len(e.brushes)+len(e.patches) == 0 {
		b.addPointEntity(e)
		return nil
	}
	usage := e.usage()
	if usage == usageTrigger || e.className() == "func_bomb_target" {
		return nil
	}
	if reason, unused := skipReasons[usage]; unused {
		b.countSkipped(reason)
		return nil
	}
	if hasAnyPrefix(e.className(), movingClassPrefixes) {
		b.addAdjustment(e, "does not move")
	}
	for _, sides := range e.brushes {
		b.addBrush(sides, usage)
	}
	for _, p := range e.patches {
		if err := b.addPatch(p, usage); err != nil {
			return err
		}
	}
	return nil
}

// movingClassPrefixes matches the classes that move in their games and are static solids here.
var movingClassPrefixes = []string{"func_plat", "func_bobbing", "func_rotat", "func_pendulum", "func_conveyor"}

// itemClassPrefixes matches the class names of other games' items, monsters and models.
var itemClassPrefixes = []string{"item_", "weapon_", "ammo_", "holdable_", "monster_", "trap_", "misc_model"}

func (b *builder) addPointEntity(e *entity) {
	class := e.className()
	if strings.HasPrefix(class, "light") {
		if light, ok := e.parseLight(); ok {
			b.Lights = append(b.Lights, light)
		}
	}
	if hasAnyPrefix(class, itemClassPrefixes) {
		b.countSkipped("items, monsters and models")
	}
}

func (b *builder) addBrush(sides []brushSide, usage entityUsage) {
	windings, ok := buildWindings(sides)
	if !ok {
		b.countSkipped("brushes that are open, flat or outside the world")
		return
	}
	if !b.addSolid(brush{sides: sides, windings: windings, usage: usage, hidesFaces: true}, classifyBrush(sides)) {
		b.countSkipped("brushes with tool textures, and foliage")
	}
}

func (b *builder) addPatch(p patch, usage entityUsage) error {
	if roleContents[p.texture.role] == 0 {
		b.countSkipped("patches with tool textures")
		return nil
	}
	for facet := range p.tessellate() {
		if b.facetCount++; b.facetCount > MaxFacets {
			return fmt.Errorf("patches tessellate to more than %d facets", MaxFacets)
		}
		sides := extrudeFacet(facet, p.texture)
		if windings, ok := buildWindings(sides); ok {
			b.addSolid(brush{sides: sides, windings: windings, usage: usage}, p.texture.role)
		}
	}
	return nil
}

// addSolid adds br to the level. It returns false, and adds nothing, if br has neither contents nor drawn sides.
func (b *builder) addSolid(br brush, role textureRole) bool {
	brushContents := roleContents[role]
	switch {
	case br.usage == usageNonSolid:
		brushContents &= isLiquid
	case br.usage == usageLiquid && role != roleLava:
		brushContents = isLiquid
	}
	for i := range br.sides {
		if role != roleIgnored && br.isSideDrawn(i) {
			brushContents |= isDrawn
		}
	}
	if brushContents == 0 {
		return false
	}
	br.hidesFaces = br.hidesFaces && brushContents&blocksRays != 0 && (brushContents&isDrawn != 0 || br.usage == usageWorld)
	s := newSolid(br.sides, br.windings, brushContents)
	key := brushKey{s.bounds, br.sides[0].plane}
	if i, ok := b.lastBrushes[key]; ok && b.brushes[i].usage == br.usage && slices.Equal(b.brushes[i].sides, br.sides) {
		return true // An exact duplicate changes nothing but the time of every query that meets it.
	}
	b.lastBrushes[key] = len(b.brushes)
	b.solids, b.brushes, b.Bounds = append(b.solids, s), append(b.brushes, br), b.Bounds.Union(s.bounds)
	return true
}

func (br *brush) isSideDrawn(side int) bool {
	role := br.sides[side].role()
	return br.windings[side] != nil && (role > roleAlphaMasked || role == roleAlphaMasked && br.usage != usageNonSolid)
}
