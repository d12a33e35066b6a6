//! References from a message to other rooms' plans.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{Pos, RevisionNumber, RoomId};

/// A reference as the whole room sees it, which tells nothing of its source.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Reference {
    /// Unique in the room. The Planner reads the reference by it.
    pub id: String,
}

impl Reference {
    /// The reference at `place`, from 1, in the entry at `pos`.
    pub fn at(pos: Pos, place: i32) -> Self {
        Self { id: format!("ref-{pos}-{place}") }
    }
}

/// An entry's references, as the caller may see them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ReferenceList {
    pub references: Vec<ResolvedReference>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct ResolvedReference {
    pub id: String,
    /// Unset unless the caller is a member of that room.
    pub source: Option<ReferenceSource>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ReferenceSource {
    pub room: RoomId,
    pub title: String,
    /// The plan as it was when the message was sent.
    pub revision: RevisionNumber,
    /// That plan has been edited since.
    #[serde(default)]
    pub changed: bool,
}
