package protocol

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// An MGTPCommand is the fixed number of a request.
type MGTPCommand int

// The commands of MGTP.
const (
	MGTPProtocolVersion MGTPCommand = iota
	MGTPName
	MGTPVersion
	MGTPKnownCommand
	MGTPListCommands
	MGTPQuit
	MGTPBoardSize
	MGTPResetBoard
	MGTPNumRepetition
	MGTPNumMovesToDraw
	MGTPMove
	MGTPFlip
	MGTPGenMove
	MGTPGameOver
	MGTPReady
	MGTPTimeSettings
	MGTPTimeLeft
	MGTPShowBoard
	MGTPInitBoard
)

// MGTPCommands holds the commands' names, by number.
var MGTPCommands = strings.Fields(`protocol_version name version known_command list_commands quit boardsize reset_board
	num_repetition num_moves_to_draw move flip genmove game_over ready time_settings time_left showboard init_board`)

// Request returns the line that asks for a command.
func (c MGTPCommand) Request(args ...any) string {
	return strings.TrimSpace(fmt.Sprintln(slices.Concat([]any{int(c), MGTPCommands[c]}, args)...))
}

// reply returns the line that answers a command with its result, or with its failure.
func (c MGTPCommand) reply(result string, failure error) string {
	if failure != nil {
		return fmt.Sprintf("?%d %v", c, failure)
	}
	return fmt.Sprintf("=%d %s", c, result)
}

// ReadReply reports whether a line answers the command, and returns its result or its failure.
func (c MGTPCommand) ReadReply(line string) (result string, answers bool, failure error) {
	words := strings.Fields(line)
	if len(words) == 0 || words[0][1:] != strconv.Itoa(int(c)) {
		return "", false, nil
	}
	result = strings.Join(words[1:], " ")
	if words[0][0] == '?' {
		return "", true, fmt.Errorf("it refused %s: %.80q", MGTPCommands[c], result)
	}
	return result, words[0][0] == '=', nil
}

// parseMGTPRequest reads a request by its number, as referees spell the names in
// several ways. It reports false for a line that starts with no number.
func parseMGTPRequest(line string) (c MGTPCommand, args []string, ok bool) {
	words := strings.Fields(line)
	if len(words) == 0 {
		return 0, nil, false
	}
	id, err := strconv.ParseUint(words[0], 10, 16)
	return MGTPCommand(id), words[min(2, len(words)):], err == nil
}

// The board of MGTP stands upright: its files a to d are banqi's ranks, and its ranks 1 to 8 banqi's files.
const (
	banqiFiles, banqiRanks = 8, 4
	banqiSquares           = banqiFiles * banqiRanks
	// These are the same pieces, and then a covered and an empty square.
	banqiLetters = "GAERHCSgaerhcsX1"
	mgtpLetters  = "KGMRNCPkgmrncpX-"
	poolCounts   = 14
)

func mgtpSquare(square string) string {
	return string([]byte{square[1] - '0' + 'a', square[0] - 'a' + '1'})
}

func banqiSquare(square string) (string, error) {
	if len(square) != 2 || square[0]|0x20-'a' >= banqiRanks || square[1]-'1' >= banqiFiles {
		return "", fmt.Errorf("%.20q is not a square from a1 to d8", square)
	}
	return string([]byte{square[1] - '1' + 'a', square[0] | 0x20 - 'a' + '0'}), nil
}

// mgtpSquares turns a move of banqi into the two squares that answer genmove.
func mgtpSquares(move string) string { return mgtpSquare(move[:2]) + " " + mgtpSquare(move[2:4]) }

// MGTPReport returns the request that reports a ply of banqi, such as "a0b0" or "c2c2h".
func MGTPReport(ply string) (c MGTPCommand, args string) {
	if len(ply) == len("a0b0") {
		return MGTPMove, mgtpSquares(ply)
	}
	return MGTPFlip, mgtpSquare(ply[:2]) + " " + mgtpLetters[strings.Index(banqiLetters, ply[4:]):][:1]
}

// ReadMGTPPly turns two squares, or a square and what its flip showed, into a ply of banqi.
func ReadMGTPPly(args []string) (string, error) {
	if len(args) != 2 {
		return "", errors.New("a ply is two squares, or a square and a piece")
	}
	from, err := banqiSquare(args[0])
	if err != nil {
		return "", err
	}
	if len(args[1]) != 1 {
		to, err := banqiSquare(args[1])
		return from + to, err
	}
	piece := strings.Index(mgtpLetters[:poolCounts], args[1])
	if piece < 0 {
		return "", fmt.Errorf("%q is not one of the pieces %s", args[1], mgtpLetters[:poolCounts])
	}
	return from + from + banqiLetters[piece:][:1], nil
}

// mgtpPlace returns where init_board has the square that comes i-th in a FEN.
func mgtpPlace(i int) int {
	return (banqiFiles-1-i%banqiFiles)*banqiRanks + banqiRanks - 1 - i/banqiFiles
}

// MGTPBoard returns the arguments of init_board for a FEN that banqi wrote: the squares from a8, then the pool.
func MGTPBoard(fen string) []string {
	fields, args := strings.Fields(fen), slices.Repeat([]string{"-"}, banqiSquares)
	i := 0
	for _, letter := range strings.ReplaceAll(fields[0], "/", "") {
		if letter <= '8' {
			i += int(letter - '0')
			continue
		}
		args[mgtpPlace(i)] = mgtpLetters[strings.IndexRune(banqiLetters, letter):][:1]
		i++
	}
	for _, letter := range banqiLetters[:poolCounts] {
		count := "0"
		if at := strings.IndexRune(fields[2], letter); at >= 0 {
			count = fields[2][at+1:][:1]
		}
		args = append(args, count)
	}
	return args
}

// readMGTPBoard turns the arguments of init_board into the board and the pool of a FEN.
func readMGTPBoard(args []string) (board, pool string, err error) {
	if len(args) != banqiSquares+poolCounts {
		return "", "", fmt.Errorf("a board is %d squares and %d counts, not %d words", banqiSquares, poolCounts, len(args))
	}
	for i := range banqiSquares {
		word := args[mgtpPlace(i)]
		piece := strings.Index(mgtpLetters, word)
		if piece < 0 || len(word) != 1 {
			return "", "", fmt.Errorf("%.20q is not one of %s", word, mgtpLetters)
		}
		if i > 0 && i%banqiFiles == 0 {
			board += "/"
		}
		board += banqiLetters[piece:][:1]
	}
	for piece, count := range args[banqiSquares:] {
		if len(count) != 1 || count[0]-'0' > 9 {
			return "", "", fmt.Errorf("%.20q is not a count of covered pieces", count)
		}
		pool += banqiLetters[piece:][:1] + count
	}
	return board, pool, nil
}
