package report

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/textfile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/cases"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

const scheme = "report://"

// Request is the arguments of case_report.
type Request struct {
	SessionID string `json:"sessionId" desc:"A thinking session, for its whole case."`
	CNPJ      string `json:"cnpj" desc:"Or one company, for its latest dossier of the last day. With none, it is vetted now."`
	Out       string `json:"out" desc:"Absolute path of a new .html file. Default: one in the data folder."`
}

// Made says where a report is.
type Made struct {
	Resource string `json:"resource"`
	// Path is set only over stdio, where the server's files are the user's.
	Path string `json:"path,omitempty"`
	casefile.Notes
}

// Tool returns case_report.
func (s *Service) Tool() server.ServerTool {
	return toolkit.New(toolkit.Spec{
		Name: "case_report", Title: "Write the report", Writes: true, Outside: true,
		Description: "Write the report of a case or of one company: a page in Portuguese to file or print, with the findings, the gaps and the evidence. " +
			"Give the user its path or resource; it is too long to read into the chat.",
	}, s.handle)
}

func invalid(format string, args ...any) error {
	return casefile.Errorf(casefile.InvalidInput, format, args...)
}

func (s *Service) handle(ctx context.Context, request Request) (made Made, err error) {
	connection := caller.From(ctx)
	out := textfile.Absolute(request.Out)
	if err := checkOut(out, connection.Remote); err != nil {
		return Made{}, err
	}
	if request.SessionID+request.CNPJ == "" {
		request.SessionID = connection.Session()
	}
	var id string
	switch {
	case (request.SessionID == "") == (request.CNPJ == ""):
		return Made{}, invalid("give either sessionId or cnpj")
	case request.CNPJ != "":
		id, err = s.latestDossier(ctx, request.CNPJ)
	default:
		id, err = s.findSession(ctx, request.SessionID, &made.Notes)
	}
	if err != nil {
		return Made{}, err
	}

	file, err := s.fileOf(ctx, id)
	if err != nil {
		return Made{}, err
	}
	newer, err := s.newerDossiers(ctx, file)
	if err != nil {
		return Made{}, err
	}
	made.Resource = scheme + id
	made.Warn(newer)
	made.Warn(warningsOf(Page{File: file})...)
	if !connection.Remote {
		made.Path, err = s.save(ctx, file, id, out)
	}
	return made, err
}

func checkOut(out string, remote bool) error {
	if out == "" {
		return nil
	}
	if remote {
		return invalid("out works only over stdio, since this server's files are not yours; leave it out, and read the resource")
	}
	if !slices.Contains([]string{".html", ".htm"}, strings.ToLower(filepath.Ext(out))) {
		return invalid("a report is a web page, so out must end in .html; for a PDF, open that in a browser and print it")
	}
	return textfile.CheckNew(out)
}

func (s *Service) findSession(ctx context.Context, keyOrID string, notes *casefile.Notes) (id string, err error) {
	session, err := s.Sessions.Find(ctx, keyOrID)
	if err != nil {
		return "", err
	}
	problem, err := s.Sessions.Alteration(ctx, session)
	if err != nil {
		return "", err
	}
	if problem != "" {
		notes.Warn("This session has been altered, so do not rely on its report: " + problem + ".")
	}
	leftBehind, err := s.Sessions.LeftBehind(ctx, session)
	notes.Warn(leftBehind)
	return session.ID, err
}

// latestDossier returns the id of the company's latest dossier that is still current, and makes one if there is none.
func (s *Service) latestDossier(ctx context.Context, typed string) (string, error) {
	cnpj, _, err := brazil.ParseCNPJ(typed)
	if err != nil {
		return "", invalid("%v", err)
	}
	current, err := s.Cases.DossiersSince(ctx, cnpj, s.Now().Add(-cases.CurrentFor))
	if err != nil {
		return "", err
	}
	if len(current) > 0 {
		return current[len(current)-1].ID, nil
	}
	vetted, err := s.Vetter.Vet(ctx, dossier.Request{CNPJ: string(cnpj)})
	if err == nil && vetted.Evidence == "" {
		err = casefile.Errorf(casefile.Unavailable, "the dossier could not be saved, so it has no report; `mcp-dadosbr investigate --report` needs no store")
	}
	return vetted.Evidence, err
}

