package dossier

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
)

// Filed is a dossier as it is kept in evidence. It is stored as JSON, to which fields are only ever added.
type Filed struct {
	casefile.Dossier
	// Covered names the sources and the facts that were had in full.
	Covered []string `json:"covered,omitempty"`
	// Limits are the items of NotCovered that do not follow from which checks ran.
	Limits []string `json:"limits,omitempty"`

	// needs has, by the key of each flag, what a later dossier must cover in order to drop it.
	needs map[string][]string
}

// File returns a result as a dossier with some more warnings, having kept it as evidence. From that, a case knows what has been done.
func (b *Batch) File(ctx context.Context, result *Result, warnings ...string) casefile.Dossier {
	dossier := result.dossier()
	dossier.NotCovered = b.NotCovered()
	dossier.GeneratedAt = b.Now().UTC().Truncate(time.Millisecond)
	dossier.Warn(warnings...)

	parts := []string{dossier.Company.Evidence, result.facts.HeadOffice.Evidence, result.buyerEvidence}
	for _, check := range dossier.Checks {
		parts = append(parts, check.Evidence)
	}
	for _, flag := range dossier.Flags {
		parts = append(parts, flag.Evidence...)
	}
	for _, owner := range result.tree.Records {
		parts = append(parts, owner.Evidence)
	}
	slices.Sort(parts[len(parts)-len(result.tree.Records):])
	filed := Filed{Dossier: dossier, Covered: result.covered(), Limits: b.limits()}
	if filed.Company.SoleTrader() {
		filed.Company.Company = filed.Company.WithoutContacts()
	}
	evidence := casefile.Evidence{Kind: casefile.KindDossier, Subject: dossier.Company.CNPJ, FetchedAt: dossier.GeneratedAt, Parts: texts.Distinct(parts...)}
	dossier.Evidence = b.Keeper.Keep(ctx, evidence, filed)
	if dossier.Evidence == "" {
		dossier.Warn("Nada foi salvo: o armazenamento não aceita gravação, então este dossiê não tem identificador de evidência.")
	}
	return dossier
}

// ReadFiled returns the dossier that a piece of evidence holds, whichever release kept it.
func ReadFiled(evidence casefile.Evidence) (Filed, error) {
	var filed Filed
	if err := json.Unmarshal(evidence.Answer, &filed); err != nil {
		return Filed{}, err
	}
	filed.Evidence = evidence.ID
	if filed.Gaps == nil {
		filed.upgrade()
	}
	filed.needs = map[string][]string{}
	for _, flag := range filed.Flags {
		filed.needs[flagKey(flag)] = needsOf(flag, &filed.Dossier)
	}
	return filed, nil
}

// flagKey tells the flags of one dossier apart. One that was kept before there were ids has only its text.
func flagKey(flag casefile.Flag) string { return cmp.Or(flag.ID, flag.Text) }

// Needs names the sources and facts that one of the dossier's flags rests on.
func (f Filed) Needs(flag casefile.Flag) []string { return f.needs[flagKey(flag)] }

// upgrade completes a dossier that was kept before there were gaps. It does not say what it
// covered, so it is taken to cover only its own checks and record.
func (f *Filed) upgrade() {
	subject := casefile.Party{Name: f.Company.RazaoSocial, CNPJ: f.Company.CNPJ}
	f.Gaps, f.Limits = []casefile.Gap{}, []string{successorsTopic + ", no todo ou em parte"}
	f.Covered = []string{rules.FactCompany, rules.FactHeadOffice, rules.FactPartners}
	for _, check := range f.Checks {
		if !check.Open() {
			f.Covered = append(f.Covered, check.Check)
			continue
		}
		f.Gaps = append(f.Gaps, casefile.Gap{Code: casefile.GapUnspecified, Check: check.Check, Party: subject, Text: check.Reason})
		f.Covered = slices.DeleteFunc(f.Covered, func(name string) bool { return name == check.Check })
	}
}

// needsOf returns the facts that a flag's rule needs, and the sources whose answers it cites.
func needsOf(flag casefile.Flag, dossier *casefile.Dossier) []string {
	rule, known := rules.Find(flag.Rule)
	if !known {
		// A rule of a later release is never evaluated here, so its flag stays.
		return []string{flag.Rule}
	}
	needs := append(slices.Clone(rule.Needs), flag.Check)
	// A list's flag about somebody else rests on the tree of owners, as far up as they stand.
	aboutOwner := flag.Check != "" && flag.Party.Key() != dossier.Company.CNPJ.Root()
	if aboutOwner {
		needs = append(needs, rules.FactCompany, rules.FactPartners)
	}
	if aboutOwner && len(flag.Path) > 1 {
		needs = append(needs, rules.FactOwners)
	}
	for _, check := range dossier.Checks {
		if slices.Contains(flag.Evidence, check.Evidence) {
			needs = append(needs, check.Check)
		}
	}
	return texts.Distinct(needs...)
}

// forgetful keeps nothing, so that a probe or a long screening does not pass for an inquiry into each company.
type forgetful struct{}

func (forgetful) Keep(context.Context, casefile.Evidence, any) string { return "" }
