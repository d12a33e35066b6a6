//! Submitting a plan for review: a room, its reviewers' seats, the text, the request to them, and
//! then the repository.
//!
//! The steps commit one by one, since only the plan's actor can write the text. Each is safe to
//! repeat, and the text is stored with the request, so a retry finishes what a crash left and no
//! more.

use std::time::Duration;

use planroom_base::error::{Error, Result};
use planroom_protocol::{
    Code, Handle, NewRoom, Refusal, RequestId, Role, RoomId, limits, text_file,
};
use planroom_text::{document::too_long, file};
use serde::Deserialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use sqlx::PgConnection;

use super::{McpRequest, feedback::Cursor};
use crate::{
    accounts::{access::team, room_directory},
    content::{Content, export::record, plan::Submitted, sign_off},
    outside::workspace::{named, named::Named},
};

/// A large repository is fetched after the answer, which a client would not wait for.
const FETCH_PATIENCE: Duration = Duration::from_secs(20);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Submission {
    request_id: RequestId,
    text: String,
    title: Option<String>,
    room: Option<RoomId>,
    version: Option<String>,
    reviewers: Option<Vec<Handle>>,
    repository: Option<String>,
    commit: Option<String>,
    lend_github_token: Option<bool>,
}

/// A submission that is checked, and has its room.
struct Attempt<'a> {
    room: &'a RoomId,
    request: RequestId,
    fingerprint: [u8; 32],
    reviewers: &'a [Handle],
}

/// A submission whose text has landed.
#[derive(sqlx::FromRow)]
struct Landed {
    fingerprint: [u8; 32],
    announced: bool,
    feedback_from: String,
}

impl McpRequest {
    pub(super) async fn submit_plan(&self, submission: Submission) -> Result<Value> {
        let Submission { request_id: request, title, room, version, commit, .. } = submission;
        let (member, reviewers) = (self.member()?, submission.reviewers.unwrap_or_default());
        let text = text_file::with_line_feeds(&submission.text);
        let text = record::removed(&text).into_owned();
        check(&text, &reviewers)?;
        let lends_github_token = submission.lend_github_token.unwrap_or(false);
        let named = match submission.repository {
            Some(repository) => Some(Named { repository, commit, lends_github_token }),
            None if commit.is_none() => None,
            None => return Err(Refusal::invalid("Give the `repository` of that commit.").into()),
        };
        let (room, is_new) = match (room, title) {
            (Some(room), None) => (room, false),
            (None, Some(title)) => (self.make_room(title, request, &reviewers).await?, true),
            _ => return Err(Refusal::invalid("Give either `room` or a new room's `title`.").into()),
        };
        self.require(&room, Role::Editor).await?;
        let fingerprint = Sha256::digest(json!([member, reviewers, text]).to_string()).into();
        let attempt = Attempt { room: &room, request, fingerprint, reviewers: &reviewers };
        let mut answer =
            json!({ "room": room, "url": self.link(&room), "version": file::version(&text) });
        let landed = match self.landed(&attempt).await? {
            Some(landed) => landed,
            None => self.land(&attempt, text, version, is_new).await?,
        };
        answer["cursor"] = json!(landed.feedback_from);
        if landed.announced {
            answer["replayed"] = json!(true);
        } else {
            self.announce(&attempt).await?;
        }
        if let Some(named) = named {
            // A late repeat must not move the room back to its commit.
            answer["workspace"] = match self.adopt(&room, named, !landed.announced).await {
                Ok(reads) => json!({ "reads": reads }),
                Err(error) => json!({ "problem": error.into_refusal().message }),
            };
        }
        Ok(answer)
    }

    async fn landed(&self, attempt: &Attempt<'_>) -> Result<Option<Landed>> {
        self.content.database.run(async |from| find(from, attempt).await).await
    }

    async fn land(
        &self,
        attempt: &Attempt<'_>,
        text: String,
        version: Option<String>,
        is_new: bool,
    ) -> Result<Landed> {
        let &Attempt { room, request, fingerprint, reviewers } = attempt;
        let (member, Content { database, rooms, plans, .. }) = (self.member()?, &self.content);
        let access = self.require(room, Role::Editor).await?;
        if is_new {
            for reviewer in reviewers {
                if !access.members.contains_key(reviewer) {
                    room_directory::set_role(
                        rooms,
                        member,
                        room,
                        reviewer,
                        Some(Role::Participant),
                    )
                    .await?;
                }
            }
        } else {
            sign_off::require_members(&access, reviewers)?;
            database
                .run(async |from| sign_off::require_places(from, room, reviewers).await)
                .await?;
        }
        let feedback_from = database.run(async |from| Cursor::now(from, room).await).await?;
        let submitted =
            Submitted { request, fingerprint, feedback_from: feedback_from.to_string() };
        let rewrite = Box::new(move |current: &str| replace(current, text, version));
        let written = plans.rewrite_as_agent(room, member.clone(), rewrite, Some(submitted)).await;
        // A refusal does not count if a repeat that ran beside this one has landed the text.
        match self.landed(attempt).await? {
            Some(landed) => Ok(landed),
            None => Err(written.err().unwrap_or_else(|| Refusal::no_room().into())),
        }
    }

