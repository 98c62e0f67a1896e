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
	SECRETARIA MUNICIPAL MUNICIPIO PREFEITURA FUNDO CAMARA DEPARTAMENTO SETOR PUBLICO PUBLICA ESTADO PESSOA JURIDICA FISICA
	NECESSIDADE DEMANDA DISPENSA LICITACAO PROCESSO OBJETO PRESENTE TERMO REFERENCIA ANEXO EDITAL AVISO DIRETA ESPECIFICACAO CONDICAO QUANTIDADE
	EXIGENCIA ESTABELECIDA CONSTANTE DIVERSO DIVERSA SEREM UTILIZADO UTILIZADA EVENTUAL FUTURA EXERCICIO PERIODO MESE ITEN`)

// object is the distinctive words of what was bought, sorted. PNCP's catalogue codes are almost always empty, so its text is all there is.
type object []string

// forWhom is the end of a folded object, from where it names the department and no longer the thing.
var forWhom = regexp.MustCompile(`\b(PARA ATEND|EM ATENDIMENTO|VISANDO|DESTINAD|SECRETARIA|FUNDO MUNICIPAL|DEPARTAMENTO).*`)

// objectOf also leaves out the words of the buyer's name and town, which many of its objects repeat.
func objectOf(text string, buyerWords ...string) object {
	ignored := singularWords(brazil.Fold(strings.Join(buyerWords, " ")))
	isCommon := func(word string) bool { return slices.Contains(boilerplate, word) || slices.Contains(ignored, word) }
	folded := brazil.Fold(text)
	words := slices.DeleteFunc(singularWords(forWhom.ReplaceAllString(folded, "")), isCommon)
	if len(words) == 0 {
		words = slices.DeleteFunc(singularWords(folded), isCommon)
	}
	slices.Sort(words)
	return slices.Compact(words)
}

func singularWords(folded string) (words []string) {
	const shortest = 4
	for word := range strings.FieldsSeq(folded) {
		if len(word) >= shortest && brazil.Digits(word) == "" {
			words = append(words, singular(word))
		}
	}
	return words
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
