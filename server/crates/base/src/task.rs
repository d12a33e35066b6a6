//! Starts tasks, and moves heavy work off the threads that sockets need.
//!
//! Both hide the work's type from tokio, which compiles four kinds of task for each type it meets.

use std::{any::Any, pin::Pin};

use anyhow::Context;
use futures_util::FutureExt;
use tokio::task::JoinHandle;

use crate::error::Result;

pub fn spawn(work: impl Future + Send + 'static) -> JoinHandle<()> {
    spawn_boxed(Box::pin(work.map(drop)))
}

fn spawn_boxed(work: Pin<Box<dyn Future<Output = ()> + Send>>) -> JoinHandle<()> {
    tokio::spawn(work)
}

/// Starts `work` at once, on a thread of its own. Its panic becomes an error.
pub fn aside<T: Send + 'static, W: FnOnce() -> T + Send + 'static>(
    work: W,
) -> impl Future<Output = Result<T>> + use<T, W> {
    typed(aside_boxed(Box::new(|| Box::new(work()))))
}

type Outcome = Box<dyn Any + Send>;

fn aside_boxed(work: Box<dyn FnOnce() -> Outcome + Send>) -> JoinHandle<Outcome> {
    tokio::task::spawn_blocking(work)
}

async fn typed<T: 'static>(running: JoinHandle<Outcome>) -> Result<T> {
    let outcome = running.await.context("work on another thread failed")?;
    Ok(*outcome.downcast().expect("it is what the work returned"))
}
