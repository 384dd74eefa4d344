package drill

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"subtick/game"
)

const scoringTable = "\n[scoring]\nkill = 1\n"

func TestParse_ReadsEveryKey(t *testing.T) {
	const text = `name = "All"
description = "Every\tkey"
seconds = 12.5
player = {weapon = "Sniper", recoil = true, movement = "free", position = [1, -2], facing = 90}
[Target]
shape = "sphere"
size = 7
count = 2
limit = 9
hits = "damage"
distance = [200, 1_000]
yaw = -4
height = [-5, 6]
separation = [1, 2]
movement = "strafe"
speed = 300
travel = 50
appears = "running"
delay = [0, 1e0]
lifetime = 3
[scoring]
kill = 1
hit = 2
headshot = 3
miss = -4
speed_bonus = 5`
	expected := game.Drill{
		Seconds: 12.5,
		Player:  game.DrillPlayer{Weapon: game.Sniper, HasRecoil: true, CanMove: true, HasPosition: true, X: 1, Y: -2, Facing: 90},
		Target: game.DrillTarget{
			SphereDiameter: 7, Count: 2, Limit: 9, Hits: game.KilledByDamage, Movement: game.Strafes, Speed: 300, Appears: game.SpawnsWhileRunning, Lifetime: 3,
			Distance: game.Interval{Min: 200, Max: 1000}, Yaw: game.Interval{Min: -4, Max: -4}, Height: game.Interval{Min: -5, Max: 6},
			Separation: game.Interval{Min: 1, Max: 2}, Travel: game.Interval{Min: 50, Max: 50}, Delay: game.Interval{Max: 1},
		},
		Scoring: game.DrillScoring{Kill: 1, Hit: 2, Headshot: 3, Miss: -4, SpeedBonus: 5},
	}
	for name, variant := range map[string]string{"LF": text, "BOM and CRLF": "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")} {
		d, err := Parse("all", []byte(variant))
		if err != nil || d.Rules != expected || d.Name != "All" || d.Description != "Every key" {
			t.Errorf("Parse(%s) = %+v, %v; expected %+v", name, d, err, expected)
		}
	}
}

var parseErrorTests = map[string]string{
	"seconds = 0":              "line 1: seconds must be a number from 1 to 300, got 0",
	"seconds = nan":            "line 1: seconds must be a number",
	"\nseconds = '1,5'":        `line 2: seconds must be a number from 1 to 300, got the text "1,5"`,
	"\n\nseconds = 1,5":        "line 3:",
	"seconds = 3\nSeconds = 4": "line 2: seconds is already set on line 1",
	"name = 5":                 "line 1: name must be text in quotes",
	"version = 2":              "newer Subtick",
	"[target]\nsise = 3":       `line 2: "target.sise" is not a known key; the keys here are appears, count,`,
	"[targets]\nsize = 3":      "the tables are [player], [scoring], [target]",
	"[[target]]\ncount = 1\n[[target]]\nlimit = 2": "line 1: [[target]] must be written [target]",
	"[target]\ncount = 1.5":                        "line 2: target.count must be a whole number from 1 to 6",
	"[target]\nhits = 0":                           `line 2: target.hits must be a whole number from 1 to 100, "damage" or "unlimited"`,
	"[target]\ndistance = [900, 400]":              "line 2: target.distance must list the smaller number first",
	"[target]\ndelay = [1,5, 2,5]":                 "line 2: target.delay must be a list of 2 numbers, got 4",
	"[target]\nsize = 5":                           `line 2: target.size requires target.shape = "sphere"`,
	"[target]\nmovement = 'strafe'\nspeed = 300":   "line 3: target.speed must be at most 215 for a player",
	"[target]\nappears = 'running'":                `line 2: target.appears = "running" requires player.movement = "free"`,
	"[player]\nweapon = 'awp'":                     "line 2: player.weapon must be one of pistol, rifle, sniper",
	"[target]\nhits = 'unlimited'":                 "line 4: scoring.kill cannot be earned",
	strings.Repeat("#", maxFileBytes):              "larger than 64 KiB",
}

func TestParse_ErrorNamesTheLine(t *testing.T) {
	for text, expected := range parseErrorTests {
		if _, err := Parse("bad", []byte(text+scoringTable)); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("Parse(%.60q) = %v, expected an error containing %q", text, err, expected)
		}
	}
	if _, err := Parse("empty", nil); err == nil || !strings.Contains(err.Error(), "awards no points") {
		t.Errorf("Parse of an empty file = %v, expected that it awards no points", err)
	}
}

