// Command chuhe trains and plays xiangqi networks. Run it with --help for its commands.
package main

import "chuhe/internal/cli"

func main() { cli.Main("") }
