//! The text of a Word file, with headings, lists and tables marked much as in Markdown.
//!
//! Tracked changes count as accepted. Page headers and footers are left out.

use std::{
    collections::HashMap,
    io::{Cursor, Read},
};

use planroom_protocol::text_file;
use roxmltree::{Document, Node};
use zip::{ZipArchive, result::ZipError};

use super::Unreadable;

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;
/// The level of each style that is a heading, by its id.
type Headings = HashMap<String, usize>;

/// The parts that follow the body, and the element of each note in them.
const NOTES: [(&str, &str); 3] = [
    ("word/footnotes.xml", "footnote"),
    ("word/endnotes.xml", "endnote"),
    ("word/comments.xml", "comment"),
];
/// Deleted text, settings, and the second copy of a text box that is there for old programs.
const UNSEEN: [&str; 5] = ["del", "moveFrom", "pPr", "rPr", "Fallback"];
const DEEPEST_LEVEL: usize = 8;

pub fn text(file: &[u8]) -> Result<String, Unreadable> {
    let mut archive = ZipArchive::new(Cursor::new(file)).map_err(|_| Unreadable::Damaged)?;
    let main = main_part(&mut archive)?;
    let headings = headings(&part(&mut archive, "word/styles.xml")?.unwrap_or_default());
    let body = part(&mut archive, &main)?.ok_or(Unreadable::Damaged)?;
    let body = parse(&body)?;
    if name(body.root_element()) != "document" {
        return Err(Unreadable::OtherArchive);
    }
    let mut text = inside(body.root_element(), &headings);
    for (path, kind) in NOTES {
        let Some(notes) = part(&mut archive, path)? else { continue };
        for note in parse(&notes)?.root_element().children().filter(|it| name(*it) == kind) {
            let words = inside(note, &headings);
            if !words.trim().is_empty() {
                text += &format!("\n{}: {}\n", mark(kind, note), words.trim());
            }
        }
    }
    Ok(text)
}

/// The package says where its body is: `word/document.xml`, or another name in some programs.
fn main_part(archive: &mut Archive<'_>) -> Result<String, Unreadable> {
    let relations = part(archive, "_rels/.rels")?.ok_or(Unreadable::OtherArchive)?;
    let relations = parse(&relations)?;
    let is_main =
        |it: &Node<'_, '_>| it.attribute("Type").is_some_and(|it| it.ends_with("/officeDocument"));
    let target = relations.descendants().find(is_main).and_then(|it| it.attribute("Target"));
    Ok(target.ok_or(Unreadable::OtherArchive)?.trim_start_matches('/').to_owned())
}

/// The process's limit on memory is what stops a part that unpacks to gigabytes.
fn part(archive: &mut Archive<'_>, path: &str) -> Result<Option<String>, Unreadable> {
    let mut entry = match archive.by_name(path) {
        Err(ZipError::FileNotFound) => return Ok(None),
        entry => entry.map_err(|_| Unreadable::Damaged)?,
    };
    let (mut bytes, mut piece) = (Vec::new(), [0; 16 << 10]);
    // `read_to_end` would report a lack of memory as if it were damage.
    loop {
        match entry.read(&mut piece).map_err(|_| Unreadable::Damaged)? {
            0 => return text_file::decode(&bytes).map(Some).map_err(|_| Unreadable::Damaged),
            length => bytes.extend_from_slice(&piece[..length]),
        }
    }
}

fn parse(xml: &str) -> Result<Document<'_>, Unreadable> {
    Document::parse(xml).map_err(|_| Unreadable::Damaged)
}

/// A style's id follows the writer's language, but its name is always in English.
fn headings(styles: &str) -> Headings {
    let Ok(styles) = parse(styles) else { return Headings::new() };
    let heading = |style: Node<'_, '_>| {
        let title = setting(style, "name")?.to_lowercase();
        let level =
            if title == "title" { 1 } else { title.strip_prefix("heading ")?.parse().ok()? };
        Some((attribute(style, "styleId")?.to_owned(), DEEPEST_LEVEL.min(level)))
    };
    styles.root_element().children().filter_map(heading).collect()
}

fn inside(node: Node<'_, '_>, headings: &Headings) -> String {
    let mut text = String::new();
    node.children().for_each(|child| write(child, headings, &mut text));
    text
}

fn write(node: Node<'_, '_>, headings: &Headings, text: &mut String) {
    match name(node) {
        "t" => text.extend(node.text()),
        "tab" => text.push('\t'),
        "br" | "cr" => text.push('\n'),
        "noBreakHyphen" => text.push('-'),
        "p" => {
            let words = inside(node, headings);
            if !words.trim().is_empty() {
                text.extend(child(node, "pPr").and_then(|style| lead(style, headings)));
            }
            text.extend([words.as_str(), "\n"]);
        }
        "tr" => text.extend([inside(node, headings).as_str(), "|\n"]),
        "tc" => text.extend(["| ", inside(node, headings).trim().replace('\n', " ").as_str(), " "]),
        "txbxContent" => text.extend(["\n", inside(node, headings).as_str()]),
        other if UNSEEN.contains(&other) => {}
        other => match other.strip_suffix("Reference") {
            Some(kind) if NOTES.iter().any(|(_, it)| *it == kind) => *text += &mark(kind, node),
            _ => node.children().for_each(|child| write(child, headings, text)),
        },
    }
}

/// What starts a heading or an item of a list.
fn lead(style: Node<'_, '_>, headings: &Headings) -> Option<String> {
    if let Some(level) = setting(style, "pStyle").and_then(|id| headings.get(id)) {
        return Some(format!("\n{} ", "#".repeat(*level)));
    }
    let list = child(style, "numPr").filter(|list| setting(*list, "numId") != Some("0"))?;
    let level = setting(list, "ilvl").and_then(|level| level.parse().ok()).unwrap_or(0);
    Some(format!("{}- ", "  ".repeat(DEEPEST_LEVEL.min(level))))
}

fn mark(kind: &str, node: Node<'_, '_>) -> String {
    format!("[{kind} {}]", attribute(node, "id").unwrap_or_default())
}

/// Without its namespace, which differs between the format's strict and usual forms.
fn name<'input>(node: Node<'_, 'input>) -> &'input str {
    node.tag_name().name()
}

fn attribute<'a>(node: Node<'a, '_>, wanted: &str) -> Option<&'a str> {
    node.attributes().find(|it| it.name() == wanted).map(|it| it.value())
}

fn child<'a, 'input>(node: Node<'a, 'input>, wanted: &str) -> Option<Node<'a, 'input>> {
    node.children().find(|it| name(*it) == wanted)
}

fn setting<'a>(node: Node<'a, '_>, wanted: &str) -> Option<&'a str> {
    attribute(child(node, wanted)?, "val")
}
