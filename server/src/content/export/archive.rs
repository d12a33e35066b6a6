//! The plan and its pictures as a ZIP file, with only one picture in memory at a time.

use std::{
    io::{self, Write},
    mem,
    sync::Arc,
};

use bytes::Bytes;
use futures_util::{Stream, StreamExt, stream};
use parking_lot::Mutex;
use planroom_base::error::Result;
use planroom_protocol::Role;
use planroom_rooms::gate;
use planroom_store::database::Database;
use zip::{
    CompressionMethod, ZipWriter,
    write::{SimpleFileOptions, StreamWriter},
};

use super::Subject;
use crate::content::{
    attachment::{
        self,
        picture::{self, Name},
    },
    transfer,
};

/// What the archive has written and the reader has yet to be sent.
#[derive(Clone, Default)]
struct Unsent(Arc<Mutex<Vec<u8>>>);

impl Unsent {
    fn take(&self) -> Vec<u8> {
        mem::take(&mut *self.0.lock())
    }
}

impl Write for Unsent {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct Archive {
    database: Database,
    subject: Subject,
    zip: ZipWriter<StreamWriter<Unsent>>,
    unsent: Unsent,
    pictures: Vec<Name>,
}

/// `plan` is the exported Markdown. An error ends the stream short.
pub fn stream(
    database: Database,
    subject: Subject,
    plan: String,
) -> impl Stream<Item = Result<Bytes>> + Send {
    let (unsent, pictures) = (Unsent::default(), picture::named_in(&plan));
    let zip = ZipWriter::new_stream(unsent.clone());
    let mut archive = Archive { database, subject, zip, unsent, pictures };
    let head = archive.add("plan.md", plan.as_bytes()).map(Bytes::from);
    let rest = stream::try_unfold(Some(archive), |archive| async move {
        match archive {
            Some(archive) => archive.advance().await.map(Some),
            None => Ok(None),
        }
    });
    stream::iter([head]).chain(rest)
}

impl Archive {
    fn add(&mut self, path: &str, bytes: &[u8]) -> Result<Vec<u8>> {
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        self.zip.start_file(path, options).map_err(anyhow::Error::from)?;
        self.zip.write_all(bytes).map_err(anyhow::Error::from)?;
        Ok(self.unsent.take())
    }

    /// The next picture that the room has, or else the archive's end.
    async fn advance(mut self) -> Result<(Bytes, Option<Self>)> {
        while let Some(name) = self.pictures.pop() {
            let Subject { room, reader, .. } = &self.subject;
            let size = self.database.run(async |from| picture::size(from, &room.id, &name).await);
            let (size, reader) = (size.await?, reader.clone());
            if let Some(size) = size {
                let part = transfer::download(&reader, size, self.add_picture(&name)).await?;
                return Ok((part, Some(self)));
            }
        }
        self.zip.finish().map_err(anyhow::Error::from)?;
        Ok((self.unsent.take().into(), None))
    }

    /// It adds nothing for a picture that was deleted a moment ago.
    async fn add_picture(&mut self, name: &Name) -> Result<Vec<u8>> {
        let Subject { room, reader, .. } = &self.subject;
        let bytes = self.database.run(async |from| {
            // A slow download must not outlast its reader's membership.
            gate::access(from, &room.id).await?.require(reader, Role::Viewer)?;
            attachment::picture_bytes(from, &room.id, name).await
        });
        let bytes = bytes.await?;
        bytes.map_or(Ok(Vec::new()), |bytes| self.add(&name.path(), &bytes))
    }
}
