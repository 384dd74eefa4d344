package blindtest

import (
	"time"

	"subtick/input"
	"subtick/internal/profiler"
)

// InputEvent is a mouse report or, if IsAction is true, the press or release of an action.
type InputEvent struct {
	DX, DY         float64
	IsAction, Down bool
	Action         input.Action
}

// gateCapacity holds the reports of an 8 kHz mouse for longer than the largest stimulus.
const gateCapacity = 4096

// inputGate holds input events back, in order. It does not allocate.
type inputGate struct {
	// queue is a ring buffer of count events, starting at index head.
	queue       [gateCapacity]queuedEvent
	head, count int
}

type queuedEvent struct {
	InputEvent
	dueTime time.Duration
	// firstFrameTime is the time of the frame that would have shown the event without the gate; valid if hasFrame.
	firstFrameTime time.Duration
	hasFrame       bool
}

// pushEvent queues event until dueTime. It returns false if the queue is full.
func (g *inputGate) pushEvent(event InputEvent, dueTime time.Duration) bool {
	if g.count == gateCapacity {
		return false
	}
	g.queue[(g.head+g.count)%gateCapacity] = queuedEvent{InputEvent: event, dueTime: dueTime}
	g.count++
	return true
}

// releaseEvents calls apply with each event that is due in the frame at time now, and adds the delay that the gate
// caused to delays.
func (g *inputGate) releaseEvents(now time.Duration, delays *meanDuration, apply func(InputEvent)) {
	for i := g.count - 1; i >= 0 && !g.queue[(g.head+i)%gateCapacity].hasFrame; i-- {
		event := &g.queue[(g.head+i)%gateCapacity]
		event.firstFrameTime, event.hasFrame = now, true
	}
	for ; g.count > 0 && g.queue[g.head].dueTime <= now; g.head, g.count = (g.head+1)%gateCapacity, g.count-1 {
		delays.addSample(now - g.queue[g.head].firstFrameTime)
		apply(g.queue[g.head].InputEvent)
	}
}

// meanDuration accumulates the mean of durations.
type meanDuration struct {
	total time.Duration
	count int
}

func (m *meanDuration) addSample(d time.Duration) { m.total, m.count = m.total+d, m.count+1 }

// milliseconds returns the mean, or 0 without a sample.
func (m *meanDuration) milliseconds() float64 {
	return profiler.Milliseconds(m.total) / float64(max(m.count, 1))
}
