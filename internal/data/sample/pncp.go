package sample

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
)

// Body is an invented public buyer. Sphere is M, E, F or N.
type Body struct {
	CNPJ               brazil.CNPJ
	Name, Sphere       string
	Town, UF, TownCode string
	IsCityHall         bool
}

// Contract is an invented one. Published defaults to Signed, Type to 1, and GlobalValue to Value.
type Contract struct {
	Buyer          Body
	Sequence, Type int
	Purchase       string
	// Supplier is a CNPJ, a CPF, or a foreigner's id.
	Supplier, Name     string
	Signed, Published  brazil.Date
	Value, GlobalValue float64
	Number, Object     string
	IsIncome           bool
}

// Purchase is an invented one. Each of its Winners has an item. Method defaults to a waiver.
type Purchase struct {
	Buyer                   Body
	Sequence, Method, Basis int
	Published               brazil.Date
	Awarded                 float64
	Object                  string
	IsRevoked               bool
	IsPriceRegister         bool
	Winners                 []Contract
}

// ID returns the contract's on PNCP.
func (c Contract) ID() string {
	return fmt.Sprintf("%s-2-%06d/%.4s", c.Buyer.CNPJ, c.Sequence, cmp.Or(c.Published, c.Signed))
}

// ID returns the purchase's on PNCP.
func (p Purchase) ID() string {
	return fmt.Sprintf("%s-1-%06d/%.4s", p.Buyer.CNPJ, p.Sequence, p.Published)
}

// PNCP answers as PNCP and the Treasury's list of towns do.
type PNCP struct {
	Bodies    []Body
	Contracts []Contract
	Purchases []Purchase
	// Shuffle, if set, reorders a list before each page is cut from it, as PNCP does. It has the signature of rand.Shuffle.
	Shuffle func(count int, swap func(i, j int))
}

type object = map[string]any

var purchasePath = regexp.MustCompile(`/orgaos/(\w+)/compras/(\d+)/(\d+)(/itens(?:/(\d+)/resultados)?)?$`)

// Answer returns the status and the body of the reply to an address.
func (p *PNCP) Answer(address *url.URL) (status int, body []byte) {
	var reply any
	query := address.Query()
	switch parts := purchasePath.FindStringSubmatch(address.Path); {
	case strings.HasSuffix(address.Path, "/entes"):
		status, reply = http.StatusOK, p.towns()
	case strings.HasSuffix(address.Path, "/contratos"):
		status, reply = paged(p, query, p.Contracts, 500, Contract.wire, func(c Contract) (brazil.Date, bool) {
			return cmp.Or(c.Published, c.Signed), string(c.Buyer.CNPJ) == query.Get("cnpjOrgao")
		})
	case strings.HasSuffix(address.Path, "/publicacao"):
		status, reply = paged(p, query, p.Purchases, 50, Purchase.wire, func(one Purchase) (brazil.Date, bool) {
			isAsked := string(one.Buyer.CNPJ) == query.Get("cnpj") || one.Buyer.TownCode == query.Get("codigoMunicipioIbge")
			return one.Published, isAsked && strconv.Itoa(cmp.Or(one.Method, 8)) == query.Get("codigoModalidadeContratacao")
		})
	case parts != nil:
		status, reply = p.aboutPurchase(parts, query)
	default:
		status = http.StatusNotFound
	}
	if reply != nil {
		body, _ = json.Marshal(reply) // It holds only plain values.
	}
	return status, body
}

// Do answers in the process itself, for the demo.
func (p *PNCP) Do(_ context.Context, request httpclient.Request) (*httpclient.Response, error) {
	address, err := url.Parse(request.URL)
	if err != nil {
		return nil, err
	}
	response := &httpclient.Response{URL: request.URL}
	response.Status, response.Body = p.Answer(address)
	return response, request.Read(response)
}

