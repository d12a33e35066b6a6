//! Mails an invite.

use planroom_base::error::{Error, Result};
use planroom_protocol::{Handle, MailedInvite, Refusal, Timestamp};
use planroom_services::mail::{Letter, Mailer, parse_address};
use sqlx::PgConnection;

use crate::accounts::{Accounts, access::team, audit::Action, invite, team_invite, wording};

struct Invitation {
    /// Completes "invites you to".
    to: String,
    path: &'static str,
    made_by: Option<Handle>,
    expires_at: Timestamp,
}

/// Only its maker may, since the message names them.
pub async fn send(accounts: &Accounts, by: &Handle, mailed: &MailedInvite) -> Result<()> {
    let (database, token) = (&accounts.database, mailed.token.trim());
    database.run(async |from| team::require_member(from, by, "invite people").await).await?;
    let (mailer, to) = (Mailer::require(&accounts.settings)?, parse_address(&mailed.address)?);
    let found = database.run(async |from| find(from, token).await).await?;
    if found.made_by.as_ref() != Some(by) {
        return Err(Refusal::forbidden("Only the maker of an invite can mail it.").into());
    }
    accounts.limits.mail(by)?;
    let subject = format!("@{by} invites you to {} on Planroom", found.to);
    let text = format!(
        "{subject}, where a team works out a plan together.\n\n{}\n\nThe link works until {}. \
         Whoever has it can join, so keep it to yourself.\n",
        mailer.link(&format!("{}#{token}", found.path)),
        wording::time(found.expires_at)
    );
    let detail = format!("to an address at {}", to.domain());
    mailer.send(&Letter { to, subject, text, unsubscribe: None }).await?;
    database.run(async |to| Action::InviteMailed.record(to, Some(by), None, &detail).await).await
}

async fn find(connection: &mut PgConnection, token: &str) -> Result<Invitation> {
    match invite::preview(connection, token).await {
        Ok(room) => Ok(Invitation {
            to: format!("“{}”", room.title),
            path: "invite",
            made_by: Some(room.invited_by),
            expires_at: room.expires_at,
        }),
        Err(Error::Refused(_)) => {
            let team = team_invite::preview(connection, token).await?;
            let (made_by, expires_at) = (team.invited_by, team.expires_at);
            Ok(Invitation { to: "the team".to_owned(), path: "join", made_by, expires_at })
        }
        Err(error) => Err(error),
    }
}
