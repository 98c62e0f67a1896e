package textfile

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

const asciiRow = "11222333000181;PADARIA EXEMPLO LTDA;SP\n"

// checkBoth fails unless Decode and NewReader both turn content into want.
func checkBoth(t *testing.T, content, want string) {
	t.Helper()
	given := []byte(content)
	if got := string(Decode(given)); got != want {
		t.Errorf("Decode gave %d bytes ending in %q, want %d ending in %q", len(got), tail(got), len(want), tail(want))
	}
	if string(given) != content {
		t.Error("Decode changed its argument")
	}
	got, err := io.ReadAll(NewReader(strings.NewReader(content)))
	if err != nil || string(got) != want {
		t.Errorf("NewReader gave %d bytes ending in %q and %v, want %d ending in %q", len(got), tail(string(got)), err, len(want), tail(want))
	}
}

func tail(text string) string { return text[max(0, len(text)-60):] }

func TestEveryEncodingGivesTheSameText(t *testing.T) {
	encodings := map[string]encoding.Encoding{
		"UTF-8":           unicode.UTF8,
		"marked UTF-8":    unicode.UTF8BOM,
		"Windows-1252":    charmap.Windows1252,
		"UTF-16LE":        unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		"UTF-16BE":        unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
		"marked UTF-16LE": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"marked UTF-16BE": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	}
	texts := map[string]string{
		"many accents":    "cnpj;razão social\n11222333000181;Construções São João, importação de açúcar e café\n",
		"one accent":      "cnpj;nome\n11222333000181;JOSÉ EXEMPLO\n",
		"an accent first": "Órgão;cnpj\n",
		"an accent last":  "nome\nJOSÉ",
		"a late accent":   strings.Repeat(asciiRow, 300) + "1;JOÃO\n",
		"punctuation":     "cnpj;nota\n1;“ação” – 1º\n",
		"digits alone":    "11222333000181\n",
		"over a window":   "razão\n" + strings.Repeat(asciiRow, 30_000) + "1;JOÃO\n",
	}
	for encodingName, saved := range encodings {
		for textName, text := range texts {
			t.Run(encodingName+"/"+textName, func(t *testing.T) {
				content, err := saved.NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n") + "\x1a")
				if err != nil {
					t.Fatal(err)
				}
				checkBoth(t, content, text)
			})
		}
	}
}

func TestLineEndsAndPadding(t *testing.T) {
	long := strings.Repeat("\x00", 20_000)
	for name, c := range map[string]struct{ content, want string }{
		"empty":                   {"", ""},
		"one byte":                {"a", "a"},
		"a mark alone":            {"\xef\xbb\xbf", ""},
		"a last byte of 1252":     {"JOS\xc9", "JOSÉ"},
		"mixed line ends":         {"a\r\nb\rc\n\r\r\n\nd\r", "a\nb\nc\n\n\n\nd\n"},
		"padding":                 {"abcd\r\n\x1a\x00\x1a", "abcd\n"},
		"long padding":            {"abcd" + long, "abcd"},
		"padding before text":     {"abcd\x1a" + long + "e", "abcd\x1a" + long + "e"},
		"a huge run before text":  {"abcd" + strings.Repeat(long, 120) + "e", "abcd" + strings.Repeat(long, 120) + "e"},
		"a bad byte under a mark": {"\xef\xbb\xbfação\xff", "ação\ufffd"},
	} {
		t.Run(name, func(t *testing.T) { checkBoth(t, c.content, c.want) })
	}
}

func TestTheEndOfTheWindowMayCutAnything(t *testing.T) {
	for cut := 1; cut <= 6; cut++ {
		start := strings.Repeat("a", windowBytes-cut)
		checkBoth(t, start+"😀\r\nç", start+"😀\nç")
	}
}

func TestAFirstAccentBeyondTheWindow(t *testing.T) {
	start := strings.Repeat("a", windowBytes)
	if got := string(Decode([]byte(start + "JO\xc3O"))); got != start+"JOÃO" {
		t.Errorf("Decode, which sees the whole file, ended in %q", tail(got))
	}
	got, err := io.ReadAll(NewReader(strings.NewReader(start + "JO\xc3O")))
	if err != nil || string(got) != start+"JO\ufffdO" {
		t.Errorf("NewReader ended in %q and %v", tail(string(got)), err)
	}
}

func TestReadErrorsComeThrough(t *testing.T) {
	for _, size := range []int{0, 100, windowBytes, windowBytes + 100} {
		// A cut download fails with ErrUnexpectedEOF, which must not pass for the end of the file.
		text := strings.Repeat("a", size)
		source := io.MultiReader(strings.NewReader(text), &failOnce{err: io.ErrUnexpectedEOF})
		got, err := io.ReadAll(NewReader(source))
		if !errors.Is(err, io.ErrUnexpectedEOF) || string(got) != text {
			t.Errorf("after %d bytes: got %d bytes and %v", size, len(got), err)
		}
	}
}

// failOnce reports its error a single time, and the end of the file from then on.
type failOnce struct{ err error }

func (f *failOnce) Read([]byte) (int, error) {
	err := f.err
	f.err = io.EOF
	return 0, err
}

func TestReaderDoesNotReadFarAhead(t *testing.T) {
	source := strings.NewReader(strings.Repeat("a", 8*windowBytes))
	if _, err := io.CopyN(io.Discard, NewReader(source), 2*windowBytes); err != nil {
		t.Fatal(err)
	}
	if source.Len() < 5*windowBytes {
		t.Errorf("reading 2 MiB left only %d of 8 MiB unread", source.Len())
	}
}

func TestReaderAgreesWithDecodeOnAnyBytes(t *testing.T) {
	pieces := []string{"a", "\r", "\n", "\x00", "\x1a", "ç", "\xe7", "\xff\xfe", "\xfe\xff", "\xef\xbb\xbf"}
	rapid.Check(t, func(t *rapid.T) {
		content := []byte(strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), ""))
		want := Decode(content)
		got, err := io.ReadAll(iotest.OneByteReader(NewReader(bytes.NewReader(content))))
		if err != nil || !bytes.Equal(got, want) || !utf8.Valid(got) {
			t.Fatalf("%q gave %q and %v, want %q", content, got, err, want)
		}
	})
}

func TestReaderJoinsWhatArrivesByteByByte(t *testing.T) {
	start := strings.Repeat("a", windowBytes)
	slow := iotest.OneByteReader(strings.NewReader("ç\r\n\n\r\r\n\x00b\r\x1a\x00"))
	got, err := io.ReadAll(NewReader(io.MultiReader(strings.NewReader(start), slow)))
	if err != nil || string(got) != start+"ç\n\n\n\n\x00b\n" {
		t.Errorf("got %q and %v", tail(string(got)), err)
	}
}
