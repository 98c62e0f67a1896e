package brazil_test

import (
	"fmt"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

func ExampleParseCNPJ() {
	cnpj, warning, _ := brazil.ParseCNPJ("456789000190")
	fmt.Println(cnpj, cnpj.Root())
	fmt.Println(warning)
	// Output:
	// 00456789000190 00456789
	// The CNPJ had lost its leading zeros and was read as 00.456.789/0001-90.
}
