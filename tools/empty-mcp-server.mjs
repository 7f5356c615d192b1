// @ts-check
// An MCP server with no tools, on the TypeScript SDK, as a peer for Kango's idle memory.
// It prints its address, and serves until its standard input ends.
import { createServer } from "node:http";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";

const server = createServer(async (request, response) => {
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined, enableJsonResponse: true });
  response.on("close", () => transport.close());
  await new McpServer({ name: "empty", version: "1" }).connect(transport);
  await transport.handleRequest(request, response);
});
server.listen(0, "127.0.0.1", () => {
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  console.log(`http://127.0.0.1:${port}/mcp`);
});
process.stdin.resume().on("end", () => process.exit());
