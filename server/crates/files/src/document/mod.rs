//! The text of a PDF or a Word file. A file can make a parser run long, eat memory or crash, so a
//! process of its own reads it, under limits.

mod pdf;
pub mod reader;
mod word;

use std::{env, time::Duration};

use anyhow::Context;
use planroom_base::{
    child::{Bounds, Ending, Launch, Program},
    error::Result,
};
use planroom_protocol::{AttachmentContent, Code, Refusal, limits};
use tokio::{sync::Semaphore, time::timeout};

use crate::examining::ONLY;

/// The subcommand that calls [`reader::run`].
pub const COMMAND: &str = "read-document";
/// With this exit code, the reader's output says why the file is refused.
const REFUSED: u8 = 3;
const TIME: Duration = Duration::from_secs(limits::DOCUMENT_SECONDS);

/// One at a time, so that readers take no more than one's memory and one core.
static READING: Semaphore = Semaphore::const_new(1);

pub struct Document {
    format: Format,
    pub text: String,
}

impl Document {
    pub fn content(&self) -> AttachmentContent {
        let media_type = match self.format {
            Format::Pdf => "application/pdf",
            Format::Word => {
                "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
            }
        };
        let lines = self.text.lines().count();
        AttachmentContent::Document { media_type: media_type.to_owned(), lines }
    }
}

#[derive(Debug, Clone, Copy)]
enum Format {
    Pdf,
    /// Or any other ZIP file, until it is opened.
    Word,
}

impl Format {
    fn of(file: &[u8]) -> Result<Option<Self>, Unreadable> {
        // Office's container from before 2007, in which it still keeps encrypted files.
        if file.starts_with(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1") {
            let name = Vec::from_iter("EncryptedPackage".bytes().flat_map(|byte| [byte, 0]));
            // The names of its streams start at multiples of 128 bytes.
            let is_locked = file.chunks(128).any(|entry| entry.starts_with(&name));
            return Err(if is_locked { Unreadable::Locked } else { Unreadable::OldOffice });
        }
        if file.starts_with(b"PK\x03\x04") {
            return Ok(Some(Self::Word));
        }
        let start = file.strip_prefix(b"\xef\xbb\xbf").unwrap_or(file).trim_ascii_start();
        Ok(start.starts_with(b"%PDF-").then_some(Self::Pdf))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Unreadable {
    Damaged,
    Locked,
    NoText,
    OldOffice,
    OtherArchive,
}

impl Unreadable {
    fn message(self) -> &'static str {
        match self {
            Self::Damaged => {
                "The file is cut short or damaged, so its text cannot be read. Save or export it \
                 again."
            }
            Self::Locked => "The file is protected by a password. Attach a copy without one.",
            Self::NoText => {
                "The file has no text. If it is a scan, run text recognition (OCR) on it first, or \
                 attach its pages as images."
            }
            Self::OldOffice => {
                "This is an old Office format, such as .doc. Save it as .docx or PDF first."
            }
            Self::OtherArchive => ONLY,
        }
    }
}

/// `None` if the file is of another kind.
pub async fn read(file: &[u8]) -> Result<Option<Document>> {
    let format = Format::of(file).map_err(|cause| Refusal::invalid(cause.message()))?;
    let Some(format) = format else { return Ok(None) };
    let Ok(_turn) = timeout(TIME, READING.acquire()).await else {
        let busy = "The server is busy reading other documents. Try again in a moment.";
        return Err(Refusal::new(Code::Overloaded, busy).into());
    };
    let bounds = Bounds { output_bytes: limits::DOCUMENT_TEXT_BYTES, time: TIME };
    let run = Launch::new(&ourselves()?).args([COMMAND]).run(file, bounds);
    let output = run.await.context("cannot start the reader of documents")?;
    let too_large = |cause: String| {
        Err(Refusal::too_large(format!("{cause} Attach the part that matters.")).into())
    };
    let code = output.exit.status.and_then(|status| status.code());
    let said = String::from_utf8_lossy(&output.stdout).into_owned();
    match output.ending {
        Ending::Succeeded => Ok(Some(Document { format, text: said })),
        Ending::TooMuchOutput => {
            let most = limits::DOCUMENT_TEXT_BYTES >> 20;
            too_large(format!("The file has more than {most} MiB of text."))
        }
        Ending::TimedOut => {
            too_large(format!("Reading the file takes more than {} seconds.", TIME.as_secs()))
        }
        Ending::Failed if code == Some(REFUSED.into()) => Err(Refusal::invalid(said).into()),
        // Running out of memory or of stack ends it by a signal.
        Ending::Failed if code.is_none() => {
            let most = limits::DOCUMENT_MEMORY_BYTES >> 20;
            too_large(format!("Reading the file takes more than {most} MiB of memory."))
        }
        Ending::Failed => {
            Err(anyhow::anyhow!("the reader of documents failed: {}", output.exit.stderr).into())
        }
    }
}

fn ourselves() -> anyhow::Result<Program> {
    // That is the server's binary even after an upgrade has replaced the file.
    if cfg!(target_os = "linux") {
        return Ok(Program::new("/proc/self/exe"));
    }
    Ok(Program::new(env::current_exe()?.to_string_lossy()))
}
