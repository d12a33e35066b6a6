//! The process that takes a document on its input, and prints its text.

use std::{
    io::{self, Read, Write},
    panic::catch_unwind,
    process::ExitCode,
};

use nix::sys::resource::{Resource, getrlimit, setrlimit};
use planroom_protocol::limits;
use unicode_normalization::char::decompose_compatible;

use super::{Format, REFUSED, Unreadable, pdf, word};

pub fn run() -> anyhow::Result<ExitCode> {
    // A core dump would leave the document on the disk.
    lower(Resource::RLIMIT_CORE, 0)?;
    if cfg!(target_os = "linux") {
        lower(Resource::RLIMIT_DATA, limits::DOCUMENT_MEMORY_BYTES)?;
    }
    let mut file = Vec::new();
    io::stdin().read_to_end(&mut file)?;
    let (said, code) = match catch_unwind(|| text(&file)).unwrap_or(Err(Unreadable::Damaged)) {
        Ok(text) => (text, ExitCode::SUCCESS),
        Err(cause) => (cause.message().to_owned(), ExitCode::from(REFUSED)),
    };
    let mut output = io::stdout();
    output.write_all(said.as_bytes())?;
    output.flush()?;
    Ok(code)
}

fn lower(resource: Resource, most: u64) -> nix::Result<()> {
    let most = most.min(getrlimit(resource)?.0);
    setrlimit(resource, most, most)
}

fn text(file: &[u8]) -> Result<String, Unreadable> {
    let text = match Format::of(file)?.ok_or(Unreadable::Damaged)? {
        Format::Pdf => pdf::text(file)?,
        Format::Word => word::text(file)?,
    };
    Some(tidy(&text)).filter(|text| !text.is_empty()).ok_or(Unreadable::NoText)
}

/// With ligatures spelt out, no control characters, and no two empty lines in a row.
fn tidy(text: &str) -> String {
    let mut tidied = String::with_capacity(text.len());
    for line in text.lines().map(str::trim_end) {
        if line.is_empty() && (tidied.is_empty() || tidied.ends_with("\n\n")) {
            continue;
        }
        for c in line.chars().filter(|c| !c.is_control() || *c == '\t') {
            match c {
                '\u{FB00}'..='\u{FB06}' => decompose_compatible(c, |part| tidied.push(part)),
                _ => tidied.push(c),
            }
        }
        tidied.push('\n');
    }
    tidied.truncate(tidied.trim_end().len());
    tidied
}
