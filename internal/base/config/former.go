package config

// FormerSettings are the variables of the servers that this one replaces which it does not read, each with what to do instead.
// The manual's pages on switching give the same sentences.
func FormerSettings() map[string]string {
	const (
		pace  = "Set DADOSBR_HTTP_RATE, which counts for each token."
		idle  = "Set DADOSBR_HTTP_IDLE_TIMEOUT; there is no SSE transport."
		fixed = "It has no counterpart, so remove it."
	)
	return map[string]string{
		"MCP_API_KEY":                     "It protects nothing here. Set DADOSBR_HTTP_TOKENS to name:token instead.",
		"MCP_DISABLE_RATE_LIMIT":          pace,
		"MCP_RATE_LIMIT_WINDOW":           pace,
		"MCP_SSE_TIMEOUT":                 idle,
		"MCP_PING_INTERVAL":               idle,
		"MCP_SEARCH_TIMEOUT":              "Set MCP_API_TIMEOUT, which covers searches too.",
		"MCP_INTELLIGENCE_TIMEOUT":        fixed,
		"MCP_INTELLIGENCE_CONCURRENCY":    fixed,
		"MCP_CIRCUIT_BREAKER_TIMEOUT":     fixed,
		"MCP_DEDUP_TIMEOUT":               fixed,
		"MCP_RATE_LIMIT_CLEANUP_INTERVAL": fixed,
		"MCP_CACHE_BACKGROUND_CLEANUP":    fixed,
		"DATAJUD_API_KEY":                 "DataJud is not asked. The nearest check, court_notices, needs no key.",
		"ENV_FILE_HASH":                   "The .env file is not checked against a hash. Keep it private with chmod 600.",
	}
}

// warnOfFormerFile tells of the TypeScript server's file, whose owner may think that lookups still go to a service of their own.
// The file is not opened, since the working directory may be somebody else's.
func (r *reader) warnOfFormerFile() {
	if exists(".mcprc.json") {
		r.warn(".mcprc.json in the working directory is another server's, and was ignored. " +
			"Set CNPJ_API_BASE_URL, CEP_API_BASE_URL, API_KEY_HEADER and API_KEY_VALUE instead.")
	}
}
