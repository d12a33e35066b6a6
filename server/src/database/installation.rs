//! What the servers of one database know of themselves as a whole.

use super::Database;
use crate::error::Result;

/// Unlike any other installation's. The database's own number tells a restored copy apart too.
pub async fn name(database: &Database) -> Result<String> {
    let query = sqlx::query_scalar(
        "SELECT format('%s.%s', installation.id, pg_database.oid)
         FROM installation, pg_database WHERE datname = current_database()",
    );
    database.run(async |connection| Ok(query.fetch_one(connection).await?)).await
}
