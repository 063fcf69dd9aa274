// Package crashtest has the tests that kill, interrupt and starve real processes.
package crashtest
