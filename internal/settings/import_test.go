package settings

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"subtick/input"
)

func parseGameConfig(text string) *GameConfig {
	config := newGameConfig()
	config.executeText(text)
	return config
}

// newExponentialAliases defines a0 as command, and each of a1 to a40 as two calls of its predecessor.
func newExponentialAliases(command string) string {
	text := "alias a0 " + command + "\n"
	for i := range 40 {
		text += fmt.Sprintf("alias a%d \"a%d;a%[2]d\"\n", i+1, i)
	}
	return text
}

var importTests = []struct {
	name, text string
	changes    map[string]string // every difference from the default settings
	skipped    []string          // a substring of each skipped line
}{
	{
		name: "Counter-Strike: Global Offensive",
		text: "unbindall\r\nbind \"e\" \"+forward\" // ESDF\r\nbind \"SHIFT\" \"+duck\"; bind \"ALT\" \"+speed\"\r\n" +
			"bind \"t\" \"+spray\"\r\nbind \"ESCAPE\" \"cancelselect\"\r\nsensitivity \"2.5\"\r\nm_yaw \"0.0165\"\r\n" +
			"m_pitch \"-0.0165\"\r\nzoom_sensitivity_ratio_mouse \"0.818933\"\r\ncl_radar_scale 0.4\r\nexec more\r\n",
		changes: map[string]string{
			"keys.forward": "E", "keys.use": "none", "keys.crouch": "LeftShift", "keys.walk": "LeftAlt",
			"mouse.sensitivity": "1.875", "mouse.invert": "on", "mouse.vertical_ratio": "1.333333",
		},
		skipped: []string{`T "+spray"`, "cancelselect", "cl_radar_scale", "exec more"},
	}, {
		name: "Counter-Strike 2 autoexec",
		text: "bind mwheeldown +jump\nbind scancode20 +left\nbind scancode229 +sprint\nbind mouse4 \"+attack;r_cleardecals\"\n" +
			"bind x \"slot3;slot1\"\nmouse_inverty true\nsensitivity 9\nSensitivity 1.1//last wins\n" +
			"sensitivity_y_scale 0.5\nzoom_sensitivity_ratio 1\nbind mouse_x yaw; bind mouse_y pitch",
		changes: map[string]string{
			"keys.jump": "WheelDown, Space", "keys.left": "Q, A", "keys.walk": "RightShift, LeftShift", "keys.fire": "MouseLeft, Mouse4",
			"mouse.sensitivity": "1.1", "mouse.invert": "on", "mouse.vertical_ratio": "0.5", "mouse.zoom_ratio": "1.221",
		},
		skipped: []string{"all but Fire", "a key has one action"},
	}, {
		name: "crosshair in 480ths of the screen height, and view model",
		text: "cl_crosshairsize 3.9; cl_crosshairthickness 0; cl_crosshairgap -2.2; cl_crosshairstyle 2; cl_crosshaircolor 2\n" +
			"cl_crosshaircolor_r 7; cl_crosshair_drawoutline 0; cl_crosshair_recoil false; cl_righthand 0; viewmodel_offset_x 2.5",
		changes: map[string]string{
			"crosshair.size": "8", "crosshair.thickness": "1", "crosshair.gap": "1", "crosshair.style": "dynamic", "crosshair.outline": "off",
			"crosshair.colour": "#fafa32", "view.recoil": "view", "view.weapon": "left", "view.weapon_x": "1.5",
		},
	}, {
		name: "crosshair in pixels",
		text: "cl_crosshair_length 8; cl_crosshair_thickness 4; cl_crosshair_gap -2; cl_crosshair_screen_height 1440\n" +
			"cl_crosshairsize 9; cl_crosshair_t 1; cl_crosshair_drawoutline 2; cl_crosshairdot maybe; r_drawviewmodel 0",
		changes: map[string]string{"crosshair.size": "6", "crosshair.thickness": "3", "crosshair.gap": "0", "crosshair.style": "tee", "view.weapon": "hidden"},
		skipped: []string{`cl_crosshairdot "maybe"`},
	}, {
		name:    "no-break spaces and an equals sign",
		text:    "sensitivity\u00a01.5\n\u00a0\u00a0bind\u00a0f\u00a0+reload\nzoom_sensitivity_ratio=2",
		changes: map[string]string{"mouse.sensitivity": "1.5", "keys.reload": "F, R"},
		skipped: []string{`"zoom_sensitivity_ratio=2"`},
	}, {
		name: "Counter-Strike 2 vcfg",
		text: "\"config\"\n{\n\t\"bindings\"\n\t{\n\t\t\"KP_5\"\t\t\"+reload\"\n\t\t\"r\"\t\"<unbound>\"\n\t}\n" +
			"\t\"analogbindings\"\n\t{\n\t\t\"MOUSE_X\" \"yaw\"\n\t\t\"MOUSE_Y\" \"!pitch\"\n\t}\n" +
			"\t\"convars\"\n\t{\n\t\t\"sensitivity$2\"\t\t\"0.900000\"\n\t}\n}\n",
		changes: map[string]string{"keys.reload": "Pad5", "mouse.sensitivity": "0.9", "mouse.invert": "on"},
	}, {
		// At 4:3 the default zoom has a vertical FOV of 16.97° and a magnification of 5.027.
		name: "Quake 3",
		text: "unbindall\nbind z \"+moveleft\"\nbind j \"+left\"\nbind RIGHTARROW \"+right\"\nbind MOUSE2 \"+moveup\"\n" +
			"bind 1 \"weapon 1\"\nbind f +zoom; bind g +zoom; bind h +zoom; bind i +zoom; bind k +zoom\n" +
			"seta sensitivity \"3.5\"\nseta m_pitch \"0.011\"\nseta cg_zoomfov \"22.5\"\nseta r_mode \"6\"",
		changes: map[string]string{
			"keys.left": "Z", "keys.jump": "MouseRight", "keys.zoom": "F, G, H, I",
			"mouse.sensitivity": "3.5", "mouse.vertical_ratio": "0.5", "mouse.zoom_ratio": "1.138",
		},
		skipped: []string{`J "+left"`, `Right "+right"`, "weapon 1", "K: Zoom already has 4 keys"},
	}, {
		// 12°/cm at 1600 CPI is 0.01905° per count. At 2:1 the vertical FOVs are 53.13° and 32.20°.
		name: "Quake Live",
		text: "seta m_cpi 1600\nseta sensitivity 12\nseta cg_fov 90\nseta cg_zoomfov 60\nseta cg_zoomSensitivity 2\n" +
			"seta r_mode -1; seta r_customwidth 2000; seta r_customheight 1000\nseta cl_mouseAccel 0.2\nseta m_filter 0",
		changes: map[string]string{"mouse.sensitivity": "0.865909", "mouse.dpi": "1600", "mouse.zoom_ratio": "2.1"},
		skipped: []string{"cl_mouseaccel 0.2", "(1): cg_fov"},
	}, {
		name: "aliases",
		text: "bind e +ahead\nalias +ahead +inner; alias +inner +forward; alias -ahead -forward\nbind uparrow +forward\n" +
			"alias +hop \"+jump; wait; +hop\"\nbind f +hop\nalias +reload +back\nbind t +reload\n" +
			"alias slow \"sensitivity 0.5\"\nalias fast \"sensitivity 5\"\nslow\nbind g fast",
		changes: map[string]string{"keys.forward": "E, Up, W", "keys.jump": "Space, F", "keys.reload": "T, R", "mouse.sensitivity": "0.5"},
		skipped: []string{"all but Jump", `G "fast"`},
	}, {
		name:    "vstr",
		text:    "set down +movedown\nbind v \"+vstr down up\"\nset tune sensitivity 4\nvstr tune",
		changes: map[string]string{"keys.crouch": "V, LeftCtrl, C", "mouse.sensitivity": "4"},
		skipped: []string{"other settings"},
	}, {
		name:    "unsupported command keeps its key",
		text:    "unbindall\nbind w +defined_elsewhere\nbind uparrow +forward\nbind space \"+jump;+duck\"\nbind mwheelup +jump",
		changes: map[string]string{"keys.forward": "Up, W", "keys.jump": "WheelUp, Space"},
		skipped: []string{"no such action", "a key has one action"},
	}, {
		name:    "plain binds precede macros",
		text:    "bind n \"+jump;-attack\"\nbind r \"+jump;-attack2\"\nbind k \"+jump;say hi\"\nbind mwheelup +jump\nbind mwheeldown +jump",
		changes: map[string]string{"keys.jump": "WheelUp, WheelDown, Space, N"},
		skipped: []string{`N "+jump;-attack": all but Jump`, "in use for Reload", "all but Jump", "K: Jump already has"},
	}, {
		name:    "exponential aliases",
		text:    newExponentialAliases("+jump") + "bind e a40\nbind f a20\na20",
		skipped: []string{"aliases nested deeper", `E "a40"`, `F "a20"`},
	}, {
		name:    "invalid numbers",
		text:    "sensitivity 2\nm_yaw 0,022\nzoom_sensitivity_ratio 0\nbind \x1b[2J +jump",
		skipped: []string{`m_yaw "0,022"`, "Zoom ratio: must be", "\n[2j"},
	},
}

