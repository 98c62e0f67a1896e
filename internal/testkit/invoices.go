package testkit

import (
	"cmp"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

// Sale is an invented invoice. Issuer and Customer are a CNPJ or a CPF, without marks.
type Sale struct {
	Number           int
	Issuer, Name     string
	Customer         string
	Day              brazil.Date
	Value            string
	IsTest           bool
	IsEntry          bool
	IsReturn         bool
	NeverAuthorised  bool
	IssuedByCustomer bool
}

// Key returns the access key of the invoice as an NF-e.
func (i Sale) Key() string {
	series := 1
	if len(i.Issuer) == 11 {
		series = 920
	}
	body := fmt.Sprintf("35%s%014s55%03d%09d112345678", i.month(), i.Issuer, series, i.Number)
	sum, weight := 0, 2
	for place := len(body) - 1; place >= 0; place-- {
		sum += int(body[place]-'0') * weight
		if weight++; weight > 9 {
			weight = 2
		}
	}
	if sum%11 < 2 {
		return body + "0"
	}
	return fmt.Sprint(body, 11-sum%11)
}

// ServiceKey returns its access key as a national NFS-e.
func (i Sale) ServiceKey() string {
	return fmt.Sprintf("355030812%014s%013d%s1234567890", i.Issuer, i.Number, i.month())
}

func (i Sale) month() string { return string(i.Day[2:4] + i.Day[5:7]) }

// code returns that of a special case, and otherwise the usual 1.
func code(applies bool, special int) int {
	if applies {
		return special
	}
	return 1
}

func partyXML(document, name string) string {
	tag := "CNPJ"
	if len(document) == 11 {
		tag = "CPF"
	}
	return fmt.Sprintf("<%s>%s</%[1]s><xNome>%[3]s</xNome>", tag, document, html.EscapeString(name))
}

func (i Sale) customerXML() string {
	return partyXML(cmp.Or(i.Customer, string(brazil.UsualHeadOffice(Bystander))), "CLIENTE INVENTADO")
}

const (
	goodsXML = `<det nItem="1"><prod><cProd>0001</cProd><cEAN>SEM GTIN</cEAN><xProd>PRODUTO INVENTADO PARA TESTE</xProd><NCM>19059090</NCM>` +
		`<CFOP>5102</CFOP><uCom>UN</uCom><qCom>1.0000</qCom><vUnCom>1.00</vUnCom><vProd>1.00</vProd><cEANTrib>SEM GTIN</cEANTrib><uTrib>UN</uTrib>` +
		`<qTrib>1.0000</qTrib><vUnTrib>1.00</vUnTrib><indTot>1</indTot></prod><imposto><ICMS><ICMS00><orig>0</orig><CST>00</CST><modBC>3</modBC>` +
		`<vBC>1.00</vBC><pICMS>18.00</pICMS><vICMS>0.18</vICMS></ICMS00></ICMS><PIS><PISAliq><CST>01</CST><vBC>1.00</vBC><pPIS>1.65</pPIS>` +
		`<vPIS>0.02</vPIS></PISAliq></PIS><COFINS><COFINSAliq><CST>01</CST><vBC>1.00</vBC><pCOFINS>7.60</pCOFINS><vCOFINS>0.08</vCOFINS>` +
		`</COFINSAliq></COFINS></imposto></det>`
	addressXML = `<xLgr>RUA DAS AMOSTRAS</xLgr><nro>10</nro><xBairro>CENTRO</xBairro><cMun>3550308</cMun><xMun>SAO PAULO</xMun><UF>SP</UF><CEP>01001000</CEP>`
)

// Goods writes the invoice as an NF-e of a real one's size, about 7 kB, with three items, a carrier and a signature.
func (i Sale) Goods() string {
	note := fmt.Sprintf(`<NFe xmlns="http://www.portalfiscal.inf.br/nfe"><infNFe versao="4.00" Id="NFe%s"><ide><cUF>35</cUF><mod>55</mod>`+
		`<dhEmi>%sT23:30:00-03:00</dhEmi><tpNF>%d</tpNF><tpAmb>%d</tpAmb><finNFe>%d</finNFe></ide>`,
		i.Key(), i.Day, code(i.IsEntry, 0), code(i.IsTest, 2), code(i.IsReturn, 4)) +
		"<emit>" + partyXML(i.Issuer, i.Name) + "<enderEmit>" + addressXML + "</enderEmit></emit>" +
		"<dest>" + i.customerXML() + "<enderDest>" + addressXML + "</enderDest></dest>" + strings.Repeat(goodsXML, 3) +
		"<total><ICMSTot><vProd>3.00</vProd><vNF>" + i.Value + "</vNF></ICMSTot></total>" +
		"<transp><transporta>" + partyXML(string(brazil.UsualHeadOffice("55444333")), "TRANSPORTADORA INVENTADA") + "</transporta></transp></infNFe>" +
		`<Signature xmlns="http://www.w3.org/2000/09/xmldsig#"><SignatureValue>` + strings.Repeat("QUJD", 86) + "</SignatureValue>" +
		"<KeyInfo><X509Data><X509Certificate>" + strings.Repeat("QUJD", 660) + "</X509Certificate></X509Data></KeyInfo></Signature></NFe>"
	const declaration = `<?xml version="1.0" encoding="UTF-8"?>`
	if i.NeverAuthorised {
		return declaration + note
	}
	return declaration + `<nfeProc xmlns="http://www.portalfiscal.inf.br/nfe" versao="4.00">` + note +
		"<protNFe><infProt><chNFe>" + i.Key() + "</chNFe><nProt>135000000000001</nProt><cStat>100</cStat></infProt></protNFe></nfeProc>"
}

// Service writes it as a national NFS-e, whose net value differs from the gross one.
func (i Sale) Service() string {
	issuer := partyXML(i.Issuer, i.Name)
	if i.IssuedByCustomer {
		issuer = i.customerXML()
	}
	return fmt.Sprintf(`<NFSe xmlns="http://www.sped.fazenda.gov.br/nfse"><infNFSe Id="NFS%s"><cStat>100</cStat><emit>%s</emit>`+
		`<valores><vLiq>0.01</vLiq></valores><DPS><infDPS><tpAmb>%d</tpAmb><dhEmi>%sT09:00:00-03:00</dhEmi><dCompet>2001-01-01</dCompet>`+
		`<tpEmit>%d</tpEmit><prest>%s</prest><toma>%s</toma><valores><vServPrest><vServ>%s</vServ></vServPrest></valores></infDPS></DPS></infNFSe></NFSe>`,
		i.ServiceKey(), issuer, code(i.IsTest, 2), i.Day, code(i.IssuedByCustomer, 2), partyXML(i.Issuer, i.Name), i.customerXML(), i.Value)
}

// Event writes an event of the NF-e, such as 110111 to cancel it, with the tax office's answer, such as 135 to register it.
func (i Sale) Event(kind, answer int) string {
	about := fmt.Sprintf("<tpAmb>1</tpAmb><chNFe>%s</chNFe><tpEvento>%d</tpEvento>", i.Key(), kind)
	return fmt.Sprintf(`<procEventoNFe xmlns="http://www.portalfiscal.inf.br/nfe"><evento><infEvento>%s</infEvento></evento>`+
		`<retEvento><infEvento><cStat>%d</cStat>%[1]s</infEvento></retEvento></procEventoNFe>`, about, answer)
}

// WriteFolder writes pairs of a path and its content into a new folder of that name.
func WriteFolder(t testing.TB, name string, members ...string) string {
	t.Helper()
	folder := filepath.Join(t.TempDir(), name)
	for i := 0; i < len(members); i += 2 {
		file := filepath.Join(folder, members[i])
		WantEqual(t, os.MkdirAll(filepath.Dir(file), 0o700), nil)
		WantEqual(t, os.WriteFile(file, []byte(members[i+1]), 0o600), nil)
	}
	return folder
}
