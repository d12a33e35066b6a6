//! What the servers of one database know of themselves as a whole.

use sha2::{Digest, Sha256};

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

/// Warns if the server before had another key. To refuse would lock out whoever lost theirs.
pub async fn record_key(database: &Database, key: &[u8; 32]) -> Result<()> {
    let fingerprint = Sha256::new_with_prefix("key fingerprint").chain_update(key).finalize();
    let query = sqlx::query_scalar(
        "UPDATE installation SET key_fingerprint = $1
         FROM (SELECT key_fingerprint AS fingerprint FROM installation FOR UPDATE) AS earlier
         RETURNING coalesce(earlier.fingerprint <> $1, false)",
    );
    let query = query.bind(fingerprint.to_vec());
    if database.run(async |connection| Ok(query.fetch_one(connection).await?)).await? {
        tracing::warn!(
            "the last server on this database had another secret key, and what it encrypted \
             cannot be read here: give every server the same PLANROOM_SECRET_KEY"
        );
    }
    Ok(())
}