func TestImport_ConvertsConfig(t *testing.T) {
	for _, test := range importTests {
		t.Run(test.name, func(t *testing.T) {
			expected := Default()
			for name, text := range test.changes {
				requireNoError(t, LookupField(name).Parse(&expected, text))
			}
			dir, path := createTempFile(t, "game.cfg", test.text)
			store := openStore(t, dir)
			report, err := store.Import(path)
			if (err == nil) != (test.changes != nil) || len(report.Skipped) != len(test.skipped) {
				t.Errorf("Import returned %v, expected %d changes and %d skipped lines:\n%s", err, len(test.changes), len(test.skipped), report)
			}
			for _, text := range test.skipped {
				if !strings.Contains("\n"+strings.Join(report.Skipped, "\n"), text) {
					t.Errorf("Import reported:\n%sexpected it to skip %q", report, text)
				}
			}
			flushStore(t, store)
			expectSettings(t, "Import", store.Settings(), expected)
			expectSettings(t, "Open after Import", openStore(t, dir).Settings(), expected)
		})
	}
}

func TestImport_ReportsActionThatLosesKey(t *testing.T) {
	const expected = "took    Jump: R, Space\ntook    Reload: none\n"
	if got := parseGameConfig("bind r +jump").applyTo(new(Default())).String(); got != expected {
		t.Errorf(`the report of "bind r +jump" is %q, expected %q`, got, expected)
	}
}

