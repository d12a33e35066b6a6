// Highlights commented passages in the editor, and keeps them on their words between renewals.

import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { overlaid } from "../plan/live/figures";
import type { Span } from "../plan/span";
import "./marks.css";

export const MARK_CLASS = "plan-comment";

const MARK = Decoration.mark({ tagName: "mark", class: MARK_CLASS });
const ACTIVE = Decoration.mark({ tagName: "mark", class: `${MARK_CLASS} plan-comment-active` });

type Shown = { places: Array<Span & { number: number }>; active?: number };

export const showPlaces = StateEffect.define<Shown>();

function decorate({ places, active }: Shown, length: number): DecorationSet {
  const ranges = places
    .filter(({ to }) => to <= length)
    .map(({ from, to, number }) => (number === active ? ACTIVE : MARK).range(from, to));
  return Decoration.set(ranges, true);
}

export const commentMarks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { changes, effects, newDoc }) {
    const shown = effects.findLast((effect) => effect.is(showPlaces));
    return shown ? decorate(shown.value, newDoc.length) : marks.map(changes);
  },
  provide: (field) => [EditorView.decorations.from(field), overlaid.from(field)],
});
