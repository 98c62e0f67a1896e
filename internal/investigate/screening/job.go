package screening

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/sheet"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/terms"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/invoices"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/roster"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

// Request is the arguments of cnpj_screen.
type Request struct {
	CNPJs         []string `json:"cnpjs" desc:"The CNPJs, unless text or file is given."`
	Text          string   `json:"text" desc:"Pasted minutes or notes to read the CNPJs from. A public body in them is taken for the buyer."`
	File          string   `json:"file" desc:"Absolute path of an .xlsx, .csv, .tsv or .txt list, or of a folder or zip of invoices' XML."`
	List          string   `json:"list" desc:"The name under which runs are compared. Default: the file's name."`
	Out           string   `json:"out" desc:"Absolute path of a new .xlsx or .csv to write every row to."`
	Column        string   `json:"column" desc:"Heading or letter of the CNPJ column, if several qualify."`
	NameColumn    string   `json:"name_column" desc:"That of the suppliers' names, if it is not found."`
	DateColumn    string   `json:"date_column" desc:"That of each row's own day."`
	ValueColumn   string   `json:"value_column" desc:"That of each row's own value."`
	Sheet         string   `json:"sheet" desc:"The sheet, if several qualify."`
	Checks        []string `json:"checks" desc:"Slow checks to add to the lists, such as tcu."`
	Date          string   `json:"date" desc:"The day that matters, as YYYY-MM-DD. Default today."`
	ContractValue string   `json:"contract_value" arg:"zeroAbsent" desc:"In reais, such as 1500000.00, to compare with each company's capital and size."`
	Buyer         string   `json:"buyer" desc:"The contracting public body's CNPJ, to tell whether a debarment binds it."`
	Cursor        string   `json:"cursor" arg:"zeroAbsent" desc:"A reply's nextCursor. It needs no other argument."`
}

// job is a screening under way. Between two calls of the tool it is stored as JSON.
type job struct {
	// Request has no CNPJs and no text: they are in Input.
	Request Request        `json:"request"`
	Input   *roster.Roster `json:"input"`
	List    string         `json:"list"`
	Checks  []string       `json:"checks"`
	Terms   casefile.Terms `json:"terms"`
	// Number is that of this run of the list.
	Number           int               `json:"number"`
	PreviousRun      time.Time         `json:"previousRun"`
	PreviousEditions map[string]string `json:"previousEditions"`

	Lists      []List   `json:"lists"`
	NotCovered []string `json:"notCovered"`
	BuyerName  string   `json:"buyerName,omitempty"`
	// Results are those of the agenda's first questions, and Reported counts the rows that earlier replies covered.
	Results  []*result `json:"results"`
	Reported int       `json:"reported"`
	// NameColumns are those that the earlier replies compared.
	NameColumns []string `json:"nameColumns,omitempty"`
	casefile.Notes

	agenda agenda
	// throttled is set, once there is a report, if the sources' limits left some result without its record.
	throttled bool
}

var listExtensions = []string{".xlsx", ".xlsm", ".csv", ".tsv", ".txt", ".xls", ".zip", ".xml"}

// ListName is the same for Fornecedores.xlsx and fornecedores.csv.
func ListName(typed string) string {
	name := strings.ToLower(norm.NFC.String(brazil.CleanText(typed)))
	if extension := sheet.Extension(name); slices.Contains(listExtensions, extension) && name != extension {
		return strings.TrimSuffix(name, extension)
	}
	return name
}

// StoredList returns the caller's list of that name, which has no runs if it is new. A CPF in the name is masked, as files are often
// named after one, unless an earlier release stored the list with it.
func (s *Service) StoredList(ctx context.Context, name string) (store.Screening, error) {
	owner := caller.From(ctx).Owner
	list, err := s.Store.Screening(ctx, owner, name)
	if masked := invoices.MaskCPFs(name); err == nil && masked != name && list.Runs+list.Suppliers == 0 {
		return s.Store.Screening(ctx, owner, masked)
	}
	return list, err
}

