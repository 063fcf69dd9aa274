package machine

import (
	"fmt"
	"math"
	"os"
	"path"
	"strings"
	"sync"
	"syscall"
)

// limit is read once, before the program's own memory is taken from its address space.
var limit = sync.OnceValue(func() uint64 {
	bytes := firstNumber("/sys/fs/cgroup/memory/memory.limit_in_bytes")
	groups, _ := os.ReadFile("/proc/self/cgroup")
	_, group, _ := strings.Cut(strings.TrimSpace(string(groups)), "0::")
	for group = path.Join("/sys/fs/cgroup", group); strings.HasPrefix(group, "/sys/fs/cgroup"); group = path.Dir(group) {
		bytes = min(bytes, firstNumber(group+"/memory.max"))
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
