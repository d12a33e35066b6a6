//! A member of another room, who keeps sending while something heavy goes on.

use std::{
    cell::Cell,
    time::{Duration, Instant},
};

use anyhow::Result;
use futures_util::future::try_join_all;
use tokio::{
    runtime::{Builder, Handle},
    sync::oneshot,
    time::sleep,
};

use crate::{
    load::{Histogram, Socket, Stamp, room},
    report::{Line, Outcome, number},
    system::{Rig, Server},
};

const PAUSE: Duration = Duration::from_millis(5);
const TARGET_RATIO: f64 = 3.0;

pub struct Bystander<'a> {
    server: &'a Server,
    socket: Socket,
    calm: Histogram,
}

/// What it was like beside one piece of work.
pub struct Felt {
    /// From each send to its reply.
    sends: Histogram,
    seconds: f64,
    pub peak_mebibytes: f64,
}

impl<'a> Bystander<'a> {
    /// Returns once it knows how long a send takes with nothing else going on.
    pub async fn join(rig: &Rig, server: &'a Server, outcome: &mut Outcome) -> Result<Self> {
        let mut socket = server.room_door(&server.make_room().await?, 0, None).open().await?;
        room::next(&mut socket, room::HISTORY).await?;
        let mut bystander = Self { server, socket, calm: Histogram::default() };
        bystander.beside(sleep(Duration::from_millis(300))).await?;
        let ((), calm) = bystander.beside(sleep(rig.window(2.0))).await?;
        outcome.lines.push(calm.line("Nothing else"));
        bystander.calm = calm.sends;
        Ok(bystander)
    }

    pub async fn beside<T>(&mut self, work: impl Future<Output = T>) -> Result<(T, Felt)> {
        let (began, is_over) = (Instant::now(), Cell::new(false));
        let sending = async {
            let (mut sends, mut peak_mebibytes) = (Histogram::default(), 0.0);
            while !is_over.get() {
                let sent = Instant::now();
                room::send(&mut self.socket, "room", Stamp::new(0));
                room::next(&mut self.socket, room::REPLY).await?;
                sends.record_since(sent);
                peak_mebibytes = self.server.resident_mebibytes()?.max(peak_mebibytes);
                sleep(PAUSE).await;
            }
            anyhow::Ok(Felt { sends, seconds: began.elapsed().as_secs_f64(), peak_mebibytes })
        };
        let working = async {
            let value = work.await;
            is_over.set(true);
            value
        };
        let (felt, value) = tokio::join!(biased; sending, working);
        Ok((value, felt?))
    }

    /// Judges the delay that the `share` of its sends stayed under, such as 0.99.
    pub fn judge(&self, outcome: &mut Outcome, beside: &str, felt: &Felt, share: f64) {
        let (calm, busy) = (self.calm.milliseconds_at(share), felt.sends.milliseconds_at(share));
        outcome.judge(
            format!("Another room's p{:.0} within {TARGET_RATIO}× beside {beside}", 100.0 * share),
            format!("{:.2}×: {} ms against {} ms", busy / calm, number(busy), number(calm)),
            busy <= TARGET_RATIO * calm,
        );
    }
}

/// A thread for requests whose bytes would keep the bystander's own from its replies.
pub struct Elsewhere {
    runtime: Handle,
    _stop: oneshot::Sender<()>,
}

impl Elsewhere {
    pub fn start() -> Result<Self> {
        let own = Builder::new_current_thread().enable_all().build()?;
        let (runtime, (stop, stopped)) = (own.handle().clone(), oneshot::channel());
        std::thread::spawn(move || own.block_on(stopped));
        Ok(Self { runtime, _stop: stop })
    }

    pub async fn all<T: Send + 'static>(
        &self,
        requests: impl Iterator<Item = impl Future<Output = Result<T>> + Send + 'static>,
    ) -> Result<Vec<T>> {
        self.runtime.spawn(try_join_all(requests)).await?
    }
}

impl Felt {
    pub fn line(&self, label: &str) -> Line {
        let line = Line::new(label).with_times(&self.sends);
        line.with("Seconds", self.seconds).with("Peak MiB", self.peak_mebibytes)
    }
}
