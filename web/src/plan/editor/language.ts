// The plan's grammar: GitHub's Markdown, with code blocks coloured by grammars loaded on demand.

import { markdown } from "@codemirror/lang-markdown";
import {
  HighlightStyle,
  LanguageDescription,
  LanguageSupport,
  StreamLanguage,
  type StreamParser,
  syntaxHighlighting,
} from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";
import { shownDialect } from "../../markdown/grammar";

type Grammars = typeof import("./grammars");

function grammar(name: keyof Grammars, ...alias: string[]): LanguageDescription {
  return LanguageDescription.of({
    name,
    alias,
    load: async () => {
      const parser: StreamParser<unknown> = (await import("./grammars"))[name];
      return new LanguageSupport(StreamLanguage.define(parser));
    },
  });
}

const CODE_LANGUAGES = [
  grammar("cpp", "c", "c++"),
  grammar("csharp", "cs"),
  grammar("go", "golang"),
  grammar("java"),
  grammar("json"),
  grammar("kotlin"),
  grammar("python", "py"),
  grammar("ruby", "rb"),
  grammar("rust", "rs"),
  grammar("shell", "sh", "bash", "zsh"),
  grammar("sql", "postgres"),
  grammar("toml"),
  grammar("typescript", "ts", "tsx", "javascript", "js", "jsx"),
  grammar("yaml", "yml"),
];

const colours = HighlightStyle.define([
  { tag: tags.strong, class: "plan-strong" },
  { tag: tags.emphasis, class: "plan-emphasis" },
  { tag: tags.strikethrough, class: "plan-struck" },
  { tag: [tags.processingInstruction, tags.labelName], class: "plan-mark" },
  { tag: tags.comment, class: "plan-code-comment" },
  { tag: tags.keyword, class: "plan-code-keyword" },
  { tag: tags.string, class: "plan-code-string" },
  { tag: [tags.number, tags.bool, tags.typeName], class: "plan-code-value" },
]);

export function planLanguage(): Extension {
  return [
    markdown({
      extensions: shownDialect,
      completeHTMLTags: false,
      codeLanguages: (name) => LanguageDescription.matchLanguageName(CODE_LANGUAGES, name, false),
    }),
    syntaxHighlighting(colours),
  ];
}
