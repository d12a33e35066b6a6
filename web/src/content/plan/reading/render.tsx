// Turns the parser's parts into elements.

import { Info, Lightbulb, MessageSquareWarning, OctagonAlert, TriangleAlert } from "lucide-react";
import { type ComponentProps, createElement, type ReactNode, useEffect, useRef } from "react";
import { withCitations } from "../../../base/markdown/CitationLink";
import { CodeBlock } from "../../../base/markdown/code/CodeBlock";
import prose from "../../../base/markdown/markdown.module.css";
import { Diagram } from "../diagram/Diagram";
import { addZoom } from "../diagram/zoom";
import { Fold } from "./Fold";
import { Image } from "./Image";
import { Link } from "./Link";
import { type Child, type Part, textOf } from "./parse/tree";
import styles from "./parts.module.css";

export type Rendering = {
  /** `item` is the offset of the box's list item. */
  onToggle: ((item: number, checked: boolean) => void) | undefined;
  inLink?: boolean;
  item?: Part;
};

const ALERTS = {
  note: [Info, "Note"],
  tip: [Lightbulb, "Tip"],
  important: [MessageSquareWarning, "Important"],
  warning: [TriangleAlert, "Warning"],
  caution: [OctagonAlert, "Caution"],
} as const;

/** `outer` holds attributes for the outermost element. */
export function render(part: Child, rendering: Rendering, outer: object = {}): ReactNode {
  if (typeof part === "string") return part;
  const { tag, attributes } = part;
  const text = (name: string): string | undefined => attributes[name]?.toString();
  const own = {
    "data-from": part.from,
    "data-to": part.to,
    "data-name": text("id") ?? text("name"),
    "data-align": text("align")?.toLowerCase().replace("right", "end"),
    ...outer,
  };
  const within = (more?: Partial<Rendering>): ReactNode[] =>
    part.children.map((child) => render(child, more ? { ...rendering, ...more } : rendering));
  const element = (name: string, more: object, children = within()): ReactNode =>
    createElement(name, { ...more, ...own }, ...children);

  const level = Number(/^h(\d)$/.exec(tag)?.[1]);
  if (level) return element(tag, { "data-level": level, "data-slug": text("slug") });
  switch (tag) {
    case "words":
      return <span {...own}>{withCitations(textOf(part), !rendering.inLink)}</span>;
    case "fold":
      return <Fold {...own}>{part.children.map(textOf).join("")}</Fold>;
    case "fence": {
      const [code, language = ""] = [textOf(part), text("language")];
      return (
        <div data-fence {...own}>
          {language === "mermaid" ? <Diagram code={code} /> : <CodeBlock {...{ code, language }} />}
        </div>
      );
    }
    case "a": {
      const link = { href: text("href"), title: text("title"), ...footnoteMark(part), ...own };
      return createElement(Link, link, ...within({ inLink: true }));
    }
    case "img": {
      const image = { alt: text("alt"), title: text("title"), width: text("width") };
      return (
        <span {...own}>
          <Image src={text("src") ?? ""} inLink={rendering.inLink === true} {...image} />
        </span>
      );
    }
    case "blockquote": {
      const kind = text("dataAlert") as keyof typeof ALERTS | undefined;
      if (!kind) return element(tag, {});
      const [Icon, title] = ALERTS[kind];
      const heading = (
        <p data-added>
          <Icon size={16} /> {title}
        </p>
      );
      const alert = { role: "note", className: styles.alert, "data-alert": kind };
      return element("div", alert, [heading, ...within()]);
    }
    case "li":
      return element(tag, {}, within({ item: part }));
    case "input":
      return taskBox(attributes.checked === true, rendering);
    case "table":
      return <Table {...own}>{createElement("table", { dir: "auto" }, ...within())}</Table>;
    case "section":
      return element("div", { role: "group", "aria-label": "Footnotes", className: styles.notes });
    default: {
      const { start, open, colSpan, rowSpan } = attributes;
      return element(tag, { start, open, colSpan, rowSpan });
    }
  }
}

function footnoteMark({ attributes }: Part): object | undefined {
  if ("dataFootnoteBackref" in attributes) {
    return { "data-added": true, "aria-label": "Back to the text" };
  }
  return "dataFootnoteRef" in attributes ? { "data-added": true } : undefined;
}

function taskBox(checked: boolean, { item, onToggle }: Rendering): ReactNode {
  const [words = ""] = (item ? textOf(item) : "").trim().split("\n", 1);
  return (
    <input
      type="checkbox"
      aria-label={words || "Task"}
      checked={checked}
      disabled={!onToggle}
      onChange={({ target }) => item?.from !== undefined && onToggle?.(item.from, target.checked)}
    />
  );
}

function Table({ children, ...rest }: ComponentProps<"div">): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  useEffect(() => (scroller.current ? addZoom(scroller.current, "table") : undefined), []);
  return (
    <div {...rest}>
      <div className={prose.table} ref={scroller}>
        {children}
      </div>
    </div>
  );
}
