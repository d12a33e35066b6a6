//! Adding, changing and deleting webhooks. Callers check that an admin asks.

use planroom_base::{error::Result, secret::Vault};
use planroom_protocol::{
    CreatedWebhook, Handle, NewWebhook, Refusal, Timestamp, Webhook, WebhookChange, WebhookEvent,
    WebhookId, limits, pasted,
};
use sqlx::{PgConnection, types::Json};
use ulid::Ulid;
use url::Url;

use super::{deliveries, signature};
use crate::accounts::{account::admin, audit::Action};

type Row = (WebhookId, String, Json<Vec<WebhookEvent>>, bool, Timestamp);

/// Names the row that a sealed secret belongs to.
pub fn place(id: &WebhookId) -> String {
    format!("webhook {id}")
}

pub async fn list(connection: &mut PgConnection) -> Result<Vec<Webhook>> {
    let query =
        sqlx::query_as("SELECT id, url, events, enabled, created_at FROM webhooks ORDER BY id");
    let rows: Vec<Row> = query.fetch_all(&mut *connection).await?;
    let mut webhooks = Vec::new();
    for (id, url, Json(events), enabled, created_at) in rows {
        let latest = deliveries::newest(connection, &id, None, 1).await?.pop();
        webhooks.push(Webhook { id, url, events, enabled, created_at, latest });
    }
    Ok(webhooks)
}

pub async fn create(
    transaction: &mut PgConnection,
    vault: &Vault,
    by: Option<&Handle>,
    new: &NewWebhook,
) -> Result<CreatedWebhook> {
    let (url, events) = (parse_url(&new.url)?, parse_events(&new.events)?);
    let (id, secret) = (WebhookId::from(Ulid::generate()), signature::new_secret());
    // Its lock also makes the count exact.
    admin::hold_office(transaction, by).await?;
    let insert = sqlx::query(
        "INSERT INTO webhooks (id, url, events, secret, admin)
         SELECT $1, $2, $3, $4, $6 WHERE (SELECT count(*) FROM webhooks) < $5",
    )
    .bind(&id)
    .bind(&url)
    .bind(Json(events))
    .bind(vault.seal(&secret, &place(&id))?)
    .bind(limits::WEBHOOKS)
    .bind(by);
    if insert.execute(&mut *transaction).await?.rows_affected() == 0 {
        let message = format!("A server has at most {} webhooks.", limits::WEBHOOKS);
        return Err(Refusal::conflict(message).into());
    }
    record(transaction, by, Action::WebhookCreated, &id, &url).await?;
    Ok(CreatedWebhook { id, secret: secret.expose().to_owned() })
}

pub async fn change(
    transaction: &mut PgConnection,
    by: Option<&Handle>,
    id: &WebhookId,
    change: &WebhookChange,
) -> Result<()> {
    let url = change.url.as_deref().map(parse_url).transpose()?;
    let events = change.events.as_deref().map(parse_events).transpose()?;
    admin::hold_office(transaction, by).await?;
    let update = sqlx::query_scalar(
        "UPDATE webhooks
         SET url = coalesce($2, url), events = coalesce($3, events), enabled = coalesce($4, enabled),
            admin = CASE WHEN $2 IS NOT NULL OR $3 IS NOT NULL OR $4 THEN $5 ELSE admin END
         WHERE id = $1 RETURNING url",
    );
    let update = update.bind(id).bind(url).bind(events.map(Json)).bind(change.enabled).bind(by);
    let url: String = update.fetch_optional(&mut *transaction).await?.ok_or_else(missing)?;
    if change.url.is_some() || change.events.is_some() {
        record(transaction, by, Action::WebhookChanged, id, &url).await?;
    }
    if let Some(enabled) = change.enabled {
        let action = if enabled { Action::WebhookEnabled } else { Action::WebhookDisabled };
        record(transaction, by, action, id, &url).await?;
    }
    Ok(())
}

pub async fn delete(
    transaction: &mut PgConnection,
    by: Option<&Handle>,
    id: &WebhookId,
) -> Result<()> {
    let delete = sqlx::query_scalar("DELETE FROM webhooks WHERE id = $1 RETURNING url").bind(id);
    let url: String = delete.fetch_optional(&mut *transaction).await?.ok_or_else(missing)?;
    record(transaction, by, Action::WebhookDeleted, id, &url).await
}

pub(super) fn missing() -> Refusal {
    Refusal::not_found("There is no such webhook.")
}

/// The audit log gets only the address's origin: for some receivers the path is a password.
pub(super) async fn record(
    transaction: &mut PgConnection,
    by: Option<&Handle>,
    action: Action,
    id: &WebhookId,
    url: &str,
) -> Result<()> {
    let origin = Url::parse(url).map(|url| url.origin().ascii_serialization()).unwrap_or_default();
    action.record(transaction, by, None, &format!("{origin} ({id})")).await
}

fn parse_url(text: &str) -> Result<String, Refusal> {
    let url = Url::parse(pasted::bare(text)).ok();
    let url = url.filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url
        .ok_or_else(|| Refusal::invalid("A webhook's address starts with https:// or http://."))?;
    if !url.username().is_empty() || url.password().is_some() {
        return Err(Refusal::invalid(
            "A webhook's address cannot hold a user or a password. Check the signature instead.",
        ));
    }
    if url.as_str().len() > limits::WEBHOOK_URL_BYTES {
        let limit = limits::WEBHOOK_URL_BYTES;
        return Err(Refusal::too_large(format!("A webhook's address has at most {limit} bytes.")));
    }
    Ok(url.into())
}

fn parse_events(events: &[WebhookEvent]) -> Result<Vec<WebhookEvent>, Refusal> {
    if events.is_empty() || events.contains(&WebhookEvent::Test) {
        return Err(Refusal::invalid(
            "Choose one or more events, such as plan.signed_off. A test cannot be chosen.",
        ));
    }
    let mut events = events.to_vec();
    events.sort();
    events.dedup();
    Ok(events)
}
