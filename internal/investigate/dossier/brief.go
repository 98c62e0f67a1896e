package dossier

import (
	"fmt"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
)

const (
	recordsPerCheck = 5
	partnersShown   = 20
	shortFlagText   = 400
	// briefBytes leaves room in a reply for its envelope and for the warnings added here.
	briefBytes = toolkit.MaxReplyBytes - 2000
)

// Brief returns the dossier cut to fit a tool's reply, saying how to get the rest.
func Brief(dossier casefile.Dossier) casefile.Dossier {
	if total := len(dossier.Company.QSA); total > partnersShown {
		dossier.Company.QSA = dossier.Company.QSA[:partnersShown]
		dossier.Warn(fmt.Sprintf("company.qsa mostra %d de %d sócios, mas todos foram considerados; cnpj_lookup traz a lista inteira.", partnersShown, total))
	}

	dossier.Checks = slices.Clone(dossier.Checks)
	limitRecords(dossier.Checks, recordsPerCheck)
	for most := recordsPerCheck - 1; most >= 0 && toolkit.Size(dossier) > briefBytes; most-- {
		limitRecords(dossier.Checks, most)
	}
	if slices.ContainsFunc(dossier.Checks, func(check casefile.Check) bool { return check.NextCursor != "" }) {
		dossier.Warn("As verificações com nextCursor têm mais registros; cnpj_records traz os demais.")
	}

	if toolkit.Size(dossier) > briefBytes {
		dossier.Company.CNAEsSecundarios, dossier.Company.QSA = nil, nil
		dossier.Flags = slices.Clone(dossier.Flags)
		for i := range dossier.Flags {
			dossier.Flags[i].Text = brazil.Shorten(dossier.Flags[i].Text, shortFlagText)
		}
		dossier.Warn("Os alertas foram encurtados, e sócios e atividades omitidos, para caber na resposta; a evidência do dossiê tem tudo.")
	}
	return dossier
}

func limitRecords(checks []casefile.Check, most int) {
	for i := range checks {
		if check := &checks[i]; len(check.Records) > most {
			check.Records, check.NextCursor = check.Records[:most], cursorAt(0, most)
		}
	}
}
