//! Searching what rooms hold.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{Author, DecisionNumber, RoomId, Timestamp, limits};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(
    feature = "sqlx",
    derive(sqlx::Type),
    sqlx(type_name = "text", rename_all = "lowercase")
)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum SearchKind {
    Message,
    Plan,
    Decision,
    /// A comment on the plan, or a reply to one.
    Comment,
    /// A question or a proposal of the Planner's.
    Question,
    /// A room's title.
    Room,
    /// The names of a message's attachments.
    File,
}

/// Rooms whose title matches come first in either.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum SearchOrder {
    #[default]
    Best,
    Newest,
}

/// The query string of a search.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct SearchRequest {
    /// Words that must all occur, and "quoted phrases".
    #[serde(default)]
    #[schemars(length(max = limits::SEARCH_CHARS))]
    pub q: String,
    pub room: Option<RoomId>,
    pub kind: Option<SearchKind>,
    /// Only what this handle wrote, or `planner`. A plan and a title have no author.
    pub by: Option<String>,
    /// Unset: `best`.
    pub order: Option<SearchOrder>,
    /// The `next` of the page before.
    pub after: Option<String>,
}

/// A run of plain text. It is never markup.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SnippetPiece {
    pub text: String,
    pub matched: bool,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct SearchHit {
    pub kind: SearchKind,
    pub room: RoomId,
    /// The room's.
    pub title: String,
    /// The `pos` of a message or a file's message; the number of a decision, comment or question;
    /// or where the match starts in a plan, in UTF-16 units.
    pub place: i64,
    /// Unset for a plan and a title.
    pub by: Option<Author>,
    pub ts: Timestamp,
    pub snippet: Vec<SnippetPiece>,
    /// A decision that was superseded or withdrawn, or a question that is no longer open.
    pub retired: bool,
    /// The decision that answered a question.
    pub decision: Option<DecisionNumber>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct SearchPage {
    pub hits: Vec<SearchHit>,
    /// Set while there may be more, even after a short page.
    pub next: Option<String>,
    /// The index is further behind than one search can make up, so recent text may be missing.
    pub behind: bool,
}
