//! Mails what has stayed unseen in an inbox, at most once.
//!
//! The queue says only what is new. Whether it is still news, and the member's to read, the inbox
//! says at the time of sending.

use futures_util::future::join_all;
use planroom_base::error::Result;
use planroom_protocol::{Handle, InboxItem, InboxKind, MailTopic, RoomId};
use planroom_rules::DAY_SECONDS;
use planroom_services::mail::{Failure, Letter, Mailer, parse_address};
use planroom_settings::Settings;
use sqlx::{PgConnection, types::Json};
use uuid::Uuid;

use super::digest;
use crate::{
    accounts::{Accounts, mail::choices},
    finding::{attention::inbox, notice},
};

const MEMBERS_AT_ONCE: i64 = 4;
/// Longer than an attempt can take. After a failure it is also the pause before the next.
const LEASE_SECONDS: i64 = 60;
const KEPT_SECONDS: i64 = 3 * DAY_SECONDS;

#[derive(sqlx::FromRow)]
struct Member {
    handle: Handle,
    /// Unset if nothing may be sent.
    address: Option<String>,
    skipped: Json<Vec<MailTopic>>,
}

#[derive(sqlx::FromRow)]
struct Queued {
    id: Uuid,
    room_id: RoomId,
    kind: InboxKind,
    place: i64,
    wanted: bool,
}

/// Seconds after which this server looks at what is queued. Without mail it only throws that away.
pub(super) fn delay(settings: &Settings) -> i64 {
    if settings.mail.is_set_up() { settings.mail.mail_delay_seconds.into() } else { KEPT_SECONDS }
}

/// Returns when nothing is due.
pub(super) async fn send_due(accounts: &Accounts) -> Result<()> {
    let database = &accounts.database;
    let prune = sqlx::query("DELETE FROM mail_queue WHERE queued_at <= (SELECT unix_now()) - $1");
    database.run(async |from| Ok(prune.bind(KEPT_SECONDS).execute(from).await?)).await?;
    let Some(mailer) = Mailer::new(&accounts.settings)? else { return Ok(()) };
    while !accounts.lifetime.draining.is_cancelled() {
        let seconds = delay(&accounts.settings);
        let members = database.transaction(async |from| lease(from, seconds).await).await?;
        if members.is_empty() {
            break;
        }
        let sends = Vec::from_iter(members.iter().map(|member| send(accounts, &mailer, member)));
        join_all(sends).await.into_iter().collect::<Result<()>>()?;
    }
    Ok(())
}

async fn lease(transaction: &mut PgConnection, delay: i64) -> Result<Vec<Member>> {
    let query = sqlx::query_as(
        "UPDATE mailboxes SET not_before = unix_now() + $3 FROM users
         WHERE users.handle = mailboxes.handle AND mailboxes.handle = ANY(ARRAY(
            SELECT handle FROM mailboxes WHERE not_before <= (SELECT unix_now()) AND handle IN (
                SELECT handle FROM mail_queue WHERE queued_at <= (SELECT unix_now()) - $1)
            ORDER BY not_before LIMIT $2 FOR NO KEY UPDATE SKIP LOCKED))
         RETURNING mailboxes.handle, skipped,
            CASE WHEN enabled AND NOT disabled THEN address END AS address",
    );
    Ok(query.bind(delay).bind(MEMBERS_AT_ONCE).bind(LEASE_SECONDS).fetch_all(transaction).await?)
}

