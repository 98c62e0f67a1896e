package testkit

import (
	"net/http"
	"net/url"
	"sync"
)

// The targets of PNCP's services, and of the Treasury's list of towns.
const (
	PNCP          = "pncp.gov.br/api/"
	PNCPContracts = PNCP + "consulta/v1/contratos"
	PNCPPurchases = PNCP + "consulta/v1/contratacoes/"
	PNCPResults   = PNCP + "pncp/v1/"
	Towns         = "apidatalake.tesouro.gov.br/"
)

// Answering serves what answer says of each address, one request at a time.
func Answering(answer func(*url.URL) (status int, body []byte)) http.HandlerFunc {
	var mu sync.Mutex
	return func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		status, body := answer(r.URL)
		mu.Unlock()
		Reply(status, string(body))(w, r)
	}
}

// Throttling answers as PNCP does to too many requests: with a page, and with no time to wait.
func Throttling() http.HandlerFunc {
	return Reply(http.StatusTooManyRequests, "<html><body><h2>Limite excedido</h2></body></html>", "Content-Type", "text/html")
}
