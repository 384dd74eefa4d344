//go:build cgo

package app

import (
	"subtick/input"
	"subtick/internal/profiler"
	"subtick/internal/settings"
	"subtick/internal/ui/menu"
	"subtick/net"
	"subtick/render"
)

// The methods in this file implement menu.Window, which documents them.

func (a *app) Play(match menu.MatchConfig) {
	a.sessions.startMatch(match, false, a.screens.menu.ShowError)
}

func (a *app) Host(match menu.MatchConfig) {
	a.sessions.startMatch(match, true, a.screens.menu.ShowError)
}

func (a *app) Join(invite net.Invite)       { a.sessions.joinServer(invite) }
func (a *app) Quit()                        { a.window.RequestClose() }
func (a *app) Clipboard() string            { return a.window.Clipboard() }
func (a *app) SetClipboard(text string)     { a.window.SetClipboard(text) }
func (a *app) KeyName(key input.Key) string { return a.window.KeyName(key) }
func (a *app) Monitors() []settings.Monitor { return a.window.Monitors() }
func (a *app) RawMotion() bool              { return a.window.SupportsRawMouse() }

func (a *app) SettingsChanged(updated settings.Settings) {
	a.settings = updated
	a.window.ApplyVideoSettings(updated.Video)
	a.window.SetRawBatching(updated.Mouse.Batched)
	a.frames.recordMetadata(profiler.SettingsChange)
	a.frames.audio.SetVolume(updated.Volume)
	options := &a.screens.hudInputs.Options
	options.Scale = float64(updated.Video.RenderScale) / 100
	options.Samples = updated.Video.Samples
	options.Palette = render.Palette(updated.TeamColors)
	a.sessions.configureClient()
}