    async fn announce(&self, attempt: &Attempt<'_>) -> Result<()> {
        let (member, &Attempt { room, request, reviewers, .. }) = (self.member()?, attempt);
        let announced = self.content.rooms.transaction(async |transaction, writer| {
            let mut draft = writer.lock(transaction, room).await?;
            draft.room().access.require_open(member, Role::Editor)?;
            let mark = sqlx::query(
                "UPDATE submissions SET announced = true
                 WHERE room_id = $1 AND request_id = $2 AND NOT announced",
            );
            if mark.bind(room).bind(request).execute(&mut *transaction).await?.rows_affected() == 0
            {
                return Ok(());
            }
            draft.announce(format!("@{member}'s coding agent submitted the plan for review."));
            sign_off::add_reviewers(transaction, &mut draft, member, reviewers, None).await?;
            writer.write(transaction, draft).await
        });
        announced.await
    }

    async fn adopt(&self, room: &RoomId, named: Named, may_move: bool) -> Result<String> {
        self.caller.require_unlimited()?;
        let (workspaces, room, by) =
            (self.workspaces.clone(), room.clone(), self.member()?.clone());
        let work =
            tokio::spawn(
                async move { named::adopt(&workspaces, &room, &by, named, may_move).await },
            );
        match tokio::time::timeout(FETCH_PATIENCE, work).await {
            Ok(outcome) => outcome.map_err(|fault| Error::from(anyhow::Error::from(fault)))?,
            Err(_) => {
                let cause =
                    "The repository is still being fetched. The room will say when it has it.";
                Err(Refusal::new(Code::Unavailable, cause).into())
            }
        }
    }

    /// A misspelt reviewer leaves no room behind.
    async fn make_room(&self, title: String, id: RequestId, seats: &[Handle]) -> Result<RoomId> {
        self.caller.require_unlimited()?;
        let (member, new) = (self.member()?, NewRoom { title, provider: None });
        let key = format!("submission {id}");
        let made = self.content.database.transaction(async |transaction| {
            // First, or the refusal below would tell a guest which accounts exist.
            team::require_member(transaction, member, "make rooms").await?;
            let query = "SELECT unnest($1::text[]) EXCEPT SELECT handle FROM users";
            let unknown: Option<Handle> =
                sqlx::query_scalar(query).bind(seats).fetch_optional(&mut *transaction).await?;
            if let Some(handle) = unknown {
                return Err(Refusal::invalid(format!("There is no account @{handle}.")).into());
            }
            room_directory::create(transaction, member, &new, Some(&key)).await
        });
        made.await
    }
}

fn check(text: &str, reviewers: &[Handle]) -> Result<(), Refusal> {
    if text.trim().is_empty() {
        return Err(Refusal::new(Code::Empty, "The plan is empty."));
    }
    if text.len() > limits::PLAN_BYTES {
        return Err(too_long());
    }
    if reviewers.len() > limits::REVIEWERS {
        return Err(sign_off::too_many_reviewers());
    }
    Ok(())
}

/// Nobody's words are overwritten by an agent that has not read them.
fn replace(current: &str, text: String, version: Option<String>) -> Result<String> {
    let cause = match version {
        _ if current == text => return Ok(text),
        Some(read) if read == file::version(current) => return Ok(text),
        None if current.trim().is_empty() => return Ok(text),
        Some(_) => "The plan has changed since you read it.",
        None => "This room has a plan already.",
    };
    let message =
        format!("{cause} Read it, keep what others wrote, and submit with its `version`.");
    Err(Refusal::new(Code::Stale, message).into())
}

async fn find(connection: &mut PgConnection, attempt: &Attempt<'_>) -> Result<Option<Landed>> {
    let query = sqlx::query_as(
        "SELECT fingerprint, announced, feedback_from FROM submissions
         WHERE room_id = $1 AND request_id = $2",
    );
    let query = query.bind(attempt.room).bind(attempt.request);
    let landed: Option<Landed> = query.fetch_optional(connection).await?;
    if landed.as_ref().is_some_and(|it| it.fingerprint != attempt.fingerprint) {
        let cause = "This request id was already used for another submission.";
        return Err(Refusal::new(Code::IdReused, cause).into());
    }
    Ok(landed)
}
