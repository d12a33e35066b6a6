//! Connects a room to its channel. Every member may know where its words go.

use planroom_base::{
    error::Result,
    secret::{Secret, Vault},
};
use planroom_protocol::{Handle, NewChannel, Refusal, Role, RoomChannel, RoomId, limits, pasted};
use planroom_rooms::gate;
use sqlx::PgConnection;
use url::Url;

use super::hosts;
use crate::{
    accounts::{access::team, audit::Action},
    content::event,
};

/// Names the row that a sealed address belongs to.
pub fn place(room: &RoomId) -> String {
    format!("channel of {room}")
}

pub async fn read(from: &mut PgConnection, room: &RoomId, by: &Handle) -> Result<RoomChannel> {
    gate::access(from, room).await?.require(by, Role::Viewer)?;
    let query = sqlx::query_as("SELECT format, origin, problem FROM channels WHERE room_id = $1");
    let channel = query.bind(room).fetch_optional(&mut *from).await?;
    let hosts =
        if team::is_guest(from, by).await? { Vec::new() } else { hosts::list(from).await? };
    Ok(RoomChannel { channel, hosts })
}

/// It replaces the room's earlier channel, and gets only what happens from now on.
pub async fn connect(
    transaction: &mut PgConnection,
    vault: &Vault,
    room: &RoomId,
    by: &Handle,
    new: &NewChannel,
) -> Result<()> {
    gate::lock(transaction, room).await?;
    gate::access(transaction, room).await?.require_open(by, Role::Admin)?;
    team::require_member(transaction, by, "connect a channel").await?;
    let url = parse_url(&new.url)?;
    let origin = url.origin().ascii_serialization();
    if !hosts::list(transaction).await?.contains(&origin) {
        let message = format!(
            "Rooms may not post to {origin}. A server admin can allow it in Settings, under Webhooks."
        );
        return Err(Refusal::conflict(message).into());
    }
    let latest = event::latest(transaction, room).await?;
    let query = sqlx::query(
        "INSERT INTO channels (room_id, format, origin, secret, posted, connected_by)
         VALUES ($1, $2, $3, $4, $5, $6)
         ON CONFLICT (room_id) DO UPDATE SET format = $2, origin = $3, secret = $4, posted = $5,
            connected_by = $6, not_before = 0, failures = 0, problem = NULL",
    );
    let sealed = vault.seal(&Secret::new(url.as_str()), &place(room))?;
    let query = query.bind(room).bind(new.format).bind(&origin).bind(sealed).bind(latest);
    query.bind(by).execute(&mut *transaction).await?;
    Action::ChannelConnected.record(transaction, Some(by), Some(room), &origin).await
}

/// Safe to repeat.
pub async fn disconnect(transaction: &mut PgConnection, room: &RoomId, by: &Handle) -> Result<()> {
    gate::lock(transaction, room).await?;
    gate::access(transaction, room).await?.require(by, Role::Admin)?;
    let query = sqlx::query_scalar("DELETE FROM channels WHERE room_id = $1 RETURNING origin");
    let origin: Option<String> = query.bind(room).fetch_optional(&mut *transaction).await?;
    let Some(origin) = origin else { return Ok(()) };
    Action::ChannelDisconnected.record(transaction, Some(by), Some(room), &origin).await
}

fn parse_url(text: &str) -> Result<Url, Refusal> {
    if text.len() > limits::WEBHOOK_URL_BYTES {
        let most = limits::WEBHOOK_URL_BYTES;
        return Err(Refusal::too_large(format!("A webhook's address has at most {most} bytes.")));
    }
    let url = Url::parse(pasted::bare(text)).ok().filter(|url| {
        matches!(url.scheme(), "http" | "https")
            && url.username().is_empty()
            && url.password().is_none()
    });
    url.ok_or_else(|| {
        Refusal::invalid(
            "Paste the incoming webhook's whole address, such as https://hooks.slack.com/services/….",
        )
    })
}
