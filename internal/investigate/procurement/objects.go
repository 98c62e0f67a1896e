package procurement

import (
	"regexp"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

// boilerplate is what the object of any purchase may say, as singular gives it.
var boilerplate = strings.Fields(`AQUISICAO CONTRATACAO COMPRA EMPRESA ESPECIALIZADA PRESTACAO SERVICO FORNECIMENTO EXECUCAO REALIZACAO
	PARA PELA PELO SOBRE JUNTO ESTE ESTA DESTE DESTA NESTE ATRAVE CONFORME DURANTE VISANDO REFERENTE DESTINADO DESTINADA ATENDER ATENDIMENTO
	MUNICIPAL MUNICIPIO PREFEITURA CAMARA PUBLICO PUBLICA ESTADO PESSOA JURIDICA FISICA
	NECESSIDADE DEMANDA DISPENSA LICITACAO PROCESSO OBJETO PRESENTE TERMO REFERENCIA ANEXO EDITAL AVISO DIRETA ESPECIFICACAO CONDICAO QUANTIDADE
	EXIGENCIA ESTABELECIDA CONSTANTE DIVERSO DIVERSA SEREM UTILIZADO UTILIZADA EVENTUAL FUTURA EXERCICIO PERIODO MESE ITEN
	RAMO QUALIFICADA EMERGENCIAL SOLICITACAO ESCOLHA PROPOSTA MAL VANTAJOSA TEM COMO OBJETIVO DEVIDAMENTE HABILITADA CARATER URGENCIA
	DESPESA REGISTRO PRECO PREVENTIVA CORRETIVA
	DE DA DO EM NA NO AO UM UMA COM POR QUE PRA LEI ART`)

var (
	// vagueWords name no thing by themselves.
	vagueWords = strings.Fields("MATERIAL PECA EQUIPAMENTO PRODUTO INSUMO ARTIGO GENERO MANUTENCAO REPARO OBRA")
	// placeWords begin the name of a department or a place, for which unrelated things are bought.
	placeWords = strings.Fields(`SECRETARIA SEC SECR FUNDO DEPARTAMENTO DEPTO DIRETORIA COORDENADORIA SETOR
		ESCOLA CRECHE HOSPITAL UNIDADE POSTO UBS CRAS CREAS`)
	// purposeWords lead to what a thing is for.
	purposeWords = strings.Fields("PARA PRA ATENDER ATENDIMENTO VISANDO DESTINADO DESTINADA")
	// clauseBreak is not a comma, which departments have in their names.
	clauseBreak = regexp.MustCompile(`\s\p{Pd}|\p{Pd}\s|[:;]`)
	// platformTag is as in "[PORTAL] - Pneus", which some bidding platforms put before every object.
	platformTag = regexp.MustCompile(`^\s*\[[^]]*]`)
)

// object is what was bought. PNCP's catalogue codes are almost always empty, so its text is all there is.
type object struct {
	// words are the distinctive ones.
	words []string
	// opening has those of them that come before any purpose.
	opening []string
	// thing is the first word that is not vague, since Portuguese names a thing before it says what for.
	thing string
}

// objectOf also leaves out the words of the buyer's name and town, which many of its objects repeat.
func objectOf(text string, buyerWords ...string) (o object) {
	// A shorter word, such as "gás", may be the thing, but too many are abbreviations for them to be counted.
	const shortest = 4
	var ignored []string
	for word := range strings.FieldsSeq(brazil.Fold(strings.Join(buyerWords, " "))) {
		ignored = append(ignored, singular(word))
	}
	inPurpose := false
	for _, typed := range withoutPlaces(text) {
		word := singular(typed)
		if (o.thing != "" || o.words != nil) && slices.Contains(purposeWords, word) {
			inPurpose = true
		}
		if saysNothing(word) || slices.Contains(ignored, word) {
			continue
		}
		if o.thing == "" && !slices.Contains(vagueWords, word) {
			o.thing = word
		}
		if len(typed) >= shortest && !slices.Contains(o.words, word) {
			o.words = append(o.words, word)
		}
		if !inPurpose {
			o.opening = o.words
		}
	}
	return o
}

// withoutPlaces returns a text's folded words, with each clause cut where it names a department or a place.
func withoutPlaces(text string) (words []string) {
	for _, clause := range clauseBreak.Split(platformTag.ReplaceAllString(text, ""), -1) {
		for word := range strings.FieldsSeq(brazil.Fold(clause)) {
			if slices.Contains(placeWords, word) || slices.Contains(placeWords, singular(word)) {
				break
			}
			words = append(words, word)
		}
	}
	return words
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

// alike compares the openings too, since unrelated things can have one purpose, and all the words, since they can have one opening.
func (o object) alike(other object) bool {
	if !o.names(other.thing) || !other.names(o.thing) {
		return false
	}
	oneOpeningHasTheOther := countShared(o.opening, other.opening) == min(len(o.opening), len(other.opening))
	return (oneOpeningHasTheOther || overlap(o.opening, other.opening)) && overlap(o.words, other.words)
}

// overlap holds for the same words, and for two lists that share two words and half of the shorter one's.
func overlap(a, b []string) bool {
	shared := countShared(a, b)
	return shared == max(len(a), len(b)) || (shared >= 2 && 2*shared >= min(len(a), len(b)))
}

func countShared(a, b []string) (shared int) {
	for _, word := range a {
		if slices.Contains(b, word) {
			shared++
		}
	}
	return shared
}

func (o object) names(thing string) bool {
	return thing != "" && (thing == o.thing || slices.Contains(o.words, thing))
}
