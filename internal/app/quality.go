//go:build cgo

package app

import (
	"cmp"

	"subtick/internal/profiler"
	"subtick/internal/settings"
	"subtick/render"
)

// defaultRefreshRate is assumed, in hertz, if the monitor does not report one.
const defaultRefreshRate = 60

// updateQuality applies the quality setting, and prepares the level for it.
func (f *frameLoop) updateQuality() {
	options, quality := &f.screens.hudInputs.Options, render.LowQuality
	switch f.settings.Video.Quality {
	case settings.LowQuality:
	case settings.HighQuality:
		quality = render.HighQuality
	case settings.AutoQuality:
		// A software renderer's timer queries measure nothing, and it is too slow for high quality at any size.
		if !f.renderer.IsSoftware() {
			refreshRate := cmp.Or(f.window.RefreshRate(), defaultRefreshRate)
			if f.isThrottled { // An idle GPU lowers its clock, which says nothing about its speed in play.
				f.gpuQueue.qualitySelector.DiscardMeasurements()
			}
			quality = f.gpuQueue.qualitySelector.SelectQuality(*options, min(refreshRate, cmp.Or(f.settings.Video.FrameCap, refreshRate)))
		}
	}
	if quality != options.Quality {
		options.Quality = quality
		f.recordMetadata(profiler.SettingsChange)
	}
	f.prepareWorld(quality)
}
