// Package machine tells how much memory the process may use. Asking the system for more is fatal.
package machine

import (
	"cmp"
	"math"

	"github.com/pbnjay/memory"
)

// Memory returns the machine's memory in bytes, or the limit of the container or the process if that is less.
func Memory() int64 { return int64(min(cmp.Or(memory.TotalMemory(), math.MaxInt64), limit())) }
