// A stretch of the plan's text.

/** In UTF-16 units. */
export type Span = { from: number; to: number };
