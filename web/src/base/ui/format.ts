// Writes times, counts and lists for people. Times are Unix seconds, shown in the reader's own zone.

export const MINUTE = 60;
export const HOUR = 3_600;
export const DAY = 86_400;

export function nowSeconds(): number {
  return Math.floor(Date.now() / 1000);
}

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const date = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const dateTime = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const relative = new Intl.RelativeTimeFormat("en");
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const list = new Intl.ListFormat("en-GB");

/** "2:05 PM" */
export function formatClock(seconds: number): string {
  return clock.format(seconds * 1000);
}

/** "Mar 4, 2026" */
export function formatDate(seconds: number): string {
  return date.format(seconds * 1000);
}

/** "Mar 4, 2026, 2:05 PM" */
export function formatDateTime(seconds: number): string {
  return dateTime.format(seconds * 1000);
}

/** "just now", "5 minutes ago", "in 7 days" */
export function formatRelative(seconds: number, now: number = nowSeconds()): string {
  const ahead = seconds - now;
  const distance = Math.abs(ahead);
  if (distance < MINUTE) return ahead > MINUTE / 6 ? "in under a minute" : "just now";
  if (distance < HOUR - MINUTE / 2) return relative.format(Math.round(ahead / MINUTE), "minute");
  if (distance < DAY - HOUR / 2) return relative.format(Math.round(ahead / HOUR), "hour");
  return relative.format(Math.round(ahead / DAY), "day");
}

/** "340 ms", "4.2 s", "3 min 5 s" */
export function formatDuration(milliseconds: number): string {
  if (milliseconds < 1000) return `${Math.floor(milliseconds)} ms`;
  const seconds = Math.round(milliseconds / 100) / 10;
  if (seconds < MINUTE) return `${seconds} s`;
  return `${Math.floor(seconds / MINUTE)} min ${Math.floor(seconds % MINUTE)} s`;
}

/** "950", "12.4K" */
export function formatCount(count: number): string {
  return compact.format(count);
}

/** "1 room", "3 rooms" */
export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** "ann, bob and cy" */
export function formatList(items: string[]): string {
  return list.format(items);
}

/** In lower case and without accents, to be compared with what someone has typed. */
export function unaccented(text: string): string {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}
