package app

import (
	"image"
	"sync/atomic"
	"time"

	"subtick/game"
	"subtick/game/level"
	"subtick/internal/demo"
	"subtick/internal/profiler"
	"subtick/internal/settings"
	"subtick/internal/trainer/drill"
	"subtick/internal/ui/menu"
	"subtick/net"
	"subtick/net/netsim"
)

// Config holds the parameters of Run. If Playback is set, Run plays that demo; if Invite is
// set, Run joins that server; otherwise Run starts Match on Level.
type Config struct {
	Match    menu.MatchConfig
	Level    *level.Level
	Invite   *net.Invite
	Playback *PlaybackConfig
	// Playlist, if not nil, starts at once. Match must then be on the range.
	Playlist *drill.Playlist
	// Seed, if not nil, seeds the bots and spawns of each match that runs in this process.
	Seed *uint64
	// Recording selects the demos that live matches are recorded to.
	Recording demo.RecorderConfig

	// ListenAddress is the address of a match hosted from the menu. If it is empty, the
	// server uses DefaultListenAddress, or an ephemeral port if that one is in use.
	ListenAddress string
	Network       netsim.Conditions
	Store         *settings.Store
	// ConfigDir holds the trainer's history and the player's drills; empty disables both.
	ConfigDir string
	// CacheDir is the directory for downloaded levels; empty disables the disk cache.
	CacheDir string
	// FontCacheDir is the directory for the index of the system's fonts; empty selects the user cache directory.
	FontCacheDir string
	Outputs      profiler.Outputs
	// Build identifies the executable in the frame log and the summary.
	Build string
	// Duration is the time after which Run returns; 0 means no limit.
	Duration time.Duration
	// CaptureScreenshot requests Result.Screenshot.
	CaptureScreenshot bool

	// customDrill is the host.MatchConfig.CustomDrill of every local server.
	customDrill *atomic.Pointer[game.Drill]
	// isScripted is true during a latency sweep, which supplies its own input.
	isScripted bool
}

// isInteractive reports whether the application takes the user's input, which a benchmark does not.
func (c *Config) isInteractive() bool {
	return !c.isScripted && (c.Playback == nil || c.Playback.Mode == Viewing)
}

// PlaybackConfig describes the playback of a demo.
type PlaybackConfig struct {
	Reader *demo.Reader
	// Path is the demo's file, or "" if it is in memory.
	Path  string
	Mode  PlaybackMode
	Seek  time.Duration
	Speed float64
	// InspectShot opens the shot inspector at the first shot from Seek on.
	InspectShot bool
	// FrameCount is the number of frames that a Timedemo renders, at most the demo's.
	FrameCount int
	// IgnoreRecordedFOV selects the field of view of the settings.
	IgnoreRecordedFOV bool
}

// PlaybackMode selects how a demo's frames are scheduled.
type PlaybackMode uint8

// Playback modes.
const (
	// Viewing plays in real time, under the user's control.
	Viewing PlaybackMode = iota
	// RealTimeBenchmark plays in real time, so it skips or repeats frames as the renderer's speed requires.
	// It loops a demo that is shorter than Config.Duration.
	RealTimeBenchmark
	// Timedemo renders each frame once, as fast as the frame cap allows.
	Timedemo
)

// Result describes a finished run.
type Result struct {
	Summary profiler.Summary
	// Kills and Deaths are the player's score in the last match.
	Kills, Deaths int
	// Screenshot is the last frame, if Config.CaptureScreenshot is set.
	Screenshot *image.RGBA
}

// WarmUpDuration is how long a benchmark renders its first frame. Result.Summary and Config.Duration exclude it.
const WarmUpDuration = time.Second

// DefaultListenAddress is the default address of a server that other machines can join.
const DefaultListenAddress = ":27960"
