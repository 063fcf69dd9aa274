package xqf

// The offsets of the header's key material.
const (
	maskOffset = 3
	orOffset   = 8
	keyOffset  = 12
)

// streamSeed is the text from which the format derives its key stream.
const streamSeed = "[(C) Copyright Mr. Dong Shiwei.]"

// A cipher holds what a file adds to its values. Up to version 10 that is nothing.
type cipher struct {
	piece, from, to byte
	commentLength   uint32
	stream          [len(streamSeed)]byte
}

func cipherOf(header []byte) (c cipher) {
	if header[versionOffset] <= lastPlainVersion {
		return c
	}
	keys := header[keyOffset:][:4]
	scramble := func(x byte) byte { return 54*x*x + 221 }
	c.piece = scramble(keys[1]) * keys[1]
	c.from = scramble(keys[2]) * c.piece
	c.to = scramble(keys[3]) * c.from
	c.commentLength = (uint32(keys[0])<<8|uint32(keys[1]))%32000 + 767
	for i := range c.stream {
		c.stream[i] = streamSeed[i] & (keys[i%4]&header[maskOffset] | header[orOffset+i%4])
	}
	return c
}

// decipher restores bytes that were read at an offset past the header.
func (c *cipher) decipher(data []byte, offset int) {
	for i := range data {
		data[i] -= c.stream[(offset+i)%len(c.stream)]
	}
}
