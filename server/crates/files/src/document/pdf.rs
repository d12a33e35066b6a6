//! The text of a PDF, page by page.

use std::panic::{AssertUnwindSafe, catch_unwind};

use pdf_extract::{
    Dictionary, Document, Error, Object, ObjectId, PlainTextOutput, Stream,
    content::{Content, Operation},
    output_doc_page,
};

use super::Unreadable;

/// The operators that choose, place or show text, or draw a form that may hold some.
const OF_TEXT: [&str; 18] = [
    "q", "Q", "cm", "Do", "BT", "ET", "Tc", "Tw", "Tz", "TL", "Tf", "Ts", "Tm", "Td", "TD", "T*",
    "Tj", "TJ",
];

const END: &[u8] = b"%%EOF";

pub fn text(file: &[u8]) -> Result<String, Unreadable> {
    // The parser looks for the end only among the last bytes, and some programs pad a file.
    let end = file.windows(END.len()).rposition(|bytes| bytes == END);
    let file = end.map_or(file, |at| &file[..at + END.len()]);
    // A file that only forbids printing or changing has an empty password, and opens here.
    let mut document = Document::load_mem(file).map_err(|error| match error {
        Error::InvalidPassword | Error::Decryption(_) => Unreadable::Locked,
        _ => Unreadable::Damaged,
    })?;
    if document.is_encrypted() {
        return Err(Unreadable::Locked);
    }
    simplify(&mut document);
    list_widths(&mut document);
    let pages: Vec<_> = document.get_pages().into_keys().map(|it| page(&document, it)).collect();
    if !pages.iter().flatten().any(|text| has_words(text)) {
        let is_whole = !pages.is_empty() && pages.iter().all(Option::is_some);
        return Err(if is_whole { Unreadable::NoText } else { Unreadable::Damaged });
    }
    let marked = pages.iter().zip(1..).map(|(text, number): (_, u32)| match text {
        Some(text) if has_words(text) => format!("[Page {number}]\n{}\n\n", text.trim()),
        Some(_) => format!("[Page {number} has no text]\n\n"),
        None => format!("[Page {number} could not be read]\n\n"),
    });
    Ok(marked.collect())
}

fn has_words(text: &str) -> bool {
    text.chars().any(char::is_alphanumeric)
}

/// The first reader finds words and lines by their places, but panics at a font that it does not
/// know. The second knows other fonts, and takes the text in the order of the file.
fn page(document: &Document, number: u32) -> Option<String> {
    let placed = catch_unwind(AssertUnwindSafe(|| {
        let mut text = String::new();
        output_doc_page(document, &mut PlainTextOutput::new(&mut text), number).ok()?;
        Some(text)
    }));
    let plain = || catch_unwind(AssertUnwindSafe(|| document.extract_text(&[number]))).ok()?.ok();
    placed.ok().flatten().or_else(|| plain().filter(|text| has_words(text)))
}

/// Leaves only text, so that no picture is unpacked and no colour or drawing can fail a page.
fn simplify(document: &mut Document) {
    for object in document.objects.values_mut() {
        let Object::Stream(stream) = object else { continue };
        match stream.dict.get(b"Subtype").and_then(Object::as_name) {
            Ok(b"Image") => stream.set_plain_content(Vec::new()),
            Ok(b"Form") => {
                if let Some(text) = stream.get_plain_content().ok().and_then(|it| only_text(&it)) {
                    stream.set_plain_content(text);
                }
            }
            _ => {}
        }
    }
    for id in document.get_pages().into_values() {
        let content = document.get_page_content(id).ok();
        let Some(text) = content.and_then(|it| only_text(&it)) else { continue };
        let stream = document.add_object(Stream::new(Dictionary::new(), text));
        if let Ok(page) = document.get_dictionary_mut(id) {
            page.set("Contents", stream);
        }
    }
}

fn only_text(content: &[u8]) -> Option<Vec<u8>> {
    let mut operations = Vec::new();
    for mut operation in Content::decode(content).ok()?.operations {
        match operation.operator.as_str() {
            // These show their last operand on a new line. The reader would skip them.
            "'" | "\"" => {
                let shown = Vec::from_iter(operation.operands.pop());
                operations.extend([Operation::new("T*", Vec::new()), Operation::new("Tj", shown)]);
            }
            operator if OF_TEXT.contains(&operator) => operations.push(operation),
            _ => {}
        }
    }
    Content { operations }.encode().ok()
}

/// The reader skips widths that a font gives for a range of glyphs, as Chromium writes them, and
/// would then see a space after each letter. So each range becomes a list.
fn list_widths(document: &mut Document) {
    let mended =
        |(id, font): (&ObjectId, &Object)| Some((*id, with_listed_widths(document, font)?));
    for (id, glyphs) in Vec::from_iter(document.objects.iter().filter_map(mended)) {
        if let Ok(font) = document.get_dictionary_mut(id) {
            font.set("DescendantFonts", vec![Object::Dictionary(glyphs)]);
        }
    }
}

fn with_listed_widths(document: &Document, font: &Object) -> Option<Dictionary> {
    let plain = |object| Some(document.dereference(object).ok()?.1);
    let descendants = plain(font.as_dict().ok()?.get(b"DescendantFonts").ok()?)?;
    let glyphs = plain(descendants.as_array().ok()?.first()?)?.as_dict().ok()?;
    let mut given = plain(glyphs.get(b"W").ok()?)?.as_array().ok()?.iter().filter_map(plain);
    let mut listed = Vec::new();
    while let Some((first, next)) = given.next().zip(given.next()) {
        let widths = match next {
            Object::Integer(last) => {
                let count = u16::try_from(last.checked_sub(first.as_i64().ok()?)?).ok()?;
                Object::Array(vec![given.next()?.clone(); usize::from(count) + 1])
            }
            list => list.clone(),
        };
        listed.extend([first.clone(), widths]);
    }
    let mut glyphs = glyphs.clone();
    glyphs.set("W", listed);
    Some(glyphs)
}
