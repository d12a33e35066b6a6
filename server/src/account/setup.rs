//! Makes the first admin, for whoever can read the server's output.

use sqlx::PgConnection;

use crate::{
    database::Database,
    error::Result,
    secret::{Secret, hash_token, new_token},
};

/// Each start of each server prints a link. This many of the latest work.
const LIVE_LINKS: i64 = 20;

/// A token for the link `/setup#TOKEN`, while there is no admin.
pub async fn offer(database: &Database) -> Result<Option<Secret>> {
    database
        .transaction(async |transaction| {
            if !is_needed(transaction).await? {
                return Ok(None);
            }
            let token = new_token("");
            sqlx::query(
                "WITH new AS (INSERT INTO setup_tokens (hash) VALUES ($1) RETURNING id)
                 DELETE FROM setup_tokens WHERE id <= (SELECT id FROM new) - $2",
            )
            .bind(hash_token(token.expose()))
            .bind(LIVE_LINKS)
            .execute(transaction)
            .await?;
            Ok(Some(token))
        })
        .await
}

pub async fn is_needed(connection: &mut PgConnection) -> Result<bool> {
    let query = "SELECT NOT EXISTS (SELECT FROM users WHERE admin)";
    Ok(sqlx::query_scalar(query).fetch_one(connection).await?)
}
