//go:build cgo

package app

import (
	"time"

	"subtick/game/level"
	"subtick/internal/client"
	"subtick/internal/client/connection"
	"subtick/internal/ui/hud"
	"subtick/net"
)

// clientSource supplies a client and its clock: from a live connection, or from a recording.
type clientSource interface {
	Lock() *client.Client
	Unlock()
	// Now returns the time on the client's clock.
	Now() time.Duration
	// copyFrame sets f's sampleTime, display, scene and hudState, and the fields of session that come from the source.
	// It reports whether scene and hudState are valid.
	copyFrame(f *frameLoop, session *session) (hasFrame bool)
	Close()
}

// session is the state of one server connection or one demo.
type session struct {
	source  clientSource
	address string
	// playback is source if that is a demo, and otherwise nil.
	playback *playback
	// suspended is the live session that resumes when the user leaves the demo, or nil.
	suspended *session
	// server is nil unless the match runs in this process.
	server *localServer
	// unconfirmedInvite is added to the recent invites after the first successful join.
	unconfirmedInvite *net.Invite
	// exitOnFailure is set in the command line's session. It makes a failure before the first join, or in a demo, fatal.
	exitOnFailure bool

	// status and level are copied from source in every frame.
	status connection.Status
	level  *level.Level
	// hasSnapshot is true while the client has a match to render. isPaused is set by setPaused.
	hasSnapshot, isPaused bool
	// handledStage is the last status.Stage that updateSession processed.
	handledStage connection.Stage
	errorText    string
}

// withClient calls use with the lock held.
func (s *session) withClient(use func(c *client.Client, now time.Duration)) {
	c := s.source.Lock()
	defer s.source.Unlock()
	use(c, s.source.Now())
}

// describeStatus returns the screen to show while there is no match to render.
func (s *session) describeStatus() hud.Status {
	screen := hud.Status{Stage: s.status.Stage, Detail: s.status.LevelName}
	switch s.status.Stage {
	case connection.Connecting:
		screen.Detail = s.address
	case connection.Downloading:
		screen.ReceivedBytes, screen.TotalBytes = s.status.DownloadedBytes, s.status.LevelSize
	case connection.Reconnecting, connection.Disconnected:
		screen.Detail = s.errorText
	}
	return screen
}

func (s *session) close() {
	if s.suspended != nil {
		s.suspended.close()
	}
	s.setPaused(false) // The server must run to acknowledge the disconnect.
	s.source.Close()
	if s.server != nil {
		s.server.close()
	}
}
