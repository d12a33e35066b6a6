//! The row of a room's latest check: how one begins and ends. Its writers hold the room's lock.

use std::time::Duration;

use planroom_base::{error::Result, periodic, task};
use planroom_protocol::{
    CheckState, Ending, Handle, PlanCheck, Receipt, Role, RoomId, Timestamp, Topic, TurnId,
};
use planroom_rooms::Rooms;
use planroom_rules::{CHECK_TAG, Draft, LEASE};
use sqlx::{PgConnection, types::Json};
use tokio_util::sync::CancellationToken;
use ulid::Ulid;

use crate::{
    accounts::credential::funding::{self, Funded},
    content::Content,
    planning::job::{INTERRUPTED, KEY_WITHDRAWN, SERVER_LOST},
};

const SWEEP_PERIOD: Duration = Duration::from_secs(5);

/// What a check has to work with.
pub(super) enum Means {
    Model(Box<Funded>),
    /// With the cause.
    NoModel(String),
}

#[derive(sqlx::FromRow)]
pub(super) struct Row {
    pub run: TurnId,
    started_by: Handle,
    started_at: Timestamp,
    /// Unset while it runs. The fence ends a run without touching its row, but leaves a receipt.
    pub ending: Option<Ending>,
    pub is_leased: bool,
    pub detail: Option<String>,
    pub found: i32,
    outdated: bool,
    receipt: Option<Json<Receipt>>,
}

pub(super) async fn get(connection: &mut PgConnection, room: &RoomId) -> Result<Option<Row>> {
    let query = sqlx::query_as(
        "SELECT run, started_by, started_at, coalesce(receipt->>'ending', ending) AS ending,
            coalesce(lease_until > clock_timestamp(), false) AS is_leased, detail, found, receipt,
            EXISTS (SELECT FROM plans WHERE room_id = $1 AND head > checks.head) AS outdated
         FROM plan_checks AS checks LEFT JOIN receipts ON turn_id = run WHERE checks.room_id = $1",
    );
    Ok(query.bind(room).fetch_optional(connection).await?)
}

/// It checks nobody's access.
pub async fn latest(connection: &mut PgConnection, room: &RoomId) -> Result<Option<PlanCheck>> {
    let Some(row) = get(connection, room).await? else { return Ok(None) };
    let failed = |why: &str| (CheckState::Failed, Some(why.to_owned()));
    let (state, detail) = match row.ending {
        None => (CheckState::Running, row.detail),
        Some(Ending::Done) => (CheckState::Done, row.detail),
        Some(Ending::Stopped) => (CheckState::Cancelled, None),
        Some(Ending::Failed | Ending::Unknown) => (CheckState::Failed, row.detail),
        Some(Ending::Fenced) => failed(KEY_WITHDRAWN),
        Some(Ending::Interrupted) => failed(SERVER_LOST),
    };
    let Row { started_by, started_at, found, outdated, receipt, .. } = row;
    let (found, receipt) = (found.unsigned_abs(), receipt.map(|it| it.0));
    Ok(Some(PlanCheck { started_by, started_at, state, detail, found, outdated, receipt }))
}

