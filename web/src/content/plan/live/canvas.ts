// Collects the decorations for one stretch of the plan.

import type { EditorState, Line, Range } from "@codemirror/state";
import { Decoration, type WidgetType } from "@codemirror/view";
import type { Span } from "../span";
import { isRevealed } from "./reveal";

const HIDDEN = Decoration.replace({});

export class Canvas {
  readonly ranges: Range<Decoration>[] = [];

  constructor(
    readonly state: EditorState,
    private readonly visible: Span,
  ) {}

  revealed({ from, to }: Span): boolean {
    return isRevealed(this.state, from, to);
  }

  lineAt(position: number): Line {
    return this.state.doc.lineAt(position);
  }

  text({ from, to }: Span): string {
    return this.state.sliceDoc(from, to);
  }

  /** `position`, moved past one space if there is one. */
  pastSpace(position: number): number {
    return this.state.sliceDoc(position, position + 1) === " " ? position + 1 : position;
  }

  /** The visible lines of `span`, so that a long block costs only what is on screen. */
  *lines(span: Span): Generator<Line> {
    const end = Math.min(span.to, this.visible.to);
    for (let position = Math.max(span.from, this.visible.from); position <= end; ) {
      const line = this.lineAt(position);
      yield line;
      position = line.to + 1;
    }
  }

  styleLine(line: Line, className: string, attributes?: Record<string, string>): void {
    this.ranges.push(Decoration.line({ class: className, attributes }).range(line.from));
  }

  mark({ from, to }: Span, spec: Parameters<typeof Decoration.mark>[0]): void {
    if (from < to) this.ranges.push(Decoration.mark(spec).range(from, to));
  }

  /** Hides `span` or shows `widget` in its place. A view plugin may not hide a line break. */
  hide({ from, to }: Span, widget?: WidgetType): void {
    if (from >= to || to > this.lineAt(from).to) return;
    this.ranges.push((widget ? Decoration.replace({ widget }) : HIDDEN).range(from, to));
  }
}
