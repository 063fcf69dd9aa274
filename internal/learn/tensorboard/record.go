package tensorboard

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"math/bits"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
)

// The numbers of the fields in TensorFlow's event.proto and summary.proto.
const (
	eventWallTime, eventStep, eventFileVersion, eventSummary = 1, 2, 3, 5
	summaryValue                                             = 1
	valueTag, valueSimple                                    = 1, 2
)

type scalar struct {
	tag   string
	value float64
}

func versionRecord(at time.Time) []byte {
	return record(appendBytes(newEvent(at), eventFileVersion, []byte("brain.Event:2")))
}

func scalarsRecord(at time.Time, step int64, scalars []scalar) []byte {
	var summary []byte
	for _, s := range scalars {
		value := protowire.AppendTag(appendBytes(nil, valueTag, []byte(s.tag)), valueSimple, protowire.Fixed32Type)
		summary = appendBytes(summary, summaryValue, protowire.AppendFixed32(value, math.Float32bits(float32(s.value))))
	}
	event := protowire.AppendVarint(protowire.AppendTag(newEvent(at), eventStep, protowire.VarintType), uint64(step))
	return record(appendBytes(event, eventSummary, summary))
}

func newEvent(at time.Time) []byte {
	return protowire.AppendFixed64(protowire.AppendTag(nil, eventWallTime, protowire.Fixed64Type), math.Float64bits(float64(at.UnixMicro())/1e6))
}

func appendBytes(message []byte, field protowire.Number, content []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(message, field, protowire.BytesType), content)
}

// record frames an event as a TFRecord: its length and then itself, each followed by a checksum.
func record(event []byte) []byte {
	return append(withChecksum(binary.LittleEndian.AppendUint64(nil, uint64(len(event)))), withChecksum(event)...)
}

func withChecksum(content []byte) []byte {
	const mask = 0xa282ead8
	sum := crc32.Checksum(content, crc32.MakeTable(crc32.Castagnoli))
	return binary.LittleEndian.AppendUint32(content, bits.RotateLeft32(sum, -15)+mask)
}
