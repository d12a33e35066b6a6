//! Notes whom changed messages mention, and forgets whom they no longer do.
//!
//! A mention is news once. One that an edit adds is news even to a member who has read past it.

use planroom_base::{error::Result, task::aside};
use planroom_protocol::{Handle, Pos, RoomId, Timestamp, mention};
use planroom_rooms::gate;
use sqlx::PgConnection;

use super::transcript::Said;

type Columns = (Vec<Pos>, Vec<Timestamp>, Vec<Handle>);

pub async fn record(transaction: &mut PgConnection, room: &RoomId, said: &[Said]) -> Result<()> {
    if said.is_empty() {
        return Ok(());
    }
    let (places, times, handles) = find(transaction, room, said).await?;
    let query = sqlx::query(
        "WITH fresh AS (
            SELECT * FROM unnest($3::bigint[], $4::bigint[], $5::text[]) AS _(pos, ts, handle)
         ), gone AS (
            DELETE FROM mentions WHERE room_id = $1 AND pos = ANY($2)
                AND (pos, handle) NOT IN (SELECT pos, handle FROM fresh)
         )
         INSERT INTO mentions (room_id, handle, pos, ts, dismissed, late)
         SELECT $1, fresh.handle, fresh.pos, coalesce((entry->'edited')::bigint, fresh.ts),
            fresh.pos <= mark.pos AND NOT entry ? 'edited',
            fresh.pos <= mark.pos AND entry ? 'edited'
         FROM fresh JOIN entries ON entries.room_id = $1 AND entries.pos = fresh.pos
         JOIN members ON members.room_id = $1 AND members.handle = fresh.handle
         JOIN read_marks AS mark ON mark.room_id = $1 AND mark.handle = fresh.handle
         FOR KEY SHARE OF members
         ON CONFLICT DO NOTHING",
    );
    let changed: Vec<Pos> = said.iter().map(|said| said.pos).collect();
    let query = query.bind(room).bind(changed).bind(places).bind(times).bind(handles);
    query.execute(transaction).await?;
    Ok(())
}

async fn find(transaction: &mut PgConnection, room: &RoomId, said: &[Said]) -> Result<Columns> {
    let said: Vec<Said> =
        said.iter().filter(|it| !it.is_comment && it.text.contains('@')).cloned().collect();
    if said.is_empty() {
        return Ok(Columns::default());
    }
    let access = gate::access(transaction, room).await?;
    let members: Vec<Handle> = access.members.keys().cloned().collect();
    let work = aside(move || {
        let mut columns = Columns::default();
        for Said { pos, ts, by, text, .. } in &said {
            let named = mention::find(text, &members).into_iter().map(|(handle, _)| handle);
            let others = named.filter(|&handle| Some(handle) != by.as_ref());
            columns.extend(others.map(|handle| (*pos, *ts, handle.clone())));
        }
        columns
    });
    work.await
}
