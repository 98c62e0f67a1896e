package toolkit

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// ProtocolError gives the error of a resource or a prompt its JSON-RPC code. mcp-go
// would otherwise report it as an internal fault.
func ProtocolError(code int, err error) error {
	return server.NewHandlerError(protocolError{err, code})
}

// MissingResource gives the error of a resource that does not exist the code that the caller's revision of the protocol has for it.
func MissingResource(ctx context.Context, err error) error {
	if server.IsModernRequest(ctx) {
		return ProtocolError(mcp.INVALID_PARAMS, err)
	}
	return ProtocolError(mcp.RESOURCE_NOT_FOUND, err)
}

type protocolError struct {
	error
	code int
}

func (e protocolError) JSONRPCError() mcp.JSONRPCError {
	return mcp.NewJSONRPCError(mcp.RequestId{}, e.code, e.Error(), nil)
}

// AppMIMEType is the type of a page that hosts show in the chat, as an MCP App.
const AppMIMEType = "text/html;profile=mcp-app"
