//go:build unix

// Package cputime measures the processor time that this process spends.
package cputime

import (
	"syscall"
	"time"
)

// Used returns the processor time of all threads so far, the system's part included.
func Used() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // cannot fail for oneself
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
