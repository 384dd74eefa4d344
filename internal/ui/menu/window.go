package menu

import (
	"subtick/game"
	"subtick/input"
	"subtick/internal/bot"
	"subtick/internal/demo"
	"subtick/internal/settings"
	"subtick/net"
)

// Window is the application, as the menu sees it. No method but ListDemos may block: a slow operation reports its
// result later, through Menu.ShowInvite or Menu.ShowError.
type Window interface {
	// RunAsync calls work on another goroutine, and then complete on the menu's. The menu reads files only in work.
	RunAsync(work func() (complete func()))
	// Play starts a match against bots. The menu is already closed.
	Play(MatchConfig)
	// Host starts a match that other players can join. The menu stays open for ShowInvite.
	Host(MatchConfig)
	// Join connects to a server. The menu is already closed. The implementation adds the invite to the store's
	// recent list once the connection succeeds.
	Join(net.Invite)
	// ListDemos returns the recent and saved demos, newest first. It may be called on any goroutine.
	ListDemos() []demo.Entry
	// PlayDemo opens a demo in the viewer, and then calls Menu.Close.
	PlayDemo(path string)
	// SearchLAN searches the local network, and reports through Menu.ShowLANGames.
	SearchLAN()
	// ListRemotePlayers returns the other players of the hosted match. Kick removes the one with id.
	ListRemotePlayers() []RemotePlayer
	Kick(id int)
	// OpenTrainer opens the aim trainer's screen. The menu is already closed.
	OpenTrainer()
	Quit()
	// TestMouse shows the mouse polling test. The menu stays open behind it.
	TestMouse()
	// SettingsChanged applies settings that the store has just received.
	SettingsChanged(settings.Settings)

	Clipboard() string
	SetClipboard(string)
	// Monitors returns the monitors in the order of settings.Video.Monitor, primary first.
	Monitors() []settings.Monitor
	// KeyName returns a key's name in the player's keyboard layout, or "" to use input.Key's name.
	KeyName(input.Key) string
	// RawMotion reports whether the platform supports raw mouse motion.
	RawMotion() bool
}

// MatchConfig holds the match options that a player can choose.
type MatchConfig struct {
	Mode game.Mode
	// Level is a built-in name, gen:SEED or the path of a .map file.
	Level string
	// Bots and Skill are ignored in game.AimRange.
	Bots   int
	Skill  bot.Skill
	Limits game.Limits
	// Announce lists a hosted match on the local network.
	Announce bool
}

// Modifiers is a bit set of the flags of a key event.
type Modifiers uint8

// The modifier flags.
const (
	Shift Modifiers = 1 << iota
	// Control is Ctrl, or Command on macOS.
	Control
	// Repeat marks an auto-repeat event.
	Repeat
)