// fileOf returns the file of the session or the dossier that has an id.
func (s *Service) fileOf(ctx context.Context, id string) (cases.File, error) {
	vetted, err := s.Cases.KeptDossier(ctx, id)
	if err != nil {
		return cases.File{}, err
	}
	if vetted != nil {
		return s.Cases.DossierFile(ctx, *vetted)
	}
	session, err := s.Sessions.Find(ctx, id)
	if err != nil {
		return cases.File{}, err
	}
	return s.sessionFile(ctx, session)
}

// newerDossiers warns when a company was vetted after its session's last thought, in a dossier that the report lacks.
func (s *Service) newerDossiers(ctx context.Context, file cases.File) (warning string, err error) {
	if len(file.Thoughts) == 0 {
		return "", nil
	}
	for _, subject := range file.Subjects {
		newer, err := s.Cases.DossiersSince(ctx, subject.Company.CNPJ, file.Session.UpdatedAt.Add(time.Millisecond))
		if err != nil {
			return "", err
		}
		if slices.ContainsFunc(newer, func(vetted store.Exhibit) bool { return !vetted.OwnedElsewhere }) {
			return "A company of this case was vetted after its last thought, and the report lacks that. To include it, cite it in another thought with this sessionId.", nil
		}
	}
	return "", nil
}

// warningsOf tells a model what the report will show its user, since the model does not read it.
func warningsOf(page Page) (warnings []string) {
	conclusion := page.Conclusion()
	if conclusion == nil {
		if slices.ContainsFunc(page.Subjects, func(s cases.Subject) bool { return len(openChecks(s)) > 0 }) {
			warnings = append(warnings, "The report shows checks that were not made, so do not present the company as clear.")
		}
		return warnings
	}
	if !page.Session.Finished {
		warnings = append(warnings, "The session does not end in a final thought, and the report says so.")
	}
	if len(conclusion.Uncited)+len(conclusion.UncitedGroups) > 0 {
		warnings = append(warnings, "The report sets flags or groups that no thought cited beside the conclusion.")
	}
	if len(conclusion.Gaps) > 0 {
		warnings = append(warnings, "The report sets what was not checked beside the conclusion, so do not present the case as clear.")
	}
	return warnings
}

// save writes a report to out or, without one, to a new file in the user's folder.
func (s *Service) save(ctx context.Context, file cases.File, id, out string) (path string, err error) {
	var page strings.Builder
	if err := s.Write(ctx, &page, file); err != nil {
		return "", err
	}
	if out == "" {
		if err := os.MkdirAll(s.userFolder(ctx), 0o700); err != nil {
			return "", casefile.Errorf(casefile.Unavailable, "the data folder cannot take the report (%v); give out", err)
		}
		out = filepath.Join(s.userFolder(ctx), id+"."+brazil.Digits(brazil.InBrasilia(s.Now()).Format("20060102150405.000"))+".html")
	}
	return out, textfile.Create(out, func(w io.Writer) error {
		_, err := io.WriteString(s.Redactor.Writer(w), page.String())
		return err
	})
}

// Template returns the resource through which a report is read. It is written anew for each reading.
func (s *Service) Template() server.ServerResourceTemplate {
	return server.ServerResourceTemplate{
		Template: mcp.NewResourceTemplate(scheme+"{id}", "report", mcp.WithTemplateMIMEType("text/html"),
			mcp.WithTemplateDescription("The report of a thinking session or of a dossier, as one self-contained page.")),
		Handler: func(ctx context.Context, request mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
			file, err := s.fileOf(ctx, strings.TrimPrefix(request.Params.URI, scheme))
			if casefile.CodeOf(err) == casefile.NotFound {
				missing := casefile.Errorf(casefile.NotFound, "there is no such report; its session or dossier may have been deleted")
				err = toolkit.MissingResource(ctx, request.Params.URI, missing)
			}
			if err != nil {
				return nil, err
			}
			var page strings.Builder
			err = s.Write(ctx, &page, file)
			return []mcp.ResourceContents{mcp.TextResourceContents{URI: request.Params.URI, MIMEType: "text/html", Text: page.String()}}, err
		},
	}
}
