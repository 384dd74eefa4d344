//go:build cgo

package render

import (
	"cmp"
	"fmt"
	"image"
	"regexp"
	"slices"
	"time"

	"github.com/go-gl/gl/v4.1-core/gl"

	"subtick/game"
	"subtick/game/level"
)

// Renderer draws frames. Per frame, call Build, Submit, then the window's buffer swap. Every method
// must be called on the thread whose context was current in New.
type Renderer struct {
	deviceName string
	isSoftware bool
	// wholeLevelBudget is for low-quality frames without occlusion culling.
	wholeLevelBudget gpuBudget
	drawList         drawList
	target           renderTarget
	timer            gpuTimer
	quadIndices      uint32
	lowWorld         lowQualityPass
	highWorld        highQualityPass
	solids           solidPass
	canvas           canvasPass
	// warmedUp is what warmUp last ran for.
	warmedUp pipelineConfig
}

// New creates a renderer for the current context.
//
// The context must be OpenGL 4.1 core and should be forward-compatible, with 24 depth bits and no stencil bits,
// alpha bits, multisampling or sRGB conversion.
func New() (*Renderer, error) {
	if err := gl.Init(); err != nil {
		return nil, fmt.Errorf("the graphics driver does not support OpenGL 4.1: missing function %w", err)
	}
	if major := getInteger(gl.MAJOR_VERSION); major < 4 || major == 4 && getInteger(gl.MINOR_VERSION) < 1 {
		return nil, fmt.Errorf("the graphics driver does not support OpenGL 4.1: GL_VERSION is %q", gl.GoStr(gl.GetString(gl.VERSION)))
	}
	r := &Renderer{deviceName: gl.GoStr(gl.GetString(gl.RENDERER)), quadIndices: newQuadIndices()}
	r.isSoftware = softwareRenderers.MatchString(r.deviceName)
	r.timer.createObjects()
	if err := cmp.Or(r.lowWorld.createObjects(), r.highWorld.createObjects(), r.solids.createObjects(r.quadIndices), r.canvas.createObjects(r.quadIndices)); err != nil {
		r.Close()
		return nil, err
	}
	const liquidOpacity = 0.72
	gl.BlendColor(0, 0, 0, liquidOpacity)
	setAlphaBlending()
	gl.DepthFunc(gl.LEQUAL)
	r.SetWorld(nil)
	return r, nil
}

// DeviceName returns GL_RENDERER.
func (r *Renderer) DeviceName() string { return r.deviceName }

// softwareRenderers matches the GL_RENDERER of the drivers that render on the CPU.
var softwareRenderers = regexp.MustCompile(`llvmpipe|softpipe|SwiftShader|Software Renderer|Basic Render`)

// IsSoftware reports whether the driver renders on the CPU. Its GPU times then measure nothing.
func (r *Renderer) IsSoftware() bool { return r.isSoftware }

// Close releases the renderer's OpenGL objects.
func (r *Renderer) Close() {
	r.SetWorld(nil)
	r.lowWorld.deleteObjects()
	r.highWorld.deleteObjects()
	r.solids.deleteObjects()
	r.canvas.deleteObjects()
	r.target.deleteObjects()
	r.timer.deleteObjects()
	gl.DeleteBuffers(1, &r.quadIndices)
}

// SetWorld replaces the level and uploads its meshes. w may be nil.
func (r *Renderer) SetWorld(w *World) {
	r.drawList.setWorld(w)
	r.wholeLevelBudget = gpuBudget{}
	r.lowWorld.uploadWorld(w)
	r.highWorld.uploadMesh(w)
}

// Quality returns the quality level of the last Build.
func (r *Renderer) Quality() Quality { return r.drawList.options.Quality }

// Build generates the draw list for the next Submit. It makes no OpenGL calls and does not retain scene.
func (r *Renderer) Build(scene *game.Scene, o Options) {
	// A GPU that draws the whole level within this time would gain less from occlusion culling than the CPU loses.
	const maxWholeLevelTime = time.Millisecond
	r.wholeLevelBudget.setLimit(o, maxWholeLevelTime)
	r.drawList.cullsOccluded = r.isSoftware || r.wholeLevelBudget.isExceeded()
	r.drawList.build(scene, o)
}