// paged refuses what PNCP does: a window of over a year, and a page that is too large.
func paged[T any](p *PNCP, query url.Values, all []T, largest int, wire func(T) object, match func(T) (brazil.Date, bool)) (int, any) {
	from, to := brazil.ParseDate(query.Get("dataInicial")), brazil.ParseDate(query.Get("dataFinal"))
	number, _ := strconv.Atoi(query.Get("pagina"))
	size, _ := strconv.Atoi(query.Get("tamanhoPagina"))
	switch {
	case from == "" || to < from || to > from.AddDays(365):
		return http.StatusUnprocessableEntity, object{"message": "Período inválido."}
	case number < 1 || size < 1 || size > largest:
		return http.StatusBadRequest, object{"message": "Página inválida."}
	}
	rows := slices.DeleteFunc(slices.Clone(all), func(row T) bool {
		day, matches := match(row)
		return !matches || day < from || day > to
	})
	if (number-1)*size >= len(rows) {
		return http.StatusNoContent, nil
	}
	if p.Shuffle != nil {
		p.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	}
	var data []object
	for _, row := range rows[(number-1)*size : min(number*size, len(rows))] {
		data = append(data, wire(row))
	}
	return http.StatusOK, object{"data": data, "totalRegistros": len(rows), "totalPaginas": (len(rows) + size - 1) / size, "numeroPagina": number}
}

func (p *PNCP) aboutPurchase(parts []string, query url.Values) (int, any) {
	id := fmt.Sprintf("%s-1-%06s/%s", parts[1], parts[3], parts[2])
	i := slices.IndexFunc(p.Purchases, func(one Purchase) bool { return one.ID() == id })
	if i < 0 {
		return http.StatusNotFound, object{"message": "Compra não encontrada."}
	}
	purchase := p.Purchases[i]
	if item, err := strconv.Atoi(parts[5]); err == nil && item < len(purchase.Winners) {
		won := purchase.Winners[item]
		result := won.supplier()
		result["valorTotalHomologado"], result["dataResultado"], result["situacaoCompraItemResultadoId"] = won.Value, won.Signed, 1
		return http.StatusOK, []object{result}
	}
	if parts[4] == "" {
		return http.StatusOK, purchase.wire()
	}
	items := []object{}
	for item := range purchase.Winners {
		if query.Get("pagina") == "1" {
			items = append(items, object{"numeroItem": item, "temResultado": true})
		}
	}
	return http.StatusOK, items
}

func (p *PNCP) towns() object {
	items := []object{{"cod_ibge": 35, "ente": "São Paulo", "uf": "BR", "esfera": "E"}}
	for _, body := range p.Bodies {
		if body.IsCityHall {
			code, _ := strconv.Atoi(body.TownCode)
			items = append(items, object{"cod_ibge": code, "ente": body.Town, "uf": body.UF, "esfera": "M", "cnpj": body.CNPJ, "populacao": 48_000})
		}
	}
	return object{"items": items, "hasMore": false}
}

func (b Body) addTo(row object) object {
	row["orgaoEntidade"] = object{"cnpj": b.CNPJ, "razaoSocial": b.Name, "esferaId": b.Sphere}
	row["unidadeOrgao"] = object{"codigoUnidade": "1", "municipioNome": b.Town, "ufSigla": b.UF, "codigoIbge": b.TownCode}
	return row
}

func (c Contract) supplier() object {
	kind := cmp.Or(map[int]string{len("00000000000"): "PF", len("00000000000000"): "PJ"}[len(c.Supplier)], "PE")
	return object{"tipoPessoa": kind, "niFornecedor": c.Supplier, "nomeRazaoSocialFornecedor": c.Name}
}

func (c Contract) wire() object {
	row := c.Buyer.addTo(c.supplier())
	row["numeroControlePNCP"], row["numeroControlePncpCompra"] = c.ID(), c.Purchase
	row["numeroContratoEmpenho"], row["objetoContrato"] = cmp.Or(c.Number, strconv.Itoa(c.Sequence)), c.Object
	row["dataAssinatura"], row["tipoContrato"], row["receita"] = c.Signed, object{"id": cmp.Or(c.Type, 1)}, c.IsIncome
	row["valorInicial"], row["valorGlobal"] = c.Value, cmp.Or(c.GlobalValue, c.Value)
	return row
}

func (p Purchase) wire() object {
	situation := 1
	if p.IsRevoked {
		situation = 2
	}
	return p.Buyer.addTo(object{
		"numeroControlePNCP": p.ID(), "dataPublicacaoPncp": p.Published + "T09:00:00", "amparoLegal": object{"codigo": p.Basis}, "objetoCompra": p.Object,
		"valorTotalHomologado": p.Awarded, "situacaoCompraId": situation, "srp": p.IsPriceRegister,
	})
}
