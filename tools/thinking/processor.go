// Package thinking leads reasoning from step to step, with revisions and branches.
//
// Processor is one history in memory, for Go programs. Tools serves the same rules over
// MCP in four dialects, with a stored session for each line of reasoning.
package thinking

import (
	"io"
	"slices"
	"sync"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/redact"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/terminal"
)

// Options configures how thoughts are held and shown. The zero value holds 1,000
// thoughts and draws none.
type Options struct {
	// MaxHistory is how many thoughts are held. A branch goes with its last thought.
	MaxHistory int
	// Log receives each thought, drawn in a box.
	Log io.Writer
	// Color adds ANSI colours to the boxes.
	Color bool
}

func (o Options) draw(thought casefile.Thought) {
	if o.Log != nil {
		// A key is hidden before the text is wrapped, which could cut it in two.
		title, color := terminal.ThoughtTitle(thought)
		box := terminal.Palette(o.Color).Box(color, redact.Keys(title), redact.Keys(thought.Thought), redact.Keys(terminal.ThoughtDetails(thought)))
		_, _ = io.WriteString(o.Log, box) // Thinking goes on without its picture.
	}
}

// Progress is where the reasoning stands after a thought.
type Progress struct {
	ThoughtNumber     int  `json:"thoughtNumber"`
	TotalThoughts     int  `json:"totalThoughts"`
	NextThoughtNeeded bool `json:"nextThoughtNeeded"`
	// Branches are the ids of the branches held, in the order they began.
	Branches             []string `json:"branches"`
	ThoughtHistoryLength int      `json:"thoughtHistoryLength"`
}

// Processor holds one history of thoughts. It is safe for concurrent use.
type Processor struct {
	options Options

	mu       sync.Mutex
	window   window
	thoughts []casefile.Thought
}

// NewProcessor returns a Processor with an empty history.
func NewProcessor(options Options) *Processor {
	return &Processor{options: options, window: newWindow(options.MaxHistory)}
}

// Process checks a thought and adds it to the history. The total rises to the thought's
// number when that is larger.
func (p *Processor) Process(thought casefile.Thought) (Progress, error) {
	if err := admit(&thought); err != nil {
		return Progress{}, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.window.add(thought)
	p.thoughts = append(p.thoughts, thought)
	if len(p.thoughts) > p.window.limit {
		p.thoughts[0] = casefile.Thought{}
		p.thoughts = p.thoughts[1:]
	}
	p.options.draw(thought)
	return p.window.progress(thought), nil
}

// History returns the thoughts held, oldest first.
func (p *Processor) History() []casefile.Thought {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.thoughts)
}

// Branches returns the thoughts held in each branch, by its id.
func (p *Processor) Branches() map[string][]casefile.Thought {
	branches := map[string][]casefile.Thought{}
	for _, thought := range p.History() {
		if id := thought.Branch(); id != "" {
			branches[id] = append(branches[id], thought)
		}
	}
	return branches
}

// Reset forgets every thought and branch.
func (p *Processor) Reset() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.window, p.thoughts = newWindow(p.options.MaxHistory), nil
}