func TestImport_KeepsEveryBackup(t *testing.T) {
	dir, settingsPath := createTempFile(t, "settings.toml", "# mine\r\nmouse.sensitivity = 3\r\n")
	expectedBackups := map[string]string{}
	for _, step := range []struct{ config, expectedSuffix string }{
		{"sensitivity 4", ".1.bak"}, {"sensitivity 4", ""}, {"sensitivity 5", ".2.bak"},
	} {
		previous := readFile(t, settingsPath)
		_, path := createTempFile(t, "game.cfg", step.config)
		report, err := openStore(t, dir).Import(path)
		if got := strings.TrimPrefix(report.BackupPath, settingsPath); err != nil || got != step.expectedSuffix {
			t.Fatalf("Import(%q) made the backup %q with error %v, expected %q", step.config, got, err, step.expectedSuffix)
		}
		if report.BackupPath != "" {
			expectedBackups[report.BackupPath] = previous
		}
	}
	for path, expected := range expectedBackups {
		expectContents(t, path, expected)
	}
}

func TestImport_BackupIncludesUnsavedChanges(t *testing.T) {
	dir, settingsPath := createTempFile(t, "settings.toml", "mouse.sensitivity = 3\n")
	setSensitivity := func(value float64) func(*Settings) { return func(s *Settings) { s.Mouse.Sensitivity = value } }
	edits := []fileEdit[Settings]{{apply: setSensitivity(4)}, {setSensitivity(5), make(chan string, 1)}}
	backupPath, err := openStore(t, dir).settingsFile.saveEdits(edits)
	requireNoError(t, err)
	for path, expected := range map[string]float64{backupPath: 4, settingsPath: 5} {
		if got, err := settingsFormat.decode([]byte(readFile(t, path))); err != nil || got.Mouse.Sensitivity != expected {
			t.Errorf("%s has sensitivity %v with error %v, expected %v", path, got.Mouse.Sensitivity, err, expected)
		}
	}
}

