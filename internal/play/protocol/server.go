package protocol

import (
	"strings"
	"unicode"
)

// A Server offers each line to the front ends in turn, so a client may change protocol at any time.
type Server struct {
	mgtp *mgtpFrontEnd
	uci  *uciFrontEnd
	cecp *cecpFrontEnd
	// speaksCECP holds from "xboard" to another greeting, since CECP has commands of the same names as UCI.
	speaksCECP bool
}

// NewServer returns a server that writes its lines with send, which must be safe for concurrent use.
func NewServer(e Engine, send func(lines ...string)) *Server {
	return &Server{mgtp: newMGTPFrontEnd(e, send), uci: newUCIFrontEnd(e, send), cecp: newCECPFrontEnd(e, send)}
}

// Obey carries out one line, and reports whether it was the last. It passes over an unknown command.
func (s *Server) Obey(line string) (quit bool) {
	command, rest := splitCommand(line)
	switch command {
	case "xboard", "protover":
		s.speaksCECP = true
	case "uci", "ucci":
		s.speaksCECP = false
	}
	if s.speaksCECP {
		return s.cecp.obey(command, rest)
	}
	if taken, quit := s.mgtp.obey(command, rest); taken {
		return quit
	}
	return s.uci.obey(command, rest)
}

// Refuse reports a line of which only the start could be read.
func (s *Server) Refuse(start string, why error) {
	if s.speaksCECP {
		s.cecp.send("Error (" + why.Error() + ")")
		return
	}
	if command, _ := splitCommand(start); command == "position" || command == "fen" {
		s.uci.position = Position{Err: why}
	}
	s.uci.tell(why.Error())
}

// splitCommand splits a line to an engine into its first word and the rest.
func splitCommand(line string) (name, rest string) {
	const byteOrderMark = "\uFEFF"
	line = strings.TrimSpace(strings.TrimPrefix(line, byteOrderMark))
	end := strings.IndexFunc(line, unicode.IsSpace)
	if end < 0 {
		return line, ""
	}
	return line[:end], strings.TrimSpace(line[end:])
}
