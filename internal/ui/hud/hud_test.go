package hud

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"subtick/game"
	"subtick/game/geom"
	"subtick/input"
	"subtick/internal/client"
	"subtick/internal/client/connection"
	"subtick/internal/profiler"
	"subtick/internal/settings"
	"subtick/internal/test/uitest"
	"subtick/internal/ui"
	"subtick/render"
)

// fixture is a HUD with the inputs of a ten-player deathmatch that has no events.
type fixture struct {
	Inputs
	hud    HUD
	screen uitest.Screen
}

func newFixture() *fixture {
	f := &fixture{
		Scene: &game.Scene{Now: time.Minute, Magnification: 1},
		State: &client.HUDState{
			Alive: true, Status: game.Status{Health: 100, Armor: 100, Helmet: true},
			Weapon: game.WeaponState{Active: game.Rifle, Owned: game.AllWeapons}, Round: game.Round{EndTick: 600 * game.TickRate},
		},
		Settings: new(settings.Default()), Options: render.Options{Width: 1280, Height: 720},
		Recorder: profiler.NewRecorder(), KeyName: func(input.Key) string { return "" },
	}
	for slot := range f.State.Scores {
		f.State.Scores[slot] = game.Score{Active: true, Alive: true}
		f.State.Events.Names[slot] = "Player " + string(rune('A'+slot))
	}
	f.drawFrame()
	return f
}

// drawFrame draws one frame and returns its element count.
func (f *fixture) drawFrame() int {
	return f.screen.Render(func(c *render.Canvas) { f.hud.Draw(c, &f.Inputs) })
}

func (f *fixture) newLogEntry(source, target game.PlayerSlot) client.LogEntry {
	names := &f.State.Events.Names
	return client.LogEntry{Time: f.Scene.Now, Source: source, Target: target, SourceName: names[source], TargetName: names[target], Weapon: game.Rifle, Damage: 36}
}

func (f *fixture) addHit(target game.PlayerSlot) {
	events := &f.State.Events
	copy(events.HitsDealt[1:], events.HitsDealt[:])
	events.HitsDealt[0] = f.newLogEntry(0, target)
	events.HitCount++
}

// addCombatEvents fills the kill feed, and logs one hit dealt and one hit taken.
func (f *fixture) addCombatEvents() {
	for i := range game.PlayerSlot(len(f.State.Events.Kills)) {
		f.State.Events.Kills[i] = f.newLogEntry(i, (i+5)%6)
	}
	f.addHit(1)
	f.State.Events.HitsTaken[0] = f.newLogEntry(1, 0)
}

func (f *fixture) setRoundsMode() {
	f.State.Mode = game.Rounds
	for slot := range f.State.Scores {
		team := game.Blue + game.Team(slot%2)
		f.State.Scores[slot].Team = team
		f.Scene.Entities[slot] = game.Entity{Visible: slot > 0, Alive: true, Team: team, Pos: geom.Vec{X: 500, Y: float64(20 * slot)}}
	}
}

func (f *fixture) addChat(text string) {
	f.State.Events.Chat[0] = f.newLogEntry(1, 0)
	f.State.Events.Chat[0].Text = text
}

// recordFrame records a frame that spends swap in the Swap phase.
func (f *fixture) recordFrame(swap time.Duration) {
	f.Recorder.Begin(f.Scene.Now)
	f.Scene.Now += swap
	f.Recorder.Mark(profiler.Swap, f.Scene.Now)
	f.Recorder.End(profiler.RenderInfo{})
}

var scenarios = map[string]func(*fixture){
	"quiet":  func(*fixture) {},
	"fight":  (*fixture).addCombatEvents,
	"rounds": func(f *fixture) { f.setRoundsMode(); f.addCombatEvents() },
	"freeze": func(f *fixture) { f.setRoundsMode(); f.State.Round.Phase = game.Freeze },
	"dead": func(f *fixture) {
		f.addCombatEvents()
		f.State.Alive, f.State.Spectator = false, client.SpectatorStatus{Mode: game.SpectatingKillCam, Slot: 2}
		f.State.Scores[0].Alive = false
	},
	"scope":    func(f *fixture) { f.Scene.Magnification = 2.75 },
	"scores":   func(f *fixture) { f.ShowScoreboard = true },
	"over":     func(f *fixture) { f.setRoundsMode(); f.State.Round.Phase = game.MatchOver },
	"chat":     func(f *fixture) { f.addChat(strings.Repeat("très long ", 16)) },
	"welcome":  func(f *fixture) { f.hud.ShowControls(); f.hud.ShowToast("Hello"); f.State.Stalled = true },
	"frames":   func(f *fixture) { f.Overlay = FramePage },
	"network":  func(f *fixture) { f.Overlay = NetworkPage },
	"hitboxes": func(f *fixture) { f.ShowHitboxes = true },
}

