package demo

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"subtick/net/wire"
)

const (
	maxColumns = 1 << 14
	// maxFloat bounds the floats that a reader returns; larger ones and NaN become 0.
	maxFloat = 1e9
	// maxCachedStrings bounds the cache that keeps playback from allocating a string each time it occurs.
	maxCachedStrings = 1024
)

// storedColumn is a column of a file's schema.
type storedColumn struct {
	class string
	// field is nil if this version has no such column.
	field *column
	// word is the column's value at the end of the last decoded block.
	word uint64
}

// blockDecoder decodes one block at a time, and gives random access to its rows.
type blockDecoder[T any] struct {
	groups [][]storedColumn
	// blockStart is the last row of the previous block.
	blockStart T
	rowCount   int
	// current is the row at currentIndex, or blockStart if that is -1. Reading a later row applies only the changes
	// since.
	current      T
	currentIndex int

	// The decoded block. The groups' rows and words are ranges of rows and words, and a string column's words are
	// indexes into strings.
	changedGroups  []decodedGroup
	changedColumns []decodedColumn
	rows           []uint16
	words          []uint64
	strings        []string
	stringCache    map[string]string
}

type decodedGroup struct {
	firstRow, endRow, firstColumn, endColumn int
	// appliedCount is the number of the group's changes up to blockDecoder.currentIndex.
	appliedCount int
}

type decodedColumn struct {
	field     *column
	firstWord int
}

func newBlockDecoder[T any](l *layout, schema [][]string) (*blockDecoder[T], error) {
	d := &blockDecoder[T]{stringCache: map[string]string{}}
	columnCount := 0
	for _, names := range schema {
		if columnCount += max(len(names), 1); columnCount > maxColumns {
			return nil, fmt.Errorf("a table has more than %d columns", maxColumns)
		}
		columns := make([]storedColumn, len(names))
		for i, name := range names {
			class := name[max(strings.LastIndexByte(name, ':'), 0):]
			if class != integerClass && class != floatClass && class != stringClass {
				return nil, fmt.Errorf("column %.80q has an unknown class", name)
			}
			columns[i] = storedColumn{class: class, field: l.columnsByName[name]}
		}
		d.groups = append(d.groups, columns)
	}
	return d, nil
}

// resetState prepares for a block that is independent of the earlier ones.
func (d *blockDecoder[T]) resetState() {
	var zero T
	d.blockStart, d.rowCount = zero, 0
	for _, columns := range d.groups {
		for i := range columns {
			columns[i].word = 0
		}
	}
}

// decodeBlock reads the block that follows the current one from in.
func (d *blockDecoder[T]) decodeBlock(in *streamReader) error {
	if d.rowCount > 0 {
		d.readRow(d.rowCount-1, &d.blockStart)
	}
	d.current, d.currentIndex = d.blockStart, -1
	d.changedGroups, d.changedColumns = d.changedGroups[:0], d.changedColumns[:0]
	d.rows, d.words, d.strings = d.rows[:0], d.words[:0], d.strings[:0]
	if d.rowCount = in.readCount(maxBlockRows); d.rowCount == 0 {
		return in.err
	}
	for _, columns := range d.groups {
		changeCount := in.readCount(d.rowCount)
		if changeCount == 0 {
			continue
		}
		g := decodedGroup{firstRow: len(d.rows), endRow: len(d.rows) + changeCount, firstColumn: len(d.changedColumns)}
		for i, nextRow := 0, 0; i < changeCount; i++ {
			row := nextRow + in.readCount(d.rowCount-1-nextRow)
			d.rows, nextRow = append(d.rows, uint16(row)), row+1
		}
		for i := range columns {
			if d.decodeColumn(in, &columns[i], changeCount); in.err != nil {
				return in.err
			}
		}
		g.endColumn = len(d.changedColumns)
		d.changedGroups = append(d.changedGroups, g)
	}
	return in.err
}

