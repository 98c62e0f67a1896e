package screening

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
)

// supplier is a company that has been looked up, once for all its rows.
type supplier struct {
	record    casefile.CompanyRecord
	lookupErr error
	// remark is about the record.
	remark  string
	history *known
	// lastAsked, hadRecord and hadChecks are as the history had them before this run.
	lastAsked asked
	hadRecord bool
	hadChecks int
}

// lookUp fails only for a stored history that cannot be read.
func (r *run) lookUp(ctx context.Context, cnpj brazil.CNPJ, stored string) (*supplier, error) {
	k := &known{FirstIn: r.job.Number}
	if stored != "" && json.Unmarshal([]byte(stored), k) != nil {
		return nil, fmt.Errorf("the list's history of %s is damaged; `mcp-dadosbr screenings delete` starts it anew", cnpj.Formatted())
	}
	s := &supplier{history: k, lastAsked: k.Asked, hadRecord: k.Record.RazaoSocial != "", hadChecks: len(k.Sanctions)}
	s.record, s.remark, s.lookupErr = r.record(ctx, cnpj, k)
	s.record.CNPJ = cnpj
	if s.record.SoleTrader() {
		s.record.Company = s.record.WithoutContacts()
	}
	return s, nil
}

// screenCompany answers one question. Its result is worth nothing if ctx has ended.
func (r *run) screenCompany(ctx context.Context, s *supplier, place int, c chunk) (*result, error) {
	q := r.job.agenda.questions[place]
	vetted := r.judge(q, func(day brazil.Date) *dossier.Result {
		return r.batch.Vet(ctx, s.record, s.lookupErr, dossier.Contract{Day: day, Value: q.value})
	})
	found := newResult(s.record, vetted)
	found.Warnings = r.shared(found)
	found.Throttled = r.lookups.CutOff(s.record, s.lookupErr)
	if r.job.agenda.leads(place) {
		if err := r.learn(ctx, s, vetted, c); err != nil {
			return nil, err
		}
		found.describeSupplier(s, vetted, r.job)
	}
	found.Reason = texts.Join(" ", s.remark, found.Reason)
	if r.keepsDossiers && ctx.Err() == nil {
		found.Evidence = r.batch.File(ctx, vetted).Evidence
	}
	return found, nil
}

// shared returns one copy of the warnings that are only about the sources, which are the same for all the rows of a day.
func (r *run) shared(found *result) []string {
	if len(found.Warnings) == 0 || len(found.Notices) > 0 {
		return found.Warnings
	}
	key := strings.Join(found.Warnings, "\n")
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.warnings[key] == nil {
		r.warnings[key] = found.Warnings
	}
	return r.warnings[key]
}

// learn adds the supplier's sanctions to its history. It saves that at once when an online source was
// asked, so that a crash wastes no request, and otherwise leaves it to be saved with the chunk.
func (r *run) learn(ctx context.Context, s *supplier, vetted *dossier.Result, c chunk) error {
	k, cnpj := s.history, s.record.CNPJ
	if ctx.Err() == nil {
		today := brazil.DateOf(r.Now())
		k.note(k.learnSanctions(vetted, today), r.job.Number, today)
	}
	if k.FirstIn < r.job.Number && (len(k.Sanctions) > s.hadChecks || (!s.hadRecord && s.lookupErr == nil)) {
		s.remark = texts.Join(" ", s.remark, "O cadastro ou alguma lista não foi obtido nas triagens anteriores, então essa parte não foi comparada.")
	}
	if r.job.List == "" {
		return nil
	}
	body, err := json.Marshal(k)
	switch {
	case err != nil:
		return err
	case k.Asked != s.lastAsked:
		r.save(ctx, map[brazil.CNPJ]string{cnpj: string(body)})
	case string(body) != c.stored[cnpj]:
		r.mu.Lock()
		defer r.mu.Unlock()
		c.learnt[cnpj] = string(body)
	}
	return nil
}

// resumeWithin is how long the answers that an unfinished run got are still used.
const resumeWithin = 3 * 24 * time.Hour

var errNotFound = casefile.Errorf(casefile.NotFound, "no source had it")

// record returns the newest record that can be had, having taught it to k.
func (r *run) record(ctx context.Context, cnpj brazil.CNPJ, k *known) (record casefile.CompanyRecord, remark string, err error) {
	if k.Asked.In == r.job.Number && r.Now().Sub(k.Asked.At).Abs() < resumeWithin {
		if k.Asked.NotFound {
			return record, lastSeen(k), errNotFound
		}
		return k.Record, "", nil
	}
	record, err = r.lookups.Get(ctx, string(cnpj))
	notFound := casefile.CodeOf(err) == casefile.NotFound
	if notFound || (err == nil && !record.Stale && record.Source != "registry") {
		k.Asked = asked{In: r.job.Number, At: r.Now(), NotFound: notFound}
	}
	switch {
	case err != nil:
		return record, lastSeen(k), err
	case k.predates(record):
		newer := k.Record
		newer.Stale = record.Stale
		return newer, "A fonte trouxe um cadastro mais antigo que o já conhecido; vale o conhecido.", nil
	case !record.Stale:
		// The history outlasts the evidence, so it does not point to any.
		lasting := record
		lasting.Evidence = ""
		k.note(k.learnRecord(lasting, r.job.Number), r.job.Number, brazil.DateOf(r.Now()))
	}
	return record, "", nil
}

func lastSeen(k *known) string {
	if status := k.Record.SituacaoCadastral; status != "" && status != brazil.Ativa {
		return "Em triagem anterior, constava como " + status + "."
	}
	return ""
}