func TestDraw_DoesNotAllocate(t *testing.T) {
	for name, setUp := range scenarios {
		f := newFixture()
		baseline := f.drawFrame()
		setUp(f)
		if f.drawFrame() == baseline && name != "quiet" {
			t.Errorf("Draw(%s) gave %d elements, expected a count other than the baseline's", name, baseline)
		}
		uitest.ExpectNoAllocs(t, name, 100, func() {
			f.recordFrame(5 * time.Millisecond)
			f.State.Status.Health--
			f.State.Tick += game.TickRate
			f.drawFrame()
		})
	}
}

func TestDrawStatus_DoesNotAllocate(t *testing.T) {
	f := newFixture()
	for stage := range connection.Disconnected + 1 {
		elementCount := 0
		status := Status{Stage: stage, Detail: "the server is full", ReceivedBytes: 4000, TotalBytes: 9000}
		uitest.ExpectNoAllocs(t, stageTitles[stage], 10, func() { elementCount = f.screen.Render(func(c *render.Canvas) { f.hud.DrawStatus(c, status) }) })
		if expected := len("theserverisfull"); elementCount < expected {
			t.Errorf("DrawStatus(%+v) gave %d elements, expected at least %d", status, elementCount, expected)
		}
	}
}

func TestDraw_EventsExpire(t *testing.T) {
	for name, setUp := range map[string]func(*fixture){
		"a fight":  (*fixture).addCombatEvents,
		"chat":     func(f *fixture) { f.addChat("hello") },
		"a toast":  func(f *fixture) { f.hud.ShowToast("Hello") },
		"controls": func(f *fixture) { f.hud.ShowControls() },
	} {
		f := newFixture()
		baseline := f.drawFrame()
		setUp(f)
		shown := f.drawFrame()
		f.Scene.Now += 15 * time.Second
		if later := f.drawFrame(); shown <= baseline || later != baseline {
			t.Errorf("Draw(%s) gave %d elements before, %d during and %d after; expected more only during", name, baseline, shown, later)
		}
	}
}

func TestDraw_ShowsDeathMessageOnlyWhileDead(t *testing.T) {
	f := newFixture()
	f.addCombatEvents()
	f.State.Alive = false
	respawned := f.drawFrame()
	f.State.Scores[0].Alive = false
	if dead := f.drawFrame(); dead <= respawned {
		t.Errorf("Draw gave %d elements while dead and %d for a free camera after the respawn, expected more while dead", dead, respawned)
	}
}

func TestDraw_ShowsExpiredChatWhileChatIsOpen(t *testing.T) {
	f := newFixture()
	f.addChat("hello")
	shown := f.drawFrame()
	f.Scene.Now += time.Minute
	f.ChatOpen = true
	if got := f.drawFrame(); got != shown {
		t.Errorf("Draw with ChatOpen gave %d elements, expected %d", got, shown)
	}
}

func TestDraw_AimRangeHidesKillFeedAndScoreboard(t *testing.T) {
	f := newFixture()
	f.State.Mode = game.AimRange
	baseline := f.drawFrame()
	f.State.Events.Kills[0], f.ShowScoreboard, f.State.Round.Phase = f.newLogEntry(0, 1), true, game.MatchOver
	if got := f.drawFrame(); got != baseline {
		t.Errorf("Draw in the aim range with a kill and ShowScoreboard gave %d elements, expected %d", got, baseline)
	}
}

func TestNameTags_OnlyTeammatesInFront(t *testing.T) {
	f := newFixture()
	f.setRoundsMode()
	named := f.drawFrame()
	f.Scene.View.Yaw = game.AngleFromDegrees(180)
	behind := f.drawFrame()
	f.Scene.View.Yaw = 0
	for slot := range f.Scene.Entities {
		f.Scene.Entities[slot].Team = game.Orange
	}
	if enemies := f.drawFrame(); named <= behind || enemies != behind {
		t.Errorf("Draw gave %d elements with teammates in front, %d with them behind and %d with enemies in front; expected only the first to be higher", named, behind, enemies)
	}
}

