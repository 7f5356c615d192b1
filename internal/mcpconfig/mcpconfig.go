// Package mcpconfig describes Kango's MCP server in the JSON form that MCP clients read.
package mcpconfig

// Name is what clients call the server. It keeps skills written for Kangentic working.
const Name = "kangentic"

// File is a client's list of servers.
type File struct {
	Servers map[string]Server `json:"mcpServers"`
}

// Server is one entry of a File.
type Server struct {
	Type    string  `json:"type"`
	URL     string  `json:"url"`
	Headers Headers `json:"headers"`
	// AlwaysLoad has Claude Code show the tools to the model from the first request.
	AlwaysLoad bool `json:"alwaysLoad,omitempty"`
}

// Headers go with each request.
type Headers struct {
	Authorization string `json:"Authorization"`
}

// NewServer describes the server at url.
func NewServer(url, token string) Server {
	return Server{Type: "http", URL: url, Headers: Headers{Authorization: "Bearer " + token}}
}

// NewFile returns a list that holds only Kango's server.
func NewFile(server Server) File { return File{Servers: map[string]Server{Name: server}} }
