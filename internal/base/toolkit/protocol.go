package toolkit

import (
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// ProtocolError gives the error of a resource or a prompt its JSON-RPC code. mcp-go
// would otherwise report it as an internal fault.
func ProtocolError(code int, err error) error {
	return server.NewHandlerError(protocolError{err, code})
}

type protocolError struct {
	error
	code int
}

func (e protocolError) JSONRPCError() mcp.JSONRPCError {
	return mcp.NewJSONRPCError(mcp.RequestId{}, e.code, e.Error(), nil)
}
