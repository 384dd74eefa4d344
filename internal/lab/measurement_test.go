package lab

// Each test breaks what the clients draw, or the link, and expects one metric to show it.

import (
	"math"
	"strings"
	"testing"
	"time"

	"subtick/game"
	"subtick/internal/profiler"
	"subtick/internal/server"
	"subtick/net"
	"subtick/net/netsim"
)

const faultFrameInterval = 4 * ms

// runWithFault runs a match in which each client's frames pass through a function from newFault before they are
// measured.
func runWithFault(t *testing.T, config Config, newFault func(p *player) func()) Result {
	t.Helper()
	config.Players, config.Network.RTT = 6, 40*ms
	l := newLab(t, "arena", config)
	for _, p := range l.players {
		applyFault, measureFrame := newFault(p), p.OnFrame
		p.FrameInterval, p.OnFrame = faultFrameInterval, func() { applyFault(); measureFrame() }
	}
	l.Run(8 * time.Second)
	return l.Result()
}

func newNoFault(*player) func() { return func() {} }

func TestMaxViewError_DetectsEachFault(t *testing.T) {
	if r := runWithFault(t, Config{}, newNoFault); r.MaxViewError != 0 || r.SpawnsAndDeaths < 10 {
		t.Errorf("no fault: got a view error of %v in %d spawns and deaths, expected 0 in at least 10", r.MaxViewError, r.SpawnsAndDeaths)
	}
	for name, newFault := range map[string]func(*player) func(){
		"a spawn does not set the view": func(p *player) func() {
			return func() { p.Scene.View = p.view.expectedView }
		},
		"a spawn does not set the pitch": func(p *player) func() {
			return func() { p.Scene.View.Pitch = p.view.expectedView.Pitch }
		},
		"the view is a frame late": func(p *player) func() {
			var previous game.ViewAngles
			return func() { p.Scene.View, previous = previous, p.Scene.View }
		},
		"the view is one angle unit off after a respawn": func(p *player) func() {
			return func() { p.Scene.View.Yaw += game.Angle(min(p.HUD.Scores[p.slot].Deaths, 1)) }
		},
	} {
		if r := runWithFault(t, Config{}, newFault); r.MaxViewError == 0 {
			t.Errorf("%s: got MaxViewError 0, expected more", name)
		}
	}
}

func TestShotAudit_DetectsCrosshairWithoutRecoil(t *testing.T) {
	r := runWithFault(t, Config{}, func(p *player) func() { return func() { p.HUD.Recoil = game.AngleDelta{} } })
	if r.MaxCrosshairError < 1 || r.Disagreements == 0 {
		t.Errorf("got %+v, expected a crosshair error of over 1° and disagreements", r.ShotCounts)
	}
}

func TestShotAudit_CountsFalseHitSounds(t *testing.T) {
	if r := runWithFault(t, Config{Without: server.LagCompensation}, newNoFault); r.FalseHitSounds == 0 || r.DisagreementPercent == 0 {
		t.Errorf("without lag compensation: got %+v, expected false hit sounds and disagreements", r.ShotCounts)
	}
}

func TestRemoteMetrics_MeasureEachFault(t *testing.T) {
	config := Config{NoShooting: true}
	reference := runWithFault(t, config, newNoFault)

	const lateFrameCount = 5
	late := runWithFault(t, config, func(p *player) func() {
		var queue [lateFrameCount]game.Entities
		index := 0
		return func() {
			p.Scene.Entities, queue[index] = queue[index], p.Scene.Entities
			index = (index + 1) % len(queue)
		}
	})
	if got, expected := late.RemoteDelayMs-reference.RemoteDelayMs, profiler.Milliseconds(lateFrameCount*faultFrameInterval); math.Abs(got-expected) > 0.5 {
		t.Errorf("%d frames late: RemoteDelayMs rose by %v, expected %v", lateFrameCount, got, expected)
	}

	halfRate := runWithFault(t, config, func(p *player) func() {
		var held game.Entities
		isHeld := true
		return func() {
			if isHeld = !isHeld; !isHeld {
				held = p.Scene.Entities
			}
			p.Scene.Entities = held
		}
	})
	if halfRate.RemoteStutterPercent < 70 || reference.RemoteStutterPercent > 2 {
		t.Errorf("RemoteStutterPercent = %v at half the frame rate and %v without, expected at least 70 and at most 2",
			halfRate.RemoteStutterPercent, reference.RemoteStutterPercent)
	}

	const liftUnits = 10
	lifted := runWithFault(t, config, func(p *player) func() {
		return func() {
			for slot := range p.Scene.Entities {
				p.Scene.Entities[slot].Pos.Z += liftUnits
			}
		}
	})
	if got := lifted.RemoteErrorP99; got < liftUnits-0.5 || got > liftUnits+reference.RemoteErrorP99+0.5 {
		t.Errorf("%d units too high: RemoteErrorP99 = %v, expected %[1]d plus at most %[3]v", liftUnits, got, reference.RemoteErrorP99)
	}
}

