// Where things are. Everything derives from <base href>, so the app works under any sub-path.

/** The address of an API route, such as `/rooms`. */
export function apiUrl(path: string): string {
  return new URL(`api/v1${path}`, document.baseURI).href;
}

/** The address of an API route that is a WebSocket. */
export function socketUrl(path: string): string {
  return apiUrl(path).replace(/^http/, "ws");
}

/** The sub-path that the app lives under, without its last slash: empty at the root. */
export function basePath(): string {
  return new URL(document.baseURI).pathname.replace(/\/$/, "");
}
