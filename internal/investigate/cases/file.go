package cases

import (
	"context"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/inquiry"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/linkgraph"
)

// File is a case put together for a report. One that is of a single answer has no session.
type File struct {
	*Case
	Session  casefile.Session
	Thoughts []casefile.Thought
	Evidence []casefile.Evidence
	// Missing are the ids that are cited and that do not exist.
	Missing []string
}

// SessionFile returns the file of a session.
func (r *Reader) SessionFile(ctx context.Context, session casefile.Session, thoughts []casefile.Thought) (File, error) {
	asked := inquiry.Of(session.ID, thoughts)
	opened, err := r.Open(ctx, asked, Whole)
	if err != nil {
		return File{}, err
	}
	file := File{Case: opened, Session: session, Thoughts: thoughts}
	var ids []string
	for _, exhibit := range opened.exhibits {
		if !strings.HasSuffix(exhibit.Kind, casefile.FailureSuffix) {
			ids = append(ids, exhibit.ID)
		}
	}
	for _, thought := range thoughts {
		ids = append(ids, slices.DeleteFunc(thought.Citations(), opened.HasFlag)...)
	}
	return r.withEvidence(ctx, file, ids)
}

// DossierFile returns the file of one dossier.
func (r *Reader) DossierFile(ctx context.Context, vetted casefile.Dossier) (File, error) {
	subject := Subject{Company: vetted.Company.Company, Named: true, Bidder: true, Dossier: &vetted, CheckedAt: vetted.GeneratedAt}
	return r.withEvidence(ctx, File{Case: &Case{Subjects: []Subject{subject}}}, nil)
}

// GraphFile returns the file of one comparison.
func (r *Reader) GraphFile(ctx context.Context, graph linkgraph.Graph) (File, error) {
	return r.withEvidence(ctx, File{Case: &Case{Comparison: Comparison{Graph: &graph}}}, []string{graph.Evidence})
}

// withEvidence adds to a file the evidence that its dossiers rest on and that of some more ids, with all their parts.
func (r *Reader) withEvidence(ctx context.Context, file File, more []string) (File, error) {
	var ids []string
	for _, s := range file.Subjects {
		if s.Dossier == nil {
			continue
		}
		ids = append(ids, s.Dossier.Company.Evidence)
		for _, check := range s.Dossier.Checks {
			ids = append(ids, check.Evidence)
		}
		for _, flag := range s.Dossier.Flags {
			ids = append(ids, flag.Evidence...)
		}
	}
	seen := map[string]bool{"": true}
	for ids = append(ids, more...); len(ids) > 0; ids = ids[1:] {
		if seen[ids[0]] {
			continue
		}
		seen[ids[0]] = true
		evidence, found, err := r.store.Evidence(ctx, caller.From(ctx).Owner, ids[0])
		if err != nil {
			return File{}, err
		}
		if !found {
			file.Missing = append(file.Missing, ids[0])
			continue
		}
		// A report lists evidence and does not print its answers, which can be large.
		evidence.Answer = nil
		file.Evidence = append(file.Evidence, evidence)
		ids = append(ids, evidence.Parts...)
	}
	return file, nil
}
