//! Hashes and checks passwords, off the async threads and only a few at a time.

use std::time::Duration;

use anyhow::anyhow;
use argon2::{Argon2, PasswordHasher, PasswordVerifier};
use planroom_base::{error::Result, secret::Secret, task::aside};
use planroom_protocol::{Code, Refusal, limits};
use tokio::sync::Semaphore;

/// Each hash takes 19 MiB and a whole core.
static HASHERS: Semaphore = Semaphore::const_new(4);
const LONGEST_WAIT: Duration = Duration::from_secs(10);

/// Argon2id, as a PHC string.
#[derive(Clone, PartialEq, sqlx::Type)]
#[sqlx(transparent, no_pg_array)]
pub struct PasswordHash(String);

/// Checks a new password's length and hashes it. That is slow: do it before any transaction.
pub async fn hash(password: &str) -> Result<PasswordHash> {
    let (shortest, longest) = (limits::PASSWORD_CHARS_MIN, limits::PASSWORD_BYTES);
    if password.chars().count() < shortest {
        let message = format!("A password has at least {shortest} characters.");
        return Err(Refusal::invalid(message).into());
    }
    if password.len() > longest {
        return Err(Refusal::too_large(format!("A password has at most {longest} bytes.")).into());
    }
    let hashed = in_turn(password, |password| Argon2::default().hash_password(password)).await?;
    Ok(PasswordHash(hashed.map_err(|error| anyhow!("hashing failed: {error}"))?.to_string()))
}

/// It costs the same without a stored hash, so that its time does not tell which accounts exist.
pub async fn matches(password: &str, stored: Option<&PasswordHash>) -> Result<bool> {
    let stored = stored.and_then(|stored| argon2::PasswordHash::new(&stored.0).ok());
    in_turn(password, move |password| match stored {
        Some(stored) => Argon2::default().verify_password(password, &stored).is_ok(),
        None => {
            let _ = std::hint::black_box(Argon2::default().hash_password(password));
            false
        }
    })
    .await
}

async fn in_turn<T: Send + 'static>(
    password: &str,
    work: impl FnOnce(&[u8]) -> T + Send + 'static,
) -> Result<T> {
    let Ok(Ok(permit)) = tokio::time::timeout(LONGEST_WAIT, HASHERS.acquire()).await else {
        let message = "Too many people are signing in at once. Try again shortly.";
        return Err(Refusal::new(Code::Overloaded, message).into());
    };
    let password = Secret::new(password);
    // The permit goes with the work, which runs on even if the caller hangs up.
    let task = aside(move || {
        let _permit = permit;
        work(password.expose().as_bytes())
    });
    task.await
}