/// With `no_model`, which says why, nothing pays for it. `None` if a check is running.
pub(super) async fn begin(
    rooms: &Rooms,
    room: &RoomId,
    by: &Handle,
    no_model: Option<String>,
) -> Result<Option<(TurnId, Means)>> {
    let work = rooms.transaction(async |transaction, writer| {
        let (mut draft, means) = match no_model {
            Some(cause) => (writer.lock(transaction, room).await?, Means::NoModel(cause)),
            None => {
                let (draft, funded) = funding::fund_job(transaction, writer, room, by).await?;
                (draft, Means::Model(Box::new(funded)))
            }
        };
        draft.room().access.require_open(by, Role::Editor)?;
        if let Some(row) = get(transaction, room).await? {
            if row.ending.is_none() && row.is_leased {
                return writer.write(transaction, draft).await.map(|()| None);
            }
            end(transaction, &mut draft, &row, Ending::Interrupted, INTERRUPTED, None).await?;
        }
        let run = match &means {
            Means::Model(funded) => draft.begin_check(by, &funded.funding),
            Means::NoModel(_) => Ulid::generate().into(),
        };
        let query = sqlx::query(
            "INSERT INTO plan_checks (room_id, run, started_by, head, lease_until)
             VALUES ($1, $2, $3, coalesce((SELECT head FROM plans WHERE room_id = $1), 0),
                clock_timestamp() + $4 * interval '1 second')
             ON CONFLICT (room_id) DO UPDATE
             SET run = $2, started_by = $3, started_at = unix_now(), head = excluded.head,
                lease_until = excluded.lease_until, ending = NULL, detail = NULL, found = 0",
        );
        let query = query.bind(room).bind(&run).bind(by).bind(LEASE.as_secs_f64());
        query.execute(&mut *transaction).await?;
        draft.announce(format!("@{by} started a check of the plan."));
        draft.signal(Topic::Check);
        writer.write(transaction, draft).await?;
        Ok(Some((run, means)))
    });
    work.await
}

/// `fate` completes a notice. A check that is over only loses its lease.
pub(super) async fn end(
    transaction: &mut PgConnection,
    draft: &mut Draft,
    row: &Row,
    ending: Ending,
    fate: &str,
    detail: Option<&str>,
) -> Result<()> {
    if draft.room().job(&row.run).is_some() {
        draft.end_job(&row.run, ending, fate);
    } else if row.ending.is_none() {
        draft.announce(format!("{CHECK_TAG} {fate}"));
        draft.signal(Topic::Check);
    }
    let query = sqlx::query(
        "UPDATE plan_checks SET lease_until = NULL, ending = $2, detail = $3
         WHERE room_id = $1 AND ending IS NULL",
    );
    let query = query.bind(&draft.room().id).bind(row.ending.unwrap_or(ending)).bind(detail);
    query.execute(transaction).await?;
    Ok(())
}

/// Any editor may, as with a turn.
pub async fn cancel(rooms: &Rooms, room: &RoomId, by: &Handle) -> Result<()> {
    let work = rooms.transaction(async |transaction, writer| {
        let mut draft = writer.lock(transaction, room).await?;
        draft.room().access.require(by, Role::Editor)?;
        if let Some(row) = get(transaction, room).await? {
            let fate = format!("was cancelled by @{by}.");
            end(transaction, &mut draft, &row, Ending::Stopped, &fate, None).await?;
        }
        writer.write(transaction, draft).await
    });
    work.await
}

/// Ends the checks whose server has gone.
pub fn start_sweeping(content: &Content, draining: &CancellationToken) {
    let (content, draining) = (content.clone(), draining.clone());
    task::spawn(async move {
        periodic::repeat("end abandoned checks", SWEEP_PERIOD, &draining, || sweep(&content)).await;
    });
}

async fn sweep(content: &Content) -> Result<()> {
    let query = sqlx::query_scalar(
        "SELECT room_id FROM plan_checks JOIN rooms ON id = room_id
         WHERE plan_checks.lease_until <= clock_timestamp() AND NOT rooms.deleted",
    );
    let lapsed: Vec<RoomId> =
        content.database.run(async |from| Ok(query.fetch_all(from).await?)).await?;
    for room in lapsed {
        interrupt(&content.rooms, &room).await?;
    }
    Ok(())
}

async fn interrupt(rooms: &Rooms, room: &RoomId) -> Result<()> {
    let work = rooms.transaction(async |transaction, writer| {
        let mut draft = writer.lock(transaction, room).await?;
        if let Some(row) = get(transaction, room).await?.filter(|row| !row.is_leased) {
            end(transaction, &mut draft, &row, Ending::Interrupted, INTERRUPTED, None).await?;
        }
        writer.write(transaction, draft).await
    });
    work.await
}
