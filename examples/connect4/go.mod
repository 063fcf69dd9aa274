module connect4

go 1.26.0