async fn send(accounts: &Accounts, mailer: &Mailer, member: &Member) -> Result<()> {
    let (database, handle) = (&accounts.database, &member.handle);
    let queued = database.run(async |from| queued(from, handle).await).await?;
    let items = gather(accounts, member, &queued).await?;
    // What is not worth a message goes now, and only the rest can be tried again.
    let (kept, stale): (Vec<&Queued>, Vec<&Queued>) =
        queued.iter().partition(|row| items.iter().any(|item| row.is_for(item)));
    let [kept, stale] = [kept, stale].map(|rows| Vec::from_iter(rows.iter().map(|row| row.id)));
    database.run(async |from| forget(from, &stale).await).await?;
    let Some(address) = member.address.as_deref().filter(|_| !items.is_empty()) else {
        return database.run(async |to| release(to, handle).await).await;
    };
    let failure = match mailer.connect().await {
        Err(failure) => Some(failure),
        Ok(session) => {
            let token = database.transaction(async |to| {
                let is_ours = take(to, &kept).await?;
                Ok(if is_ours { Some(choices::unsubscribe_token(to, handle).await?) } else { None })
            });
            let Some(token) = token.await? else {
                session.close().await;
                return database.run(async |to| release(to, handle).await).await;
            };
            let token = token.expose();
            let letter = Letter {
                to: parse_address(address)?,
                subject: digest::subject(&items),
                text: digest::text(handle, &items, &mailer.link(""), token),
                unsubscribe: Some(mailer.link(&format!("api/v1/unsubscribe?token={token}"))),
            };
            session.send(&letter).await.err()
        }
    };
    if let Some(Failure { cause, .. }) = &failure {
        tracing::warn!("could not mail @{handle}: {cause}");
    }
    database.transaction(async |to| settle(to, handle, &kept, failure.as_ref()).await).await
}

impl Queued {
    fn is_for(&self, item: &InboxItem) -> bool {
        self.wanted
            && (&self.room_id, self.kind) == (&item.room, item.kind)
            && self.place == notice::mail_place(item.kind, item.place)
    }
}

async fn queued(connection: &mut PgConnection, handle: &Handle) -> Result<Vec<Queued>> {
    let query = sqlx::query_as(
        "SELECT id, room_id, kind, place, NOT taken AND NOT EXISTS (SELECT FROM muted_rooms
            WHERE handle = $1 AND muted_rooms.room_id = mail_queue.room_id) AS wanted
         FROM mail_queue WHERE handle = $1",
    );
    Ok(query.bind(handle).fetch_all(connection).await?)
}

async fn gather(accounts: &Accounts, member: &Member, queued: &[Queued]) -> Result<Vec<InboxItem>> {
    if member.address.is_none() {
        return Ok(Vec::new());
    }
    let mut items = inbox::read(&accounts.database, &member.handle, Vec::new()).await?.items;
    items.retain(|item| {
        digest::topic(item.kind).is_some_and(|topic| !member.skipped.contains(&topic))
            && queued.iter().any(|row| row.is_for(item))
    });
    Ok(items)
}

/// False if any has gone meanwhile: it was seen, its room was left, or another server sent it.
async fn take(transaction: &mut PgConnection, ids: &[Uuid]) -> Result<bool> {
    let query = sqlx::query(
        "WITH free AS (SELECT id FROM mail_queue WHERE id = ANY($1) AND NOT taken FOR UPDATE)
         UPDATE mail_queue SET taken = true
         WHERE id IN (SELECT id FROM free) AND (SELECT count(*) FROM free) = $2",
    );
    Ok(query.bind(ids).bind(ids.len() as i64).execute(transaction).await?.rows_affected() > 0)
}

async fn settle(
    transaction: &mut PgConnection,
    handle: &Handle,
    ids: &[Uuid],
    failure: Option<&Failure>,
) -> Result<()> {
    let note = sqlx::query("UPDATE mailboxes SET problem = $2 WHERE handle = $1").bind(handle);
    note.bind(failure.map(|it| it.cause.as_str())).execute(&mut *transaction).await?;
    if failure.is_some_and(|it| it.may_retry) {
        let again = sqlx::query("UPDATE mail_queue SET taken = false WHERE id = ANY($1)");
        again.bind(ids).execute(transaction).await?;
        return Ok(());
    }
    forget(transaction, ids).await?;
    release(transaction, handle).await
}

async fn forget(connection: &mut PgConnection, ids: &[Uuid]) -> Result<()> {
    sqlx::query("DELETE FROM mail_queue WHERE id = ANY($1)").bind(ids).execute(connection).await?;
    Ok(())
}

async fn release(connection: &mut PgConnection, handle: &Handle) -> Result<()> {
    let query = sqlx::query("UPDATE mailboxes SET not_before = 0 WHERE handle = $1");
    query.bind(handle).execute(connection).await?;
    Ok(())
}
