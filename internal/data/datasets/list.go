package datasets

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/download"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

// List is a list as it was when it was opened. Later updates do not change it, and it is safe
// for concurrent use.
type List struct {
	// Edition is the newest, and is empty when the list could not be had.
	Edition store.Edition
	// AsOf is the day up to which that edition is known to be current.
	AsOf brazil.Date
	// Stale is set when the list was due for a refresh that did not come.
	Stale bool
	// Gaps say why a search of the list cannot clear anybody.
	Gaps []casefile.Gap
	// Warning is about data that is ageing, and is not yet a gap.
	Warning string

	source *source.Source
	blocks *blockCache
	// searched are the newest edition and, while that is doubtful, the fuller ones.
	searched []store.Edition
}

// Searchable reports whether there is any edition to search.
func (l *List) Searchable() bool { return len(l.searched) > 0 }

// HasDamagedRows reports whether any row may be filed under source.DamagedKey.
func (l *List) HasDamagedRows() bool { return l.Edition.Matchable < l.Edition.Rows }

// Outdated reports whether the list is missing, or too old to rely on.
func (l *List) Outdated() bool {
	return !l.Searchable() || slices.ContainsFunc(l.Gaps, func(gap casefile.Gap) bool { return gap.Code == casefile.GapOldData })
}

// Origin is that of any answer from the list.
func (l *List) Origin() casefile.Provenance {
	return casefile.Provenance{
		Source: l.source.Publishers[0].Name, FetchedAt: l.Edition.FetchedAt, DataDate: string(l.Edition.DataDate), Stale: l.Stale,
	}
}

// Records returns the list's records on the party with that key. One that only a fuller, older
// edition has is merely probable, since it may also have been withdrawn.
func (l *List) Records(ctx context.Context, party string) ([]casefile.Record, error) {
	var records []casefile.Record
	for place, edition := range l.searched {
		found, err := l.blocks.records(ctx, edition, party)
		if err != nil {
			return nil, err
		}
		switch {
		case place == 0:
			records = slices.Clone(found)
		case l.source.Reconcile != nil:
			fromNewer, fromOlder := l.source.Reconcile(records, found)
			// A part of an older edition's sum may be in the newer one too, so it is not called absent.
			reason := "O valor é o da edição de " + edition.DataDate.Formatted() + ", porque a mais nova é duvidosa e pode ter perdido dívidas."
			records = slices.Concat(fromNewer, doubted(fromOlder, reason))
		default:
			reason := "Consta da edição de " + edition.DataDate.Formatted() + ", e não da mais nova, que é duvidosa."
			records = append(records, doubted(missingFrom(records, found), reason)...)
		}
	}
	return records, nil
}

func missingFrom(newer, older []casefile.Record) (missing []casefile.Record) {
	known := map[string]bool{}
	for _, record := range newer {
		known[source.Identity(record)+string(record.End)] = true
	}
	for _, record := range older {
		if !known[source.Identity(record)+string(record.End)] {
			missing = append(missing, record)
		}
	}
	return missing
}

func doubted(records []casefile.Record, reason string) (probable []casefile.Record) {
	for _, record := range records {
		record.Certainty = casefile.Probable
		record.Text = texts.Join(" ", reason, record.Text)
		probable = append(probable, record)
	}
	return probable
}

// MayName is a quick test that reads no record. It is wrong only about one party in millions,
// and then it says yes.
func (l *List) MayName(ctx context.Context, party string) (bool, error) {
	for _, edition := range l.searched {
		if numbers, err := l.blocks.blocksOf(ctx, edition, party); err != nil || len(numbers) > 0 {
			return true, err
		}
	}
	return false, nil
}

