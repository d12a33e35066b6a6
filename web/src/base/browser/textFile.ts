// The one place in the browser where a file's bytes become text. Nothing is guessed.

type Decoded = { text: string; problem?: string };

const MARKS = Object.entries({
  "UTF-8": [0xef, 0xbb, 0xbf],
  "UTF-16LE": [0xff, 0xfe],
  "UTF-16BE": [0xfe, 0xff],
});

/** Reads as the server does. With a `problem`, `text` is only good for a preview. */
export function decodeText(bytes: Uint8Array, charset = "UTF-8"): Decoded {
  const marked = MARKS.find(([, mark]) => mark.every((byte, at) => bytes[at] === byte));
  const encoding = marked?.[0] ?? charset;
  const read = (fatal: boolean) => new TextDecoder(encoding, { fatal }).decode(bytes);
  const refuse = (text: string, at: string, cause: string): Decoded => {
    const line = text.slice(0, text.indexOf(at)).split(/\r\n?|\n/).length;
    return { text, problem: `Line ${line} ${cause}.` };
  };
  try {
    const text = read(true);
    if (!text.includes("\0")) return { text };
    return refuse(text, "\0", "has a NUL: this is not a text file, or it may be UTF-16");
  } catch {
    return refuse(read(false), "\uFFFD", `is not ${encoding}`);
  }
}
