// Package zst compresses what the host stores. One encoder and one decoder serve all terminals,
// since their tables outweigh an idle terminal.
package zst

import (
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/kango/kango/server/host/bulk"
)

const windowBytes = 64 << 10

// The constructors fail only for bad options.
var (
	encoder = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1),
			zstd.WithWindowSize(windowBytes), zstd.WithLowerEncoderMem(true))
		return encoder
	})
	decoder = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
		return decoder
	})
)

// Compress returns a zstd frame for each piece.
func Compress(pieces ...[]byte) (frames []byte) {
	bulk.Do(func() {
		for _, piece := range pieces {
			frames = encoder().EncodeAll(piece, frames)
		}
	})
	return frames
}

// Decompress appends the content of frames to dst. With an error, it has what precedes the damage.
func Decompress(dst, frames []byte) ([]byte, error) { return decoder().DecodeAll(frames, dst) }