func TestNameTags_DoNotOverlap(t *testing.T) {
	f := newFixture()
	f.setRoundsMode()
	for slot := range f.Scene.Entities {
		f.Scene.Entities[slot].Pos.Y = float64(slot)
	}
	f.drawFrame()
	tags := f.hud.worldLabels.rects[:f.hud.worldLabels.count]
	if len(tags) != 4 {
		t.Fatalf("Draw with 4 teammates in a row gave %d name tags, expected 4", len(tags))
	}
	for i := 1; i < len(tags); i++ {
		if gap := tags[i-1].Y - tags[i].Bottom(); gap < 0 || gap > 2 {
			t.Errorf("name tag %d = %+v, expected it directly above %+v", i, tags[i], tags[i-1])
		}
	}
}

func TestDraw_LabelsUnboundActions(t *testing.T) {
	for action, setUp := range map[input.Action]func(*fixture){
		input.DropBomb:   func(f *fixture) { f.setRoundsMode(); f.State.Round.Bomb.State = game.BombCarried },
		input.Buy:        scenarios["freeze"],
		input.SwitchTeam: scenarios["freeze"],
		input.Fire:       scenarios["dead"],
		input.Reload:     scenarios["welcome"],
		input.Hitboxes:   scenarios["network"],
	} {
		f := newFixture()
		setUp(f)
		f.Settings.Bindings.SetKeys(action, [input.KeysPerAction]input.Key{'K'})
		bound := f.drawFrame()
		f.Settings.Bindings.SetKeys(action, [input.KeysPerAction]input.Key{})
		if got, expected := f.drawFrame(), bound-len("K")+len("(nokey)"); got != expected {
			t.Errorf("Draw with %v unbound gave %d elements, expected %d", action, got, expected)
		}
	}
}

func TestToast_DoesNotCoverDeathMessageOrDamageReport(t *testing.T) {
	f := newFixture()
	f.screen = uitest.Screen{Width: ui.MinWidth, Height: ui.MinHeight}
	scenarios["dead"](f)
	f.drawFrame()
	if bottom, limit := f.hud.toastY()+captionHeight, f.hud.killMessageY(); bottom > limit {
		t.Errorf("the toast's bottom edge while dead = %g, expected at most %g", bottom, limit)
	}
}

func TestCenterRect_IsCenteredInSafeArea(t *testing.T) {
	f := newFixture()
	for _, f.CoveredRight = range []float32{0, 280} {
		f.drawFrame()
		if got, expected := f.hud.centerRect(0, 100, 10).X, f.hud.painter.SafeArea.Centered(100, 10).X; math.Abs(float64(got-expected)) > 0.01 {
			t.Errorf("centerRect(0, 100, 10).X with CoveredRight %g = %g, expected %g", f.CoveredRight, got, expected)
		}
	}
}

func TestDamageCounter_AccumulatesPerTarget(t *testing.T) {
	f := newFixture()
	for _, step := range []struct {
		wait     time.Duration
		hits     []game.PlayerSlot
		expected int
	}{
		{0, []game.PlayerSlot{1}, 36},
		{100 * time.Millisecond, nil, 36},
		{100 * time.Millisecond, []game.PlayerSlot{1}, 72},
		{100 * time.Millisecond, []game.PlayerSlot{2, 2}, 72},
		{5 * time.Second, []game.PlayerSlot{2}, 36},
	} {
		f.Scene.Now += step.wait
		for _, target := range step.hits {
			f.addHit(target)
		}
		if f.drawFrame(); f.hud.damageCounter.damage != step.expected {
			t.Errorf("damage after step %+v = %d", step, f.hud.damageCounter.damage)
		}
	}
}

func TestPhaseBanner_RoundsMode(t *testing.T) {
	for expected, round := range map[string]game.Round{
		"Round 3|Defend A and B":                     {Phase: game.Freeze, Number: 3},
		"Round 9|Match point. Defend A and B":        {Phase: game.Freeze, Number: 9, Wins: [...]uint8{0, 2, 6}},
		"Round won|":                                 {Phase: game.RoundOver, Winner: game.Blue},
		"Round drawn|":                               {Phase: game.RoundOver, Number: game.DefaultWinLimit - 1},
		"Round lost|Half time: the teams swap sides": {Phase: game.RoundOver, Number: game.DefaultWinLimit - 1, Winner: game.Orange},
		"Victory|Next match in 2":                    {Phase: game.MatchOver, Winner: game.Blue, EndTick: game.TickRate + 1},
		"Defeat|Next match in 0":                     {Phase: game.MatchOver, Winner: game.Orange},
	} {
		f := newFixture()
		f.setRoundsMode()
		f.State.Round = round
		if _, headline, detail := f.hud.phaseBanner(); headline+"|"+detail != expected {
			t.Errorf("phaseBanner for %+v = %q, %q, expected %q", round, headline, detail, expected)
		}
	}
}

