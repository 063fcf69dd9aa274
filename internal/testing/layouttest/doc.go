// Package layouttest holds the packages to their table in docs/internals/architecture.md.
package layouttest
