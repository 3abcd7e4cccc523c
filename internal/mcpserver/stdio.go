package mcpserver

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// stdio answers a line that is no message with an error. The SDK would end the server, and the browser with it.
func stdio() mcp.Transport {
	messages, pass := io.Pipe()
	go func() {
		lines := bufio.NewScanner(os.Stdin)
		lines.Buffer(nil, mcp.DefaultMaxLineLength)
		for lines.Scan() {
			line := bytes.TrimSpace(lines.Bytes())
			if _, err := jsonrpc.DecodeMessage(line); err == nil {
				_, _ = fmt.Fprintf(pass, "%s\n", line) // it fails only once the server has ended
			} else if len(line) > 0 {
				fmt.Printf(`{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":"this line is not a JSON-RPC message; send one on each line"}}`+"\n", jsonrpc.CodeParseError)
			}
		}
		pass.CloseWithError(lines.Err())
	}()
	return &mcp.IOTransport{Reader: messages, Writer: os.Stdout}
}
