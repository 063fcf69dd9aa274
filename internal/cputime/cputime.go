// Package cputime measures the processor time that this process spends.
package cputime

import "time"

// A Stopwatch runs from the moment that it was started.
type Stopwatch struct {
	wall time.Time
	cpu  time.Duration
}

// Start returns a running stopwatch.
func Start() Stopwatch { return Stopwatch{time.Now(), used()} }

// Wall returns the time that has passed.
func (s Stopwatch) Wall() time.Duration { return time.Since(s.wall) }

// CPU returns the processor time of all threads, the system's share included.
func (s Stopwatch) CPU() time.Duration { return used() - s.cpu }
