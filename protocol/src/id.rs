//! Ids and names. Each is checked once, when it is parsed.

use std::{fmt, str::FromStr};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ulid::Ulid;
use uuid::Uuid;

use crate::{Refusal, limits};

const ULID: &str = "[0-7][0-9A-HJKMNP-TV-Za-hjkmnp-tv-z]{25}";
const UUID: &str =
    "[0-9a-fA-F]{8}-[0-9a-fA-F]{4}-[47][0-9a-fA-F]{3}-[0-9a-fA-F]{4}-[0-9a-fA-F]{12}";

/// Declares a string that only `$parse` can make from outside text. `$pattern` is for its schema.
macro_rules! checked_string {
    ($(#[$doc:meta])* $name:ident, $pattern:expr, $parse:expr) => {
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(::serde::Serialize, ::serde::Deserialize, JsonSchema)]
        #[serde(try_from = "String")]
        #[schemars(extend("pattern" = whole(&$pattern)))]
        #[cfg_attr(feature = "sqlx", derive(sqlx::Type), sqlx(transparent))]
        #[cfg_attr(test, derive(ts_rs::TS))]
        pub struct $name(String);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl FromStr for $name {
            type Err = Refusal;

            fn from_str(text: &str) -> Result<Self, Refusal> {
                $parse(text).map(Self)
            }
        }

        impl TryFrom<String> for $name {
            type Error = Refusal;

            fn try_from(text: String) -> Result<Self, Refusal> {
                text.parse()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str(&self.0)
            }
        }
    };
}

/// Declares ids that the server makes: ULIDs. `$what` is for the refusal of a malformed one.
macro_rules! server_ids {
    ($($(#[$doc:meta])* $name:ident: $what:literal,)*) => {$(
        checked_string!($(#[$doc])* $name, ULID, |text| parse_ulid(text, $what));

        impl From<Ulid> for $name {
            fn from(ulid: Ulid) -> Self {
                Self(ulid.to_string())
            }
        }
    )*};
}

server_ids! {
    /// Names a room.
    RoomId: "room",
    /// Names one binding of a room to a workspace.
    WorkspaceId: "workspace",
    /// Names one turn of the Planner.
    TurnId: "turn",
    /// Names a tool's request for permission.
    ApprovalId: "approval",
    /// Names one upload to a room.
    AttachmentId: "attachment",
    /// Names an invite to those who manage it. The link holds a secret instead.
    InviteId: "invite",
    /// Names a webhook.
    WebhookId: "webhook",
    /// Names a session or an API token to its owner. It grants nothing.
    TokenId: "token",
}

checked_string!(
    /// Names an entry: a member's by its request id, any other by a ULID.
    EntryId,
    format!("({UUID}|{ULID})"),
    |text: &str| match text.parse::<RequestId>() {
        Ok(request) => Ok(request.to_string()),
        Err(_) => parse_ulid(text, "entry"),
    }
);
checked_string!(
    /// An account's name, in lower case. It never changes.
    Handle,
    format!("@?{}", name_pattern()),
    parse_handle
);
checked_string!(
    /// A provider's name, in lower case.
    ProviderName,
    name_pattern(),
    |text| parse_name(text, "A provider's name")
);

impl From<Ulid> for EntryId {
    fn from(ulid: Ulid) -> Self {
        Self(ulid.to_string())
    }
}

impl From<RequestId> for EntryId {
    fn from(request: RequestId) -> Self {
        Self(request.to_string())
    }
}

/// The UUID that a client gives a message, so that sending it again is harmless.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(try_from = "String")]
#[schemars(extend("pattern" = whole(&UUID)))]
#[cfg_attr(feature = "sqlx", derive(sqlx::Type), sqlx(transparent))]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RequestId(pub Uuid);

impl FromStr for RequestId {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        text.parse::<uuid::fmt::Hyphenated>()
            .ok()
            .map(uuid::fmt::Hyphenated::into_uuid)
            .filter(|id| matches!(id.get_version_num(), 4 | 7))
            .map(Self)
            .ok_or_else(|| Refusal::invalid("A request id must be a UUID of version 4 or 7."))
    }
}

impl TryFrom<String> for RequestId {
    type Error = Refusal;

    fn try_from(text: String) -> Result<Self, Refusal> {
        text.parse()
    }
}

impl fmt::Display for RequestId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// Handles that would pass for a voice other than a member's.
const RESERVED_HANDLES: [&str; 3] = ["planner", "planroom", "system"];

fn whole(pattern: &dyn fmt::Display) -> String {
    format!("^{pattern}$")
}

pub(crate) fn name_pattern() -> String {
    format!("[A-Za-z0-9][A-Za-z0-9._-]{{0,{}}}", limits::NAME_CHARS - 1)
}

fn parse_ulid(text: &str, what: &str) -> Result<String, Refusal> {
    Ulid::from_string(text)
        .ok()
        .map(|ulid| ulid.to_string())
        // The parser drops bits that overflow, which would give each id several spellings.
        .filter(|id| id.eq_ignore_ascii_case(text))
        .ok_or_else(|| Refusal::invalid(format!("That is not a valid {what} id.")))
}

fn parse_handle(text: &str) -> Result<String, Refusal> {
    let text = text.trim();
    let handle = parse_name(text.strip_prefix('@').unwrap_or(text), "A handle")?;
    if RESERVED_HANDLES.contains(&handle.as_str()) {
        return Err(Refusal::invalid(format!("The handle @{handle} is reserved.")));
    }
    Ok(handle)
}

fn parse_name(text: &str, what: &str) -> Result<String, Refusal> {
    let name = text.trim().to_ascii_lowercase();
    let well_formed = name.len() <= limits::NAME_CHARS
        && name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    if !well_formed {
        return Err(Refusal::invalid(format!(
            "{what} has 1 to {} characters from a-z, 0-9, '-', '_' and '.', \
             and starts with a letter or digit.",
            limits::NAME_CHARS
        )));
    }
    Ok(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_handle_is_taken_as_people_type_it() {
        assert_eq!(" @Alice ".parse::<Handle>().unwrap().as_str(), "alice");
    }

    #[test]
    fn a_handle_cannot_pass_for_another_voice() {
        for bad in ["Planner", "system", "", "a b", "-a", "alice:", "аlice", &"a".repeat(40)] {
            assert!(bad.parse::<Handle>().is_err(), "{bad:?} was taken");
        }
    }

    #[test]
    fn a_request_id_is_a_random_or_time_ordered_uuid_in_either_case() {
        let id: RequestId = "0190A6F2-7C1B-7D3E-8F00-123456789ABC".parse().unwrap();
        assert_eq!(id.to_string(), "0190a6f2-7c1b-7d3e-8f00-123456789abc");
        for bad in [
            "00000000-0000-0000-0000-000000000000",
            "0190a6f2-7c1b-1d3e-8f00-123456789abc",
            "0190a6f27c1b7d3e8f00123456789abc",
        ] {
            assert!(bad.parse::<RequestId>().is_err(), "{bad} was taken");
        }
    }
}
