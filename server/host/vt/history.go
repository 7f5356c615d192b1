package vt

import "slices"

// ScrollbackLines is how many lines are kept above the screen.
const ScrollbackLines = 5000

const (
	// maxHistoryBytes is reached only by lines that average over 3 KB, such as rows of long links.
	maxHistoryBytes = 16 << 20
	blockLines      = 64
)

// history is the scrollback: packed lines, in blocks whose memory is reused as old lines go.
type history struct {
	// first is the number of the oldest line kept, and base that of the first line in blocks.
	first, base int64
	count       int // lines in blocks
	blocks      []*block
}

type block struct {
	data []byte
	// starts says where each line starts in data, and so where the one before it ends.
	starts [blockLines + 1]uint32
}

// end returns the number that the next line gets.
func (h *history) end() int64 { return h.base + int64(h.count) }

// line returns a kept line, which is valid until the history changes.
func (h *history) line(number int64) []byte {
	i := int(number - h.base)
	b := h.blocks[i/blockLines]
	return b.data[b.starts[i%blockLines]:b.starts[i%blockLines+1]]
}

func (h *history) pushRow(r *row) {
	b := h.openBlock()
	h.commit(b, r.appendPacked(b.data))
}

func (h *history) pushPacked(packed []byte) {
	b := h.openBlock()
	h.commit(b, append(b.data, packed...))
}

func (h *history) commit(b *block, data []byte) {
	b.data, b.starts[uint(h.count)%blockLines+1] = data, uint32(len(data))
	h.count++
}

// openBlock returns the block for the next line.
func (h *history) openBlock() *block {
	if h.count == len(h.blocks)*blockLines {
		h.addBlock()
	}
	return h.blocks[len(h.blocks)-1]
}

func (h *history) addBlock() {
	var spare *block
	size := 0
	for _, b := range h.blocks {
		size += cap(b.data)
	}
	for len(h.blocks) > 0 && (h.first-h.base >= blockLines || size > maxHistoryBytes) {
		spare, h.blocks = h.blocks[0], slices.Delete(h.blocks, 0, 1)
		size -= cap(spare.data)
		h.base, h.count = h.base+blockLines, h.count-blockLines
		h.first = max(h.first, h.base)
	}
	// The next lines are probably as long as the last.
	expected := 0
	if len(h.blocks) > 0 {
		expected = len(h.blocks[len(h.blocks)-1].data)
	}
	if spare == nil || cap(spare.data) > 2*expected+blockLines {
		spare = &block{data: make([]byte, 0, expected+expected/8)}
	}
	spare.data, h.blocks = spare.data[:0], append(h.blocks, spare)
}

// keep forgets all but the newest lines.
func (h *history) keep(lines int) { h.first = max(h.first, h.end()-int64(lines)) }

// truncate removes a kept line and all that follow it.
func (h *history) truncate(number int64) {
	h.count = int(number - h.base)
	h.blocks = slices.Delete(h.blocks, (h.count+blockLines-1)/blockLines, len(h.blocks))
	if lines := h.count % blockLines; lines > 0 {
		b := h.blocks[len(h.blocks)-1]
		b.data = b.data[:b.starts[lines]]
	}
}