// assess decides what to search, and how far it can be trusted. failure is that of a refresh.
func (l *List) assess(editions []store.Edition, failure error, now time.Time) {
	if len(editions) == 0 {
		cause := explain(l.source, failure)
		l.addGap(cause.Code, cause.Text)
		return
	}
	l.Edition, l.searched = editions[0], editions[:1]
	l.AsOf = asOf(l.source, l.Edition)
	l.Stale = due(l.source, l.Edition, now)
	l.assessAge(failure, now)
	if l.Edition.Lacks != "" {
		l.addGap(casefile.GapMissingData, l.Edition.Lacks)
	}

	if doubtful(editions) {
		l.searched = editions
		fuller := fullest(editions)
		l.addGap(casefile.GapDoubtfulEdition, fmt.Sprintf(
			"A edição de %s tem %d linhas utilizáveis, contra %d na de %s, e pode estar cortada. As duas foram consultadas, mas um registro novo pode faltar. "+
				"Um download em outro dia resolve a dúvida; se o tamanho está certo, use `mcp-dadosbr lists update --force`.",
			l.Edition.DataDate.Formatted(), l.Edition.Matchable, fuller.Matchable, fuller.DataDate.Formatted()))
	} else if manyUnmatchable(l.source, l.Edition) {
		l.addGap(casefile.GapDoubtfulEdition, fmt.Sprintf(
			"%d das %d linhas da lista não têm um CNPJ, ou um CPF e um nome, legíveis, e podem ser de qualquer um.", l.Edition.Rows-l.Edition.Matchable, l.Edition.Rows))
	}
}

func (l *List) assessAge(failure error, now time.Time) {
	var cause string
	if failure != nil && l.Stale {
		cause = explain(l.source, failure).Text
	}
	cadence := l.source.Bulk.Cadence
	outdated := "a cópia consultada é de " + l.AsOf.Formatted() + " e está desatualizada; o que foi publicado depois não aparece."
	switch {
	case inFuture(l.AsOf, now):
		l.addGap(casefile.GapOldData, texts.Join(" ", "A cópia consultada foi guardada com o relógio adiantado, e não se sabe a idade dela.", cause))
	case olderThan(cadence.GapAfterDays, l.AsOf, now):
		l.addGap(casefile.GapOldData, texts.Join(" ", fmt.Sprintf("A lista tem mais de %d dias: %s", cadence.GapAfterDays, outdated), cause))
	}
	if !inFuture(l.AsOf, now) && (l.Stale || olderThan(cadence.WarnAfterDays, l.AsOf, now)) {
		l.Warning = l.source.Title + ": " + outdated
		if !l.Outdated() {
			l.Warning = texts.Join(" ", l.Warning, cause)
		}
	}
}

func (l *List) addGap(code casefile.GapCode, text string) {
	l.Gaps = append(l.Gaps, casefile.Gap{Code: code, Text: text})
}

// ErrStore is the gap of a list whose stored edition cannot be read.
var ErrStore = source.Failure{
	Code: casefile.GapUnavailable,
	Text: "O armazenamento em que ficam as listas não pôde ser usado; tente de novo, ou use `mcp-dadosbr lists update`.",
}

// explain words a failed download for analysts, with the way to get the list by hand.
func explain(list *source.Source, err error) source.Failure {
	if loading, ok := errors.AsType[stillLoading](err); ok {
		return source.Failure{Code: casefile.GapLoading, Text: fmt.Sprintf("A lista ainda está sendo baixada: %s. O download segue enquanto "+
			"o servidor estiver aberto; tente de novo mais tarde, ou use `mcp-dadosbr lists update %s`.", loading.progress, list.ID)}
	}
	failure := source.Explain(err)
	switch {
	case errors.As(err, new(download.DiskError)):
		return source.Failure{Code: casefile.GapUnavailable, Text: "Falta espaço em disco, ou ele falhou; `mcp-dadosbr lists update " + list.ID + "` mostra a causa."}
	case errors.As(err, new(storeFailure)), casefile.CodeOf(err) == casefile.Unavailable:
		return ErrStore
	case errors.As(err, new(badFile)), httpclient.KindOf(err) == httpclient.BadReply:
		failure.Code = casefile.GapUnreadable
		failure.Text = "A fonte enviou um arquivo vazio, danificado, antigo ou de formato desconhecido; `mcp-dadosbr lists update` mostra a causa."
	}
	failure.Text += " Baixe a lista em " + list.Bulk.DownloadPage() + " com um navegador e use `mcp-dadosbr lists import`."
	return failure
}
