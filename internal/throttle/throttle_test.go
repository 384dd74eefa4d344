package throttle

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestWithDutyCycle_SleepsUntilCanceled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const stepCount, stepDuration = 100, 100 * time.Microsecond
		parent, cancel := context.WithCancel(t.Context())
		ctx := WithDutyCycle(parent)
		expectSteps := func(expectedDuration time.Duration, expectedErr error) {
			startTime := time.Now()
			var err error
			for range stepCount {
				time.Sleep(stepDuration) // Work takes no virtual time.
				err = ctx.Err()
			}
			if got := time.Since(startTime); got != expectedDuration || !errors.Is(err, expectedErr) {
				t.Errorf("%d steps of %v took %v with Err() = %v, expected %v and %v", stepCount, stepDuration, got, err, expectedDuration, expectedErr)
			}
		}
		expectSteps(4*stepCount*stepDuration, nil)
		cancel()
		expectSteps(stepCount*stepDuration, context.Canceled)
	})
}