func TestImport_BinaryFileGivesOnlyAnError(t *testing.T) {
	for text, isBinary := range map[string]bool{"\x7fELF\x02 \x01\x00\x00\nsensitivity 2\n": true, "sensitivity 2\n\x00\x00": false} {
		_, path := createTempFile(t, "game.cfg", text)
		report, err := openStore(t, t.TempDir()).Import(path)
		if isRejected := err != nil && strings.Contains(err.Error(), "binary file") && report.String() == ""; isRejected != isBinary {
			t.Errorf("Import(%q) = %q with error %v, expected rejection as binary to be %v", text, report, err, isBinary)
		}
	}
}

func TestImport_ConcurrentStoresLoseNoUpdate(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "subtick")
	start := make(chan struct{})
	var imports sync.WaitGroup
	for _, config := range []string{"sensitivity 2", "bind e +jump", "bind f +jump", "bind g +jump", "m_pitch -0.022"} {
		_, path := createTempFile(t, "game.cfg", config)
		store := openStore(t, dir)
		imports.Go(func() {
			<-start
			if _, err := store.Import(path); err != nil || store.Flush() != nil {
				t.Errorf("Import(%q) = %v with save error %v, expected nil", config, err, store.Err())
			}
		})
	}
	close(start)
	imports.Wait()
	got := openStore(t, dir).Settings()
	if keys := (KeyList{input.Jump}).boundKeys(&got); got.Mouse.Sensitivity != 2 || !got.Mouse.Invert || len(keys) != 4 {
		t.Errorf("the imports left %+v and jump keys %v, expected sensitivity 2, inversion and 4 keys", got.Mouse, keys)
	}
}

func TestParseConsoleKey_Names(t *testing.T) {
	for name := range keyNamesByConsoleName {
		if key := parseConsoleKey(name); !key.Bindable() {
			t.Errorf("parseConsoleKey(%q) = %d, expected a bindable key", name, key)
		}
	}
	for name, expected := range map[string]string{
		"scancode26": "W", "scancode39": "0", "scancode44": "Space", "scancode57": "CapsLock", "scancode82": "Up",
		"scancode99": "PadPeriod", "scancode225": "LeftShift", "scancode100": "", "kp_enter": "PadEnter",
	} {
		if got := parseConsoleKey(name).String(); got != expected {
			t.Errorf("parseConsoleKey(%q) = %q, expected %q", name, got, expected)
		}
	}
}

func FuzzImport(f *testing.F) {
	for _, test := range importTests {
		f.Add(test.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s := Default()
		report := parseGameConfig(text).applyTo(&s)
		got, err := settingsFormat.decode(encodeFullFile(&s))
		requireNoError(t, err)
		expectSettings(t, "decode of the imported settings", got, s)
		expectPrintable(t, strings.Join(append(report.Imported, report.Skipped...), ""))
	})
}

// BenchmarkImport measures a config of 3,000 commands. The menu calls only Apply on the frame loop's goroutine.
func BenchmarkImport(b *testing.B) {
	var text strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&text, "variable_%d %[1]d\nalias script_%[1]d +jump\nbind %c script_%[1]d\n", i, 'a'+i%26)
	}
	b.Run("Parse", func(b *testing.B) {
		for b.Loop() {
			parseGameConfig(text.String())
		}
	})
	b.Run("Apply", func(b *testing.B) {
		for config := parseGameConfig(text.String()); b.Loop(); {
			config.applyTo(new(Default()))
		}
	})
}
