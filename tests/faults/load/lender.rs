//! A member who lends rooms a key, takes it back, and lends the next.

use std::{collections::HashMap, time::Duration};

use planroom_protocol::RoomId;
use rand::prelude::*;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use super::api::Api;
use crate::{progress::Progress, support::stage::PROVIDER};

pub struct Lender {
    /// When it was told that each key is withdrawn.
    pub withdrawn: HashMap<String, Instant>,
    token: String,
    rooms: Vec<RoomId>,
    random: SmallRng,
}

impl Lender {
    pub fn new(token: String, rooms: Vec<RoomId>, random: SmallRng) -> Self {
        Self { withdrawn: HashMap::new(), token, rooms, random }
    }

    pub async fn work(&mut self, api: &Api, progress: &Progress) {
        let credential = format!("/me/credentials/{PROVIDER}");
        for number in (1..).take_while(|_: &u32| !progress.settling.get()) {
            // No key is offered twice: a try with no answer could store it after its withdrawal.
            let key = format!("the-lent-key-{number}");
            let body = json!({ "secret": key });
            let stored = api.attempt(&self.token, "PUT", &credential, &body).await;
            let Some((status, text)) = stored else { continue };
            assert!(status.is_success(), "a key was refused: {text}");
            for room in &self.rooms {
                api.attempt(&self.token, "PUT", &format!("/rooms/{room}/owner"), &json!({})).await;
            }
            sleep(Duration::from_millis(self.random.random_range(1_000..6_000))).await;
            progress.fence_falls.notify_waiters();
            api.call(&self.token, "DELETE", &credential, Value::Null).await;
            self.withdrawn.insert(key, Instant::now());
        }
    }
}
