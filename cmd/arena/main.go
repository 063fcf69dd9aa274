// Command arena gates a candidate, or plays a match. It is "chuhe arena" as a program.
package main

import "chuhe/internal/cli"

func main() { cli.Main("arena") }
