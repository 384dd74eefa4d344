package demo

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sort"
	"time"

	"github.com/klauspost/compress/zstd"

	"subtick/game/level"
	"subtick/net/wire"
)

// Info summarizes a demo.
type Info struct {
	FormatVersion int
	// Date is when the recording began.
	Date time.Time
	// Duration is the time from the first frame to the last.
	Duration   time.Duration
	FrameCount int
	// Complete is false if the file was cut off, or is still being recorded.
	Complete bool
}

// Reader gives random access to the frames of a demo, in memory that does not depend on the demo's length.
type Reader struct {
	source io.ReaderAt
	// name describes the source in errors. closer is nil unless Open created the Reader.
	name   string
	closer io.Closer

	info     Info
	metadata metadata
	index    chunkIndex

	// block is the chunk that frames holds. Its frameCount is 0 if there is none.
	block  chunkPosition
	frames *blockDecoder[Frame]
	// level was parsed from the chunk at levelOffset.
	level       *level.Level
	levelOffset int64

	decompressor       *zstd.Decoder
	compressed, buffer []byte
	scratchFrame       Frame
}

// Open opens the demo at path.
func Open(path string) (*Reader, error) {
	// Stat comes first, because opening a named pipe blocks.
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		err = fmt.Errorf("%q is not a regular file", path)
	}
	var file *os.File
	if err == nil {
		file, err = os.Open(path)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open the demo: %w", err)
	}
	r := &Reader{source: file, closer: file, name: fmt.Sprintf("demo %q", path)}
	if err := r.readStructure(info.Size()); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return r, nil
}

// NewReader reads a demo from the first size bytes of source.
func NewReader(source io.ReaderAt, size int64) (*Reader, error) {
	r := &Reader{source: source, name: "the demo"}
	if err := r.readStructure(size); err != nil {
		return nil, err
	}
	return r, nil
}

// Close closes the file that Open opened.
func (r *Reader) Close() error {
	if r.closer == nil {
		return nil
	}
	return r.closer.Close()
}

// ReuseLevel lets r return lv instead of parsing a level with the same source. Call it before ReadFrame.
func (r *Reader) ReuseLevel(lv *level.Level) { r.level = lv }

// Info returns the demo's summary. A demo has at least one frame.
func (r *Reader) Info() Info { return r.info }

func (r *Reader) reportDamage(offset int64, cause error) error {
	return fmt.Errorf("%s is damaged at byte %d: %w", r.name, offset, cause)
}

// readStructure checks the signature, indexes the chunks and reads the metadata.
func (r *Reader) readStructure(size int64) error {
	start := make([]byte, firstChunkOffset)
	if n, err := r.source.ReadAt(start, 0); err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("cannot read %s: %w", r.name, err)
	} else if n < len(start) || string(start[:len(signature)]) != signature {
		return fmt.Errorf("%s is not a Subtick demo: it does not begin with %q", r.name, signature)
	}
	r.info.FormatVersion = int(start[len(signature)])
	switch version := r.info.FormatVersion; {
	case version < 1 || version > FormatVersion:
		return fmt.Errorf("%s has format version %d, but this release reads up to version %d", r.name, version, FormatVersion)
	case size > maxFileBytes:
		return fmt.Errorf("%s has %d bytes, more than the limit of %d GiB", r.name, size, maxFileBytes>>30)
	}
	if err := r.indexChunks(size); err != nil {
		return err
	}
	if r.info.FrameCount == 0 {
		return fmt.Errorf("%s ends before its first frame", r.name)
	}

	r.decompressor = newDecompressor(maxBlockBytes)
	payload, err := r.readPayloadAt(firstChunkOffset, r.decompressor)
	if err != nil {
		return err
	}
	if err = json.Unmarshal(payload, &r.metadata); err == nil {
		r.frames, err = newBlockDecoder[Frame](getLayouts().frames, r.metadata.Frames)
	}
	if err != nil {
		return r.reportDamage(firstChunkOffset, err)
	}
	if err := r.readStoredFrame(r.info.FrameCount-1, &r.scratchFrame); err != nil {
		return err
	}
	r.info.Date, r.info.Duration = r.metadata.Date, r.scratchFrame.Time-r.index.startTime
	if r.info.Duration < 0 || r.info.Duration > maxDuration {
		return r.reportDamage(r.block.offset, fmt.Errorf("the duration is %v, expected 0s to %v", r.info.Duration, maxDuration))
	}
	return nil
}

