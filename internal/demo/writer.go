package demo

import (
	"encoding/json"
	"io"
	"slices"
	"time"

	"subtick/game"
	"subtick/game/level"
	"subtick/internal/client"
	"subtick/internal/trainer/drill"
)

const (
	// maxBlockDuration bounds what a crash loses. With the time to write a block, it stays under a second.
	maxBlockDuration = 900 * time.Millisecond
	// keyInterval is the number of blocks from one key chunk to the next, which bounds the cost of a seek.
	keyInterval = 32
)

// Writer encodes a demo. It reports a write error from Close.
type Writer struct {
	emit func(chunk)
	err  error

	frames  *blockEncoder[Frame]
	markers *blockEncoder[Marker]
	shots   *blockEncoder[Shot]
	results *blockEncoder[shotResult]

	// block describes the frames that have not been emitted yet.
	block          chunk
	blocksSinceKey int
	frameCount     int
	// level is that of the last frame. stored is the last frame without its derived values.
	level  *level.Level
	stored Frame
}

// NewWriter returns a Writer that writes a demo to w, on the caller's goroutine.
func NewWriter(w io.Writer) *Writer {
	writer := newChunkWriter(nil)
	_, writer.err = w.Write(encodePreamble(time.Now()))
	writer.emit = func(c chunk) {
		if writer.err == nil {
			_, writer.err = w.Write(encodeChunk(c))
		}
	}
	return writer
}

// newChunkWriter returns a Writer that passes each chunk after the preamble to emit, which may retain it.
func newChunkWriter(emit func(chunk)) *Writer {
	l := getLayouts()
	return &Writer{
		emit: emit, frames: newBlockEncoder[Frame](l.frames), markers: newBlockEncoder[Marker](l.markers),
		shots: newBlockEncoder[Shot](l.shots), results: newBlockEncoder[shotResult](l.results),
	}
}

// encodePreamble returns the start of a file: the signature, the version and the metadata chunk.
func encodePreamble(date time.Time) []byte {
	l := getLayouts()
	payload, _ := json.Marshal(metadata{ // Marshal fails only for a date after the year 9999.
		date.Truncate(time.Second), l.frames.getSchema(), l.markers.getSchema(), l.shots.getSchema(), l.results.getSchema(),
	})
	return slices.Concat([]byte(signature), []byte{FormatVersion}, encodeChunk(chunk{kind: metadataChunk, payloadParts: [][]byte{payload}}))
}

// WriteFrame appends frame, and a marker for each kill, death or hitch in it. It ignores frame.Index. frame.Level must
// not be nil, and frame.Time must not decrease.
func (w *Writer) WriteFrame(frame *Frame) {
	isNewLevel := frame.Level != w.level
	startsMatch := isNewLevel || isMatchStart(&w.stored.HUD, &frame.HUD)
	if startsMatch || w.frames.isFull() || frame.Time-w.block.startTime >= maxBlockDuration {
		w.flushBlocks()
	}
	if isNewLevel {
		w.level = frame.Level
		w.emit(chunk{kind: levelChunk, payloadParts: [][]byte{[]byte(w.level.Name + "\n"), w.level.Source}})
	}
	if w.frames.rowCount == 0 {
		w.block = chunk{kind: deltaChunk, firstFrame: w.frameCount, startTime: frame.Time}
		if startsMatch {
			w.block.newMatchName = describeMatch(frame)
		}
		if w.blocksSinceKey++; startsMatch || w.blocksSinceKey == keyInterval {
			w.block.kind, w.blocksSinceKey = keyChunk, 0
			w.frames.resetState()
		}
	}
	w.writeMarkers(frame)
	w.stored = *frame
	w.stored.removeDerived()
	w.frames.addRow(&w.stored)
	w.frameCount++
}

// isMatchStart reports whether a match or a drill begins between two consecutive frames on one level.
func isMatchStart(previous, current *client.HUDState) bool {
	from, to := previous.Round.Phase, current.Round.Phase
	return previous.Mode != current.Mode ||
		(from != to && (from == game.MatchOver || (current.Mode == game.AimRange && to == game.Freeze)))
}

func describeMatch(frame *Frame) string {
	switch hud := &frame.HUD; {
	case hud.Mode != game.AimRange:
		return hud.Mode.String() + " " + hud.LevelName
	case hud.Round.Drill() == game.CustomDrill && frame.Display.DrillID != "":
		return "range " + frame.Display.DrillID
	default:
		return "range " + drill.DescribeNumber(hud.Round.Drill())
	}
}

func (w *Writer) writeMarkers(frame *Frame) {
	writeMarker := func(marker Marker) {
		marker.FrameIndex, marker.Time = w.frameCount, frame.Time
		w.WriteMarker(&marker)
	}
	if frame.Display.Hitch > 0 {
		writeMarker(Marker{Kind: HitchMarker, Duration: frame.Display.Hitch})
	}
	kills := frame.HUD.Events.Kills[:]
	if seen := slices.Index(kills, w.stored.HUD.Events.Kills[0]); seen >= 0 {
		kills = kills[:seen]
	}
	for _, kill := range slices.Backward(kills) {
		switch slot := frame.HUD.Slot; {
		case kill.Time == 0 || w.frameCount == 0: // an empty entry, or one from before the recording
		case kill.Target == slot:
			writeMarker(Marker{Kind: DeathMarker, Name: kill.SourceName})
		case kill.Source == slot:
			writeMarker(Marker{Kind: KillMarker, Name: kill.TargetName})
		}
	}
}

// WriteMarker appends a marker, in addition to those that WriteFrame derives.
func (w *Writer) WriteMarker(marker *Marker) { addEvent(w, w.markers, marker) }

// WriteShot appends shot, with its result if it has one.
func (w *Writer) WriteShot(shot *Shot) {
	addEvent(w, w.shots, shot)
	if shot.HasResult {
		addEvent(w, w.results, &shotResult{shot.Number, shot.Result})
	}
}

func addEvent[T any](w *Writer, table *blockEncoder[T], row *T) {
	if table.addRow(row); table.isFull() {
		w.flushEvents()
	}
}

// flushBlocks emits everything that is pending.
func (w *Writer) flushBlocks() {
	if w.frames.rowCount > 0 {
		w.block.frameCount = w.frames.rowCount
		var out streams
		w.frames.encodeBlock(&out)
		w.block.payloadParts = out.toPayload()
		w.emit(w.block)
	}
	w.flushEvents()
}

func (w *Writer) flushEvents() {
	if w.markers.rowCount+w.shots.rowCount+w.results.rowCount == 0 {
		return
	}
	var out streams
	w.markers.encodeBlock(&out)
	w.shots.encodeBlock(&out)
	w.results.encodeBlock(&out)
	w.emit(chunk{kind: eventChunk, payloadParts: out.toPayload()})
	w.markers.resetState()
	w.shots.resetState()
	w.results.resetState()
}

// Close completes the demo and returns the first write error. It does not close the underlying writer.
func (w *Writer) Close() error {
	w.flushBlocks()
	w.emit(chunk{kind: endChunk})
	return w.err
}
