//! Routes that upload a file to a room, and serve it so that it cannot run.

use axum::{
    body::Body,
    http::{HeaderMap, HeaderName, StatusCode, header},
    response::{IntoResponse, NoContent, Response},
};
use planroom_base::error::Result;
use planroom_protocol::{Attachment, AttachmentContent, AttachmentId, Code, Refusal, Role, limits};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Created, InRoom, Item, Query, Route, Who::*, export, extract};
use crate::content::{attachment, transfer};

/// Even a browser that took a file for a page would give it no scripts and no origin.
const INERT: &str =
    "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'; sandbox";
/// A browser's cache would keep the file on disk after a sign-out.
const CACHING: &str = "no-store";
const VIEWED_AS: [&str; 5] = ["image/png", "image/jpeg", "image/gif", "image/webp", "text/plain"];

pub fn routes() -> Vec<Route> {
    vec![
        Route::post("/rooms/{id}/attachments", upload)
            .about("uploadAttachment", Participant, "Upload an image, or a text, PDF or Word file")
            .note("Text that needs its `charset` to be read is stored as UTF-8, and an image without its metadata.")
            .takes("application/octet-stream", "The file itself, not a form.")
            .refuses(Code::Conflict, "A quota is used up, or the room is archived."),
        Route::get("/rooms/{id}/attachments/{attachment}", view)
            .about("viewAttachment", Viewer, "Read an attachment")
            .note("Before it is sent, only its uploader may.")
            .header("If-None-Match", "The `ETag` of a copy that you have.")
            .answers(200, &VIEWED_AS, "The image, or the text as plain UTF-8, also of a PDF or Word file.")
            .answers(304, &[], "Your copy is current.")
            .sets("ETag", "Names these bytes."),
        Route::get("/rooms/{id}/attachments/{attachment}/download", download)
            .about("downloadAttachment", Viewer, "Download an attachment")
            .answers(
                200,
                &["application/octet-stream"],
                "The bytes as stored, under their name.",
            ),
        Route::delete("/rooms/{id}/attachments/{attachment}", discard)
            .about("discardAttachment", Viewer, "Give up an upload")
            .note("Only its uploader may.")
            .refuses(Code::Conflict, "It is in the transcript."),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct UploadQuery {
    /// The file's name.
    // Leaving it out is refused too, but in better words than serde's.
    #[serde(default)]
    #[schemars(!default, length(min = 1, max = limits::FILE_NAME_CHARS))]
    name: String,
    /// The text's encoding, such as `windows-1250`. Unset: that of `Content-Type`, or UTF-8.
    charset: Option<String>,
}

async fn upload(
    call: InRoom,
    Query(UploadQuery { name, charset }): Query<UploadQuery>,
    headers: HeaderMap,
    body: Body,
) -> Result<Created<Attachment>> {
    call.require(Role::Participant).await?;
    let limit = limits::ATTACHMENT_BYTES;
    let too_large = Refusal::too_large(format!("An attachment has at most {} MiB.", limit >> 20));
    let file = extract::file(&call.app, &call.caller, &headers, body, limit, too_large).await?;
    let (by, charset) = (call.by()?, extract::charset(charset, &headers));
    Ok(Created(attachment::upload(&call.app.database, &call.room, by, &name, file, charset).await?))
}

/// An image as it is, and any text as plain UTF-8.
async fn view(call: InRoom, Item(id): Item<AttachmentId>, request: HeaderMap) -> Result<Response> {
    let found = find(&call, &id).await?;
    let tag = format!("\"{}\"", found.sha256);
    let (is_known, headers) = (has_copy(&request, &tag), guards(tag));
    if is_known {
        return Ok((StatusCode::NOT_MODIFIED, headers, ()).into_response());
    }
    Ok(match found.content {
        AttachmentContent::Image { media_type, .. } => {
            let bytes = transfer::download(call.by()?, found.size, read(&call, &id)).await?;
            (headers, [(header::CONTENT_TYPE, media_type)], bytes).into_response()
        }
        content => {
            let is_document = matches!(content, AttachmentContent::Document { .. });
            let size = if is_document { limits::DOCUMENT_TEXT_BYTES } else { found.size };
            let text = transfer::download(call.by()?, size, read_text(&call, &id)).await?;
            (headers, [(header::CONTENT_TYPE, "text/plain; charset=utf-8")], text).into_response()
        }
    })
}

pub(super) fn has_copy(request: &HeaderMap, tag: &str) -> bool {
    let known = request.get(header::IF_NONE_MATCH).and_then(|tags| tags.to_str().ok());
    known.is_some_and(|tags| tags.contains(tag))
}

/// The headers of a member's file that a browser shows.
pub(super) fn guards(tag: String) -> [(HeaderName, String); 3] {
    [
        (header::CONTENT_SECURITY_POLICY, INERT.to_owned()),
        (header::CACHE_CONTROL, CACHING.to_owned()),
        (header::ETAG, tag),
    ]
}

/// The very bytes that are stored, under their name.
async fn download(call: InRoom, Item(id): Item<AttachmentId>) -> Result<Response> {
    let Attachment { name, size, .. } = find(&call, &id).await?;
    let disposition = [(header::CONTENT_DISPOSITION, export::attachment(&name, "attachment"))];
    let bytes = transfer::download(call.by()?, size, read(&call, &id)).await?;
    Ok(([(header::CONTENT_SECURITY_POLICY, INERT)], disposition, bytes).into_response())
}

async fn discard(call: InRoom, Item(id): Item<AttachmentId>) -> Result<NoContent> {
    call.require(Role::Viewer).await?;
    let by = call.by()?;
    let discarded = call.app.database.transaction(async |transaction| {
        attachment::lifetime::discard(transaction, &call.room, by, &id).await
    });
    discarded.await?;
    Ok(NoContent)
}

async fn find(call: &InRoom, id: &AttachmentId) -> Result<Attachment> {
    let reader = call.by()?;
    call.view(async |from| attachment::find(from, &call.room, id, reader).await).await
}

async fn read(call: &InRoom, id: &AttachmentId) -> Result<Vec<u8>> {
    call.app.database.run(async |from| attachment::bytes(from, &call.room, id).await).await
}

async fn read_text(call: &InRoom, id: &AttachmentId) -> Result<Vec<u8>> {
    let bytes =
        call.app.database.run(async |from| attachment::shown_bytes(from, &call.room, id).await);
    Ok(attachment::text(bytes.await?).await?.into_bytes())
}