// readPayloadAt decompresses the chunk at offset. The result is valid until the next call.
func (r *Reader) readPayloadAt(offset int64, decompressor *zstd.Decoder) ([]byte, error) {
	header, err := r.readHeader(offset)
	if err != nil {
		return nil, err
	}
	r.compressed = slices.Grow(r.compressed[:0], int(header.payloadSize))[:header.payloadSize]
	if _, err = r.source.ReadAt(r.compressed, offset+chunkHeaderSize); err == nil {
		r.buffer, err = decompressor.DecodeAll(r.compressed, r.buffer[:0])
	}
	if err != nil {
		return nil, r.reportDamage(offset, err)
	}
	return r.buffer, nil
}

// ReadFrame sets frame to the frame at index, in [0, Info().FrameCount). It allocates only for a new level or string.
func (r *Reader) ReadFrame(index int, frame *Frame) error {
	if err := r.readStoredFrame(index, frame); err != nil {
		return err
	}
	if r.levelOffset != r.block.levelOffset {
		if err := r.loadLevel(r.block.levelOffset); err != nil {
			return err
		}
	}
	frame.restoreDerived()
	frame.Index, frame.Time, frame.Level = index, min(max(frame.Time-r.index.startTime, 0), r.info.Duration), r.level
	return nil
}

func (r *Reader) readStoredFrame(index int, frame *Frame) error {
	if index < 0 || index >= r.info.FrameCount {
		return fmt.Errorf("frame %d is out of range: %s has %d frames", index, r.name, r.info.FrameCount)
	}
	index += r.index.firstFrame
	if index < r.block.firstFrame || index >= r.block.firstFrame+r.block.frameCount {
		if err := r.loadBlock(func(h chunkHeader) bool { return h.firstFrame > index }); err != nil {
			return err
		}
	}
	r.frames.readRow(index-r.block.firstFrame, frame)
	return nil
}

// FindFrame returns the index of the frame that was on screen at time t: the last one that is not later.
func (r *Reader) FindFrame(t time.Duration) (int, error) {
	t = min(max(t, 0), r.info.Duration) + r.index.startTime
	if err := r.loadBlock(func(h chunkHeader) bool { return h.startTime > t }); err != nil {
		return 0, err
	}
	rowCount := sort.Search(r.block.frameCount, func(row int) bool {
		r.frames.readRow(row, &r.scratchFrame)
		return r.scratchFrame.Time > t
	})
	return r.block.firstFrame - r.index.firstFrame + max(rowCount-1, 0), nil
}

// loadBlock decodes the last block of frames for which isAfterTarget is false, starting from its key chunk or, if
// that is nearer, from the current block.
func (r *Reader) loadBlock(isAfterTarget func(chunkHeader) bool) error {
	key, target, err := r.findBlock(isAfterTarget)
	if err != nil {
		return err
	}
	next := key
	if r.block.frameCount > 0 && key.offset <= r.block.offset && r.block.offset <= target.offset {
		next = r.block
	} else if err := r.decodeBlock(key); err != nil {
		return err
	}
	for next.offset < target.offset {
		if next, err = r.findNextBlock(next); err == nil {
			err = r.decodeBlock(next)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *Reader) decodeBlock(position chunkPosition) error {
	r.block = chunkPosition{}
	payload, err := r.readPayloadAt(position.offset, r.decompressor)
	if err != nil {
		return err
	}
	if position.kind == keyChunk {
		r.frames.resetState()
	}
	if err := r.frames.decodeBlock(new(newStreamReader(payload))); err != nil || r.frames.rowCount != position.frameCount {
		mismatch := fmt.Errorf("the block has %d frames, expected %d", r.frames.rowCount, position.frameCount)
		return r.reportDamage(position.offset, cmp.Or(err, mismatch))
	}
	r.block = position
	return nil
}

func (r *Reader) loadLevel(offset int64) error {
	payload, err := r.readPayloadAt(offset, newDecompressor(maxLevelChunkBytes))
	if err != nil {
		return err
	}
	r.compressed, r.buffer = nil, nil // The level retains its source.
	name, source, _ := bytes.Cut(payload, []byte("\n"))
	if r.level == nil || !bytes.Equal(source, r.level.Source) {
		parsed, err := level.Parse(wire.SanitizeText(string(name), maxStringBytes), source)
		if err != nil {
			return r.reportDamage(offset, err)
		}
		r.level = parsed
	}
	r.levelOffset = offset
	return nil
}

// Verify decodes every frame and level, and returns the first error.
func (r *Reader) Verify() error {
	for index := 0; index < r.info.FrameCount; index += r.block.frameCount {
		if err := r.ReadFrame(index, &r.scratchFrame); err != nil {
			return err
		}
	}
	return nil
}