func TestResult_RespondsToRoundTripTime(t *testing.T) {
	near := runMatch(t, 10*time.Second, Config{Network: netsim.Conditions{RTT: 20 * ms}})
	far := runMatch(t, 10*time.Second, Config{Network: netsim.Conditions{RTT: 120 * ms}})
	// The victim's position and then the hit each cross two links.
	if got := far.CoverMs - near.CoverMs; math.Abs(got-200) > 20 {
		t.Errorf("100 ms more round trip: CoverMs rose by %v, expected about 200", got)
	}
	if got := far.RemoteDelayMs - near.RemoteDelayMs; math.Abs(got) > 10 {
		t.Errorf("100 ms more round trip: RemoteDelayMs rose by %v, expected about 0", got)
	}
	if far.VoidedPercent <= near.VoidedPercent || far.BytesUpPerSecond <= near.BytesUpPerSecond || far.StalledTicks != 0 {
		t.Errorf("got %+v at 120 ms and %+v at 20 ms, expected more voided hits and upload, and no stalled tick", far, near)
	}
	if got := runMatch(t, 5*time.Second, Config{Players: 1, Network: netsim.Conditions{RTT: 700 * ms}}).StalledTicks; got == 0 {
		t.Error("at 700 ms: got StalledTicks 0, expected more")
	}
}

func TestConfig_MaxRewindClampsShots(t *testing.T) {
	if r := runMatch(t, 5*time.Second, Config{MaxRewind: 50 * ms, Network: netsim.Conditions{RTT: 150 * ms}}); r.Clamped == 0 || r.MaxRewindMs > 70 {
		t.Errorf("MaxRewind 50 ms at 150 ms: got %d clamped shots and rewinds up to %v ms, expected some, and about 50", r.Clamped, r.MaxRewindMs)
	}
}

func TestUplinkHeaderBytes_MatchesTransport(t *testing.T) {
	const ipv4AndUDPBytes = 28
	if expected := ipv4AndUDPBytes + net.MaxDatagramSize - net.MaxMessageSize; uplinkHeaderBytes != expected {
		t.Errorf("uplinkHeaderBytes = %d, expected %d", uplinkHeaderBytes, expected)
	}
}

func TestRunDuels_EarlierClickWinsOnlyWithOrdering(t *testing.T) {
	const count = 40
	config := Config{Network: netsim.Conditions{RTT: 40 * ms}}
	r, err := RunDuels(t.Context(), config, count, ignoreProgress)
	expected := DuelCounts{Duels: count, EarlierClickWins: count, LowerSlotWins: count / 2, BotDuels: count, BotEarlierClickWins: count, BotWins: count / 2}
	if err != nil || r.DuelCounts != expected {
		t.Errorf("RunDuels = %+v, %v, expected %+v", r.DuelCounts, err, expected)
	}
	config.Without = server.ClickOrdering
	if r, err = RunDuels(t.Context(), config, count, ignoreProgress); err != nil || r.EarlierClickWins > count*9/10 || r.LowerSlotWins <= count/2 {
		t.Errorf("RunDuels without click ordering = %+v, %v, expected an edge for the lower slot", r.DuelCounts, err)
	}
}

func TestSweep_PlotsEachTechnique(t *testing.T) {
	config := newLab(t, "arena", Config{Players: 2}).config
	sweep, err := RunSweep(t.Context(), config, time.Second, 1, ignoreProgress)
	if err != nil {
		t.Fatal(err)
	}
	var page strings.Builder
	if err := sweep.WritePage(&page, "method"); err != nil {
		t.Fatal(err)
	}
	for without, technique := range techniques {
		if got := len(sweep.selectPoints(server.Technique(without))); got != len(sweepRTTs) || !strings.Contains(page.String(), technique.label) {
			t.Errorf("%s: got %d points, expected %d and a series on the page", technique.label, got, len(sweepRTTs))
		}
	}
}
