// Turns the bytes of a Markdown file into text that is fit for the plan.

/** The plan's line ends are always "\n", and it holds no NUL or byte order mark. */
export function normalizeText(text: string): string {
  return text
    .replace(/^\uFEFF/, "")
    .replace(/\r\n?/g, "\n")
    .replaceAll("\0", "\uFFFD");
}

const SNIFFED_BYTES = 4_096;

/** Without a mark, UTF-16 shows in the zero half of its spaces, line ends and Latin letters. */
function utf16Order(bytes: Uint8Array): string | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";
  const start = bytes.subarray(0, SNIFFED_BYTES);
  const even = start.filter((byte, index) => byte === 0 && index % 2 === 0).length;
  const odd = start.filter((byte, index) => byte === 0 && index % 2 === 1).length;
  if (Math.max(even, odd) * 20 <= start.length) return undefined;
  return odd > even ? "utf-16le" : "utf-16be";
}

function decode(bytes: Uint8Array): string {
  const order = utf16Order(bytes);
  if (order) return new TextDecoder(order).decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    // What older Windows editors write.
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

function isBinary(text: string): boolean {
  return text.startsWith("%PDF-") || text.startsWith("PK\x03\x04") || text.includes("\0");
}

const FRONT_MATTER = [
  {
    language: "yaml",
    pattern: /^---[ \t]*\n((?:#.*\n)*[\w"-]+:[\s\S]*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)/,
  },
  { language: "toml", pattern: /^\+\+\+[ \t]*\n([\s\S]*?)\n\+\+\+[ \t]*(?:\n|$)/ },
];
const TITLE = /^title[ \t]*[:=][ \t]*(["']?)([^>|\s].*?)\1[ \t]*$/m;

/**
 * Markdown would show front matter as a rule and a heading. Its title heads a document that has
 * none, and the other fields are kept in a code block under the heading.
 */
function unfoldFrontMatter(text: string): string {
  for (const { language, pattern } of FRONT_MATTER) {
    const [whole, fields] = pattern.exec(text) ?? [];
    if (whole === undefined || fields === undefined) continue;
    const body = text.slice(whole.length).replace(/^\n+/, "");
    const ownHeading = /^# .*/.exec(body)?.[0];
    const title = ownHeading ? undefined : TITLE.exec(fields)?.[2];
    const kept = (title ? fields.replace(TITLE, "").replace(/^\n|\n$/g, "") : fields).trimEnd();
    return [
      ownHeading ?? (title && `# ${title}`),
      kept && `\`\`\`${language}\n${kept}\n\`\`\``,
      body.slice(ownHeading?.length).replace(/^\n+/, ""),
    ]
      .filter(Boolean)
      .join("\n\n");
  }
  return text;
}

/** The file's Markdown, or nothing if it is not text. */
export function decodeMarkdown(bytes: Uint8Array): string | undefined {
  const text = decode(bytes);
  return isBinary(text) ? undefined : unfoldFrontMatter(normalizeText(text));
}
