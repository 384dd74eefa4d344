package demo

import (
	"time"

	"subtick/game"
	"subtick/game/level"
	"subtick/internal/client"
)

// Frame is one rendered frame.
type Frame struct {
	client.Frame
	// Index and Time are measured from the demo's first frame. Scene.Now is on the client's clock, which restarts
	// with each connection.
	Index   int `demo:"-"`
	Time    time.Duration
	Level   *level.Level `demo:"-"`
	Display Display

	basis basis `demo:"Basis"`
}

// Display is the state outside the client that affects a frame's image.
type Display struct {
	// FPS is the frame rate that the HUD showed, and FOV the field of view setting in degrees.
	FPS            int
	FOV            float64
	ShowScoreboard bool
	// SimulatedRTT and SimulatedLoss, in percent, are the network conditions that the player had added.
	SimulatedRTT  time.Duration
	SimulatedLoss float64
	// Hitch is the frame's interval if the profiler classified it as a hitch, and otherwise 0.
	Hitch time.Duration
	// DrillID is the ID of the trainer's drill in progress, which names the demo of a custom drill.
	DrillID string `demo:"-"`
}

// MarkerKind is the type of a Marker.
type MarkerKind uint8

// Marker kinds.
const (
	KillMarker MarkerKind = iota
	DeathMarker
	HitchMarker

	NumMarkerKinds
)

// Marker is an event on a demo's timeline.
type Marker struct {
	Kind       MarkerKind
	FrameIndex int
	Time       time.Duration
	// Duration is the frame interval of a hitch.
	Duration time.Duration
	// Name is the victim of a kill, or the killer in a death.
	Name string
}

// Shot is one shot of the recording player.
type Shot struct {
	// Number counts the shots of a connection, from 1.
	Number int
	// FrameIndex is the frame that was on screen at the click: its Scene.Entities are the hitboxes as drawn.
	FrameIndex int
	// Time is the time of the click.
	Time   time.Duration
	Bullet game.Bullet
	// Impact is the result of the client's trace.
	Impact            game.Impact
	BeyondRewindLimit bool
	client.ShooterState

	// HasResult is false if the recording or the connection ended before the server's Result arrived.
	HasResult bool            `demo:"-"`
	Result    game.ShotResult `demo:"-"`
}

// IsHit reports whether the server confirmed the shot as a hit.
func (s *Shot) IsHit() bool { return s.HasResult && s.Result.Outcome == game.ShotHit }

// shotResult is the Result of the latest Shot with the same Number. It is stored separately, because it arrives a
// round trip later.
type shotResult struct {
	Number int
	Result game.ShotResult
}
