package cli

import (
	"cmp"
	"errors"
	"fmt"

	"subtick/internal/app"
	"subtick/internal/profiler"
	"subtick/internal/settings"
)

type benchCommand struct {
	Level    mapFlag     `embed:""`
	Demo     string      `placeholder:"FILE.demo" help:"Render each frame of this demo once, as fast as possible."`
	Frames   *int        `placeholder:"N" help:"Render exactly the first N frames, which are the same on every machine."`
	Vs       *string     `placeholder:"BINARY" help:"Compare with another Subtick executable in interleaved runs, 2 s each by default."`
	Runs     *int        `placeholder:"N" help:"Number of runs of each executable with --vs (default 10)."`
	Format   formatFlag  `embed:""`
	Benchfmt bool        `help:"Print the result in Go benchmark format, for benchstat."`
	Window   windowFlags `embed:"" group:"Window"`

	workload string // set by recordMatch
}

// benchResult is the result of one run.
type benchResult struct {
	profiler.Summary
	// Workload is the state hash of the recorded match. It is empty with --demo.
	Workload string `json:"workload,omitempty"`
}

func (b *benchCommand) Validate() error {
	switch {
	case b.Demo != "" && b.Level.Map != "":
		return errors.New("--demo and --map cannot be used together: a demo contains its level")
	case b.Frames == nil:
	case b.Window.Duration != 0:
		return errors.New("--frames and --duration cannot be used together")
	case *b.Frames < 1:
		return fmt.Errorf("--frames must be at least 1, got %d", *b.Frames)
	}
	return b.validateComparison()
}

// Run renders a demo with the default settings, so that results are comparable.
func (b *benchCommand) Run(c *console) error {
	if b.Vs != nil {
		comparison, err := b.runComparison(c)
		if err != nil {
			return err
		}
		return b.Format.printResult(c, comparison)
	}
	b.Window.FPS = cmp.Or(b.Window.FPS, new("0"))
	store, _ := settings.Open("") // Without a directory there is no file to parse, so no error.
	if err := b.Window.applyOverrides(store); err != nil {
		return err
	}
	// The outputs are checked first, because simulating many --frames takes up to a minute.
	inputPaths := append(b.Level.inputPaths(), b.Demo)
	if err := b.Window.checkOutputs(inputPaths, ""); err != nil {
		return err
	}
	playback, err := b.preparePlayback(c)
	if err != nil {
		return err
	}
	defer playback.Reader.Close()
	result, err := b.Window.runApp(c, app.Config{Playback: playback, Store: store}, inputPaths)
	summary := result.Summary
	switch {
	case err != nil:
		return err
	case summary.Frames == 0:
		return errInterrupted
	case b.Benchfmt && !b.Format.JSON:
		return summary.WriteBenchmark(c.stdout)
	}
	return b.Format.printResult(c, benchResult{summary, b.workload})
}
