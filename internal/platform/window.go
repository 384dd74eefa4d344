//go:build cgo

package platform

import (
	"errors"
	"io"
	"log"
	"runtime"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"

	"subtick/internal/settings"
)

// GLFW must be called on the process's main thread.
func init() { runtime.LockOSThread() }

var (
	errNoDisplay = errors.New("there is no display to open a window on; serve, lab, swarm, report, map, drill, history, import, demo info and demo shots need none")
	errNoOpenGL  = errors.New("the graphics driver does not support OpenGL 4.1, which Subtick requires")
)

// Window is the process's only window, with a current OpenGL 4.1 core context.
type Window struct {
	handle *glfw.Window

	placement placement
	// desktops caches each monitor's state from before the window went full screen.
	// In full screen, GetVideoMode returns the game's video mode instead of the desktop's.
	desktops map[glfw.Monitor]desktop

	framebufferWidth, framebufferHeight int
	// pixelRatio is the number of framebuffer pixels per unit of cursor position.
	pixelRatio float64
	iconified  bool
	// refreshRate caches RefreshRate, if hasRefreshRate.
	refreshRate    int
	hasRefreshRate bool

	handler    EventHandler
	mouse      mouseState
	imeEnabled bool
}

// Open initializes GLFW and creates the window that video describes.
func Open(video settings.Video) (*Window, error) {
	// The binding logs platform errors instead of returning them.
	defer log.SetOutput(log.Writer())
	log.SetOutput(io.Discard)
	if err := glfw.Init(); err != nil || !isGLFWInitialized() {
		return nil, errNoDisplay
	}
	initNative()
	configureSoftwareRenderer()

	w := &Window{desktops: map[glfw.Monitor]desktop{}, placement: newPlacement(video), imeEnabled: true}
	monitor, bounds := w.resolvePlacement()
	for hint, value := range map[glfw.Hint]int{
		glfw.ContextVersionMajor: 4, glfw.ContextVersionMinor: 1,
		glfw.OpenGLProfile: glfw.OpenGLCoreProfile, glfw.OpenGLForwardCompatible: glfw.True,
		glfw.DepthBits: 24, glfw.StencilBits: 0, glfw.AlphaBits: 0,
		glfw.RefreshRate: bounds.refreshRate, glfw.Decorated: glfwBool(w.placement.isDecorated()),
		glfw.AutoIconify: glfwBool(video.Mode == settings.Fullscreen),
	} {
		glfw.WindowHint(hint, value)
	}
	glfw.WindowHintString(glfw.X11ClassName, "Subtick")
	var err error
	if w.handle, err = glfw.CreateWindow(bounds.width, bounds.height, "Subtick", monitor, nil); err != nil || w.handle == nil {
		glfw.Terminate()
		return nil, errNoOpenGL
	}
	// The window manager positions a decorated window, unless a monitor is selected.
	if monitor == nil && (video.Mode == settings.Borderless || video.Monitor > 0) {
		w.handle.SetPos(bounds.x, bounds.y)
	}
	w.handle.MakeContextCurrent()
	w.mouse.canBatch = installRawInputReader(w)
	w.updateFramebufferSize()
	w.handle.SetFramebufferSizeCallback(func(*glfw.Window, int, int) { w.updateFramebufferSize() })
	w.handle.SetPosCallback(func(*glfw.Window, int, int) { w.hasRefreshRate = false })
	w.handle.SetIconifyCallback(func(_ *glfw.Window, iconified bool) { w.iconified = iconified })
	return w, nil
}

// isGLFWInitialized reports whether glfw.Init succeeded. Without a display Init
// returns nil, and the next call panics.
func isGLFWInitialized() (ok bool) {
	defer func() { ok = recover() == nil }()
	glfw.GetTime()
	return true
}

func glfwBool(value bool) int {
	if value {
		return glfw.True
	}
	return glfw.False
}

// Close destroys the window and restores the desktop's video mode.
func (*Window) Close() { glfw.Terminate() }

// ApplyVideoSettings sets the swap interval, and the window's mode, monitor and size if they changed.
func (w *Window) ApplyVideoSettings(video settings.Video) {
	if requested := newPlacement(video); requested != w.placement {
		if w.placement.mode != settings.Fullscreen {
			clear(w.desktops) // The monitors are in the desktop's video modes, which may have changed.
		}
		w.placement = requested
		monitor, bounds := w.resolvePlacement()
		w.handle.SetAttrib(glfw.Decorated, glfwBool(w.placement.isDecorated()))
		w.handle.SetAttrib(glfw.AutoIconify, glfwBool(video.Mode == settings.Fullscreen))
		w.handle.SetMonitor(monitor, bounds.x, bounds.y, bounds.width, bounds.height, bounds.refreshRate)
	}
	w.hasRefreshRate = false
	glfw.SwapInterval(glfwBool(video.VSync))
}

func (w *Window) updateFramebufferSize() {
	w.framebufferWidth, w.framebufferHeight = w.handle.GetFramebufferSize()
	width, _ := w.handle.GetSize()
	w.pixelRatio = float64(w.framebufferWidth) / float64(max(width, 1))
}

// FramebufferSize returns the size of the default framebuffer in pixels.
func (w *Window) FramebufferSize() (width, height int) {
	return w.framebufferWidth, w.framebufferHeight
}

// IsMinimized reports whether the window is iconified or has an empty framebuffer.
func (w *Window) IsMinimized() bool {
	return w.iconified || w.framebufferWidth == 0 || w.framebufferHeight == 0
}

// PollEvents dispatches pending events to the EventHandler.
func (*Window) PollEvents() { glfw.PollEvents() }

// WaitEvents waits for an event or for timeout, which must be positive, and
// dispatches pending events to the EventHandler.
func (*Window) WaitEvents(timeout time.Duration) { glfw.WaitEventsTimeout(timeout.Seconds()) }

// SwapBuffers presents the frame.
func (w *Window) SwapBuffers() { w.handle.SwapBuffers() }

// RequestClose makes ShouldClose return true.
func (w *Window) RequestClose() { w.handle.SetShouldClose(true) }

// ShouldClose reports whether the user or RequestClose asked to close the window.
func (w *Window) ShouldClose() bool { return w.handle.ShouldClose() }

// Clipboard returns the clipboard's text.
func (*Window) Clipboard() string { return glfw.GetClipboardString() }

// SetClipboard copies text to the clipboard.
func (*Window) SetClipboard(text string) { glfw.SetClipboardString(text) }