func (s *Service) newJob(ctx context.Context, request Request) (*job, error) {
	checks, err := s.Vetter.ScreeningChecks(ctx, request.Checks)
	if err != nil {
		return nil, err
	}
	if err := checkOutput(request); err != nil {
		return nil, err
	}
	given, err := terms.Parse(request.Date, request.ContractValue, request.Buyer)
	if err != nil {
		return nil, err
	}
	j := &job{Request: request, List: ListName(request.List), Checks: checks, Terms: given, Number: 1}
	j.Request.CNPJs, j.Request.Text = nil, ""
	if len(j.List) > 200 {
		return nil, invalid("the list's name is over 200 characters")
	}
	if err := s.readInput(ctx, j, request); err != nil {
		return nil, err
	}
	j.agenda = newAgenda(j.Input.Entries)
	return j, s.followPreviousRun(ctx, j)
}

// followPreviousRun numbers a job after the last finished run of its list, if it has a list.
func (s *Service) followPreviousRun(ctx context.Context, j *job) error {
	if j.List == "" {
		return nil
	}
	// Sanctions in force on another day would pass for changes, now and in the next run.
	if j.Terms.Date != "" && j.Terms.Date != brazil.DateOf(s.Now()) {
		j.Warn("Uma triagem com data de referência diferente de hoje não é comparada com as anteriores, nem salva para a próxima.")
		j.List = ""
		return nil
	}
	if s.Store.Volatile() != nil {
		j.Warn("O armazenamento não pode ser usado: esta triagem não foi comparada com as anteriores, e não será salva.")
		j.List = ""
		return nil //nolint:nilerr // The warning tells.
	}
	previous, err := s.StoredList(ctx, j.List)
	j.List, j.Number = previous.List, previous.Runs+1
	j.PreviousRun, j.PreviousEditions = previous.FinishedAt, previous.Editions
	return err
}

// noteLists records the edition of each list that the batch searches, and warns of their gaps.
func (j *job) noteLists(batch *dossier.Batch) {
	j.Lists, j.NotCovered = nil, batch.NotCovered()
	for _, check := range j.Checks {
		list := batch.List(check)
		if list == nil {
			continue
		}
		var reason string
		for _, gap := range list.Gaps {
			reason = texts.Join(" ", reason, gap.Text)
		}
		edition := list.Edition
		j.Lists = append(j.Lists, List{Check: check, DataDate: edition.DataDate, FetchedAt: edition.FetchedAt, SHA256: edition.SHA256, Reason: reason})
		j.Warn(cmp.Or(texts.Prefixed(dossier.Title(check)+": ", reason), list.Warning))
	}
}

// finish makes the run the one that the next is compared with. It comes last, so that changes
// which never reached the user are reported again. A throttled run is left to be resumed.
func (s *Service) finish(ctx context.Context, j *job, shown *seen) error {
	if j.List == "" || j.throttled {
		return nil
	}
	editions := map[string]string{}
	for _, list := range j.Lists {
		editions[list.Check] = list.SHA256
	}
	finished := store.Screening{List: j.List, Runs: j.Number, FinishedAt: s.Now(), Editions: editions}
	return s.Store.FinishScreening(ctx, caller.From(ctx).Owner, finished, shown)
}

// Screen runs a request to its end, and hands every row to deliver. It replaces any output file that has no decision left to import.
func (s *Service) Screen(ctx context.Context, request Request, deliver func(Report) error) error {
	j, err := s.newJob(ctx, request)
	if err == nil && request.Out != "" {
		err = s.Reviews.CheckReplaceable(ctx, request.Out)
	}
	if err == nil {
		err = s.advance(ctx, j)
	}
	if err != nil {
		return err
	}
	if errors.Is(ctx.Err(), context.Canceled) {
		return casefile.Errorf(casefile.Unavailable, "stopped after %d of %d; run the same command again to resume", len(j.Results), len(j.agenda.questions))
	}
	report, shown, err := s.report(ctx, j)
	if err != nil {
		return err
	}
	// The report has taken over, and a long list cannot afford to be in memory twice.
	j.Results, j.agenda = nil, agenda{}
	if err := j.writeOutput(&report, true); err != nil {
		return err
	}
	j.Input.Entries, j.Input.Rows = nil, nil
	summary := report
	summary.Rows, summary.Groups, summary.SetAside = nil, nil, nil
	report.Evidence = s.Keeper.Keep(ctx, evidenceOf(report, j.Input.SHA256), summary)
	if err := deliver(report); err != nil {
		return err
	}
	if err := s.finish(ctx, j, shown); err != nil {
		return fmt.Errorf("the run was not recorded, so the next will report its changes again: %w", err)
	}
	return nil
}