// Submit draws the last Build's draw list and then canvas, which may be nil.
func (r *Renderer) Submit(canvas *Canvas) (drawCalls int) {
	r.timer.beginQuery()
	defer r.timer.endQuery()
	o := r.drawList.options
	if o.Width <= 0 || o.Height <= 0 {
		return 0 // minimized
	}
	r.highWorld.uploadMesh(r.drawList.world)
	if config := newPipelineConfig(o); config != r.warmedUp {
		r.warmedUp = config
		r.warmUp(o)
	}
	r.target.beginScene(o)
	drawCalls = r.drawScene(&r.drawList)
	r.target.endScene()
	return drawCalls + r.canvas.drawCanvas(canvas)
}

// drawScene draws opaque geometry front to back to minimize overdraw, and then translucent geometry.
func (r *Renderer) drawScene(f *drawList) (drawCalls int) {
	gl.Enable(gl.DEPTH_TEST)
	defer gl.Disable(gl.DEPTH_TEST)
	gl.DepthMask(true)
	r.clearScene(f.options.MaskedWidth)
	defer gl.Disable(gl.SCISSOR_TEST)

	drawCalls += r.solids.drawLayer(f, viewModelLayer)
	if f.options.Quality == HighQuality {
		drawCalls += r.solids.drawLayer(f, entityLayer)
		drawCalls += r.highWorld.drawLevel(f)
		drawCalls += r.solids.drawLayer(f, skyLayer)
	} else {
		drawCalls += r.drawLowQualityLevel(f)
	}
	for l := effectLayer; l < numLayers; l++ {
		drawCalls += r.solids.drawLayer(f, l)
	}
	return drawCalls
}

// clearScene clears the target to skyColor. It clears Options.MaskedWidth to black, and enables a scissor test that
// excludes it.
func (r *Renderer) clearScene(maskedWidth int) {
	// With a packed depth-stencil format, clearing both is faster than preserving the stencil bits.
	buffers := uint32(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT)
	if target := &r.target.actual; maskedWidth > 0 {
		gl.ClearColor(0, 0, 0, 1)
		gl.Clear(buffers)
		margin := (int32(maskedWidth)*target.width + target.windowWidth - 1) / target.windowWidth
		gl.Scissor(margin, 0, target.width-2*margin, target.height)
		gl.Enable(gl.SCISSOR_TEST)
		buffers = gl.COLOR_BUFFER_BIT
	}
	gl.ClearColor(float32(skyColor.R)/255, float32(skyColor.G)/255, float32(skyColor.B)/255, 1)
	gl.Clear(buffers)
}

// drawLowQualityLevel draws the entities, the level and the sky.
func (r *Renderer) drawLowQualityLevel(f *drawList) (drawCalls int) {
	if f.hasSkyOccluders() {
		drawCalls += r.solids.drawLayer(f, skyLayer)
		drawCalls += r.lowWorld.drawSurfaces(f, level.Sky)
	}
	drawCalls += r.solids.drawLayer(f, entityLayer)
	drawCalls += r.lowWorld.drawSurfaces(f, level.Opaque)
	if !f.hasSkyOccluders() {
		drawCalls += r.solids.drawLayer(f, skyLayer)
	}
	return drawCalls + r.lowWorld.drawSurfaces(f, level.Liquid)
}

// PollGPUTime returns the GPU time of the oldest unreported frame; frames are numbered from 0 in Submit order. It
// does not block: ok is false if no result is available.
func (r *Renderer) PollGPUTime() (frame uint64, d time.Duration, ok bool) {
	if frame, d, ok = r.timer.pollResult(); ok && r.Quality() == LowQuality && !r.drawList.cullsOccluded {
		r.wholeLevelBudget.addGPUTime(d)
	}
	return frame, d, ok
}

// Screenshot reads back the last submitted frame. Call it before the buffer swap.
func (r *Renderer) Screenshot() *image.RGBA {
	width, height := r.drawList.options.Width, r.drawList.options.Height
	screenshot := image.NewRGBA(image.Rect(0, 0, width, height))
	if screenshot.Rect.Empty() {
		return screenshot
	}
	gl.ReadPixels(0, 0, int32(width), int32(height), gl.RGBA, gl.UNSIGNED_BYTE, gl.Ptr(screenshot.Pix))
	rows := slices.Collect(slices.Chunk(screenshot.Pix, screenshot.Stride))
	slices.Reverse(rows) // OpenGL's origin is the bottom left
	screenshot.Pix = slices.Concat(rows...)
	for alpha := 3; alpha < len(screenshot.Pix); alpha += 4 {
		screenshot.Pix[alpha] = 0xff
	}
	return screenshot
}
