package alphabeta

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// allocate asks for huge pages, without which most probes of a large table also miss the processor's map of pages.
func allocate[T any](n int) []T {
	elements := make([]T, n)
	// It is only advice, and a system may refuse it.
	_ = unix.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&elements[0])), n*int(unsafe.Sizeof(elements[0]))), unix.MADV_HUGEPAGE)
	return elements
}
