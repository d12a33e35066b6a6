// Each coding agent's own way to be told of an MCP server with a token.

export const AGENTS = [
  ["claude", "Claude Code"],
  ["codex", "Codex"],
  ["vscode", "VS Code"],
  ["cursor", "Cursor"],
  ["other", "Another MCP client"],
] as const;

export type Agent = (typeof AGENTS)[number][0];

type Snippet = { text: string; place: string };

export function snippet(agent: Agent, url: string, token: string): Snippet {
  const bearer = `Bearer ${token}`;
  const server = { url, headers: { Authorization: bearer } };
  const typed = { planroom: { type: "http", ...server } };
  switch (agent) {
    case "claude":
      return {
        place: "Run it in a terminal.",
        text: [
          "claude mcp add --transport http --scope user",
          `planroom ${forShell(url)}`,
          `--header ${forShell(`Authorization: ${bearer}`)}`,
        ].join(" \\\n  "),
      };
    case "codex":
      return {
        place: "Add it to ~/.codex/config.toml.",
        text: [
          "[mcp_servers.planroom]",
          `url = ${JSON.stringify(url)}`,
          `http_headers = { Authorization = ${JSON.stringify(bearer)} }`,
        ].join("\n"),
      };
    case "vscode":
      return {
        place: "Run the command “MCP: Open User Configuration”, and add it there.",
        text: json({ servers: typed }),
      };
    case "cursor":
      return {
        place: "Add it to ~/.cursor/mcp.json.",
        text: json({ mcpServers: { planroom: server } }),
      };
    case "other":
      return { place: "Add it to the client’s MCP settings.", text: json({ mcpServers: typed }) };
  }
}

function json(value: unknown): string {
  return JSON.stringify(value, null, 2);
}

function forShell(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}
