//! Catches a Windows path in double quotes, where TOML reads `\t` or `\n` as another character.

use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

pub(super) const ADVICE: &str = "a backslash in double quotes starts an escape; put a path in single quotes, or write it with /";

/// Where the first such path starts, in a file that is valid TOML nonetheless.
pub(super) fn misread_path(text: &str) -> Option<usize> {
    DeTable::parse(text).ok()?.get_ref().values().filter_map(|value| find(text, value)).min()
}

fn find(text: &str, value: &Spanned<DeValue>) -> Option<usize> {
    match value.get_ref() {
        DeValue::Table(table) => table.values().find_map(|value| find(text, value)),
        DeValue::Array(items) => items.iter().find_map(|value| find(text, value)),
        DeValue::String(read) if read.contains(char::is_control) => {
            let written = text.get(value.span())?.strip_prefix('"')?;
            is_windows_path(written).then_some(value.span().start)
        }
        _ => None,
    }
}

/// It starts with a drive, a dot, a home or a share, or ends as a program's name.
fn is_windows_path(written: &str) -> bool {
    let Some((first, _)) = written.split_once('\\') else { return false };
    matches!(first.as_bytes(), [_, b':'] | b"." | b".." | b"~")
        || written.starts_with(r"\\")
        || [".exe\"", ".cmd\"", ".bat\""].iter().any(|end| written.ends_with(end))
}

#[cfg(test)]
mod tests {
    use crate::config::Config;

    #[test]
    fn a_windows_path_in_double_quotes_is_refused_with_its_line_and_the_remedy() {
        let load = |value: &str| {
            let file = tempfile::NamedTempFile::new().unwrap();
            let text = format!("\u{feff}# Saved by Notepad\r\n[odd]\r\npath = {value}\r\n");
            let bytes: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            std::fs::write(&file, bytes).unwrap();
            format!("{:#}", Config::load(Some(file.path())).unwrap_err())
        };
        for value in [r#""C:\Users\me""#, r#""D:\work""#, r#""C:\temp\new""#, r#"["bin\node.exe"]"#]
        {
            assert!(
                load(value).contains("line 3: a backslash in double quotes"),
                "{}",
                load(value)
            );
        }
        for value in [r"'C:\temp\new'", r#""C:\\temp""#, r#""one\ntwo""#] {
            assert!(load(value).contains("`odd`"), "{}", load(value));
        }
    }
}
