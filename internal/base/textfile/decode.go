package textfile

import (
	"bytes"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// padding is what DOS programs leave at the end of a file: Ctrl-Z and NUL.
const padding = "\x1a\x00"

// windowBytes is how much of a stream decides its encoding, and how much decoded text is held at a time.
const windowBytes = 1 << 20

// Decode returns content as UTF-8 with LF line ends, and without a byte-order mark or padding at its end.
// It reads UTF-8, UTF-16 and Windows-1252.
func Decode(content []byte) []byte {
	text, _ := encodingOf(content).NewDecoder().Bytes(content) // These decoders replace bad bytes and never fail.
	return bytes.TrimRight(rewriteLineEnds(text), padding)
}

// encodingOf chooses the encoding of a file. No library does this here, because those that detect
// encodings misread UTF-16 without a mark, and some also misread UTF-8 with few or late accents.
func encodingOf(content []byte) encoding.Encoding {
	// In UTF-16, every other byte of Latin text is zero. The dots stand in for the bytes that a short file lacks.
	start := []byte("....")
	copy(start, content)
	looksLittleEndian := start[0] != 0 && start[1] == 0 && start[3] == 0
	looksBigEndian := start[0] == 0 && start[1] != 0 && start[2] == 0

	switch {
	case bytes.HasPrefix(content, []byte("\xff\xfe")), looksLittleEndian:
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(content, []byte("\xfe\xff")), looksBigEndian:
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case bytes.HasPrefix(content, []byte("\xef\xbb\xbf")), utf8.Valid(content):
		return unicode.UTF8BOM
	default:
		return charmap.Windows1252
	}
}

// rewriteLineEnds turns every CRLF and every other CR into LF. It works in place.
func rewriteLineEnds(text []byte) []byte {
	rewritten := text[:0]
	for {
		line, rest, found := bytes.Cut(text, []byte("\r"))
		rewritten = append(rewritten, line...)
		if !found {
			return rewritten
		}
		rewritten = append(rewritten, '\n')
		text = bytes.TrimPrefix(rest, []byte("\n"))
	}
}

// NewReader returns a reader that decodes r as Decode does, in a few MiB of memory however long r is.
// An error from r is returned unchanged, after the text that came before it.
//
// The first MiB decides the encoding. If that much is valid UTF-8, a later byte that is not becomes U+FFFD.
// A run of a MiB or more of Ctrl-Z or NUL is passed on as text, since it is too long to hold back.
func NewReader(r io.Reader) io.Reader { return &reader{raw: r} }

type reader struct {
	raw     io.Reader
	decoded io.Reader // It is nil until the first Read.
	buffer  []byte
	ready   []byte // This part of buffer waits to be read.
	held    []byte // This part of buffer is padding, unless more text follows it.
	afterCR bool   // The last decoded byte was a CR, so an LF that comes next belongs to it.
	err     error
}

func (r *reader) Read(p []byte) (int, error) {
	if r.decoded == nil {
		r.decoded = decodeStream(r.raw)
		r.buffer = make([]byte, windowBytes)
	}
	for len(r.ready) == 0 {
		if r.err != nil {
			return 0, r.err
		}
		r.fill()
	}
	n := copy(p, r.ready)
	r.ready = r.ready[n:]
	return n, nil
}

// fill decodes the next piece of text into the buffer, behind the padding that was held back.
func (r *reader) fill() {
	start := copy(r.buffer, r.held)
	n, err := r.decoded.Read(r.buffer[start:])
	r.err = err

	piece := r.buffer[start : start+n]
	if n > 0 {
		if r.afterCR && piece[0] == '\n' {
			piece = append(piece[:0], piece[1:]...)
		}
		r.afterCR = bytes.HasSuffix(piece, []byte("\r"))
	}
	piece = rewriteLineEnds(piece)

	text := r.buffer[:start+len(piece)]
	switch unpadded := bytes.TrimRight(piece, padding); {
	case len(unpadded) > 0:
		r.ready = text[:start+len(unpadded)]
	case len(text) == len(r.buffer):
		r.ready = text
	}
	r.held = text[len(r.ready):]
}

// decodeStream reads the start of raw to choose an encoding, and returns all of raw as UTF-8.
func decodeStream(raw io.Reader) io.Reader {
	head, err := io.ReadAll(io.LimitReader(raw, windowBytes))
	switch {
	case err != nil:
		raw = failedReader{err}
	case len(head) < windowBytes:
		return encodingOf(head).NewDecoder().Reader(bytes.NewReader(head))
	}
	whole := io.MultiReader(bytes.NewReader(head), raw)
	return encodingOf(withoutCutRune(head)).NewDecoder().Reader(whole)
}

// withoutCutRune drops an unfinished UTF-8 sequence from the end of head, which would make valid text look invalid.
func withoutCutRune(head []byte) []byte {
	for i := max(0, len(head)-utf8.UTFMax+1); i < len(head); i++ {
		if !utf8.FullRune(head[i:]) {
			return head[:i]
		}
	}
	return head
}

type failedReader struct{ err error }

func (f failedReader) Read([]byte) (int, error) { return 0, f.err }