func TestMatchResult_MostKillsWinsDeathmatch(t *testing.T) {
	f := newFixture()
	f.State.Scores[3].Kills = 20
	for kills, expected := range map[int16]string{19: "Player D wins", 20: "Draw", 21: "Victory"} {
		f.State.Scores[0].Kills = kills
		if _, got := f.hud.matchResult(); got != expected {
			t.Errorf("matchResult with %d kills against 20 = %q, expected %q", kills, got, expected)
		}
	}
}

func TestScoreboard_ListsLocalTeamFirst(t *testing.T) {
	f := newFixture()
	f.setRoundsMode()
	state := f.State
	state.Slot, state.Scores[5].Kills, state.Scores[1].Deaths, state.Scores[8].Kills, state.Scores[9].Active = 1, 3, 2, 9, false
	if got, expected := f.hud.appendRankedSlots(nil), []game.PlayerSlot{5, 3, 7, 1, 8, 0, 2, 4, 6}; !slices.Equal(got, expected) {
		t.Errorf("appendRankedSlots(nil) = %v, expected %v", got, expected)
	}
}

func TestNetworkRates_ResetOnReconnect(t *testing.T) {
	f := newFixture()
	f.Scene.Now += 2 * time.Second
	f.Traffic.BytesReceived, f.Traffic.BytesSent = 12000, 8000
	f.State.Stats.Snapshots, f.State.Stats.MissedSnapshots = 96, 32
	f.drawFrame()
	if rates := f.hud.networkRates; rates.downloadRate != 6000 || rates.uploadRate != 4000 || rates.lossPercent != 25 {
		t.Errorf("rates after 2 s = %+v, expected 6000 B/s down, 4000 B/s up and 25%% loss", rates)
	}
	f.Scene.Now += 2 * time.Second
	f.Traffic.BytesReceived = 100
	f.drawFrame()
	if rates := f.hud.networkRates; rates.downloadRate != 0 {
		t.Errorf("rates after the counters decreased = %+v, expected a download rate of 0", rates)
	}
}

func TestFrameGraph_KeepsHitchForFourSeconds(t *testing.T) {
	const hitch = 30 * time.Millisecond
	f := newFixture()
	hasHitchAfter := func(d time.Duration) bool {
		for range d / time.Millisecond {
			f.recordFrame(time.Millisecond)
			f.hud.frameGraph.addNewFrames(f.Recorder)
		}
		return slices.ContainsFunc(f.hud.frameGraph.columns[:], func(c graphColumn) bool { return c.phases[profiler.Swap] == hitch })
	}
	f.recordFrame(hitch)
	if at3s, at5s := hasHitchAfter(3*time.Second), hasHitchAfter(2*time.Second); !at3s || at5s {
		t.Errorf("graph has the hitch: %t after 3 s and %t after 5 s, expected true and false", at3s, at5s)
	}
}

func TestCrosshair_IsSymmetricAndPixelAligned(t *testing.T) {
	config := settings.Default().Crosshair
	config.Style = settings.CrosshairDynamic
	for _, height := range []float32{360, 720, 1080, 1440, 2160} {
		for config.Thickness = 1; config.Thickness <= 3; config.Thickness++ {
			at := render.Point{X: 500, Y: height / 2}
			rects := appendCrosshairRects(nil, config, at, height/referenceHeight, 2.4)
			top, bottom, left, right := rects[0], rects[1], rects[2], rects[3]
			gaps := []float32{left.Y - top.Bottom(), bottom.Y - left.Bottom(), top.X - left.Right(), right.X - top.Right()}
			centerError := top.X + top.W/2 - at.X
			if slices.Min(gaps) != slices.Max(gaps) || gaps[0] < 3 || centerError*centerError > 0.25 || left.X != ui.Round(left.X) || top.Y != ui.Round(top.Y) {
				t.Errorf("appendCrosshairRects at height %v = %v, expected centered, pixel-aligned arms with equal gaps of at least 3", height, rects)
			}
		}
	}
}

func BenchmarkDraw(b *testing.B) {
	for _, name := range []string{"quiet", "fight", "rounds", "scores", "frames"} {
		b.Run(name, func(b *testing.B) {
			f := newFixture()
			for range 1000 {
				f.recordFrame(4 * time.Millisecond)
			}
			scenarios[name](f)
			f.drawFrame()
			b.ReportAllocs()
			for b.Loop() {
				f.drawFrame()
			}
		})
	}
}
