package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/terminal"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/textfile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/bidders"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/linkgraph"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/links"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/reviews"
)

func (a *app) linksCommand() *cobra.Command {
	var request linkgraph.LinksRequest
	var reportFile string
	command := &cobra.Command{
		Use:   "links CNPJ...|FILE|-",
		Short: "Find what links 2 to 50 companies, or map the network of one",
		Long: "Find what links 2 to 50 companies, or map the network of one. In place of CNPJs it takes a text file, such as\n" +
			"a tender's minutes, or - for standard input. A public body in the text is taken for the buyer.",
		Example: "  mcp-dadosbr links 33.000.167/0001-01 00.000.000/0001-91 --report vinculos.html",
		Args:    cobra.MinimumNArgs(1),
		PreRunE: func(*cobra.Command, []string) error { return checkReportName(reportFile) },
		RunE: answering(a, func(ctx context.Context, args []string) (linkgraph.Graph, error) {
			if err := readCompanies(args, &request); err != nil {
				return linkgraph.Graph{}, err
			}
			graph, err := a.linker.Links(ctx, request)
			if err != nil || reportFile == "" {
				return graph, err
			}
			file, err := a.cases.GraphFile(ctx, graph)
			if err != nil {
				return graph, err
			}
			return graph, a.writeReport(ctx, reportFile, file)
		}, func(page *terminal.Page, graph linkgraph.Graph) {
			showGraph(page, graph)
			showReportFile(page, reportFile)
		}),
	}
	command.Flags().IntVar(&request.Depth, "depth", 2, "for one company, how many steps out to go, from 1 to 3")
	command.Flags().StringVar(&request.Date, "date", "", "the `day` that matters (default today)")
	command.Flags().StringArrayVar(&request.Expand, "expand", nil, "also add the neighbours of this `CNPJ or person`, who is in the graph; may be repeated")
	command.Flags().StringVar(&reportFile, "report", "", "also write an HTML report, with a picture, to this `file`")
	return command
}

// readCompanies takes the arguments for CNPJs, unless there is only one and it names a text.
func readCompanies(args []string, request *linkgraph.LinksRequest) error {
	_, _, notCNPJ := brazil.ParseCNPJ(args[0])
	_, notFile := os.Stat(args[0])
	namesText := args[0] == textfile.Stdin || notFile == nil || slices.Contains([]string{".txt", ".md", ".csv"}, strings.ToLower(filepath.Ext(args[0])))
	if len(args) > 1 || notCNPJ == nil || !namesText {
		request.CNPJs = args
		return nil
	}
	if extension := strings.ToLower(filepath.Ext(args[0])); slices.Contains([]string{".pdf", ".doc", ".docx", ".odt", ".xls", ".xlsx", ".ods"}, extension) {
		return casefile.Errorf(casefile.InvalidInput, "a %s file is not plain text; copy its text into a .txt file", extension)
	}
	content, err := textfile.ReadArgument(args[0], bidders.MaxTextBytes)
	if err != nil {
		return err
	}
	request.Text = string(textfile.Decode(content))
	if request.Text == "" {
		return casefile.Errorf(casefile.InvalidInput, "the text is empty")
	}
	return nil
}

// showGraphFlags names the flags, since a dossier has their whole text. The graph's warnings name what was not checked.
func showGraphFlags(page *terminal.Page, graph linkgraph.Graph) {
	var rows [][]string
	add := func(company string, flags []linkgraph.Flag) {
		for _, flag := range flags {
			owner := texts.Join(" ", flag.Party.Name, flag.Standing.Note())
			what := texts.Join(", ", dossier.Label(flag.Rule), owner, dossier.Label(flag.Certainty), reviews.Label(flag.Reviewed))
			rows = append(rows, []string{company + "  " + dossier.Label(flag.Severity), what})
		}
	}
	for i, node := range graph.Nodes {
		add(fmt.Sprint(i+1), node.Flags)
	}
	for _, holding := range graph.FlaggedHoldings() {
		add("Sócia "+holding.Name, holding.Flags)
	}
	if len(rows) > 0 {
		page.Heading("Alertas")
	}
	for _, row := range rows {
		page.Field(row[0], row[1])
	}
}

// showGraph writes in Portuguese, because analysts read it.
func showGraph(page *terminal.Page, graph linkgraph.Graph) {
	numbers := map[brazil.CNPJ]string{}
	numbered := func(cnpjs ...brazil.CNPJ) string {
		list := make([]string, len(cnpjs))
		for i, cnpj := range cnpjs {
			list[i] = numbers[cnpj]
		}
		return strings.Join(list, ", ")
	}
	page.Heading("Empresas, em %s", graph.Date.Formatted())
	rows := make([][]string, len(graph.Nodes))
	for i, node := range graph.Nodes {
		numbers[node.CNPJ] = fmt.Sprint(i + 1)
		name := cmp.Or(node.RazaoSocial, "(cadastro não obtido)")
		origin := texts.Join(" ", node.Source, node.DataDate)
		rows[i] = []string{numbers[node.CNPJ], node.CNPJ.Formatted(), name, node.SituacaoCadastral, origin}
	}
	page.Table(rows)
	showGraphFlags(page, graph)

	page.Heading("Vínculos")
	for _, link := range graph.Links {
		name, _ := links.Explain(link.Kind)
		page.Field(numbered(link.A, link.B)+"  "+link.Weight(), name+": "+link.Describe())
	}
	if len(graph.Links) == 0 {
		page.Line("  Nenhum, nos campos que puderam ser comparados.")
	}
	for _, group := range graph.Groups {
		page.Field("Grupo", numbered(group...))
	}
	for _, hub := range graph.Hubs {
		text := fmt.Sprintf("%s, em %d empresas (aqui: %s); %s.", hub.Via, hub.Count, numbered(hub.Companies...), hub.Effect())
		page.Field("Concentração", text)
	}
	for _, gap := range graph.NotCompared {
		page.Field("NÃO COMPARADO", numbered(gap.CNPJs...)+": "+gap.Reason)
	}
	showNotices(page, graph.Warnings)
}
