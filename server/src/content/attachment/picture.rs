//! The pictures of a plan. Each is named after its bytes, so text that was signed keeps its look.

use std::{collections::BTreeSet, sync::LazyLock};

use bytes::Bytes;
use planroom_base::{error::Result, task::aside};
use planroom_files::examining;
use planroom_protocol::{AttachmentContent, Handle, PlanPicture, Refusal, Role, RoomId};
use planroom_rooms::gate;
use planroom_store::database::Database;
use regex::Regex;
use sha2::{Digest, Sha256};
use sqlx::PgConnection;

use super::{lock_files, upload::require_quota};

/// Where the plan's Markdown, and an export, have the pictures.
const FOLDER: &str = "pictures";
const NAME: &str = r"[0-9a-f]{32}\.(?:png|jpeg|gif|webp)";

static WHOLE_NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(&format!("^{NAME}$")).expect("a valid pattern"));
static PATH: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(&format!("{FOLDER}/({NAME})")).expect("a valid pattern"));

pub struct Name(String);

impl Name {
    pub(super) fn as_str(&self) -> &str {
        &self.0
    }

    pub fn parse(name: String) -> Result<Self, Refusal> {
        if WHOLE_NAME.is_match(&name) { Ok(Self(name)) } else { Err(missing()) }
    }

    /// The name of an upload, and the bytes to keep of it.
    fn of(file: Bytes) -> Result<(Self, Bytes), Refusal> {
        let only = || Refusal::invalid("A picture must be a PNG, JPEG, GIF or WebP image.");
        imagesize::image_type(&file).map_err(|_| only())?;
        let (found, _) = examining::examine(&file)?;
        let AttachmentContent::Image { media_type, .. } = &found else { return Err(only()) };
        let file = examining::without_metadata(file, &found)?;
        let hash = hex::encode(&Sha256::digest(&file)[..16]);
        Ok((Self(format!("{hash}.{}", media_type.trim_start_matches("image/"))), file))
    }

    pub fn path(&self) -> String {
        format!("{FOLDER}/{}", self.0)
    }

    pub fn media_type(&self) -> String {
        format!("image/{}", self.0.rsplit('.').next().unwrap_or_default())
    }
}

/// Each picture that a plan's text names, once.
pub fn named_in(text: &str) -> Vec<Name> {
    let names: BTreeSet<_> = PATH.captures_iter(text).map(|found| found[1].to_owned()).collect();
    names.into_iter().map(Name).collect()
}

/// The same bytes again change nothing.
pub async fn add(
    database: &Database,
    room: &RoomId,
    by: &Handle,
    file: Bytes,
) -> Result<PlanPicture> {
    let named = aside(move || Name::of(file));
    let (name, file) = named.await??;
    let store = sqlx::query(
        "INSERT INTO pictures (room_id, name, bytes, size, uploaded_by)
         VALUES ($1, $2, $3, octet_length($3::bytea), $4)",
    );
    let store = store.bind(room).bind(&name.0).bind(&file[..]).bind(by);
    let stored = database.transaction(async |transaction| {
        lock_files(transaction, room).await?;
        gate::access(transaction, room).await?.require_open(by, Role::Editor)?;
        if size(transaction, room, &name).await?.is_none() {
            require_quota(transaction, room, by, file.len()).await?;
            store.execute(transaction).await?;
        }
        Ok(())
    });
    stored.await?;
    Ok(PlanPicture { path: name.path() })
}

pub async fn size(
    connection: &mut PgConnection,
    room: &RoomId,
    name: &Name,
) -> Result<Option<usize>> {
    let query = sqlx::query_scalar("SELECT size FROM pictures WHERE room_id = $1 AND name = $2");
    let size: Option<i64> = query.bind(room).bind(&name.0).fetch_optional(connection).await?;
    Ok(size.map(|size| size as usize))
}

/// It then goes from the plan's history too, so only an admin of the room may.
pub async fn delete(
    transaction: &mut PgConnection,
    room: &RoomId,
    by: &Handle,
    name: &Name,
) -> Result<()> {
    gate::access(transaction, room).await?.require(by, Role::Admin)?;
    let delete = sqlx::query("DELETE FROM pictures WHERE room_id = $1 AND name = $2");
    let deleted = delete.bind(room).bind(&name.0).execute(transaction).await?;
    if deleted.rows_affected() == 0 { Err(missing().into()) } else { Ok(()) }
}

pub fn missing() -> Refusal {
    Refusal::not_found("This room has no such picture. It may have been deleted.")
}
