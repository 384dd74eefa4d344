package settings

import (
	"math"
	"slices"
	"strconv"
)

// importMouse converts every variable that affects the rotation per mouse count.
// An unparsable variable reads as NaN, which suppresses each setting derived from it.
func (m *importer) importMouse() {
	if m.hasVariable("sensitivity") {
		sensitivity := m.readNumber("sensitivity", 0) * m.readNumber("m_yaw", quakeYaw) / quakeYaw
		// In Quake Live, a positive m_cpi changes the unit of sensitivity to degrees per centimeter.
		if cpi := m.readNumber("m_cpi", 0); cpi != 0 {
			sensitivity *= cmPerInch / cpi / quakeYaw
			m.setNumber("mouse.dpi", math.Round(cpi))
		}
		m.setNumber("mouse.sensitivity", sensitivity)
	}
	m.importPitch()
	m.importZoom()

	for _, name := range []string{"cl_mouseaccel", "m_customaccel", "m_filter"} {
		if m.hasVariable(name) && m.readNumber(name, 0) != 0 {
			m.report.addSkipped("%s %.20s: Subtick has no mouse acceleration or smoothing", name, m.variables[name])
		}
	}
	if !m.readBool("m_rawinput", true) {
		m.report.addSkipped("m_rawinput 0: the desktop's pointer speed applied there, and does not apply to raw motion")
	}
}

func (m *importer) importPitch() {
	pitch := m.readNumber("m_pitch", quakeYaw)
	if m.hasVariable("m_pitch", "mouse_inverty", "mouse_y") && !math.IsNaN(pitch) {
		delete(m.unusedVariables, "mouse_y")
		isInverted := (pitch < 0) != m.readBool("mouse_inverty", false) != (m.variables["mouse_y"] == "!pitch")
		m.setField("mouse.invert", strconv.FormatBool(isInverted))
	}
	if !m.hasVariable("sensitivity") {
		if m.hasVariable("m_yaw", "m_cpi", "sensitivity_y_scale") || math.Abs(pitch) != quakeYaw {
			m.report.addSkipped("the mouse axis scales: they need sensitivity in the same file")
		}
		return
	}
	// Without sv_cheats, Source and Source 2 use only the sign of m_pitch. These variables identify them.
	if m.hasVariable("zoom_sensitivity_ratio_mouse", "sensitivity_y_scale", "mouse_inverty", "mouse_y") {
		pitch = quakeYaw
	}
	ratio := math.Abs(pitch) * m.readNumber("sensitivity_y_scale", 1) / m.readNumber("m_yaw", quakeYaw)
	if roundToDecimals(ratio, storedDecimals) != m.settings.Mouse.VerticalRatio {
		m.setNumber("mouse.vertical_ratio", ratio)
	}
}

// importZoom converts the source game's zoomed sensitivity multiplier. Subtick's
// multiplier is ZoomRatio / magnification, so ZoomRatio is theirs times their magnification.
func (m *importer) importZoom() {
	var fov, zoomFOV, multiplier float64
	switch {
	case m.hasVariable("zoom_sensitivity_ratio", "zoom_sensitivity_ratio_mouse"):
		// Counter-Strike scales linearly with the FOV. Its first scope level matches Subtick's scope.
		fov, zoomFOV = 90, 40
		multiplier = m.readNumber("zoom_sensitivity_ratio", m.readNumber("zoom_sensitivity_ratio_mouse", 1)) * zoomFOV / fov
	case m.hasVariable("cg_zoomsensitivity", "cg_zoomfov"):
		scale := 0.0
		fov, zoomFOV = 90, 22.5
		if isQuakeLive := m.hasVariable("cg_zoomsensitivity", "m_cpi"); isQuakeLive {
			fov, zoomFOV, scale = 100, 30, m.readNumber("cg_zoomsensitivity", 1)
		}
		// cg_fov is not imported as the field of view, so it stays listed as unused.
		if v, err := strconv.ParseFloat(m.variables["cg_fov"], 64); err == nil {
			fov = v
		}
		zoomFOV = m.readNumber("cg_zoomfov", zoomFOV)
		aspect := m.readAspectRatio()
		if scale <= 0 { // Quake 3, and Quake Live with cg_zoomSensitivity 0.
			multiplier = verticalFOV(zoomFOV, aspect) / 75
		} else {
			multiplier = scale * verticalFOV(zoomFOV, aspect) / verticalFOV(fov, aspect)
		}
	default:
		return
	}
	m.setNumber("mouse.zoom_ratio", roundToDecimals(multiplier*halfTangent(fov)/halfTangent(zoomFOV), displayDecimals))
}

// readAspectRatio returns the aspect ratio of Quake's video mode, or 16:9 if the file does not determine it.
func (m *importer) readAspectRatio() float64 {
	switch mode := m.readNumber("r_mode", -2); {
	case mode == -1 && m.hasVariable("r_customwidth") && m.hasVariable("r_customheight"):
		return m.readNumber("r_customwidth", 0) / m.readNumber("r_customheight", 0)
	case mode == 8: // 1280x1024
		return 5.0 / 4
	case mode >= 0 && mode <= 10:
		return 4.0 / 3
	}
	return 16.0 / 9
}

func halfTangent(degrees float64) float64 { return math.Tan(degrees * math.Pi / 360) }

func verticalFOV(horizontalDegrees, aspect float64) float64 {
	return math.Atan(halfTangent(horizontalDegrees)/aspect) * 360 / math.Pi
}

// hasVariable reports whether the file sets any of names.
func (c *GameConfig) hasVariable(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { _, ok := c.variables[name]; return ok })
}

// readNumber marks a variable as used and returns its value: fallback if it is
// not set, and NaN if it is not a finite number.
func (m *importer) readNumber(name string, fallback float64) float64 {
	text, ok := m.variables[name]
	if !ok {
		return fallback
	}
	_, isFirstRead := m.unusedVariables[name]
	delete(m.unusedVariables, name)
	if v, err := strconv.ParseFloat(text, 64); err == nil && !math.IsNaN(v) && !math.IsInf(v, 0) {
		return v
	}
	if isFirstRead {
		m.report.addSkipped("%s %.40q: not a number such as 1.25", name, text)
	}
	return math.NaN()
}

// readBool is readNumber for a boolean. An unparsable variable stays unused, and reads as fallback.
func (m *importer) readBool(name string, fallback bool) bool {
	v, ok := boolsByName[m.variables[name]]
	if !ok {
		return fallback
	}
	delete(m.unusedVariables, name)
	return v
}

func (m *importer) setNumber(fieldName string, v float64) {
	if !math.IsNaN(v) {
		m.setField(fieldName, strconv.FormatFloat(roundToDecimals(v, storedDecimals), 'g', -1, 64))
	}
}

func (m *importer) setField(fieldName, text string) {
	field := LookupField(fieldName)
	if err := field.Parse(m.settings, text); err != nil {
		m.report.addSkipped("%s: %v", field.Label, err)
		return
	}
	m.reportField(field)
}
