// Turns what is typed into a search of the open rooms' titles.

/** Unset without a letter or digit: the server refuses a search with no word in it. */
export function titleQuery(typed: string): string | undefined {
  return /[\p{L}\p{N}]/u.test(typed) ? typed.trim() : undefined;
}
