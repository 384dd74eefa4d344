// Package throttle limits the duty cycle of background work. Go has no goroutine priorities, so a goroutine that
// computes without pause holds a core for 10 ms at a time, and delays frames and ticks on a machine with few cores.
package throttle

import (
	"context"
	"time"
)

// Work runs for runDuration, which is too short to cause a hitch, and then sleeps for sleepDuration.
const (
	runDuration   = 500 * time.Microsecond
	sleepDuration = 1500 * time.Microsecond
)

// WithDutyCycle returns a context whose Err method sleeps as needed, so that a goroutine that polls it often uses a
// quarter of a core. The context is not safe for concurrent use.
func WithDutyCycle(parent context.Context) context.Context {
	return &dutyCycleContext{parent, time.Now()}
}

type dutyCycleContext struct {
	context.Context
	wakeTime time.Time
}

func (c *dutyCycleContext) Err() error {
	if time.Since(c.wakeTime) >= runDuration && c.Context.Err() == nil {
		time.Sleep(sleepDuration)
		c.wakeTime = time.Now()
	}
	return c.Context.Err()
}
