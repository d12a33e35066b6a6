// Finds places on a page, by offset or by name, and brings them into sight.

import type { Span } from "../span";

export function spanAt(element: HTMLElement): Span {
  return { from: Number(element.dataset.from), to: Number(element.dataset.to) };
}

export function reveal(element: Element, block: ScrollLogicalPosition = "start"): void {
  for (let around = element.parentElement; around; around = around.parentElement) {
    if (around instanceof HTMLDetailsElement && !element.closest("summary")) around.open = true;
  }
  element.scrollIntoView({ block });
}

/** Goes where `#fragment` points, as GitHub does. Returns whether the page has that place. */
export function goToFragment(page: Element, fragment: string): boolean {
  const plain = (name = ""): string =>
    decoded(name)
      .replace(/^user-content-/, "")
      .toLowerCase();
  const wanted = plain(fragment);
  const named = [...page.querySelectorAll<HTMLElement>("[data-slug], [data-name]")].find(
    ({ dataset }) => wanted !== "" && [dataset.slug, dataset.name].map(plain).includes(wanted),
  );
  const target = named ?? (["", "top"].includes(wanted) ? page : undefined);
  if (!(target instanceof HTMLElement)) return false;
  reveal(target);
  if (target.tabIndex < 0) target.tabIndex = -1;
  target.focus({ preventScroll: true });
  return true;
}

export function decoded(address: string): string {
  try {
    return decodeURIComponent(address);
  } catch {
    return address;
  }
}

/** The parts with a height that lie directly in `outer`. */
function partsIn(outer: Element): HTMLElement[] {
  return [...outer.children].flatMap((child) => {
    if (!(child instanceof HTMLElement) || !child.checkVisibility()) return [];
    return child.dataset.from === undefined ? partsIn(child) : [child];
  });
}

/** Goes down through the parts that `pick` chooses, as far as there are any. */
function innermost(
  page: Element,
  pick: (parts: HTMLElement[]) => HTMLElement | undefined,
): HTMLElement | undefined {
  const part = pick(partsIn(page));
  return part && (innermost(part, pick) ?? part);
}

const share = (part: number, whole: number): number =>
  Math.max(0, Math.min(1, part / (whole || 1)));

/** The offset of what the page shows at `y` in the window. */
export function offsetAtHeight(page: Element, y: number): number {
  const part = innermost(page, (parts) =>
    parts.find((one) => one.getBoundingClientRect().bottom > y),
  );
  if (!part) return 0;
  const [{ from, to }, { top, height }] = [spanAt(part), part.getBoundingClientRect()];
  return Math.round(from + (to - from) * share(y - top, height));
}

/** Where in the window the page shows `offset`, or else what comes next. */
export function heightOfOffset(page: Element, offset: number): number | undefined {
  const part = innermost(page, (parts) => parts.find((one) => spanAt(one).to > offset));
  if (!part) return undefined;
  const [{ from, to }, { top, height }] = [spanAt(part), part.getBoundingClientRect()];
  return top + height * share(offset - from, to - from);
}

/** Calls `then` once what `find` gives is there, shows its text, and has drawn its diagrams. */
export function whenShown<T extends Element>(
  find: () => T | null,
  then: (found: T) => void,
): () => void {
  const busy = "[aria-busy=true]";
  const observer = new MutationObserver(look);
  function look(): void {
    const element = find();
    if (!element || element.matches(busy) || element.querySelector(busy)) return;
    observer.disconnect();
    then(element);
  }
  const changes = { subtree: true, childList: true, attributeFilter: ["aria-busy"] };
  observer.observe(document.body, changes);
  look();
  return () => observer.disconnect();
}
