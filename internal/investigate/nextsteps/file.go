package nextsteps

import (
	"context"
	"slices"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/linkgraph"
)

const maxFiledSubjects = 200

// File is an investigation put together for a report.
type File struct {
	// Subjects include the companies and corporate partners that were never vetted.
	Subjects []Subject
	// Graph is nil unless companies were compared.
	Graph    *linkgraph.Graph
	Session  casefile.Session
	Thoughts []casefile.Thought
	Evidence []casefile.Evidence
	// Missing are the ids that thoughts cite and that do not exist.
	Missing []string
}

// SessionFile returns what was known while the session was going on. Later evidence is left
// out, since the reasoning never saw it.
func (g Guide) SessionFile(ctx context.Context, session casefile.Session, thoughts []casefile.Thought) (File, error) {
	var named []brazil.CNPJ
	var cited []string
	for _, thought := range thoughts {
		for _, cnpj := range thought.CNPJs() {
			if !slices.Contains(named, cnpj) {
				named = append(named, cnpj)
			}
		}
		cited = append(cited, thought.Citations()...)
	}
	// An open session's latest calls may have come after its latest thought.
	evidence := reader{store: g.Store, from: session.CreatedAt.Add(-currentFor), to: session.UpdatedAt.Add(currentFor)}
	if session.Finished {
		evidence.to = session.UpdatedAt.Add(time.Millisecond)
	}
	subjects, unvetted, err := evidence.subjects(ctx, named, len(named)+maxFiledSubjects)
	if err != nil {
		return File{}, err
	}
	file := File{Subjects: append(subjects, unvetted...), Session: session, Thoughts: thoughts}
	// The report shows the comparison that covers the most of the companies, in the order in which they were named.
	for count := min(len(named), maxNamed); count > 0 && file.Graph == nil; count-- {
		file.Graph, err = evidence.comparison(ctx, named[:count])
		if err != nil {
			return File{}, err
		}
	}
	return file, g.collect(ctx, &file, cited)
}

// DossierFile returns the file of one dossier.
func (g Guide) DossierFile(ctx context.Context, dossier casefile.Dossier) (File, error) {
	file := File{Subjects: []Subject{{Company: dossier.Company.Company, Dossier: &dossier}}}
	return file, g.collect(ctx, &file, nil)
}

// GraphFile returns the file of one comparison.
func (g Guide) GraphFile(ctx context.Context, graph linkgraph.Graph) (File, error) {
	file := File{Graph: &graph}
	return file, g.collect(ctx, &file, nil)
}

// collect adds the evidence that is cited or that a dossier rests on, with its parts.
func (g Guide) collect(ctx context.Context, file *File, cited []string) error {
	var ids []string
	if file.Graph != nil {
		ids = append(ids, file.Graph.Evidence)
	}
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
	for ids = append(ids, cited...); len(ids) > 0; ids = ids[1:] {
		if seen[ids[0]] {
			continue
		}
		seen[ids[0]] = true
		evidence, found, err := g.Store.Evidence(ctx, caller.From(ctx).Owner, ids[0])
		if err != nil {
			return err
		}
		if found {
			file.Evidence = append(file.Evidence, evidence)
			ids = append(ids, evidence.Parts...)
		} else {
			file.Missing = append(file.Missing, ids[0])
		}
	}
	return nil
}
