//! Requests to a sign-in service: bounded in time and size, and never redirected.

use std::{io, pin::Pin, sync::LazyLock, time::Duration};

use anyhow::{anyhow, ensure};
use oauth2::{AsyncHttpClient, HttpRequest, HttpResponse};
use reqwest::{Client, redirect::Policy};

const DEADLINE: Duration = Duration::from_secs(10);
const RESPONSE_BYTES: usize = 1 << 20;

static CLIENT: LazyLock<reqwest::Result<Client>> = LazyLock::new(|| {
    let builder = || {
        Client::builder()
            // GitHub refuses a request without one.
            .user_agent(concat!("planroom/", env!("CARGO_PKG_VERSION")))
            .redirect(Policy::none())
            .timeout(DEADLINE)
            // Codes and refresh tokens work once, so none is risked on a connection gone stale.
            .pool_max_idle_per_host(0)
    };
    // A machine with no root certificates can still speak plain HTTP.
    builder().build().or_else(|_| builder().tls_certs_only([]).build())
});

pub struct Http;

/// A boxed future, because the compiler cannot prove the libraries' futures `Send` otherwise.
pub type Sending = Pin<Box<dyn Future<Output = io::Result<HttpResponse>> + Send>>;

impl AsyncHttpClient<'_> for Http {
    type Error = io::Error;
    type Future = Sending;

    fn call(&self, request: HttpRequest) -> Sending {
        Box::pin(async {
            send(request).await.map_err(|error| io::Error::other(format!("{error:#}")))
        })
    }
}

pub async fn send(request: HttpRequest) -> anyhow::Result<HttpResponse> {
    let client = CLIENT.as_ref().map_err(|error| anyhow!("no HTTP client: {error:?}"))?;
    let mut incoming = client.execute(request.try_into()?).await?;
    let mut response = HttpResponse::default();
    *response.status_mut() = incoming.status();
    *response.headers_mut() = incoming.headers().clone();
    while let Some(chunk) = incoming.chunk().await? {
        response.body_mut().extend(chunk);
        ensure!(response.body().len() <= RESPONSE_BYTES, "its answer is too long");
    }
    Ok(response)
}
