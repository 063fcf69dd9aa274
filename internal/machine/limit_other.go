//go:build !linux

package machine

import "math"

func limit() uint64 { return math.MaxUint64 }
