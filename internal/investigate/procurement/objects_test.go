package procurement

import (
	"testing"

	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestObjectsAreAlikeOnlyForTheThingBought(t *testing.T) {
	for want, pairs := range map[bool][][2]string{
		true: {
			{"Contratação de empresa do ramo para fornecimento de pneus", "Aquisição de pneu"},
			{"Aquisição de gás", "Gás para a Escola Santa Rita"},
			{"Material para construção", "Material de construção"},
			{"Combustível para a frota", "Aquisição de combustível (gasolina) para a frota"},
			{"Higiene e limpeza", "Limpeza e higiene"},
			{"Material de limpeza e higiene", "Compra de materiais de limpeza"},
			{"Secretaria de Educação, Cultura e Esporte - aquisição de pneus", "Pneus para a Secretaria de Saúde"},
			{"Contratação de empresa visando a dedetização da Secretaria de Obras", "Dedetização"},
			{"Peças destinadas ao trator", "Peças para trator"},
		},
		false: {
			{"Materiais destinados à pintura de escolas", "Materiais destinados a curativos"},
			{"Peças destinadas ao trator", "Peças destinadas ao aparelho de raio X"},
			{"Material para a Secretaria de Obras", "Material para a Secretaria de Saúde"},
			{"Aquisição de gás para a Secretaria Municipal de Saúde", "Aquisição de TV para a Secretaria Municipal de Saúde"},
			{"Aquisição de gás para a rede de ensino", "Aquisição de TV para a rede de ensino"},
			{"Secretaria Municipal de Assistência Social - pneus", "Secretaria Municipal de Assistência Social - livros"},
			{"Empresa visando a dedetização da Secretaria de Assistência Social", "Empresa visando a pintura da Secretaria de Assistência Social"},
			{"Pneus da Sec. Mun. de Assistência Social", "Livros da Sec. Mun. de Assistência Social"},
			{"Pneus do Fundo de Assistência Social", "Livros do Fundo de Assistência Social"},
			{"Pneus para a Escola Santa Rita", "Livros para a Escola Santa Rita"},
			{"Pneus, Vila Exemplo", "Livros, Vila Exemplo"},
			{"Pneus da Escola Santa Rita", "Livros da Escola Santa Rita"},
			{"Pneus - Programa Vida Nova", "Livros - Programa Vida Nova"},
			{"Para atender a Escola Santa Rita: pneus", "Para atender a Escola Santa Rita: livros"},
			{"Materiais para a Escola Santa Rita", "Equipamentos para a Escola Santa Rita"},
			{"Dedetização na Unidade Básica de Saúde Central", "Pintura na Unidade Básica de Saúde Central"},
			{"Veículos para a frota", "Combustível para os veículos da frota"},
			{"Empresa idônea para fornecer pneus", "Empresa idônea para dedetização"},
			{"[PORTAL INVENTADO] - Escolha da proposta mais vantajosa para pneus", "[PORTAL INVENTADO] - Escolha da proposta mais vantajosa para livros"},
			{"Locação de tendas para a festa junina", "Locação de ônibus para a festa junina"},
			{"Kit de robótica para os alunos da rede de ensino", "Kit de higiene para os alunos da rede de ensino"},
			{"Gêneros para a merenda escolar", "Equipamentos para a merenda escolar"},
			{"CRAS Vila Nova: pneus", "CRAS Vila Nova: livros"},
			{"Registro de preços para aquisição de açúcar", "Registro de preços para controle de pragas"},
			{"O termo tem como objetivo a contratação de empresa para pintura", "O termo tem como objetivo a contratação de empresa para dedetização"},
			{"Manutenção preventiva e corretiva de fogões", "Manutenção corretiva e preventiva de elevadores"},
			{"", ""},
		},
	} {
		for _, pair := range pairs {
			alike := objectOf(pair[0], "Vila Exemplo").alike(objectOf(pair[1], "Vila Exemplo"))
			WantEqual(t, []any{pair, alike}, []any{pair, want})
		}
	}
}
