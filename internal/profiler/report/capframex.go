package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

const (
	maxSessionBytes = 256 << 20
	maxSessionRuns  = 32
)

// capFrameXSession is CapFrameX's own file format. CaptureData holds an array for each PresentMon column.
type capFrameXSession struct {
	Info struct{ ProcessName, GameName, GPU string }
	Runs []struct {
		CaptureData map[string]jsonArray
	}
}

// jsonArray is the text of the remaining elements of a JSON array of scalars. A string for each element would take
// several times the memory.
type jsonArray string

func (a *jsonArray) UnmarshalJSON(text []byte) error {
	*a = jsonArray(bytes.Trim(text, "[] \t\r\n"))
	return nil
}

// cutCell removes the first element and returns it as a cell, which is "NA" if it has no value. CapFrameX writes NaN
// as a string.
func (a *jsonArray) cutCell() string {
	cell, rest, _ := strings.Cut(string(*a), ",")
	*a = jsonArray(rest)
	if cell = strings.Trim(strings.TrimSpace(cell), `"`); cell == "" || cell == "null" || cell == "NaN" {
		return "NA"
	}
	return cell
}

// isUncaptured reports whether a is null or has only zeros and missing values, like an array that CapFrameX did not
// capture.
func (a jsonArray) isUncaptured() bool {
	for a != "" {
		if cell := a.cutCell(); cell != "NA" && strings.Trim(cell, "0.") != "" {
			return false
		}
	}
	return true
}

func (r *logReader) readCapFrameXSession(input io.Reader) error {
	var session capFrameXSession
	limited := &io.LimitedReader{R: input, N: maxSessionBytes}
	err := json.NewDecoder(limited).Decode(&session)
	switch {
	case limited.N == 0:
		return fmt.Errorf("the JSON file exceeds the limit of %d bytes", maxSessionBytes)
	case err != nil:
		return fmt.Errorf("not a frame log: invalid CapFrameX JSON: %w", err)
	case len(session.Runs) == 0:
		return errors.New(`not a frame log: expected CapFrameX's "Runs" in a JSON file`)
	case len(session.Runs) > maxSessionRuns:
		return fmt.Errorf("the session has %d runs, expected at most %d", len(session.Runs), maxSessionRuns)
	}
	r.hasRepeatedRuns = true
	for index := range session.Runs {
		if err := r.addCapFrameXRun(&session, index); err != nil {
			return fmt.Errorf("run %d: %w", index+1, err)
		}
	}
	return nil
}

// addCapFrameXRun transposes the run's arrays into rows. A row's line number is its position in the arrays.
func (r *logReader) addCapFrameXRun(session *capFrameXSession, index int) error {
	arrays := session.Runs[index].CaptureData
	maps.DeleteFunc(arrays, func(_ string, array jsonArray) bool { return array.isUncaptured() })
	names := slices.Sorted(maps.Keys(arrays))
	r.schema = parseHeader(record{cells: append([]string{"Application", "ProcessID"}, names...)})
	if r.schema == nil {
		return errors.New("expected an array MsBetweenPresents in CaptureData")
	}
	r.schema.source, r.schema.metadata.Renderer = capFrameX, session.Info.GPU
	frameCount := 1 + strings.Count(string(arrays[r.schema.columnNames[r.schema.interval]]), ",")
	cells := []string{cmp.Or(session.Info.GameName, session.Info.ProcessName), fmt.Sprint("run ", index+1)}
	columns := make([]jsonArray, len(names))
	for column, name := range names {
		columns[column] = arrays[name]
	}
	for i := range frameCount {
		cells = cells[:2]
		for column := range columns {
			cells = append(cells, columns[column].cutCell())
		}
		var parsed row
		r.schema.parseRow(record{i + 1, cells}, &parsed)
		if err := r.addRow(&parsed); err != nil {
			return err
		}
	}
	return nil
}
