//! The changes that the server itself makes to a plan. Each is a revision of its own.

use futures_util::future::BoxFuture;
use planroom_base::{error::Result, task::aside};
use planroom_protocol::{
    CommentNumber, Handle, LeftAlone, Revised, RevisionCause, RevisionNumber, Role, RoomId, TurnId,
};
use planroom_rooms::{RoomWriter, TurnScope, gate::Access};
use planroom_store::database::Database;
use planroom_text::undo::Undoing;
use sqlx::PgConnection;

use super::{
    history,
    history::{revisions, turns},
    replica::Replica,
    submitted,
    submitted::Submitted,
    suggestion::Suggested,
};

/// Makes the new text from the present one, or refuses. Nobody changes the plan meanwhile.
pub type Rewrite = Box<dyn FnOnce(&str) -> Result<String> + Send>;

/// Like a [`Rewrite`], for a text that must commit together with something else.
pub type JointRewrite =
    Box<dyn FnOnce(String) -> BoxFuture<'static, Result<(String, Sequel)>> + Send>;

/// Runs in the transaction that stores the text, even if that is as it was. If it fails, nothing
/// is stored and the plan reloads, so refuse what can be foreseen in the rewrite.
pub type Sequel = Box<
    dyn for<'a> FnOnce(&'a mut PgConnection, &'a mut RoomWriter) -> BoxFuture<'a, Result<()>>
        + Send
        + Sync,
>;

pub enum Change {
    Joint { by: Handle, rewrite: JointRewrite },
    Upload { by: Handle, rewrite: Rewrite },
    Agent { by: Handle, rewrite: Rewrite, submitted: Option<Submitted> },
    Turn { scope: TurnScope, rewrite: Rewrite },
    Restore { by: Handle, revision: RevisionNumber },
    Undo { by: Handle, turn: TurnId },
    Suggestion { by: Handle, thread: CommentNumber },
}

/// A change that is worked out: what there is to check and to record beside its text.
pub(super) enum Deed {
    Joint { by: Handle, sequel: Sequel },
    Upload { by: Handle },
    Agent { by: Handle, submitted: Option<Submitted> },
    Turn { scope: TurnScope },
    Restore { by: Handle, revision: RevisionNumber },
    Undo { by: Handle, turn: TurnId, left: Option<LeftAlone> },
    Suggestion { by: Handle, thread: CommentNumber, suggested: Option<Suggested> },
}

impl Change {
    /// The new text, from `text`. The caller holds the plan, and not the room's lock.
    pub(super) async fn work_out(
        self,
        database: &Database,
        replica: &mut Replica,
        access: &Access,
        text: String,
    ) -> Result<(String, Deed)> {
        let room = replica.room.clone();
        if let Self::Upload { by, .. }
        | Self::Agent { by, .. }
        | Self::Restore { by, .. }
        | Self::Joint { by, .. }
        | Self::Undo { by, .. }
        | Self::Suggestion { by, .. } = &self
        {
            access.require_open(by, Role::Editor)?;
        }
        Ok(match self {
            Self::Upload { by, rewrite } => {
                (aside(move || rewrite(&text)).await??, Deed::Upload { by })
            }
            Self::Agent { by, rewrite, submitted } => {
                (aside(move || rewrite(&text)).await??, Deed::Agent { by, submitted })
            }
            Self::Turn { scope, rewrite } => {
                (aside(move || rewrite(&text)).await??, Deed::Turn { scope })
            }
            Self::Joint { by, rewrite } => {
                let (text, sequel) = rewrite(text).await?;
                (text, Deed::Joint { by, sequel })
            }
            Self::Restore { by, revision } => {
                (revisions::fetch(database, &room, revision).await?, Deed::Restore { by, revision })
            }
            Self::Undo { by, turn } => {
                let Undoing { text, left } = undo(database, &room, &turn, text).await?;
                (text, Deed::Undo { by, turn, left })
            }
            Self::Suggestion { by, thread } => {
                let suggested =
                    database.run(async |it| Suggested::read(it, &room, &by, thread).await);
                let suggested = suggested.await?;
                let text = match suggested.clone() {
                    Some(it) => replica.with(move |document| Ok(it.text(document)?)).await?,
                    None => text,
                };
                (text, Deed::Suggestion { by, thread, suggested })
            }
        })
    }
}

