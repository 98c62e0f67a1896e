package report

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/redact"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/audit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/cases"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/reviews"
)

// Sessions are the calling user's thinking sessions.
type Sessions interface {
	Find(ctx context.Context, keyOrID string) (casefile.Session, error)
	Thoughts(ctx context.Context, session casefile.Session) ([]casefile.Thought, error)
	// Alteration describes the break in a session's hashes, or returns "" if they hold.
	Alteration(ctx context.Context, session casefile.Session) (string, error)
	// LeftBehind returns a warning if a session's evidence is not all here.
	LeftBehind(ctx context.Context, session casefile.Session) (string, error)
	// Exists reports whether the store has a session of that id, without looking anywhere else.
	Exists(ctx context.Context, id string) (bool, error)
}

// Service writes reports, for the commands and for case_report.
type Service struct {
	Cases    *cases.Reader
	Sessions Sessions
	Vetter   *dossier.Vetter
	Auditor  *audit.Service
	Reviews  *reviews.Book
	// Folder takes the reports for which the tool is given no path, in a folder for each user.
	Folder   string
	Redactor redact.Redactor
	// Version and Notice are printed on every report.
	Version, Notice string
	Now             func() time.Time
}

// Write renders a file, with the caller's reviews as they stand now.
func (s *Service) Write(ctx context.Context, w io.Writer, file cases.File) error {
	warning := s.markReviews(ctx, &file)
	page := Page{File: file, Version: s.Version, GeneratedAt: s.Now(), Notice: texts.Join(" ", s.Notice, warning)}
	if file.Session.ID != "" {
		problem, err := s.Sessions.Alteration(ctx, file.Session)
		if err != nil {
			return err
		}
		page.Altered = problem != ""
	}
	return write(w, page)
}

// markReviews works on copies, because a case's dossiers and graph are shared with other calls.
func (s *Service) markReviews(ctx context.Context, file *cases.File) (warning string) {
	own := *file.Case
	file.Case = &own
	own.Subjects = slices.Clone(own.Subjects)
	var shown []reviews.Shown
	for i, subject := range own.Subjects {
		if subject.Dossier == nil {
			continue
		}
		vetted := *subject.Dossier
		vetted.Flags = slices.Clone(vetted.Flags)
		own.Subjects[i].Dossier = &vetted
		shown = append(shown, reviews.ShownFlags(vetted.Flags, vetted.Company.CNPJ)...)
	}
	if own.Graph != nil {
		own.Graph = new(*own.Graph)
		shown = append(shown, own.Graph.ShownFlags()...)
	}
	return s.Reviews.Mark(ctx, shown)
}

// WriteSession renders the report of a session.
func (s *Service) WriteSession(ctx context.Context, w io.Writer, session casefile.Session) error {
	file, err := s.sessionFile(ctx, session)
	if err != nil {
		return err
	}
	return s.Write(ctx, w, file)
}

func (s *Service) sessionFile(ctx context.Context, session casefile.Session) (cases.File, error) {
	thoughts, err := s.Sessions.Thoughts(ctx, session)
	if err != nil {
		return cases.File{}, err
	}
	return s.Cases.SessionFile(ctx, session, thoughts)
}

func (s *Service) userFolder(ctx context.Context) string {
	return filepath.Join(s.Folder, caller.From(ctx).Owner)
}

// RemoveOrphans deletes the reports in the user's folder whose sessions are gone, since they hold those thoughts.
func (s *Service) RemoveOrphans(ctx context.Context) error {
	files, err := os.ReadDir(s.userFolder(ctx))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, file := range files {
		id, _, _ := strings.Cut(file.Name(), ".")
		if uuid.Validate(id) != nil {
			continue
		}
		exists, err := s.Sessions.Exists(ctx, id)
		if err == nil && !exists {
			err = os.Remove(filepath.Join(s.userFolder(ctx), file.Name()))
		}
		if err != nil {
			return err
		}
	}
	return err
}
