//! The hosts that rooms may post to. There are none until a server admin allows one.

use planroom_base::error::Result;
use planroom_protocol::{Handle, Refusal, limits, pasted};
use sqlx::PgConnection;
use url::Url;

use crate::accounts::audit::Action;

pub async fn list(connection: &mut PgConnection) -> Result<Vec<String>> {
    let query = sqlx::query_scalar("SELECT origin FROM channel_hosts ORDER BY origin");
    Ok(query.fetch_all(connection).await?)
}

/// Replaces the list. The caller has checked that an admin asks.
pub async fn set(
    transaction: &mut PgConnection,
    by: Option<&Handle>,
    all: &[String],
) -> Result<()> {
    if all.len() > limits::CHANNEL_HOSTS {
        let most = limits::CHANNEL_HOSTS;
        return Err(Refusal::too_large(format!("At most {most} hosts can be allowed.")).into());
    }
    let origins = all.iter().map(|host| origin(host)).collect::<Result<Vec<_>, _>>()?;
    sqlx::query("LOCK channel_hosts IN EXCLUSIVE MODE").execute(&mut *transaction).await?;
    let query = sqlx::query(
        "WITH gone AS (DELETE FROM channel_hosts WHERE origin <> ALL($1::text[]))
         INSERT INTO channel_hosts SELECT unnest($1::text[]) ON CONFLICT DO NOTHING",
    );
    query.bind(&origins).execute(&mut *transaction).await?;
    let detail = if origins.is_empty() { "none".to_owned() } else { origins.join(", ") };
    Action::ChannelHostsSet.record(transaction, by, None, &detail).await
}

/// A whole webhook's address may be pasted: only its origin is kept.
fn origin(text: &str) -> Result<String, Refusal> {
    let text = pasted::bare(text);
    let url = if text.contains("://") { text.to_owned() } else { format!("https://{text}") };
    let url = Url::parse(&url).ok().filter(|url| {
        matches!(url.scheme(), "http" | "https")
            && url.host_str().is_some_and(|host| !host.contains('*'))
            && text.len() <= limits::WEBHOOK_URL_BYTES
    });
    let form = "A host is one whole name, such as hooks.slack.com or http://chat.example.com:8065.";
    Ok(url.ok_or_else(|| Refusal::invalid(form))?.origin().ascii_serialization())
}
