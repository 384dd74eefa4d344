//go:build cgo

package platform

import (
	"cmp"
	"runtime"

	"github.com/go-gl/glfw/v3.3/glfw"

	"subtick/internal/settings"
)

// defaultWindowSize is the size of a window whose resolution is "desktop", at a content scale of 1.
var defaultWindowSize = settings.Size{Width: 1280, Height: 720}

// maxDesktopFraction limits a scaled window's size, to leave space for its title bar and a task bar.
const maxDesktopFraction = 0.9

// Monitors lists the connected displays, the primary one first.
func (*Window) Monitors() []settings.Monitor {
	var monitors []settings.Monitor
	for _, handle := range glfw.GetMonitors() {
		monitor := settings.Monitor{Name: handle.GetName()}
		for _, mode := range handle.GetVideoModes() {
			monitor.Modes = append(monitor.Modes, settings.VideoMode{
				Size: settings.Size{Width: mode.Width, Height: mode.Height}, RefreshRate: mode.RefreshRate,
			})
		}
		monitors = append(monitors, monitor)
	}
	return monitors
}

// placement is the subset of the video settings that moves or resizes the window.
type placement struct {
	mode                       settings.WindowMode
	monitorNumber, refreshRate int
	resolution                 settings.Size
}

func newPlacement(video settings.Video) placement {
	return placement{video.Mode, video.Monitor, video.RefreshRate, video.Resolution}
}

// isDecorated returns the GLFW_DECORATED attribute, which a full-screen window ignores.
func (p placement) isDecorated() bool { return p.mode != settings.Borderless || borderlessIsFullscreen }

// bounds is a rectangle in screen coordinates, with a refresh rate in hertz or glfw.DontCare.
type bounds struct{ x, y, width, height, refreshRate int }

// desktop is a monitor's state while no full-screen window has changed its video mode.
type desktop struct {
	bounds
	contentScale float64
}

// resolvePlacement returns the monitor to acquire, or nil for a plain window, and the window's bounds.
func (w *Window) resolvePlacement() (*glfw.Monitor, bounds) {
	monitors := glfw.GetMonitors()
	if len(monitors) == 0 {
		size := cmp.Or(w.placement.resolution, defaultWindowSize)
		return nil, bounds{width: size.Width, height: size.Height, refreshRate: glfw.DontCare}
	}
	for _, monitor := range monitors {
		if _, ok := w.desktops[*monitor]; !ok {
			w.desktops[*monitor] = queryDesktop(monitor)
		}
	}
	monitor := monitors[0]
	if number := w.placement.monitorNumber; number > 0 && number <= len(monitors) {
		monitor = monitors[number-1]
	}
	result := w.placement.computeBounds(w.desktops[*monitor])
	if mode := w.placement.mode; mode == settings.Fullscreen || (mode == settings.Borderless && borderlessIsFullscreen) {
		return monitor, result
	}
	return nil, result
}

func queryDesktop(monitor *glfw.Monitor) desktop {
	mode := monitor.GetVideoMode()
	x, y := monitor.GetPos()
	scale, _ := monitor.GetContentScale()
	if runtime.GOOS == "darwin" {
		scale = 1 // Screen coordinates are in points, which include the scale.
	}
	return desktop{bounds{x, y, mode.Width, mode.Height, mode.RefreshRate}, float64(scale)}
}

// computeBounds fills in the zero fields of p from desktop. An explicit resolution is never scaled.
func (p placement) computeBounds(desktop desktop) bounds {
	result := desktop.bounds
	result.refreshRate = cmp.Or(desktop.refreshRate, glfw.DontCare)
	switch p.mode {
	case settings.Fullscreen:
		result.width, result.height = cmp.Or(p.resolution.Width, desktop.width), cmp.Or(p.resolution.Height, desktop.height)
		result.refreshRate = cmp.Or(p.refreshRate, result.refreshRate)
	case settings.Windowed:
		size := cmp.Or(p.resolution, desktop.scaleDefaultSize())
		result.width, result.height = size.Width, size.Height
		result.x += max(desktop.width-size.Width, 0) / 2
		result.y += max(desktop.height-size.Height, 0) / 2
	}
	return result
}

// scaleDefaultSize enlarges defaultWindowSize by the monitor's DPI scale, up to maxDesktopFraction.
func (d desktop) scaleDefaultSize() settings.Size {
	width, height := float64(defaultWindowSize.Width), float64(defaultWindowSize.Height)
	maxScale := maxDesktopFraction * min(float64(d.width)/width, float64(d.height)/height)
	scale := max(min(d.contentScale, maxScale), 1)
	return settings.Size{Width: int(width*scale + 0.5), Height: int(height*scale + 0.5)}
}
