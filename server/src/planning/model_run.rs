//! One run of whichever kind of harness a funding pays for: a model's endpoint, or an outside agent.
//!
//! However late the harness opens, it gets no key unless the fence still stands.

use futures_util::{FutureExt, future::BoxFuture};
use planroom_base::{retry::with_retries, secret::Secret};
use planroom_harness::{Failure, Host, Prompt};
use planroom_protocol::{Refusal, TurnId};

use crate::{
    accounts::credential::funding::Funded,
    planning::{
        Planning,
        agent_session::{self, Cursor, News},
        leased::Meter,
    },
};

/// An agent that still has the room's session is told only the `news`, not all of `prompt`.
pub async fn with_news(
    planning: &Planning,
    funded: &Funded,
    prompt: Prompt,
    news: News<'_>,
    host: Host,
) -> Result<(), Failure> {
    let endpoint = funded
        .endpoint(&planning.accounts)
        .map_err(|it| Failure::Other(it.into_refusal().message))?;
    if !funded.provider.kind.is_agent() {
        return planroom_harness::run(endpoint, prompt, host).await;
    }
    agent_session::answer(&planning.sessions, funded, &endpoint, prompt, news, host).boxed().await
}

/// For a prompt that stands alone.
pub async fn alone(
    planning: &Planning,
    funded: &Funded,
    prompt: Prompt,
    host: Host,
) -> Result<(), Failure> {
    let no_news = |_: &Cursor| Vec::new();
    with_news(planning, funded, prompt, &no_news, host).await
}

/// The key for the next call of a turn, a research job or a check.
///
/// `fence` is a write under the run's lease. It comes last, so that a key which was withdrawn
/// during the steps before it is not handed over.
pub async fn authorize(
    planning: &Planning,
    funded: &Funded,
    run: &TurnId,
    meter: &Meter,
    input_tokens: u64,
    fence: BoxFuture<'_, Result<(), Refusal>>,
) -> Result<Option<Secret>, Refusal> {
    let secret = with_retries(|| funded.secret(&planning.accounts)).await?;
    funded.claim(&planning.accounts, run).raise(meter.total().total(), input_tokens).await?;
    meter.begin_call();
    fence.await?;
    Ok(secret)
}
