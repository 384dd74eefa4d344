package level

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"subtick/game/geom"
)

// entityUsage determines how the builder treats an entity's brushes.
type entityUsage uint8

const (
	usageWorld    entityUsage = iota // solid world geometry; hides the faces inside it even if it is not drawn
	usageSolid                       // solid; hides faces only if it is drawn, since it may be an invisible barrier
	usageNonSolid                    // drawn, without collision
	usageLiquid                      // a liquid, regardless of texture
	usageTrigger                     // a trigger volume
	usageDoor
	usageMover
	usageIgnored // meaningful only to another game or tool
)

// classUsages maps class name prefixes to usages. The first match applies; the default is usageSolid.
var classUsages = []struct {
	prefix string
	usage  entityUsage
}{
	{"worldspawn", usageWorld}, {"func_group", usageWorld},
	{"trigger", usageTrigger}, {"func_water", usageLiquid},
	{"func_door", usageDoor}, {"momentary_door", usageDoor}, {"func_episodegate", usageDoor}, {"func_togglewall", usageDoor},
	{"func_train", usageMover}, {"func_tracktrain", usageMover}, {"func_movewall", usageMover},
	{"func_areaportal", usageIgnored}, {"func_viscluster", usageIgnored}, {"func_ladder", usageIgnored},
	{"func_monsterclip", usageIgnored}, {"func_buyzone", usageIgnored},
	{"func_hostage_rescue", usageIgnored}, {"func_vip_safetyzone", usageIgnored}, {"func_escapezone", usageIgnored},
	{"func_friction", usageIgnored}, {"func_mortar_field", usageIgnored}, {"func_tankcontrols", usageIgnored},
	{"func_traincontrols", usageIgnored}, {"func_killbox", usageIgnored}, {"func_dust", usageIgnored},
	{"macro_", usageIgnored}, {"env_", usageIgnored}, {"game_", usageIgnored}, {"info_", usageIgnored},
}

func (e *entity) className() string {
	return strings.ToLower(strings.TrimSpace(e.properties["classname"]))
}

func (e *entity) usage() entityUsage {
	class := e.className()
	if strings.Contains(class, "illusionary") {
		return usageNonSolid
	}
	for _, entry := range classUsages {
		if strings.HasPrefix(class, entry.prefix) {
			return entry.usage
		}
	}
	return usageSolid
}

const maxPropertyNumbers = 4

// parseNumbers returns up to maxPropertyNumbers leading numbers of the value of key. It stops at the first invalid field.
func (e *entity) parseNumbers(key string) []float64 {
	var values []float64
	for field := range strings.FieldsSeq(e.properties[key]) {
		value, err := strconv.ParseFloat(field, 64)
		if err != nil || !(math.Abs(value) <= maxNumber) || len(values) == maxPropertyNumbers {
			break
		}
		values = append(values, value)
	}
	return values
}

func (e *entity) parseNumber(key string, defaultValue float64) float64 {
	if values := e.parseNumbers(key); len(values) > 0 {
		return values[0]
	}
	return defaultValue
}

func (e *entity) parseVec(key string) (geom.Vec, bool) {
	if values := e.parseNumbers(key); len(values) >= 3 {
		return geom.Vec{X: values[0], Y: values[1], Z: values[2]}, true
	}
	return geom.Vec{}, false
}

// parseOrigin returns the "origin" property, or the zero vector if it is absent. It returns false if the value is
// malformed or outside worldBounds.
func (e *entity) parseOrigin() (geom.Vec, bool) {
	pos, ok := e.parseVec("origin")
	return pos, (ok || e.properties["origin"] == "") && worldBounds.Contains(geom.Box{Min: pos, Max: pos})
}

// parseYaw returns the entity's yaw in degrees, in [0, 360).
func (e *entity) parseYaw() float64 {
	angles, _ := e.parseVec("angles")
	return math.Mod(math.Mod(e.parseNumber("angle", angles.Y), 360)+360, 360)
}

// parseDirection returns the entity's forward unit vector. A yaw of -1 means up and -2 means down.
func (e *entity) parseDirection() geom.Vec {
	angles, _ := e.parseVec("angles")
	switch e.parseNumber("angle", angles.Y) {
	case -1:
		return geom.Vec{Z: 1}
	case -2:
		return geom.Vec{Z: -1}
	}
	pitch := yawToDirection(angles.X)
	return yawToDirection(e.parseYaw()).Scale(pitch.X).AddZ(-pitch.Y)
}

