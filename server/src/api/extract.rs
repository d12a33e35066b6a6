//! Reads bodies, paths and queries, and refuses bad ones in the API's own error format.

use std::{convert::Infallible, pin::pin};

use axum::{
    body::Body,
    extract::{FromRequest, FromRequestParts, Request, rejection::PathRejection},
    http::{HeaderMap, StatusCode, header, request::Parts},
    response::{IntoResponse, Response},
};
use bytes::Bytes;
use futures_util::FutureExt;
use planroom_base::error::{Error, Result};
use planroom_protocol::{Refusal, json, limits};
use serde::{
    Deserialize, Deserializer, Serialize,
    de::{self, DeserializeOwned},
};

use super::body;
use crate::{accounts::access::Caller, app::App};

/// A parser's message can quote the input.
const CAUSE_CHARS: usize = 300;

impl FromRequestParts<Self> for App {
    type Rejection = Infallible;

    async fn from_request_parts(_: &mut Parts, app: &Self) -> Result<Self, Infallible> {
        Ok(app.clone())
    }
}

/// A body of at most `limits::FRAME_BYTES`.
async fn utf8_body(mut request: Request, app: &App) -> Result<String> {
    let limit = limits::FRAME_BYTES;
    let too_large = Refusal::too_large(format!("A body has at most {limit} bytes."));
    let caller = request.extensions_mut().remove::<Caller>();
    let receiving = body::receive(request.into_body(), None, limit, too_large);
    let bytes = match caller {
        Some(caller) => while_allowed(app, &caller, receiving).await?,
        None => receiving.await?,
    };
    Ok(String::from_utf8(bytes.into()).map_err(|_| Refusal::invalid("The body is not UTF-8."))?)
}

/// A caller is let in before their body has come, and could hold it back until after a demotion or
/// the end of their token. So one who kept the server waiting is checked again.
async fn while_allowed(
    app: &App,
    caller: &Caller,
    receiving: impl Future<Output = Result<Bytes>>,
) -> Result<Bytes> {
    let mut receiving = pin!(receiving);
    if let Some(at_once) = receiving.as_mut().now_or_never() {
        return at_once;
    }
    let bytes = receiving.await?;
    caller.confirm(&app.database).await?;
    Ok(bytes)
}

/// A file that `caller` sends as the whole body, in at most `limit` bytes.
pub(super) async fn file(
    app: &App,
    caller: &Caller,
    headers: &HeaderMap,
    body: Body,
    limit: usize,
    too_large: Refusal,
) -> Result<Bytes> {
    let kind = headers.get(header::CONTENT_TYPE);
    if kind.is_some_and(|kind| kind.as_bytes().starts_with(b"multipart/")) {
        return Err(Refusal::invalid("Send the file itself as the body, not a form.").into());
    }
    while_allowed(app, caller, body::receive(body, caller.actor(), limit, too_large)).await
}

/// The encoding that the sender of a file names: in the query, or else in `Content-Type`.
pub(super) fn charset(in_query: Option<String>, headers: &HeaderMap) -> Option<String> {
    in_query.or_else(|| {
        let kind: mime::Mime = headers.get(header::CONTENT_TYPE)?.to_str().ok()?.parse().ok()?;
        kind.get_param(mime::CHARSET).map(|name| name.as_str().to_owned())
    })
}

/// A JSON body, in or out. An empty body reads as `{}`.
pub struct Json<T>(pub T);

impl<T: DeserializeOwned> FromRequest<App> for Json<T> {
    type Rejection = Error;

    async fn from_request(request: Request, app: &App) -> Result<Self> {
        Ok(Self(parse(&utf8_body(request, app).await?)?))
    }
}

/// A JSON body that grants or limits access. A field that `T` does not have is refused: if it were
/// passed over, its sender would believe in a limit or a change that does not exist.
pub struct Exact<T>(pub T);

impl<T: DeserializeOwned> FromRequest<App> for Exact<T> {
    type Rejection = Error;

    async fn from_request(request: Request, app: &App) -> Result<Self> {
        parse(&utf8_body(request, app).await?).map_err(Error::from)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Exact<T> {
    fn deserialize<D: Deserializer<'de>>(body: D) -> Result<Self, D::Error> {
        let mut unknown = None;
        let value = serde_ignored::deserialize(body, first_into(&mut unknown));
        // A misspelt field is named before the lack of the right one.
        match unknown {
            Some(field) => Err(de::Error::custom(format!("this route has no field `{field}`"))),
            None => value.map(Self),
        }
    }
}

fn first_into(unknown: &mut Option<String>) -> impl FnMut(serde_ignored::Path<'_>) {
    // An optional field adds a `?` to the path.
    |path| _ = unknown.get_or_insert_with(|| path.to_string().replace(".?", ""))
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<T, Refusal> {
    json::parse(object(text)?)
        .or_else(|error| json::parse(&with_integers(text).ok_or(error)?))
        .map_err(|error| invalid("body", &error.to_string()))
}

/// serde would also fill a struct from an array, in the order of its fields.
fn object(text: &str) -> Result<&str, Refusal> {
    if text.trim_start().starts_with('[') {
        return Err(Refusal::invalid("The body is a JSON object, not an array."));
    }
    Ok(if text.is_empty() { "{}" } else { text })
}

fn with_integers(text: &str) -> Option<String> {
    let mut value: serde_json::Value = json::parse(text).ok()?;
    json::make_integers(&mut value).then(|| value.to_string())
}

impl<T: Serialize> IntoResponse for Json<T> {
    fn into_response(self) -> Response {
        axum::Json(self.0).into_response()
    }
}

/// A JSON answer with the status 201.
pub struct Created<T>(pub T);

impl<T: Serialize> IntoResponse for Created<T> {
    fn into_response(self) -> Response {
        (StatusCode::CREATED, Json(self.0)).into_response()
    }
}

/// A path's parameters. A malformed one names nothing, so it is not found.
pub struct Path<T>(pub T);

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for Path<T> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        use axum::extract::path::ErrorKind::{DeserializeError, Message};
        let rejection = match axum::extract::Path::from_request_parts(parts, state).await {
            Ok(axum::extract::Path(value)) => return Ok(Self(value)),
            Err(PathRejection::FailedToDeserializePathParams(rejection)) => rejection,
            Err(other) => return Err(Error::Internal(other.into())),
        };
        Err(match rejection.into_kind() {
            Message(message) | DeserializeError { message, .. } => Refusal::not_found(message),
            _ => Refusal::not_found("There is nothing at this path."),
        }
        .into())
    }
}

pub struct Query<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequestParts<S> for Query<T> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        let query = axum::extract::Query::try_from_uri(&parts.uri).map_err(|rejection| {
            let text = rejection.body_text();
            invalid("query", text.split_once(": ").map_or(&text, |(_, cause)| cause))
        })?;
        Ok(Self(query.0))
    }
}

pub(super) fn invalid(part: &str, cause: &str) -> Refusal {
    let cause = cause.rsplit_once(" at line ").filter(|(own, _)| own.ends_with('.')).map_or_else(
        || format!("The {part} is not valid: {cause}."),
        // One of our own types refused its value, in a whole sentence.
        |(own, _)| own.to_owned(),
    );
    Refusal::invalid(cause.chars().take(CAUSE_CHARS).collect::<String>())
}
