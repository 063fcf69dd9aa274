// Command selfplay adds self-play games to a run folder. It is "chuhe selfplay" as a program.
package main

import "chuhe/internal/cli"

func main() { cli.Main("selfplay") }
