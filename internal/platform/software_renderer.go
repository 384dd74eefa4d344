//go:build cgo

package platform

import (
	"os"
	"runtime"
	"strconv"
)

// threadCountVariable is the environment variable that sets the number of rasterizer threads of Mesa's llvmpipe.
const threadCountVariable = "LP_NUM_THREADS"

// configureSoftwareRenderer gives llvmpipe more threads than there are cores, unless the user has set a number. With
// one for each core, a frame takes up to twice as long whenever the scheduler wakes two of them on the same core.
// It must precede the first context. Other drivers ignore it.
func configureSoftwareRenderer() {
	const spareThreadCount = 2
	if os.Getenv(threadCountVariable) == "" && runtime.NumCPU() > 1 {
		_ = os.Setenv(threadCountVariable, strconv.Itoa(runtime.NumCPU()+spareThreadCount)) // The name and the value are valid.
	}
}
