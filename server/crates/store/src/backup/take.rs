//! Writes a backup from one snapshot, while servers go on.

use std::path::Path;

use anyhow::ensure;
use futures_util::{TryStreamExt, future::LocalBoxFuture};
use sqlx::{AssertSqlSafe, Connection, Executor, PgConnection};

use super::{
    NO_DEADLINES, Progress,
    catalogue::{self, Found, MIGRATIONS, quote},
    file::{Manifest, Table, Writer},
};

pub fn take<'call>(
    connection: &'call mut PgConnection,
    path: &'call Path,
    progress: Progress<'call>,
) -> LocalBoxFuture<'call, anyhow::Result<Manifest>> {
    Box::pin(async move {
        let mut writer = Writer::create(path)?;
        let found = catalogue::tables(connection).await?;
        let has = |name: &str| found.iter().any(|table| table.name == name);
        ensure!(
            has(MIGRATIONS) && has("secret_key"),
            "this database has no Planroom data to back up"
        );
        let hidden = catalogue::hidden_sequences(connection).await?;
        ensure!(
            hidden.is_empty(),
            "this database user may not read the sequences {}: grant it SELECT on them",
            hidden.join(", "),
        );

        let mut snapshot =
            connection.begin_with("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY").await?;
        snapshot.execute(NO_DEADLINES).await?;
        // Before the first query, which fixes the snapshot: a table that a migration rewrote after
        // that would look empty. These locks hold up nothing but migrations.
        let names: Vec<_> = found.iter().map(|table| quote(&table.name)).collect();
        let lock = format!("LOCK {} IN ACCESS SHARE MODE", names.join(", "));
        snapshot.execute(AssertSqlSafe(lock)).await?;

        let manifest = describe(&mut snapshot).await?;
        writer.begin(&manifest)?;
        let (mut done, all) = (0, manifest.rows());
        for table in &manifest.tables {
            let end = done + table.rows;
            let statement = catalogue::copy(table) + " TO STDOUT";
            let mut rows = snapshot.copy_out_raw(&statement).await?;
            while let Some(row) = rows.try_next().await? {
                writer.write(&row)?;
                done += 1;
                progress(&table.name, done, all);
            }
            ensure!(
                done == end,
                "the table {} gave another number of rows than it has",
                table.name
            );
        }
        snapshot.commit().await?;
        writer.finish()?;
        Ok(manifest)
    })
}

async fn describe(snapshot: &mut PgConnection) -> anyhow::Result<Manifest> {
    let (mut tables, mut secrets) = (Vec::new(), 0);
    for Found { name, columns, sealed } in catalogue::tables(snapshot).await? {
        if name == MIGRATIONS {
            continue;
        }
        let sealed_count = match (sealed, columns.iter().any(|column| column == "extras")) {
            (true, true) => "count(secret) + count(extras)",
            (true, false) => "count(secret)",
            (false, _) => "count(NULL)",
        };
        let count = format!("SELECT count(*), {sealed_count} FROM {}", quote(&name));
        let (rows, with_secret): (i64, i64) =
            sqlx::query_as(AssertSqlSafe(count)).fetch_one(&mut *snapshot).await?;
        secrets += with_secret.unsigned_abs();
        tables.push(Table { name, columns, rows: rows.unsigned_abs() });
    }
    let applied = sqlx::query_as("SELECT version, encode(checksum, 'hex') FROM _sqlx_migrations");
    let applied: Vec<(i64, String)> = applied.fetch_all(&mut *snapshot).await?;
    let about = sqlx::query_as(
        "SELECT to_char(now() AT TIME ZONE 'UTC', 'YYYY-MM-DD HH24:MI:SS') || ' UTC',
            (SELECT encode(id, 'hex') FROM secret_key)",
    );
    let (taken_at, key_id): (String, Option<String>) = about.fetch_one(&mut *snapshot).await?;
    Ok(Manifest {
        planroom: env!("CARGO_PKG_VERSION").to_owned(),
        taken_at,
        migrations: applied.into_iter().collect(),
        key_id,
        secrets,
        sequences: catalogue::sequences(snapshot).await?,
        tables,
    })
}
