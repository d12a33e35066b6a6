//! Which secret key a database goes with, and moving the database to another.

use planroom_base::{
    error::Result,
    secret::{Sealed, Vault},
};
use planroom_protocol::{Handle, ProviderName};
use planroom_rooms::Rooms;
use planroom_store::database::{Database, connect_alone};
use sqlx::{Connection, Decode, Encode, PgConnection, Postgres, Type};

use crate::{
    accounts::{account::single_sign_on::grant, audit::Action, credential, provider},
    outside::{channel, webhook, workspace},
};

/// Keeps out every writer of a sealed value. Those that wait meet the new key's id afterwards.
const LOCK_SEALED: &str = "SET LOCAL lock_timeout = '20s';
    LOCK secret_key, providers, credentials, github_grants, github_tokens, workspaces, webhooks,
        channels
    IN EXCLUSIVE MODE";

/// Whether `vault` has this database's key. A new database takes the first key that asks.
pub async fn fits(database: &Database, vault: &Vault) -> Result<bool> {
    let adopt = sqlx::query("INSERT INTO secret_key (id) VALUES ($1) ON CONFLICT DO NOTHING");
    database
        .run(async |connection| {
            adopt.bind(vault.id()).execute(&mut *connection).await?;
            is_current(connection, vault).await
        })
        .await
}

/// The id of the database's key, if a server has ever started on it.
pub async fn id(connection: &mut PgConnection) -> Result<Option<Vec<u8>>> {
    let has_table = sqlx::query_scalar("SELECT to_regclass('secret_key') IS NOT NULL");
    let has_table: bool = has_table.fetch_one(&mut *connection).await?;
    if !has_table {
        return Ok(None);
    }
    Ok(sqlx::query_scalar("SELECT id FROM secret_key").fetch_optional(connection).await?)
}

/// Seals every secret again, in one transaction, and returns how many there are.
pub async fn rotate(database: &Database, old: &Vault, new: &Vault) -> anyhow::Result<usize> {
    // Its own connection, because the pool's deadlines are too short for many rows.
    let mut connection = connect_alone(database.options()).await?;
    let mut transaction = connection.begin().await?;
    sqlx::raw_sql(LOCK_SEALED).execute(&mut *transaction).await?;
    anyhow::ensure!(is_current(&mut transaction, old).await?, "the key has just been changed");
    adopt(&mut transaction, new).await?;
    let (keys, mut count) = ((old, new), 0);

    let select = "SELECT name, secret FROM providers WHERE secret IS NOT NULL";
    let update = "UPDATE providers SET secret = $2 WHERE name = $1";
    count += reseal(&mut transaction, keys, select, update, provider::place).await?;

    let select = "SELECT name, extras FROM providers WHERE extras IS NOT NULL";
    let update = "UPDATE providers SET extras = $2 WHERE name = $1";
    count += reseal(&mut transaction, keys, select, update, provider::extras_place).await?;

    let select = "SELECT handle, provider, secret FROM credentials";
    let update = "UPDATE credentials SET secret = $3 WHERE handle = $1 AND provider = $2";
    let credentials: Vec<(Handle, ProviderName, Sealed)> =
        sqlx::query_as(select).fetch_all(&mut *transaction).await?;
    for (handle, provider, sealed) in &credentials {
        let place = credential::place(handle, provider);
        let sealed = new.seal(&old.open(sealed, &place)?, &place)?;
        let query = sqlx::query(update).bind(handle).bind(provider).bind(sealed);
        query.execute(&mut *transaction).await?;
    }
    count += credentials.len();

    let select = "SELECT session_id, secret FROM github_grants";
    let update = "UPDATE github_grants SET secret = $2 WHERE session_id = $1";
    count += reseal(&mut transaction, keys, select, update, grant::place).await?;

    let select = "SELECT handle, secret FROM github_tokens";
    let update = "UPDATE github_tokens SET secret = $2 WHERE handle = $1";
    count += reseal(&mut transaction, keys, select, update, credential::github::place).await?;

    let select = "SELECT id, secret FROM workspaces WHERE secret IS NOT NULL";
    let update = "UPDATE workspaces SET secret = $2 WHERE id = $1";
    count += reseal(&mut transaction, keys, select, update, workspace::store::place).await?;

    let select = "SELECT id, secret FROM webhooks";
    let update = "UPDATE webhooks SET secret = $2 WHERE id = $1";
    count += reseal(&mut transaction, keys, select, update, webhook::place).await?;

    let select = "SELECT room_id, secret FROM channels";
    let update = "UPDATE channels SET secret = $2 WHERE room_id = $1";
    count += reseal(&mut transaction, keys, select, update, channel::place).await?;

    Action::KeyRotated.record(&mut transaction, None, None, &format!("{count} secrets")).await?;
    transaction.commit().await?;
    Ok(count)
}

/// `select` gives each row's id and sealed value, and `update` takes the two. Returns how many.
async fn reseal<Id>(
    transaction: &mut PgConnection,
    (old, new): (&Vault, &Vault),
    select: &'static str,
    update: &'static str,
    place: fn(&Id) -> String,
) -> anyhow::Result<usize>
where
    Id: for<'r> Decode<'r, Postgres> + for<'q> Encode<'q, Postgres> + Type<Postgres> + Send + Unpin,
{
    let rows: Vec<(Id, Sealed)> = sqlx::query_as(select).fetch_all(&mut *transaction).await?;
    for (id, sealed) in &rows {
        let sealed = new.seal(&old.open(sealed, &place(id))?, &place(id))?;
        sqlx::query(update).bind(id).bind(sealed).execute(&mut *transaction).await?;
    }
    Ok(rows.len())
}

/// Deletes what a lost key sealed, and moves to `new`. If it is cut short, it can be run again.
pub async fn forget(database: &Database, rooms: &Rooms, new: &Vault) -> Result<()> {
    let query = sqlx::query_as("SELECT handle, provider FROM credentials");
    let credentials: Vec<(Handle, ProviderName)> =
        database.run(async |connection| Ok(query.fetch_all(connection).await?)).await?;
    // One by one, because each is a withdrawal that ends loans and tells their rooms.
    for (handle, provider) in &credentials {
        rooms
            .transaction(async |transaction, writer| {
                credential::delete(transaction, writer, handle, provider).await
            })
            .await?;
    }
    database
        .transaction(async |transaction| {
            sqlx::raw_sql(LOCK_SEALED).execute(&mut *transaction).await?;
            sqlx::raw_sql(
                "DELETE FROM github_grants;
                 DELETE FROM github_tokens;
                 DELETE FROM webhooks;
                 DELETE FROM channels;
                 UPDATE workspaces SET secret = NULL WHERE secret IS NOT NULL;
                 UPDATE providers SET extras = NULL, header_names = '{}', query_names = '{}';
                 UPDATE providers SET secret = NULL, revision = DEFAULT WHERE secret IS NOT NULL",
            )
            .execute(&mut *transaction)
            .await?;
            adopt(transaction, new).await?;
            Action::KeyReplaced.record(transaction, None, None, "all secrets deleted").await
        })
        .await
}

async fn is_current(connection: &mut PgConnection, vault: &Vault) -> Result<bool> {
    let query = sqlx::query_scalar("SELECT id = $1 FROM secret_key").bind(vault.id());
    Ok(query.fetch_one(connection).await?)
}

async fn adopt(transaction: &mut PgConnection, vault: &Vault) -> Result<()> {
    sqlx::query("UPDATE secret_key SET id = $1").bind(vault.id()).execute(transaction).await?;
    Ok(())
}