func (d *blockDecoder[T]) decodeColumn(in *streamReader, c *storedColumn, valueCount int) {
	firstWord := len(d.words)
	switch encoding := in.readCount(encodingDelta | doubleDeltaFlag | wideFlag); {
	case encoding == encodingUnchanged:
		return
	case c.class == stringClass:
		for range valueCount {
			d.words = append(d.words, uint64(len(d.strings)))
			d.strings = append(d.strings, d.internString(in.readBytes(controlStream, in.readCount(maxStringBytes))))
		}
	case encoding == encodingRaw:
		for range valueCount {
			d.words = append(d.words, in.readUint64())
		}
	default:
		d.decodeDeltas(in, c, valueCount, encoding)
	}
	c.word = d.words[len(d.words)-1]
	if c.field == nil {
		return
	}
	d.changedColumns = append(d.changedColumns, decodedColumn{c.field, firstWord})
	for i, word := range d.words[firstWord:] {
		if c.field.limit > 0 && word >= c.field.limit {
			in.fail(fmt.Errorf("%s is %d, expected less than %d", c.field.name, int64(word), c.field.limit))
		} else if c.class == floatClass && !(math.Abs(math.Float64frombits(word)) < maxFloat) {
			d.words[firstWord+i] = 0
		}
	}
}

func (d *blockDecoder[T]) decodeDeltas(in *streamReader, c *storedColumn, valueCount, encoding int) {
	value, isFloat := c.word, c.class == floatClass
	if isFloat {
		value, _ = toFixedPoint(value)
	}
	shift, stream := in.readCount(63), narrowStream
	if encoding&wideFlag != 0 {
		stream = wideStream
	}
	divisor := in.readUvarint(controlStream) << shift
	var delta uint64
	for range valueCount {
		if encoding&doubleDeltaFlag == 0 {
			delta = 0
		}
		zigzag := in.readUvarint(stream)
		delta += zigzag>>1 ^ -(zigzag & 1)
		value += delta * divisor
		if isFloat {
			d.words = append(d.words, fromFixedPoint(value))
		} else {
			d.words = append(d.words, value)
		}
	}
}

// internString sanitizes text, because a demo can come from anyone.
func (d *blockDecoder[T]) internString(text []byte) string {
	sanitized, ok := d.stringCache[string(text)]
	if !ok {
		if len(d.stringCache) == maxCachedStrings {
			clear(d.stringCache)
		}
		sanitized = wire.SanitizeText(string(text), maxStringBytes)
		d.stringCache[string(text)] = sanitized
	}
	return sanitized
}

// readRow sets row to the row at index in the current block.
func (d *blockDecoder[T]) readRow(index int, row *T) {
	if index < d.currentIndex {
		d.current = d.blockStart
		for i := range d.changedGroups {
			d.changedGroups[i].appliedCount = 0
		}
	}
	d.advanceTo(index)
	*row = d.current
}

// advanceTo stores in d.current the last value, up to the row at index, of each group that has an unapplied change.
func (d *blockDecoder[T]) advanceTo(index int) {
	d.currentIndex = index
	for i := range d.changedGroups {
		g := &d.changedGroups[i]
		pendingRows := d.rows[g.firstRow+g.appliedCount : g.endRow]
		if len(pendingRows) == 0 || int(pendingRows[0]) > index {
			continue
		}
		if g.appliedCount++; int(pendingRows[0]) < index {
			skippedCount, _ := slices.BinarySearch(pendingRows[1:], uint16(index+1))
			g.appliedCount += skippedCount
		}
		for _, c := range d.changedColumns[g.firstColumn:g.endColumn] {
			if word := d.words[c.firstWord+g.appliedCount-1]; c.field.kind == reflect.String {
				*c.field.getStringPointer(unsafe.Pointer(&d.current)) = d.strings[word]
			} else {
				c.field.storeWord(unsafe.Pointer(&d.current), word)
			}
		}
	}
}
