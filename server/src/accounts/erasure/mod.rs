//! Takes a deleted account's words out of every room, and its folders off every server.
//!
//! The work is rows in `erasures`, done a short transaction at a time. So any server can do it,
//! it goes on after a crash, and no room waits long for it.

mod folders;
mod room;
mod transcript;

use std::{path::PathBuf, time::Duration};

use planroom_base::{
    error::{Error, Result},
    periodic, task,
};
use planroom_protocol::{Handle, Pos, RoomId};
use planroom_rooms::RoomWriter;
use sqlx::PgConnection;

use crate::accounts::{Accounts, account::deletion};

const ROWS_EVERY: Duration = Duration::from_secs(1);
const FOLDERS_EVERY: Duration = Duration::from_secs(2);

/// One account's erasure from one room.
#[derive(sqlx::FromRow)]
struct Task {
    handle: Handle,
    room: RoomId,
    pos: Pos,
}

/// `data_dir` is as the operator gave it.
pub fn start(accounts: &Accounts, data_dir: Option<PathBuf>) {
    let accounts = accounts.clone();
    task::spawn(async move {
        let sweep = || folders::sweep(&accounts.database, data_dir.as_deref());
        let stop = &accounts.lifetime.draining;
        tokio::join!(
            periodic::repeat("erase deleted accounts", ROWS_EVERY, stop, || work(&accounts)),
            periodic::repeat("remove deleted accounts' folders", FOLDERS_EVERY, stop, sweep),
        );
    });
}

/// A task that fails is passed over for the rest of this round, so that it holds up no other.
async fn work(accounts: &Accounts) -> Result<()> {
    let query = sqlx::query("SELECT FROM deleted_accounts JOIN users USING (handle) LIMIT 1");
    let due = accounts.database.run(async |from| Ok(query.fetch_optional(from).await?.is_some()));
    let (mut more, mut failed, mut outcome) = (due.await?, Vec::new(), Ok(()));
    while more && !accounts.lifetime.draining.is_cancelled() {
        let mut claimed = None;
        let stepped = accounts.rooms.transaction(async |transaction, writer| {
            claimed = claim(transaction, &failed).await?;
            match &claimed {
                Some(task) => step(transaction, writer, task).await.map(|()| true),
                None => deletion::finish(transaction).await,
            }
        });
        let stepped = stepped.await;
        match (stepped, claimed) {
            (Ok(found), _) => more = found,
            (Err(error @ Error::Unavailable(_)), _) | (Err(error), None) => return Err(error),
            (Err(error), Some(task)) => {
                failed.push(task);
                outcome = Err(error);
            }
        }
    }
    outcome
}

async fn claim(transaction: &mut PgConnection, except: &[Task]) -> Result<Option<Task>> {
    let (handles, rooms): (Vec<Handle>, Vec<RoomId>) =
        except.iter().map(|task| (task.handle.clone(), task.room.clone())).unzip();
    let claim = sqlx::query_as(
        "SELECT handle, room, pos FROM erasures
         WHERE (handle, room) NOT IN (SELECT * FROM unnest($1::text[], $2::text[]))
         ORDER BY member DESC, pos LIMIT 1 FOR UPDATE SKIP LOCKED",
    );
    Ok(claim.bind(handles).bind(rooms).fetch_optional(transaction).await?)
}

async fn step(transaction: &mut PgConnection, writer: &mut RoomWriter, task: &Task) -> Result<()> {
    let record = match room::advance(transaction, writer, task).await? {
        Some(pos) => sqlx::query("UPDATE erasures SET pos = $3 WHERE handle = $1 AND room = $2")
            .bind(&task.handle)
            .bind(&task.room)
            .bind(pos),
        None => sqlx::query("DELETE FROM erasures WHERE handle = $1 AND room = $2")
            .bind(&task.handle)
            .bind(&task.room),
    };
    record.execute(transaction).await?;
    Ok(())
}