// A changed hash marks every player's runs of that drill as played under earlier rules.
func TestRulesHash_DependsOnlyOnTheRules(t *testing.T) {
	const expected = "r90fdbaf6"
	for text, isSame := range map[string]bool{"": true, "name = 'Other' # comment\nseconds = 30.0": true, "seconds = 31": false, "player.recoil = true": false} {
		if d, err := Parse("a", []byte(text+scoringTable)); err != nil || (d.RulesHash == expected) != isSame {
			t.Errorf("Parse(%q) = %+v, %v; expected a hash equal to %s: %v", text, d, err, expected, isSame)
		}
	}
}

func TestLoadCatalog_BuiltIns(t *testing.T) {
	c := LoadCatalog("")
	files, err := builtInFiles.ReadDir(drillsDir)
	if err != nil || len(c.Drills) != len(files) || len(c.Drills) >= int(game.CustomDrill) {
		t.Errorf("loaded %d drills from %d files (%v), expected one each and fewer than %d", len(c.Drills), len(files), err, game.CustomDrill)
	}
	if warmUp := c.Playlists[0]; warmUp.ID != "warm-up" || (warmUp.Duration()-5*time.Minute).Abs() > 10*time.Second {
		t.Errorf("default playlist is %s of %v, expected warm-up of about 5m", warmUp.ID, warmUp.Duration())
	}
	for _, d := range c.Drills {
		if *FindBuiltInRules(d.Number) != d.Rules || DescribeNumber(d.Number) != d.ID {
			t.Errorf("drill number %d does not select %s", d.Number, d.ID)
		}
	}
}

func TestLoadCatalog_UserFiles(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"drills/Flick.TOML": "seconds = 5" + scoringTable, "drills/mine.toml": scoringTable, "drills/bad.toml": "seconds = 0", "drills/.#mine.toml": "?",
		"playlists/good.toml": "drills = ['MINE', 'flick']", "playlists/typo.toml": "\ndrills = ['flik']",
	} {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	c := LoadCatalog(dir)
	if flick := c.Drills[0]; flick.Rules.Seconds != 5 || flick.Number != game.CustomDrill || c.Playlists[0].Drills[1] != flick || LoadCatalog("").Drills[0].Rules.Seconds != 30 {
		t.Errorf("first drill = %+v, expected the user's flick, also in the warm-up, and an unchanged built-in", flick)
	}
	if good := c.FindPlaylist("good"); good == nil || good.Duration() != 41*time.Second {
		t.Errorf("playlist good = %+v, expected 41 s", good)
	}
	if err := c.FindError("typo"); len(c.Errors) != 2 || err == nil || !strings.Contains(err.Error(), `typo.toml: line 2: drills has the text "flik"`) {
		t.Errorf("errors = %v, expected those of bad.toml and of line 2 of typo.toml", c.Errors)
	}
}

func TestWriteCopy_NeverOverwrites(t *testing.T) {
	dir, flick := t.TempDir(), LoadCatalog("").Drills[0]
	for _, expected := range []string{"flick-2.toml", "flick-3.toml"} {
		if path, err := flick.WriteCopy(dir); err != nil || filepath.Base(path) != expected {
			t.Errorf("WriteCopy = %q, %v; expected %s", path, err, expected)
		}
	}
}

func FuzzParse(f *testing.F) {
	c := LoadCatalog("")
	for _, d := range c.Drills {
		f.Add(d.source)
	}
	for text := range parseErrorTests {
		f.Add([]byte(text[:min(len(text), 100)]))
	}
	f.Add([]byte("drills = ['flick']"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if d, err := Parse("fuzz", data); err == nil {
			if target := d.Rules.Target; target.Count < 1 || target.Count > game.MaxDrillTargets || !(target.Distance.Min <= target.Distance.Max) || d.Rules.Duration() < time.Second {
				t.Errorf("Parse(%q) accepted %s", data, d.Describe())
			}
		}
		if p, err := c.ParsePlaylist("fuzz", data); err == nil && len(p.Drills) == 0 {
			t.Errorf("ParsePlaylist(%q) accepted an empty playlist", data)
		}
	})
}

func BenchmarkLoadCatalog_500Drills(b *testing.B) {
	const drillCount = 500
	configDir, original := b.TempDir(), *loadBuiltInDrills()[0]
	for i := range drillCount {
		original.ID = fmt.Sprint("custom", i)
		if _, err := original.WriteCopy(configDir); err != nil {
			b.Fatal(err)
		}
	}
	for b.Loop() {
		if got, expected := len(LoadCatalog(configDir).Drills), len(builtInDrillIDs)+drillCount; got != expected {
			b.Fatalf("LoadCatalog() has %d drills, expected %d", got, expected)
		}
	}
}
