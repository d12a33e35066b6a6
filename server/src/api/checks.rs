//! Routes that test a model. That can take minutes, so a caller may ask to hear how it goes.

use std::convert::Infallible;

use axum::{
    http::{HeaderMap, header},
    response::{
        IntoResponse, Response,
        sse::{Event, KeepAlive, Sse},
    },
};
use futures_util::{FutureExt, StreamExt, future::BoxFuture, stream};
use planroom_agents::Unready;
use planroom_base::{error::Result, secret::Secret};
use planroom_harness::{Endpoint, Failure, check};
use planroom_protocol::{
    Code, ConnectionReport, EndpointCheck, Payer, Problem, ProviderCheck, ProviderName,
};
use serde::Serialize;
use serde_json::json;
use tokio::sync::mpsc;

use super::{Json, Path, Route, Who::*};
use crate::{
    accounts::{access::Caller, endpoint, habits, provider},
    app::App,
    planning::{
        agent_session::{self, Order, Sessions},
        connection_test::Test,
    },
};

const EVENTS: &str = "text/event-stream";
const PROGRESS: &str = "With `text/event-stream`, the answer is a stream: `progress` events with a \
    `step` in words, and then a `result` with the usual body or an `error`.";

pub fn routes() -> Vec<Route> {
    vec![
        Route::post("/endpoint/test", test_endpoint)
            .about("testEndpoint", InstanceAdmin, "Try an endpoint before storing it")
            .note("The model is asked to make a few edits. How it does so best is remembered.")
            .header("Accept", PROGRESS)
            .refuses(Code::Upstream, "The endpoint failed, for the cause given."),
        Route::post("/providers/{name}/check", check_provider)
            .about("checkProvider", InstanceAdmin, "Test a stored provider")
            .note("As `testEndpoint`, on the shared key. An agent is asked for a few words.")
            .header("Accept", PROGRESS),
    ]
}

/// A `T` as JSON, or at the end of a stream of events.
pub struct Followed<T>(Response, std::marker::PhantomData<T>);

impl<T> IntoResponse for Followed<T> {
    fn into_response(self) -> Response {
        self.0
    }
}

type Progress = mpsc::UnboundedSender<String>;

/// The work ends when its caller hangs up.
async fn follow<T: Serialize + 'static>(
    headers: &HeaderMap,
    work: impl FnOnce(Progress) -> BoxFuture<'static, Result<T>>,
) -> Result<Followed<T>> {
    let (progress, mut steps) = mpsc::unbounded_channel();
    let work = work(progress.clone());
    let accepted = headers.get(header::ACCEPT).and_then(|value| value.to_str().ok());
    if !accepted.is_some_and(|accepted| accepted.contains(EVENTS)) {
        return Ok(Followed(Json(work.await?).into_response(), Default::default()));
    }
    drop(progress);
    let event = |name, data: serde_json::Value| Event::default().event(name).data(data.to_string());
    let steps = stream::poll_fn(move |context| steps.poll_recv(context));
    let steps = steps.map(move |step| event("progress", json!({ "step": step })));
    let end = work.map(move |outcome| match outcome {
        Ok(result) => event("result", json!(result)),
        Err(error) => event("error", json!(error.into_refusal())),
    });
    let events = stream::select(steps, stream::once(end)).map(Ok::<_, Infallible>);
    let mut response = Sse::new(events).keep_alive(KeepAlive::default()).into_response();
    response.headers_mut().insert("x-accel-buffering", header::HeaderValue::from_static("no"));
    Ok(Followed(response, Default::default()))
}

async fn test_endpoint(
    app: App,
    caller: Caller,
    headers: HeaderMap,
    Json(tried): Json<EndpointCheck>,
) -> Result<Followed<ConnectionReport>> {
    caller.require_admin()?;
    let (endpoint, key) = endpoint::of_check(&app.accounts, &tried).await?;
    let has_key = key.is_some();
    let work = |progress| async move {
        let report = test(&app, endpoint, key, progress).await?;
        Ok(report.map_err(|failure| check::upstream(failure, has_key))?)
    };
    follow(&headers, |progress| work(progress).boxed()).await
}

/// On the shared key, never on a member's.
async fn check_provider(
    app: App,
    caller: Caller,
    headers: HeaderMap,
    Path(name): Path<ProviderName>,
) -> Result<Followed<ProviderCheck>> {
    caller.require_admin()?;
    let stored = app.database.run(async |from| provider::hold(from, Some(&name)).await).await?;
    let stored = stored.ok_or_else(|| provider::missing(&name))?;
    let work = |progress| async move {
        let (endpoint, key) = endpoint::of_provider(&app.accounts, &stored).await?;
        if let Some(order) = Order::new(&stored, &Payer::Shared, key.clone()) {
            let Sessions { config, agents, .. } = &app.planning.sessions;
            return Ok(agent_session::check::agent(config, agents, &order).await);
        }
        let tested = test(&app, endpoint, key, progress).await?;
        let (problem, message, tool_use) = match tested.map_err(Unready::from) {
            Ok(ConnectionReport { tool_use: None, tool_problem, .. }) => {
                let cause = tool_problem.unwrap_or_default();
                let message = format!("It answered, but made no edit right. {cause}");
                (Some(Problem::Failed), message, None)
            }
            Ok(report) => (None, report.reply, report.tool_use),
            Err(Unready { problem, message }) => (Some(problem), message, None),
        };
        Ok(ProviderCheck { problem, message, tool_use, version: None, models: Vec::new() })
    };
    follow(&headers, |progress| work(progress).boxed()).await
}

async fn test(
    app: &App,
    endpoint: Endpoint,
    key: Option<Secret>,
    progress: Progress,
) -> Result<Result<ConnectionReport, Failure>> {
    let (base_url, model) = (endpoint.base_url.clone(), endpoint.model.clone());
    let progress = &|step| drop(progress.send(step));
    let (report, lesson) = match (Test { endpoint, key, progress }).run().await {
        Ok(tested) => tested,
        Err(failure) => return Ok(Err(failure)),
    };
    app.database.run(async |to| habits::store(to, &base_url, &model, lesson).await).await?;
    Ok(Ok(report))
}
