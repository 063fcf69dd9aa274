package machine

import (
	"fmt"
	"math"
	"os"
	"sync"
	"syscall"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// limit is read once, before the program's own memory is taken from its address space.
var limit = sync.OnceValue(func() uint64 {
	bytes, err := memlimit.FromCgroup()
	if err != nil {
		bytes = math.MaxUint64
	}
	var space, data syscall.Rlimit
	pages := firstNumber("/proc/self/statm")
	if pages != math.MaxUint64 && syscall.Getrlimit(syscall.RLIMIT_AS, &space) == nil && syscall.Getrlimit(syscall.RLIMIT_DATA, &data) == nil {
		// Go reserves a great deal of address space as it starts.
		reserved := pages * uint64(os.Getpagesize())
		bytes = min(bytes, space.Cur-min(reserved, space.Cur), data.Cur)
	}
	return bytes
})

func firstNumber(file string) uint64 {
	text, _ := os.ReadFile(file)
	n := uint64(math.MaxUint64)
	_, _ = fmt.Sscan(string(text), &n)
	return n
}
