package screening

import (
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func wrapped(text string, width int) string {
	var lines []string
	line := ""
	for _, word := range strings.Fields(text) {
		if len(line)+len(word) > width {
			lines, line = append(lines, strings.TrimSpace(line)), ""
		}
		line += " " + word
	}
	return strings.Join(append(lines, strings.TrimSpace(line)), "\n")
}

func TestMinutesAreRunningTextWhereverTheirLinesEnd(t *testing.T) {
	for _, label := range []string{"CNPJ", "CNPJ nº", "CNPJ:", "inscrita no CNPJ sob o nº", "inscrita no CNPJ/MF", "com CNPJ"} {
		for _, end := range []string{", com sede em Vila, representada por seu sócio;", ", neste ato sem representante,", ", de Vila.", ";", " e"} {
			minutes := "Aos dez dias de dezembro, às nove horas, na sala de licitações, compareceram:"
			for _, root := range []string{"60000001", "60000002", "60000003", "60000004"} {
				minutes += " a empresa EXEMPLO LTDA, " + label + " " + brazil.UsualHeadOffice(root).Formatted() + end
			}
			var misread []int
			for width := 30; width <= 130; width++ {
				in, err := fileInput(t.Context(), Request{File: WriteFile(t, "ata.txt", wrapped(minutes, width))})
				if err != nil || in.prose == "" {
					misread = append(misread, width)
				}
			}
			if len(misread) > 0 {
				t.Errorf("with %q and %q, these widths gave a list: %v", label, end, misread)
			}
		}
	}
}
