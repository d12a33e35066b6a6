//! Makes an empty database into what a backup holds, in one transaction.
//!
//! It needs no superuser: whoever makes the tables owns them, and may set their triggers aside.

use std::path::Path;

use anyhow::{Context, bail, ensure};
use futures_util::future::LocalBoxFuture;
use sqlx::{AssertSqlSafe, Executor, PgConnection, migrate::Migrator};

use super::{
    NO_DEADLINES, Progress,
    catalogue::{self, MIGRATIONS, quote},
    file::{Manifest, Reader, Table},
};
use crate::database::migrate;

/// Rows go to Postgres once this many bytes of them have been read.
const SEND_BYTES: usize = 256 << 10;

/// Refuses a backup whose tables this build cannot make.
pub fn require_known_schema(manifest: &Manifest) -> anyhow::Result<()> {
    let known = migrate::migrator();
    for (version, checksum) in &manifest.migrations {
        let Some(own) = known.iter().find(|own| own.version == *version) else {
            bail!(
                "the backup is from a newer Planroom (it has migration {version}): upgrade this one"
            );
        };
        ensure!(
            hex::decode(checksum).is_ok_and(|checksum| migrate::is_checksum_of(own, &checksum)),
            "the backup is from another build of Planroom (its migration {version} differs): \
             restore it with that one"
        );
    }
    Ok(())
}

/// Returns the backup's tables that it left out, since another program made them.
pub fn restore<'call>(
    connection: &'call mut PgConnection,
    path: &'call Path,
    progress: Progress<'call>,
) -> LocalBoxFuture<'call, anyhow::Result<Vec<String>>> {
    Box::pin(async move {
        let (mut reader, manifest) = Reader::open(path)?;
        require_known_schema(&manifest)?;
        let mut transaction = migrate::begin(connection).await?;
        transaction.execute(NO_DEADLINES).await?;
        let tables = make_tables(&mut transaction, &manifest).await?;
        let resume = suspend_rules(&mut transaction, &tables).await?;

        let (mut done, all, mut left_out) = (0, manifest.rows(), Vec::new());
        for table in &manifest.tables {
            if tables.contains(&table.name) {
                let report = |rows: u64| progress(&table.name, done + rows, all);
                let loaded = load(&mut transaction, table, &mut reader, &report).await;
                loaded.with_context(|| format!("cannot load the table {}", table.name))?;
            } else {
                (0..table.rows).try_for_each(|_| reader.append_line(&mut Vec::new()))?;
                left_out.push(table.name.clone());
            }
            done += table.rows;
        }
        reader.finish()?;

        progress("checking references", all, all);
        transaction
            .execute(AssertSqlSafe(resume))
            .await
            .context("the backup's rows do not agree")?;
        for (name, last) in &manifest.sequences {
            let query = sqlx::query("SELECT setval(to_regclass($1), $2)").bind(quote(name));
            query.bind(last).execute(&mut *transaction).await?;
        }
        migrate::apply(&mut transaction, migrate::migrator()).await?;
        transaction.commit().await?;
        Ok(left_out)
    })
}

/// Makes the schema as it was when the backup was taken, and returns its tables.
async fn make_tables(
    transaction: &mut PgConnection,
    manifest: &Manifest,
) -> anyhow::Result<Vec<String>> {
    let present = catalogue::tables(transaction).await?;
    ensure!(
        present.is_empty(),
        "the database is not empty, and a restore replaces nothing: give a new PLANROOM_DATA_DIR, \
         or a DATABASE_URL that no server has started on"
    );
    let all = migrate::migrator();
    let applied = all.iter().filter(|it| manifest.migrations.contains_key(&it.version));
    migrate::apply(transaction, Migrator::with_migrations(applied.cloned().collect())).await?;
    let made = catalogue::tables(transaction).await?.into_iter().map(|table| table.name);
    let made: Vec<_> = made.filter(|name| name != MIGRATIONS).collect();
    for name in &made {
        let is_held = manifest.tables.iter().any(|table| table.name == *name);
        ensure!(is_held, "the backup lacks the table {name}");
    }
    Ok(made)
}

/// Empties what migrations filled, and stops triggers, whose work the backup already holds.
/// Without foreign keys the order of tables does not matter, and checking each once at the end is
/// quicker too. Returns the statements that bring both back, and gather statistics.
async fn suspend_rules(transaction: &mut PgConnection, tables: &[String]) -> sqlx::Result<String> {
    let keys = catalogue::foreign_keys(transaction).await?;
    let (mut suspend, mut resume): (String, String) = keys.into_iter().unzip();
    for table in tables.iter().map(|name| quote(name)) {
        suspend += &format!("TRUNCATE {table}; ALTER TABLE {table} DISABLE TRIGGER USER;");
        resume += &format!("ALTER TABLE {table} ENABLE TRIGGER USER; ANALYZE {table};");
    }
    transaction.execute(AssertSqlSafe(suspend)).await?;
    Ok(resume)
}

async fn load(
    transaction: &mut PgConnection,
    table: &Table,
    reader: &mut Reader,
    report: &dyn Fn(u64),
) -> anyhow::Result<()> {
    let mut copy = transaction.copy_in_raw(&(catalogue::copy(table) + " FROM STDIN")).await?;
    let mut rows = Vec::new();
    for read in 1..=table.rows {
        reader.append_line(&mut rows)?;
        if rows.len() >= SEND_BYTES || read == table.rows {
            copy.send(std::mem::take(&mut rows)).await?;
            report(read);
        }
    }
    let stored = copy.finish().await?;
    ensure!(stored == table.rows, "Postgres took {stored} of its {} rows", table.rows);
    Ok(())
}
