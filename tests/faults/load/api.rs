//! HTTP requests that go to each server in turn until one answers.

use std::cell::Cell;

use reqwest::{Client, StatusCode};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::time::{Instant, sleep};

use super::{Patience, RETRY_PAUSE};
use crate::progress::STUCK_AFTER;

pub struct Api {
    pub doors: Vec<u16>,
    http: Client,
    requests: Cell<usize>,
    patience: Cell<Patience>,
}

impl Api {
    pub fn new(doors: Vec<u16>) -> Self {
        let http = Client::builder().no_proxy().tls_certs_only([]).pool_max_idle_per_host(0);
        let http = http.build().unwrap();
        Self { doors, http, requests: Cell::new(0), patience: Cell::new(Patience::SHORTEST) }
    }

    /// One try. After `None` the request may have taken effect, or may still.
    pub async fn attempt(
        &self,
        token: &str,
        method: &str,
        path: &str,
        body: &Value,
    ) -> Option<(StatusCode, String)> {
        let door = self.doors[self.requests.replace(self.requests.get() + 1) % self.doors.len()];
        let url = format!("http://127.0.0.1:{door}/api/v1{path}");
        let request = self.http.request(method.parse().unwrap(), url).bearer_auth(token);
        let request = if body.is_null() { request } else { request.json(body) };
        let answer = async {
            let response = request.timeout(self.patience.get().0).send().await?;
            Ok::<_, reqwest::Error>((response.status(), response.text().await?))
        };
        match answer.await {
            Ok((StatusCode::SERVICE_UNAVAILABLE, _)) => {}
            Ok(answer) => {
                self.patience.set(Patience::SHORTEST);
                return Some(answer);
            }
            Err(error) if error.is_timeout() => self.patience.update(Patience::doubled),
            Err(_) => {}
        }
        sleep(RETRY_PAUSE).await;
        None
    }

    /// The text of the first answer. A conflict passes, since it may be with an earlier try.
    pub async fn call(&self, token: &str, method: &str, path: &str, body: Value) -> String {
        let started = Instant::now();
        loop {
            if let Some((status, text)) = self.attempt(token, method, path, &body).await {
                let passes = status.is_success() || status == StatusCode::CONFLICT;
                assert!(passes, "{method} {path}: {status} {text}");
                return text;
            }
            assert!(started.elapsed() < STUCK_AFTER, "no server answers {method} {path}");
        }
    }

    pub async fn post<T: DeserializeOwned>(&self, token: &str, path: &str, body: Value) -> T {
        serde_json::from_str(&self.call(token, "POST", path, body).await).unwrap()
    }

    pub async fn get<T: DeserializeOwned>(&self, token: &str, path: &str) -> T {
        serde_json::from_str(&self.call(token, "GET", path, Value::Null).await).unwrap()
    }
}