// yawToDirection returns the horizontal unit vector for a yaw in degrees. It sums the Taylor series because
// math.Sin is not bit-identical across architectures.
func yawToDirection(degrees float64) geom.Vec {
	radians := geom.Mul(math.Remainder(degrees, 360), math.Pi/180)
	sum, term := geom.Vec{}, geom.Vec{X: 1}
	for n := 1.0; n < 30; n++ {
		sum = sum.Add(term)
		term = geom.Vec{X: -term.Y, Y: term.X}.Scale(radians / n)
	}
	return sum
}

func (e *entity) hasSpawnFlag(flags int64) bool {
	return int64(e.parseNumber("spawnflags", 0))&flags != 0
}

// notInDeathmatch applies each game's filter: the spawn flag of Quake and Half-Life, Quake 3's "notfree" and
// "gametype", and Xonotic's "gametypefilter". Spawns for team modes are kept, for rounds.
func (e *entity) notInDeathmatch() bool {
	const notInDeathmatchFlag = 2048
	class := e.className()
	if class == "worldspawn" {
		return false
	}
	if _, isSpawn := spawnClassTeams[class]; isSpawn {
		return e.hasSpawnFlag(notInDeathmatchFlag)
	}
	modes, filter := e.properties["gametype"], e.properties["gametypefilter"]
	isListed := slices.ContainsFunc(strings.FieldsFunc(filter, func(r rune) bool { return strings.ContainsRune("+-, ", r) }),
		func(mode string) bool { return mode == "dm" || mode == "noteams" })
	return e.hasSpawnFlag(notInDeathmatchFlag) || e.parseNumber("notfree", 0) != 0 ||
		modes != "" && !strings.Contains(modes, "ffa") || filter != "" && isListed == strings.HasPrefix(filter, "-")
}

// parentID returns the ID of the TrenchBroom group or layer that contains e, or "" for the default layer.
func (e *entity) parentID() string {
	if group := e.properties["_tb_group"]; group != "" {
		return group
	}
	return e.properties["_tb_layer"]
}

// findOmittedEntities returns, for each entity, whether it belongs to a layer that is omitted from export,
// directly or through nested groups.
func findOmittedEntities(entities []entity) []bool {
	children := map[string][]int{}
	var queue []int
	for i := range entities {
		switch e := &entities[i]; {
		case e.parseNumber("_tb_layer_omit_from_export", 0) != 0:
			queue = append(queue, i)
		case e.properties["_tb_type"] != "_tb_layer":
			children[e.parentID()] = append(children[e.parentID()], i)
		}
	}
	omitted := make([]bool, len(entities))
	for ; len(queue) > 0; queue = queue[1:] {
		e := &entities[queue[0]]
		omitted[queue[0]] = true
		if id := e.properties["_tb_id"]; id != "" || e.className() == "worldspawn" {
			queue = append(queue, children[id]...)
			delete(children, id)
		}
	}
	return omitted
}

// parseLight parses Quake or Half-Life light properties. It returns false if e is not a usable point light.
func (e *entity) parseLight() (Light, bool) {
	const defaultIntensity, maxIntensity = 300, 2000
	pos, ok := e.parseOrigin()
	light := Light{Pos: pos, Intensity: e.parseNumber("light", defaultIntensity)}
	color, _ := e.parseVec("_color")
	if values := e.parseNumbers("_light"); len(values) > 0 {
		color, _ = e.parseVec("_light")
		light.Intensity = values[len(values)-1]
	}
	if falloff := e.parseNumber("wait", 1); falloff > 0 {
		light.Intensity /= falloff
	}
	light.Intensity = min(light.Intensity, maxIntensity)
	light.Color = geom.Vec{X: 1, Y: 1, Z: 1}
	if maxChannel := max(color.X, color.Y, color.Z); maxChannel > epsilon {
		light.Color = color.Abs().Scale(1 / max(maxChannel, -color.X, -color.Y, -color.Z))
	}
	return light, ok && light.Intensity > 0 && e.className() != "light_environment"
}
