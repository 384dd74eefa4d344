package swarm_test

import (
	"context"
	"encoding/json"
	"errors"
	stdnet "net"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"subtick/game"
	"subtick/internal/lab/swarm"
	"subtick/internal/server/host"
	"subtick/net"
	"subtick/net/netsim"
	"subtick/net/wire"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func startHost(t *testing.T, config host.Config) *host.Host {
	t.Helper()
	h, err := host.Start(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(h.Close)
	return h
}

// runUntil repeats a run with doubling durations until isDone accepts the result, which takes longer on a loaded
// machine.
func runUntil(t *testing.T, config swarm.Config, isDone func(swarm.Result) bool) swarm.Result {
	t.Helper()
	for config.Duration = 2 * time.Second; ; config.Duration *= 2 {
		var progress float64
		config.OnProgress = func(fraction float64) { progress = fraction }
		result, err := swarm.Run(t.Context(), config)
		if err != nil || progress == 0 {
			t.Fatalf("Run() = error %v after reporting progress %v, expected nil and a positive fraction", err, progress)
		}
		if isDone(result) {
			return result
		}
		if config.Duration > 10*time.Second {
			t.Fatalf("Run() for over 10s = %+v, expected the condition to hold", result)
		}
	}
}

func TestRun_AgreesWithServer(t *testing.T) {
	t.Parallel()
	h := startHost(t, host.Config{MaxBots: 9, MaxRewind: 500 * time.Millisecond})
	r := runUntil(t, swarm.Config{Invite: h.Invite(), Players: 6}, func(r swarm.Result) bool {
		return r.Joined == 6 && r.HitsConfirmed >= 3
	})
	if r.Disagreements > 0 || r.Dropped > 0 || len(r.Faults) > 0 || r.Shots < r.HitsSeen || r.HitsSeen < r.HitsConfirmed {
		t.Errorf("Run() = %+v, expected no disagreements or faults, and Shots >= HitsSeen >= HitsConfirmed", r)
	}
	const headerBytes = 28
	if perSnapshot := r.BytesDownPerSecond * r.Seconds * 6 / float64(r.Snapshots); r.SnapshotBytesMean == 0 ||
		perSnapshot < r.SnapshotBytesMean+headerBytes || r.BytesUpPerSecond == 0 {
		t.Errorf("Run() = %+v, expected nonzero traffic that includes the headers", r)
	}
}

func TestRun_DisagreesWithoutLagCompensation(t *testing.T) {
	t.Parallel()
	h := startHost(t, host.Config{MaxBots: 9, MaxRewind: game.TickDuration})
	config := swarm.Config{Invite: h.Invite(), Players: 6, Conditions: netsim.Conditions{RTT: 100 * time.Millisecond}}
	runUntil(t, config, func(r swarm.Result) bool { return r.Disagreements > 0 })
}

func TestRun_CountsRejectedPlayers(t *testing.T) {
	t.Parallel()
	h := startHost(t, host.Config{MaxPlayers: 2})
	config := swarm.Config{Invite: h.Invite(), Players: 5}
	runUntil(t, config, func(r swarm.Result) bool { return r.Joined == 2 && r.Faults[wire.ReasonFull.Error()] == 3 })
}

func TestRun_CountsDroppedPlayers(t *testing.T) {
	t.Parallel()
	for shutdownDelay := 500 * time.Millisecond; ; shutdownDelay *= 2 {
		h := startHost(t, host.Config{})
		ctx, cancel := context.WithTimeout(t.Context(), 2*shutdownDelay)
		time.AfterFunc(shutdownDelay, h.Close)
		r, err := swarm.Run(ctx, swarm.Config{Invite: h.Invite(), Players: 2, Duration: time.Hour})
		cancel()
		if r.Joined == 2 && r.Dropped == 2 && r.Faults[wire.ReasonShutdown.Error()] == 2 {
			return
		}
		if shutdownDelay > 5*time.Second {
			t.Fatalf("Run() = error %v, %+v; expected 2 players joined and dropped by the shutdown", err, r)
		}
	}
}

func TestRun_ReportsInviteAndConfigErrors(t *testing.T) {
	t.Parallel()
	validInvite := startHost(t, host.Config{}).Invite()
	wrongSecret, wrongKey, unresponsive := validInvite, validInvite, validInvite
	wrongSecret.Secret = net.NewSecret()
	wrongKey.Pin = net.NewIdentity().Pin()
	socket, err := stdnet.ListenPacket("udp4", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer socket.Close()
	unresponsive.Address = socket.LocalAddr().String()

	for expected, invite := range map[error]net.Invite{wire.ReasonWrongSecret: wrongSecret, net.ErrPinMismatch: wrongKey, net.ErrUnreachable: unresponsive} {
		if _, err := swarm.Run(t.Context(), swarm.Config{Invite: invite, Players: 3, Duration: time.Second}); !errors.Is(err, expected) {
			t.Errorf("Run() = %v, expected %v", err, expected)
		}
	}
	for expected, config := range map[string]swarm.Config{
		"--players must be 1 to 1000": {Invite: validInvite, Duration: time.Second},
		"duration":                    {Invite: validInvite, Players: 1},
		"loss":                        {Invite: validInvite, Players: 1, Duration: time.Second, Conditions: netsim.Conditions{Loss: 101}},
	} {
		if _, err := swarm.Run(t.Context(), config); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("Run() = %v, expected an error containing %q", err, expected)
		}
	}
}

func TestResult_FormatsAsJSONAndTable(t *testing.T) {
	t.Parallel()
	r := swarm.Result{Players: 9, Joined: 1, Dropped: 2, Snapshots: 3, Corrections: 4, Disagreements: 5, Faults: map[string]int{"it is full": 8}}
	var output strings.Builder
	if err := errors.Join(json.NewEncoder(&output).Encode(r), r.WriteTable(&output)); err != nil {
		t.Fatal(err)
	}
	for _, expected := range []string{
		`"joined":1`, `"dropped":2`, `"snapshots":3`, `"corrections":4`, `"disagreements":5`,
		"Joined           1 of 9", "Fault            it is full (8)\n", "Disagreements    5 ",
	} {
		if !strings.Contains(output.String(), expected) {
			t.Errorf("expected %q in the output, got %s", expected, &output)
		}
	}
}
