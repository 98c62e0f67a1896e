package terminal

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// ThoughtTitle says what kind of thought this is and where it stands.
func ThoughtTitle(t casefile.Thought) (title string, color Color) {
	kind, color := "💭 Thought", Blue
	var context []string
	if t.BranchFromThought > 0 {
		context = append(context, fmt.Sprintf("from thought %d", t.BranchFromThought))
	}
	if t.BranchID != "" {
		context = append(context, "ID: "+t.BranchID)
	}
	if context != nil {
		kind, color = "🌿 Branch", Green
	}
	if t.Revises() {
		kind, color = "🔄 Revision", Yellow
	}
	if t.RevisesThought > 0 {
		context = append([]string{fmt.Sprintf("revising thought %d", t.RevisesThought)}, context...)
	}
	if t.NeedsMoreThoughts {
		context = append(context, "needs more thoughts")
	}
	if !t.NextThoughtNeeded {
		context = append(context, "final")
	}
	title = fmt.Sprintf("%s %d/%d", kind, t.ThoughtNumber, t.TotalThoughts)
	if context != nil {
		title += " (" + strings.Join(context, ", ") + ")"
	}
	return title, color
}

// ThoughtDetails outlines the fields of a thought that its title and text do not show.
func ThoughtDetails(t casefile.Thought) string {
	var details string
	if !reflect.ValueOf(&t.Details).Elem().IsZero() {
		details = Outline(t.Details)
	}
	if t.Terms != (casefile.Terms{}) {
		details += Outline(t.Terms)
	}
	if len(t.Evidence) > 0 {
		details += "evidence: " + strings.Join(t.Evidence, ", ") + "\n"
	}
	return details
}

// ThoughtBox draws a thought with all its fields.
func (p Palette) ThoughtBox(t casefile.Thought) string {
	title, color := ThoughtTitle(t)
	return p.Box(color, title, t.Thought, ThoughtDetails(t))
}