async fn undo(database: &Database, room: &RoomId, turn: &TurnId, text: String) -> Result<Undoing> {
    let numbers = database.transaction(async |it| turns::undoable(it, room, turn).await).await?;
    let mut undoing = Undoing::new(text);
    for number in numbers {
        let before = revisions::fetch(database, room, number - 1).await?;
        let after = revisions::fetch(database, room, number).await?;
        undoing = aside(move || {
            undoing.take_back(&before, &after);
            undoing
        })
        .await?;
    }
    Ok(undoing)
}

impl Deed {
    pub fn turn(&self) -> Option<&TurnId> {
        match self {
            Self::Turn { scope } => Some(&scope.turn),
            _ => None,
        }
    }

    /// Refuses, under the room's lock, what was allowed when the work began and no longer is.
    pub async fn check(
        &self,
        connection: &mut PgConnection,
        room: &RoomId,
        access: &Access,
    ) -> Result<()> {
        match self {
            Self::Turn { scope } => scope.lock(connection).await,
            Self::Upload { by }
            | Self::Agent { by, .. }
            | Self::Joint { by, .. }
            | Self::Restore { by, .. }
            | Self::Undo { by, .. } => Ok(access.require_open(by, Role::Editor).map(drop)?),
            Self::Suggestion { by, thread, .. } => {
                access.require_open(by, Role::Editor)?;
                Suggested::read(connection, room, by, *thread).await.map(drop)
            }
        }
    }

    /// Its revision's cause and authors.
    pub fn credit(&self) -> (RevisionCause, Vec<Handle>) {
        let (cause, author) = match self {
            Self::Upload { by } | Self::Agent { by, .. } => (RevisionCause::Edit, Some(by)),
            Self::Turn { scope } => (RevisionCause::Turn { turn: scope.turn.clone() }, None),
            Self::Restore { by, revision } => {
                (RevisionCause::Restore { revision: *revision }, Some(by))
            }
            Self::Joint { by, .. } => (RevisionCause::Edit, Some(by)),
            Self::Undo { by, turn, .. } => (RevisionCause::Undo { turn: turn.clone() }, Some(by)),
            Self::Suggestion { suggested, .. } => {
                (RevisionCause::Edit, suggested.as_ref().map(|it| &it.author))
            }
        };
        (cause, Vec::from_iter(author.cloned()))
    }

    /// Records what follows from it. There is no `revision` if the text stayed as it was.
    pub async fn conclude(
        self,
        connection: &mut PgConnection,
        writer: &mut RoomWriter,
        room: &RoomId,
        revision: Option<RevisionNumber>,
    ) -> Result<Revised> {
        match (self, revision) {
            (Self::Agent { submitted, .. }, _) => {
                submitted::record(connection, room, revision, submitted).await?
            }
            (Self::Turn { scope }, Some(_)) => {
                turns::note_edit(connection, room, &scope.turn).await?
            }
            (Self::Restore { by, revision: restored }, Some(_)) => {
                turns::follow_restore(connection, room, &by, restored).await?;
                let notice = format!("@{by} restored revision {restored} of the plan.");
                history::tell(connection, writer, room, Some(notice)).await?;
            }
            (Self::Undo { by, turn, left }, _) => {
                // An undo that could take nothing back has not happened.
                if revision.is_some() || left.is_none() {
                    turns::mark_undone(connection, room, &turn, &by, revision, left.as_ref())
                        .await?;
                    let notice = revision.map(|_| undo_notice(&by, left.as_ref()));
                    history::tell(connection, writer, room, notice).await?;
                }
                return Ok(Revised { revision, left });
            }
            (Self::Suggestion { by, suggested: Some(suggested), .. }, Some(revision)) => {
                suggested.close(connection, writer, room, &by, revision).await?;
            }
            (Self::Joint { sequel, .. }, _) => sequel(connection, writer).await?,
            _ => {}
        }
        Ok(Revised { revision, left: None })
    }
}

fn undo_notice(by: &Handle, left: Option<&LeftAlone>) -> String {
    let but = match left.map(|left| left.count) {
        None => String::new(),
        Some(1) => ", except one that has been changed since".to_owned(),
        Some(count) => format!(", except {count} that have been changed since"),
    };
    format!("@{by} undid the Planner's edits from one turn{but}.")
}
