package procurement

import (
	"regexp"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

// boilerplate is what the object of any purchase may say, in the singular.
var boilerplate = strings.Fields(`AQUISICAO CONTRATACAO COMPRA EMPRESA ESPECIALIZADA PRESTACAO SERVICO FORNECIMENTO EXECUCAO REALIZACAO
	PARA PELA PELO SOBRE JUNTO ESTE ESTA DESTE DESTA NESTE ATRAVE CONFORME DURANTE VISANDO REFERENTE DESTINADO DESTINADA ATENDER ATENDIMENTO
	MUNICIPAL MUNICIPIO PREFEITURA CAMARA PUBLICO PUBLICA ESTADO PESSOA JURIDICA FISICA
	NECESSIDADE DEMANDA DISPENSA LICITACAO PROCESSO OBJETO PRESENTE TERMO REFERENCIA ANEXO EDITAL AVISO DIRETA ESPECIFICACAO CONDICAO QUANTIDADE
	EXIGENCIA ESTABELECIDA CONSTANTE DIVERSO DIVERSA SEREM UTILIZADO UTILIZADA EVENTUAL FUTURA EXERCICIO PERIODO MESE ITEN
	DE DA DO EM NA NO AO UM UMA COM POR QUE PRA LEI ART`)

// object is the distinctive words of what was bought, sorted. PNCP's catalogue codes are almost always empty, so its text is all there is.
type object []string

var (
	// vagueWords name no thing by themselves.
	vagueWords = strings.Fields("MATERIAL PECA EQUIPAMENTO PRODUTO INSUMO ARTIGO GENERO MANUTENCAO LOCACAO OBRA")
	// departmentWords begin the name of a department, and purposeWords say for what or for whom a thing is.
	departmentWords = strings.Fields("SECRETARIA SEC SECR FUNDO DEPARTAMENTO DEPTO DIRETORIA COORDENADORIA SETOR")
	purposeWords    = strings.Fields("PARA PRA ATENDER ATENDIMENTO VISANDO DESTINADO DESTINADA")
	// clauseBreak is not a comma, which departments have in their names.
	clauseBreak = regexp.MustCompile(`\s\p{Pd}|\p{Pd}\s|[:;]`)
)

// objectOf leaves out the department, and all that follows once the text turns from the thing to its purpose, since
// unrelated things are bought for one place. It also leaves out the words of the buyer's name and town.
func objectOf(text string, buyerWords ...string) object {
	const shortest = 4
	var ignored, words []string
	for word := range strings.FieldsSeq(brazil.Fold(strings.Join(buyerWords, " "))) {
		ignored = append(ignored, singular(word))
	}
	namesAThing := false
clauses:
	for _, clause := range clauseBreak.Split(text, -1) {
		for typed := range strings.FieldsSeq(brazil.Fold(clause)) {
			word := singular(typed)
			isDepartment := slices.Contains(departmentWords, word)
			switch {
			case namesAThing && (isDepartment || slices.Contains(purposeWords, word)):
				break clauses
			case isDepartment:
				continue clauses
			case saysNothing(word) || slices.Contains(ignored, word):
				continue
			}
			// A short word such as "gás" names a thing, but too many are abbreviations for them to be compared.
			namesAThing = namesAThing || !slices.Contains(vagueWords, word)
			if len(typed) >= shortest {
				words = append(words, word)
			}
		}
	}
	if !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(vagueWords, word) }) {
		return nil
	}
	slices.Sort(words)
	return slices.Compact(words)
}

func saysNothing(word string) bool {
	return len(word) < 2 || brazil.Digits(word) != "" || slices.Contains(boilerplate, word)
}

// singular is right for the common endings, and is otherwise only the same for both forms.
func singular(word string) string {
	for plural, one := range map[string]string{"OES": "AO", "AIS": "AL", "EIS": "EL"} {
		if stem, isPlural := strings.CutSuffix(word, plural); isPlural {
			return stem + one
		}
	}
	return strings.TrimSuffix(word, "S")
}

// alike holds for two objects that share at least two words, and half of the shorter one's, and for two that are the same word.
func (o object) alike(other object) bool {
	shared := 0
	for _, word := range o {
		if _, found := slices.BinarySearch(other, word); found {
			shared++
		}
	}
	return (shared >= 2 && 2*shared >= min(len(o), len(other))) || (shared == 1 && len(o)+len(other) == 2)
}
