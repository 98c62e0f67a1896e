package procurement

import "cmp"

const (
	namesakeOwner = "Um homônimo, uma participação mínima ou um administrador contratado."
	disputedDebt  = "A dívida pode ter sido paga ou parcelada, estar em discussão, ou ser posterior ao contrato."
)

// innocentCauses are by rule, for analysts.
var innocentCauses = map[string]string{
	"signed_while_debarred": "Uma liminar, uma sanção registrada com atraso, ou um pedido feito sob um contrato mais antigo.",
	"linked_suppliers":      "Um grupo empresarial conhecido, que vende itens ou lotes diferentes.",
	"waiver_over_limit":     "Inciso citado por engano, valor de vários anos, agência executiva ou erro de digitação.",
	"split_purchases":       "Uma loja que vende coisas diversas, uma necessidade imprevista, publicação repetida, ou várias unidades sob um só código.",
	"concentration":         "Uma obra grande, ou um contrato de terceirização.",

	"not_active":                   "O CNPJ de uma filial fechada ou digitado errado, uma incorporação, ou uma baixa com data retroativa.",
	"grave_status_reason":          "A situação pode ter sido regularizada depois.",
	"special_situation":            "A recuperação judicial não impede de licitar.",
	"too_young":                    "Uma empresa nova de fato, ou um autônomo que acabou de se formalizar.",
	"recent_takeover":              "Venda, herança ou nova diretoria.",
	"thin_capital":                 "O capital é autodeclarado e costuma estar desatualizado; o contrato pode ser de vários anos.",
	"too_big_for_size":             "Nenhum benefício de pequena empresa foi usado, o valor é de vários anos, ou o porte mudou.",
	"small_with_corporate_partner": "O enquadramento está desatualizado.",
	"partner_age":                  "Herdeiros e fundadores.",
	"campaign_entity":              "Um CNPJ digitado errado.",
	"owner_not_visible":            "É o normal em sociedades anônimas e multinacionais.",

	"anticorruption_penalty": "Uma multa não impede de contratar.",
	"barred_nonprofit":       "O impedimento é para convênios federais, e não para vender.",
	"forced_labour":          "Constar da lista não é uma condenação.",
	"exposed_partner":        "Um homônimo, ou um agente público com empresa de família.",
	"irregular_accounts":     "O débito pode ter sido pago, ou ser de responsabilidade solidária.",
	"disqualified_partner":   "A inabilitação é da pessoa, e não alcança os negócios da empresa.",
	"ofac_listed":            "Uma exclusão recente da lista, ou um sócio minoritário.",
	"un_listed_name":         "Uma entidade de mesmo nome.",
	"environmental_embargo":  "Uma área já vendida, ou sem relação com a compra.",
	"central_bank_penalty":   "Uma declaração entregue com atraso, e há muito paga.",
	"sanctioned_partner":     namesakeOwner,
	"sanctioned_owner":       namesakeOwner,
	"possible_successor":     "Empresas irmãs, que já existiam lado a lado.",
	"recently_debarred":      "A sanção foi cumprida, e nada mais impede.",
	"federal_debt":           disputedDebt,
	"fgts_debt":              disputedDebt,
	"regular_debt":           "É comum em grandes contribuintes.",
	"co_debtor":              "Um mesmo grupo, uma incorporação ou um consórcio; costuma ser contestado.",
}

// InnocentCause returns a rule's usual one, in Portuguese, or a general one for a rule that is not above.
func InnocentCause(rule string) string {
	return cmp.Or(innocentCauses[rule], "Um registro desatualizado, ou sem relação com o contrato; confira na fonte.")
}
