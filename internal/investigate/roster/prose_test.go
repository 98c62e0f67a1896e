package roster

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
				in, err := FromFile(t.Context(), Options{File: WriteFile(t, "ata.txt", wrapped(minutes, width))})
				if err != nil || in.Prose == "" {
					misread = append(misread, width)
				}
			}
			if len(misread) > 0 {
				t.Errorf("with %q and %q, these widths gave a list: %v", label, end, misread)
			}
		}
	}
}

func TestLinesThatOnlyLookLikeRowsMakeNoList(t *testing.T) {
	const one, two = "11.222.333/0001-81", "60.000.015/0001-81"
	for _, lines := range [][]string{
		{"DECLARAÇÃO", "A empresa Alfa, inscrita no CNPJ " + one + ", declara.", "Testemunhas:", "Ana", "529.982.247-25", "Rui", "111.444.777-35"},
		{"Os envelopes traziam", "razão social, CNPJ, endereço.", "Vieram a Alfa, inscrita no CNPJ", one + ", de Vila, e a Beta, inscrita no CNPJ", two + ", de Vila."},
		{"Prezados", "Seguem Alfa (CNPJ " + one + ") e Beta (CNPJ " + two + ") para análise.", "Ana", "(11)3333-4444", "(11)99999-8888"},
		{"Processo", "23000.012345/2026-11", "Fornecedor    CNPJ", "Alfa    " + one + "   ativo", "Beta    " + two + "   ativo"},
		{"Fornecedor    CNPJ", "Alfa    " + one + "   ativo", "Beta    " + two + "   ativo", "65.678.95/0001-31"},
	} {
		in, err := FromFile(t.Context(), Options{File: WriteFile(t, "texto.txt", strings.Join(lines, "\n"))})
		if err != nil || in.Prose == "" {
			t.Errorf("%q gave %+v, %v", lines, in, err)
		}
	}
}

func TestAListKeepsAllItsRowsWhateverItsNotesSay(t *testing.T) {
	const one, two, short, mistyped = "11.222.333/0001-81", "60.000.015/0001-81", "1222333000209", "65.678.95/0001-31"
	for _, lines := range [][]string{
		{"CNPJ;Nome;Obs", one + ";Alfa;baixada, pedir novo CNPJ", two + ";Beta;ok", ";Gama;", short + ";Delta;"},
		{one + "\tAlfa\tok", "pendente\tGama\testrangeira, sem CNPJ", two + "\tBeta\tok", short + "\tDelta\tok"},
		{"Fornecedores ativos, por CNPJ", one, two, "pendente", short},
		{"Fornecedores 2026", "Nome, CNPJ, Situação", "Alfa, " + one + ", ativo", "Beta, " + two + ", ativo", "Gama, , pendente", "Delta, " + short + ", ativo"},
		{"nome, documento, cidade", "Alfa, " + one + ", vila", "Beta, " + two + ", vila", "Ana, 529.982.247-25, vila", "Delta, " + short + ", vila"},
		{"Fornecedores 2026", "Nome, CNPJ, Situação", "Alfa, " + one + ", ativo", "Gama, , pendente", "Teta, " + mistyped + ", ativo", "Delta, 6456781400, ativo"},
		{one + ";Alfa;baixada, pedir novo CNPJ", two + ";Beta;ok", ";Gama;pendente", mistyped + ";Teta;ok"},
		{"CNPJ;Nome;Obs", "pendente;Gama;estrangeira, sem CNPJ", one + ";Alfa;ok", ";Beta;ok", ";Delta;ok"},
		{"CNPJ,Nome,Obs", "pendente,Gama,estrangeira, sem CNPJ", one + ",Alfa,ok", ",Beta,ok", ",Delta,ok"},
		{"Fornecedores 2026", "CNPJ;Nome;Obs 2026", one + ";Alfa;baixada, pedir novo CNPJ", mistyped + ";Beta;sucessora de " + two, ";Gama;", short + ";Delta;"},
		{"Nome completo da empresa fornecedora, Situação, CNPJ", "Alfa, ativo, " + one, "Beta, sucessora de " + two + ", " + mistyped, "Gama, pendente, ", "Delta, ativo, " + short},
		{"Comercial Vila Ltda - CNPJ " + two, "Nome;CNPJ", "Alfa;11.222.333/0001-80", "Beta;pendente", "Gama;pendente", "Delta;pendente"},
	} {
		in, err := FromFile(t.Context(), Options{File: WriteFile(t, "lista.txt", strings.Join(lines, "\r\n"))})
		if err != nil || len(in.Entries) < 4 {
			t.Errorf("%q gave %+v, %v", lines, in, err)
		}
	}
}
