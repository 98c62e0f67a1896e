package receita

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"errors"
	"io"

	"github.com/klauspost/compress/flate"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

const chunkBytes = 1 << 20

// Chunks unpacks the part and calls visit with pieces of whole rows, which visit may keep. Pieces
// let all cores work on one part, which matters because part 0 holds almost half of a table.
func (p Part) Chunks(visit func([]byte) error) error {
	return p.members(func(reader io.Reader) error { return p.split(reader, visit) })
}

// verify reads the part to its end, where the zip reader checks the CRC.
func (p Part) verify() error {
	return p.members(func(reader io.Reader) error {
		_, err := io.Copy(io.Discard, reader)
		return err
	})
}

func (p Part) members(read func(io.Reader) error) error {
	p.archive.RegisterDecompressor(zip.Deflate, flate.NewReader)
	for _, member := range p.archive.File {
		reader, err := member.Open()
		if err != nil {
			return p.damaged(err)
		}
		err = read(reader)
		_ = reader.Close() // It was only read.
		if err != nil {
			return err
		}
	}
	return nil
}

func (p Part) damaged(cause error) error {
	return casefile.Errorf(casefile.InvalidInput, "%s is damaged (%v); download it again, as `registry download` does for the newest month", p.Name, cause)
}

func (p Part) split(reader io.Reader, visit func([]byte) error) error {
	var rest []byte
	for {
		chunk := bytes.NewBuffer(make([]byte, 0, len(rest)+chunkBytes+bytes.MinRead))
		chunk.Write(rest)
		_, err := io.CopyN(chunk, reader, chunkBytes)
		if errors.Is(err, io.EOF) {
			return visit(chunk.Bytes())
		}
		end := lastRowStart(chunk.Bytes())
		if err == nil && end == 0 {
			err = errors.New("it has a megabyte without a row")
		}
		if err != nil {
			return p.damaged(err)
		}
		rest = chunk.Bytes()[end:]
		if err := visit(chunk.Bytes()[:end:end]); err != nil {
			return err
		}
	}
}

// lastRowStart finds the last line that opens with a quote and a letter or digit, or returns 0.
// Such a line can only be a row, because a quote inside a field is always doubled.
func lastRowStart(text []byte) int {
	end := len(text) - 1
	for {
		i := bytes.LastIndex(text[:end], []byte("\n\""))
		if i < 0 {
			return 0
		}
		if next := text[i+2]; (next >= '0' && next <= '9') || (next >= 'A' && next <= 'Z') {
			return i + 1
		}
		end = i
	}
}

// Rows calls visit with the fields of each row in a chunk of a table, still in Latin-1, and returns
// the first field of each row that could not be read or was refused by visit, which may tell whose it was.
func Rows(table string, chunk []byte, visit func(fields []string) bool) (unreadable []string) {
	if bytes.IndexByte(chunk, 0) >= 0 {
		chunk = bytes.ReplaceAll(chunk, []byte{0}, nil)
	}
	for len(chunk) > 0 {
		reader := csv.NewReader(bytes.NewReader(chunk))
		reader.Comma = ';'
		reader.FieldsPerRecord = columns(table)
		reader.ReuseRecord = true
		for {
			start := reader.InputOffset()
			fields, err := reader.Read()
			if errors.Is(err, io.EOF) {
				return unreadable
			}
			if err != nil {
				// A new reader starts at the next line, so that a lost quote does not swallow the following row.
				line, rest, _ := bytes.Cut(bytes.TrimLeft(chunk[start:], "\r\n"), []byte("\n"))
				chunk = rest
				// A blank line or a DOS end-of-file mark is not a lost row.
				if len(bytes.Trim(line, " \r\x1a")) > 0 {
					first, _, _ := bytes.Cut(line, []byte(";"))
					unreadable = append(unreadable, string(bytes.Trim(first, `"`)))
				}
				break
			}
			if !visit(fields) {
				unreadable = append(unreadable, fields[0])
			}
		}
	}
	return unreadable
}
