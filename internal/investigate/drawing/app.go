package drawing

import (
	"context"
	_ "embed"
	"encoding/json"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/linkgraph"
)

const appURI = "ui://dadosbr/graph.html"

var (
	//go:embed page/app.html
	appLayout string
	//go:embed page/app.css
	appStyle string
	//go:embed page/app.js
	appScript string
)

// App shows the replies of cnpj_links in the chat, as an MCP App.
type App struct {
	// Evidence returns what the calling user has kept under an id.
	Evidence func(ctx context.Context, id string) (casefile.Evidence, error)
}

// Resource returns the page. Hosts may cache it, so it holds no data.
func (App) Resource() server.ServerResource {
	return server.ServerResource{
		Resource: mcp.NewResource(appURI, "graph", mcp.WithMIMEType(toolkit.AppMIMEType),
			mcp.WithResourceDescription("The page that draws a reply of cnpj_links, for clients that show MCP Apps.")),
		Handler: func(context.Context, mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
			page := strings.NewReplacer("/* style */", figureStyle+appStyle, "/* figure */", figureScript, "/* app */", appScript).Replace(appLayout)
			options := map[string]any{"ui": map[string]any{"prefersBorder": true}}
			return []mcp.ResourceContents{mcp.TextResourceContents{URI: appURI, MIMEType: toolkit.AppMIMEType, Text: page, Meta: options}}, nil
		},
	}
}

// drawingRequest is the call with which the page gets its picture. Hosts relay only calls of tools, and
// may offer a tool of the page's own to the model, so this is a call of cnpj_links that its schema leaves out.
type drawingRequest struct {
	// Drawing is the id of a graph's evidence.
	Drawing string `json:"drawing"`
	Cursor  string `json:"cursor"`
}

type drawingPage struct {
	// Markup has some lines of the picture's HTML.
	Markup     []string `json:"markup"`
	NextCursor string   `json:"nextCursor,omitempty"`
	casefile.Notes
}

// Attach ties the page to cnpj_links. The tool's replies stay as they are, for clients with Apps and without.
func (a App) Attach(links server.ServerTool) server.ServerTool {
	findLinks, draw := links.Handler, toolkit.New(toolkit.Spec{}, a.draw).Handler
	links.Tool.Meta = mcp.NewMetaFromMap(map[string]any{"ui": map[string]any{"resourceUri": appURI}})
	links.Handler = func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		var arguments drawingRequest
		if request.BindArguments(&arguments) == nil && arguments.Drawing != "" {
			return draw(ctx, request)
		}
		return findLinks(ctx, request)
	}
	return links
}

func (a App) draw(ctx context.Context, request drawingRequest) (page drawingPage, err error) {
	evidence, err := a.Evidence(ctx, request.Drawing)
	if err != nil {
		return page, err
	}
	var graph linkgraph.Graph
	if evidence.Kind != casefile.KindLinks || json.Unmarshal(evidence.Answer, &graph) != nil {
		return page, casefile.Errorf(casefile.InvalidInput, "drawing must be the evidence of a reply of cnpj_links")
	}
	markup, err := render("chat", &graph)
	if err != nil {
		return page, err
	}
	page.Markup, page.NextCursor, err = toolkit.Page(slices.Collect(strings.Lines(markup)), request.Cursor, toolkit.PageBytes)
	return page, err
}
