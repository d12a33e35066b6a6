//! What a room holds: its plan, messages, comments, decisions, sign-off and tasks.

pub mod attachment;
pub mod comment;
pub mod decision;
pub mod event;
pub mod export;
pub mod forgetting;
pub mod message;
mod outdated;
pub mod plan;
pub mod reference;
pub mod sign_off;
pub mod task;
pub mod transfer;

use planroom_rooms::Rooms;
use planroom_store::database::Database;

use crate::content::{event::Watchers, plan::Plans};

/// What these features work with. Cheap to clone.
#[derive(Clone)]
pub struct Content {
    pub database: Database,
    pub rooms: Rooms,
    pub plans: Plans,
    pub events: Watchers,
}
