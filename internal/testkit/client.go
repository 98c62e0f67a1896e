package testkit

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os/exec"
	"sync"
	"testing"
	"time"
)

// patience only ends a test that would hang; nothing is timed with it.
const patience = time.Minute

// Args are a tool call's arguments.
type Args = map[string]any

// Client is an MCP client of a server process. One goroutine uses it at a time.
type Client struct {
	t       testing.TB
	process *exec.Cmd
	input   io.WriteCloser
	lines   chan string
	stderr  lockedBuffer
	lastID  int
	early   map[string]Value
	// Notifications are those read so far.
	Notifications []Value
}

// Connect starts the server and completes the handshake. Every line that the server
// prints must be JSON-RPC, or the test fails.
func Connect(t testing.TB, server *exec.Cmd) *Client {
	t.Helper()
	c := &Client{t: t, process: server, input: Must(server.StdinPipe())(t), lines: make(chan string, 4096), early: map[string]Value{}}
	output := bufio.NewScanner(Must(server.StdoutPipe())(t))
	output.Buffer(nil, 64<<20)
	if server.Stderr == nil {
		server.Stderr = &c.stderr
	}
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Kill)
	go func() {
		defer close(c.lines)
		for output.Scan() {
			c.lines <- output.Text()
		}
	}()
	c.Request("initialize", Args{"protocolVersion": "2025-06-18", "capabilities": Args{}, "clientInfo": Args{"name": "test", "version": "1"}})
	c.Write(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return c
}

// Write sends one line as it is.
func (c *Client) Write(line string) {
	c.t.Helper()
	if _, err := io.WriteString(c.input, line+"\n"); err != nil {
		c.t.Fatalf("%v; stderr:\n%s", err, c.Stderr())
	}
}

// Send sends a request without waiting, and returns its id.
func (c *Client) Send(method string, params any) int {
	c.t.Helper()
	c.lastID++
	c.Write(JSON(Args{"jsonrpc": "2.0", "id": c.lastID, "method": method, "params": params}))
	return c.lastID
}

// Begin sends a tool call without waiting.
func (c *Client) Begin(tool string, arguments any) int {
	c.t.Helper()
	return c.Send("tools/call", Args{"name": tool, "arguments": arguments})
}

// Await returns the response with that id, which is "" for null.
func (c *Client) Await(id any) Value {
	c.t.Helper()
	timeout := time.NewTimer(patience)
	defer timeout.Stop()
	for key := fmt.Sprint(id); ; {
		if message, ok := c.early[key]; ok {
			delete(c.early, key)
			return message
		}
		select {
		case line, open := <-c.lines:
			if !open {
				c.t.Fatalf("the server stopped; stderr:\n%s", c.Stderr())
			}
			c.receive(line)
		case <-timeout.C:
			c.t.Fatalf("no response %v; stderr:\n%s", id, c.Stderr())
		}
	}
}

func (c *Client) receive(line string) {
	c.t.Helper()
	if message := Parse(c.t, line).Want(c.t, "jsonrpc", "2.0"); message.At("method").String() != "" {
		c.Notifications = append(c.Notifications, message)
	} else {
		c.early[message.At("id").String()] = message
	}
}

// Request returns a request's response.
func (c *Client) Request(method string, params any) Value {
	c.t.Helper()
	return c.Await(c.Send(method, params))
}

// Finish returns the envelope of a call, having checked that its two forms agree.
func (c *Client) Finish(id any) Value {
	c.t.Helper()
	result := c.Await(id).At("result")
	envelope := Parse(c.t, result.At("content.0.text").String())
	failed := map[string]string{"false": "true"}[envelope.At("ok").String()]
	result.Want(c.t, "content.#", 1, "structuredContent", envelope, "isError", failed)
	return envelope
}

// Call returns the envelope of a tool call.
func (c *Client) Call(tool string, arguments any) Value {
	c.t.Helper()
	return c.Finish(c.Begin(tool, arguments))
}

// Data returns the data of a call that must succeed.
func (c *Client) Data(tool string, arguments any) Value {
	c.t.Helper()
	envelope := c.Call(tool, arguments)
	if envelope.At("ok").String() != "true" {
		c.t.Fatalf("%s failed: %s", tool, envelope)
	}
	return envelope.At("data")
}

// Close ends the input, reads the remaining responses and waits for a clean exit. It
// returns how many responses no test has awaited yet.
func (c *Client) Close() int {
	c.t.Helper()
	_ = c.input.Close()
	defer time.AfterFunc(patience, func() { _ = c.process.Process.Kill() }).Stop()
	for line := range c.lines {
		c.receive(line)
	}
	if err := c.process.Wait(); err != nil {
		c.t.Fatalf("the server ended with %v; stderr:\n%s", err, c.Stderr())
	}
	return len(c.early)
}

// Kill ends the server as kill -9 does.
func (c *Client) Kill() {
	_ = c.process.Process.Kill()
	_ = c.process.Wait()
}

// Stderr returns what the server has logged, which is complete only after Close.
func (c *Client) Stderr() string {
	c.stderr.mu.Lock()
	defer c.stderr.mu.Unlock()
	return c.stderr.text.String()
}

type lockedBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}
