package toolkit

import "context"

type offeredKey struct{}

// WithOffered returns a context that knows which tools the server has on.
func WithOffered(ctx context.Context, offered func(tool string) bool) context.Context {
	return context.WithValue(ctx, offeredKey{}, offered)
}

// Offered reports whether the caller can use a tool. Outside a server, as in a command, it can use any.
func Offered(ctx context.Context, tool string) bool {
	offered, limited := ctx.Value(offeredKey{}).(func(string) bool)
	return !limited || offered(tool)
}

// IfOffered returns advice that names a tool, or nothing when the caller cannot use that tool.
func IfOffered(ctx context.Context, tool, advice string) string {
	if !Offered(ctx, tool) {
		return ""
	}
	return advice
}
