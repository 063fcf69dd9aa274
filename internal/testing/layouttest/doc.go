// Package layouttest holds the packages to their table in docs/architecture.md.
package layouttest
