// Command train trains a candidate from a run folder's games. It is "chuhe train" as a program.
package main

import "chuhe/internal/cli"

func main() { cli.Main("train") }
