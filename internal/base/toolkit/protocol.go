package toolkit

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// ProtocolError gives the error of a resource or a prompt its JSON-RPC code. mcp-go
// would otherwise report it as an internal fault.
func ProtocolError(code int, err error) error {
	return server.NewHandlerError(protocolError{error: err, code: code})
}

// MissingResource gives the error of a resource that does not exist the code that the caller's revision of the protocol has for it.
func MissingResource(ctx context.Context, uri string, err error) error {
	missing := protocolError{error: err, code: mcp.RESOURCE_NOT_FOUND, data: map[string]string{"uri": uri}}
	if server.IsModernRequest(ctx) {
		missing.code = mcp.INVALID_PARAMS
	}
	return server.NewHandlerError(missing)
}

type protocolError struct {
	error
	code int
	data any
}

func (e protocolError) JSONRPCError() mcp.JSONRPCError {
	return mcp.NewJSONRPCError(mcp.RequestId{}, e.code, e.Error(), e.data)
}

// AppMIMEType is the type of a page that hosts show in the chat, as an MCP App.
const AppMIMEType = "text/html;profile=mcp-app"
