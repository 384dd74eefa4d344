package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"runtime/pprof"
	"time"

	"subtick/internal/app"
	"subtick/internal/demo"
	"subtick/internal/profiler"
	"subtick/internal/safefile"
	"subtick/internal/settings"
)

// windowFlags are shared by the commands that open a window. The *string flags
// override settings for this run only, and are parsed like the settings file.
type windowFlags struct {
	Size        *string `placeholder:"WxH" help:"Window size in pixels; disables full screen."`
	FPS         *string `placeholder:"N" help:"Frame rate cap, or 0 for none. Default: the setting, or none in bench."`
	Sensitivity *string `placeholder:"S" help:"Mouse sensitivity, in units of 0.022° per count. Default: the setting."`
	FOV         *string `placeholder:"DEGREES" help:"Horizontal field of view at 4:3. Default: the setting."`
	Quality     *string `placeholder:"auto|low|high" help:"Rendering quality. Default: the setting, or auto in bench."`

	Duration   time.Duration `placeholder:"10s" help:"Exit after this duration."`
	FrameLog   string        `placeholder:"FILE.csv" help:"Write a CSV frame log, one row per frame."`
	Trace      string        `placeholder:"FILE.json" help:"Write a Perfetto trace of each frame's phases."`
	CPUProfile string        `name:"cpuprofile" placeholder:"FILE" help:"Write a CPU profile for go tool pprof."`
	HitchDump  string        `placeholder:"DIR" help:"Write a Go execution trace to this directory after a hitch."`
	Screenshot string        `placeholder:"FILE.png" help:"Write a screenshot of the last frame."`
}

func (f *windowFlags) Validate() error {
	if f.Duration < 0 {
		return fmt.Errorf("--duration must not be negative, got %v", f.Duration)
	}
	return nil
}

// settingOverride maps a flag to a setting. value is nil if the flag was not given.
type settingOverride struct {
	flag, setting string
	value         *string
}

// applyOverrides applies the window flags, and any further overrides, to store.
func (f *windowFlags) applyOverrides(store *settings.Store, overrides ...settingOverride) error {
	overrides = append(overrides,
		settingOverride{"size", "video.resolution", f.Size}, settingOverride{"fps", "video.frame_cap", f.FPS},
		settingOverride{"sensitivity", "mouse.sensitivity", f.Sensitivity}, settingOverride{"fov", "video.fov", f.FOV},
		settingOverride{"quality", "video.quality", f.Quality})
	if f.Size != nil {
		overrides = append(overrides, settingOverride{"size", "video.mode", new("window")})
	}
	if f.FPS != nil {
		overrides = append(overrides, settingOverride{"fps", "video.variable_refresh", new("off")})
	}
	for _, override := range overrides {
		if override.value == nil {
			continue
		}
		if err := store.Override(override.setting, *override.value); err != nil {
			return fmt.Errorf("--%s %w", override.flag, err)
		}
	}
	return nil
}

// checkOutputs returns an error if an output flag or demoPath cannot be written, or would overwrite one of inputPaths.
func (f *windowFlags) checkOutputs(inputPaths []string, demoPath string) error {
	// The directory is created first, because the other outputs may be inside it.
	if f.HitchDump != "" {
		if err := os.MkdirAll(f.HitchDump, 0o777); err != nil {
			return fmt.Errorf("cannot create the --hitch-dump directory: %w", err)
		}
	}
	return safefile.CheckOutputs(inputPaths,
		safefile.Output{Kind: screenshotKind, Path: f.Screenshot},
		safefile.Output{Kind: cpuProfileKind, Path: f.CPUProfile},
		safefile.Output{Kind: profiler.FrameLogKind, Path: f.FrameLog},
		safefile.Output{Kind: profiler.TraceKind, Path: f.Trace},
		safefile.Output{Kind: demo.Kind, Path: demoPath},
	)
}

// runApp runs the application until it exits, and writes the requested outputs,
// none of which may overwrite one of inputPaths.
func (f *windowFlags) runApp(c *console, config app.Config, inputPaths []string) (app.Result, error) {
	if cacheDir, err := os.UserCacheDir(); err == nil {
		config.FontCacheDir = filepath.Join(cacheDir, "subtick")
	}
	if err := f.checkOutputs(inputPaths, config.Recording.Path); err != nil {
		return app.Result{}, err
	}

	// The profile is buffered because runtime/pprof discards write errors.
	var profileData bytes.Buffer
	if f.CPUProfile != "" {
		if err := pprof.StartCPUProfile(&profileData); err != nil {
			return app.Result{}, err
		}
	}
	config.Outputs = profiler.Outputs{FrameLog: f.FrameLog, Trace: f.Trace, HitchDir: f.HitchDump}
	if config.Build = findVersion(); f.FrameLog != "" {
		config.Build = describeBuild()
	}
	config.Duration, config.CaptureScreenshot = f.Duration, f.Screenshot != ""
	result, err := app.Run(c.ctx, config)
	if f.CPUProfile != "" {
		pprof.StopCPUProfile()
		if err == nil || result.Summary.Frames > 0 { // A run that failed to start keeps the previous profile.
			err = errors.Join(err, safefile.Output{Kind: cpuProfileKind, Path: f.CPUProfile}.WriteFile(profileData.Bytes()))
		}
	}
	if result.Screenshot != nil {
		writer := safefile.Output{Kind: screenshotKind, Path: f.Screenshot}.NewWriter()
		encodeErr := png.Encode(writer, result.Screenshot)
		err = errors.Join(err, cmp.Or(writer.Close(), encodeErr))
	}
	return result, err
}
