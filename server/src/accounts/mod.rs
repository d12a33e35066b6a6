//! Who may do what, and on whose key: accounts, access, credentials, providers and erasure.

pub mod access;
pub mod access_request;
pub mod account;
pub mod audit;
pub mod credential;
pub mod endpoint;
pub mod erasure;
pub mod habits;
pub mod invite;
pub mod mail;
pub mod mailed_invite;
pub mod open_room;
pub mod orphaned_room;
pub mod provider;
pub mod room_directory;
pub mod team_invite;
mod wording;

use std::sync::Arc;

use planroom_base::{lifetime::Lifetime, secret::Vault};
use planroom_rooms::Rooms;
use planroom_settings::Settings;
use planroom_store::database::Database;

use crate::accounts::access::Limits;

/// What accounts are kept with. Cheap to clone.
#[derive(Clone)]
pub struct Accounts {
    pub database: Database,
    pub rooms: Rooms,
    pub vault: Vault,
    pub settings: Arc<Settings>,
    pub limits: Arc<Limits>,
    pub lifetime: Lifetime,
}
