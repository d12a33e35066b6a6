//! `planroom agent-bridge`: joins an agent that takes MCP only over stdio to its tool server.

use std::env;

use anyhow::Context;
use futures_util::future::BoxFuture;
use tokio::{
    io::{AsyncWriteExt, copy, stdin, stdout},
    net::TcpStream,
};

pub const COMMAND: &str = "agent-bridge";
pub const ADDRESS_VARIABLE: &str = "PLANROOM_BRIDGE_ADDRESS";
/// Not an argument, which every user of the machine could read.
pub const TOKEN_VARIABLE: &str = "PLANROOM_BRIDGE_TOKEN";

pub fn run() -> BoxFuture<'static, anyhow::Result<()>> {
    Box::pin(async move {
        let variable = |name| env::var(name).with_context(|| format!("{name} is not set"));
        let mut stream = TcpStream::connect(variable(ADDRESS_VARIABLE)?).await?;
        stream.set_nodelay(true)?;
        stream.write_all(variable(TOKEN_VARIABLE)?.as_bytes()).await?;
        let ((mut from, mut to), mut input, mut output) = (stream.split(), stdin(), stdout());
        tokio::select! {
            copied = copy(&mut input, &mut to) => copied?,
            copied = copy(&mut from, &mut output) => copied?,
        };
        Ok(())
    })
}
