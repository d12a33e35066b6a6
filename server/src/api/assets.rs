//! Serves the browser app, which is built into the binary.

use std::{borrow::Cow, collections::BTreeMap, io::Write};

use anyhow::Context;
use axum::{
    Router,
    extract::State,
    http::{HeaderMap, Method, Uri, header},
    response::{Html, IntoResponse, Response},
    routing,
};
use bytes::Bytes;
use flate2::{Compression, write::GzEncoder};
use planroom_base::{error::Result, task::aside};
use planroom_protocol::Refusal;
use rust_embed::Embed;
use tokio::sync::Mutex;
use tower_http::compression::CompressionLayer;

use super::{error, picture};

const PAGE: &str = "index.html";
/// The build names each file in this folder by its contents.
const HASHED: &str = "assets/";

/// Scripts and styles by their hashed names, each compressed when it is first asked for.
static GZIPPED: Mutex<BTreeMap<String, Bytes>> = Mutex::const_new(BTreeMap::new());

#[derive(Embed)]
#[folder = "../web/dist"]
#[allow_missing = true]
struct Built;

/// Answers whatever no route does.
pub fn service(base_path: &str) -> Router {
    service_of::<Built>(base_path)
}

fn service_of<Files: Embed + 'static>(base_path: &str) -> Router {
    Router::new()
        .route("/picture", routing::get(picture::page))
        .fallback(respond::<Files>)
        .layer(CompressionLayer::new())
        .with_state(base_path.to_owned())
}

async fn respond<Files: Embed>(
    State(base_path): State<String>,
    method: Method,
    uri: Uri,
    asked: HeaderMap,
) -> Result<Response> {
    let path = uri.path().trim_start_matches('/');
    // An MCP client looks for OAuth under `.well-known`, and must learn that there is none.
    let is_for_programs = path.starts_with("api/")
        || path == "api"
        || path.split('/').any(|part| part == ".well-known");
    if !matches!(method, Method::GET | Method::HEAD) || is_for_programs {
        return Err(error::no_route());
    }
    let hashed = path.starts_with(HASHED);
    match Files::get(path).filter(|_| path != PAGE) {
        Some(file) => {
            let cache = if hashed { "public, max-age=31536000, immutable" } else { "no-cache" };
            let headers =
                [(header::CONTENT_TYPE, file.metadata.mimetype()), (header::CACHE_CONTROL, cache)];
            if hashed && (path.ends_with(".js") || path.ends_with(".css")) && takes_gzip(&asked) {
                let coding =
                    [(header::CONTENT_ENCODING, "gzip"), (header::VARY, "accept-encoding")];
                return Ok((headers, coding, gzipped(path, file.data).await?).into_response());
            }
            Ok((headers, file.data).into_response())
        }
        // A tab from before an upgrade must not get the page in place of a script.
        None if hashed => Err(error::no_route()),
        None => {
            let page = Files::get(PAGE).ok_or_else(|| {
                Refusal::not_found("This build has no browser app. Run `npm run build` in web/.")
            })?;
            Ok(([(header::CACHE_CONTROL, "no-cache")], rebase(page.data, &base_path))
                .into_response())
        }
    }
}

/// As browsers ask for it. A list with weights is left to the layer that compresses the rest.
fn takes_gzip(asked: &HeaderMap) -> bool {
    let codings = asked.get(header::ACCEPT_ENCODING).and_then(|value| value.to_str().ok());
    codings.is_some_and(|codings| codings.split(',').any(|coding| coding.trim() == "gzip"))
}

async fn gzipped(path: &str, file: Cow<'static, [u8]>) -> Result<Bytes> {
    if let Some(known) = GZIPPED.lock().await.get(path) {
        return Ok(known.clone());
    }
    let work = aside(move || {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
        encoder.write_all(&file)?;
        encoder.finish()
    });
    let bytes = Bytes::from(work.await?.context("gzip")?);
    GZIPPED.lock().await.insert(path.to_owned(), bytes.clone());
    Ok(bytes)
}

/// Every URL in the app is relative to its `<base>`.
fn rebase(page: Cow<'_, [u8]>, base_path: &str) -> Html<String> {
    let base = format!(r#"<base href="{base_path}""#);
    Html(String::from_utf8_lossy(&page).replacen(r#"<base href="/""#, &base, 1))
}

#[cfg(test)]
mod tests {
    use axum::{
        body::{Body, to_bytes},
        http::Request,
    };
    use tower::ServiceExt;

    use super::*;

    #[derive(Embed)]
    #[folder = "../tests/app"]
    struct Sample;

    async fn get(path: &str, encoding: &str) -> (u16, HeaderMap, String) {
        let request = Request::get(path).header("accept-encoding", encoding).body(Body::empty());
        let response = service_of::<Sample>("/team/").oneshot(request.unwrap()).await.unwrap();
        let (parts, body) = response.into_parts();
        let body = to_bytes(body, usize::MAX).await.unwrap();
        (parts.status.as_u16(), parts.headers, String::from_utf8_lossy(&body).into())
    }

    #[tokio::test]
    async fn every_path_of_the_app_gets_the_page_with_its_base() {
        for path in ["/", "/index.html", "/rooms/01ABC", "/apiary", "/../../Cargo.toml"] {
            let (status, headers, body) = get(path, "identity").await;
            assert_eq!((status, &headers["cache-control"]), (200, &"no-cache".parse().unwrap()));
            assert!(body.contains(r#"<base href="/team/""#), "{path}: {body}");
        }
    }

    #[tokio::test]
    async fn a_hashed_file_is_compressed_and_cached_for_good() {
        let (status, headers, _) = get("/assets/app-1a2b3c.js", "gzip").await;
        assert_eq!(status, 200);
        assert_eq!(headers["content-type"], "text/javascript");
        assert_eq!(headers["content-encoding"], "gzip");
        assert_eq!(headers["cache-control"], "public, max-age=31536000, immutable");
    }

    #[tokio::test]
    async fn a_missing_script_or_api_path_never_gets_the_page() {
        let oauth = [
            "/.well-known/oauth-protected-resource/api/v1/mcp",
            "/.well-known/oauth-authorization-server",
            "/.well-known/openid-configuration",
        ];
        for path in ["/assets/app-old.js", "/api/v1/nothing", "/api"].into_iter().chain(oauth) {
            assert_eq!(get(path, "identity").await.0, 404, "{path}");
        }
    }
}
