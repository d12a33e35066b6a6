//! A TCP proxy on loopback that fails on demand, to stand between a server and its database or bus.

use tokio::{
    io::copy_bidirectional,
    net::{TcpListener, TcpStream},
    sync::watch,
    task::{JoinHandle, JoinSet},
};

pub struct Proxy {
    port: u16,
    faults: watch::Sender<Faults>,
    task: JoinHandle<()>,
}

/// A connection suffers the faults that come after it was made.
#[derive(Clone, Copy, Default)]
struct Faults {
    cuts: u32,
    silences: u32,
    closed: bool,
}

impl Proxy {
    /// Forwards to the loopback port `target`.
    pub async fn to(target: u16) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let port = listener.local_addr().unwrap().port();
        let (faults, watched) = watch::channel(Faults::default());
        let task = tokio::spawn(async move {
            let mut connections = JoinSet::new();
            while let Ok((client, _)) = listener.accept().await {
                while connections.try_join_next().is_some() {}
                if !watched.borrow().closed {
                    connections.spawn(forward(client, target, *watched.borrow(), watched.clone()));
                }
            }
        });
        Self { port, faults, task }
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    /// Closes every connection. New ones work.
    pub fn cut(&self) {
        self.faults.send_modify(|faults| faults.cuts += 1);
    }

    /// Leaves every connection half-open: both ends wait, and nothing passes. New ones work.
    pub fn silence(&self) {
        self.faults.send_modify(|faults| faults.silences += 1);
    }

    /// Closes every connection, and each new one until `open`.
    pub fn close(&self) {
        self.faults.send_modify(|faults| faults.closed = true);
        self.cut();
    }

    pub fn open(&self) {
        self.faults.send_modify(|faults| faults.closed = false);
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.task.abort();
    }
}

async fn forward(
    mut client: TcpStream,
    target: u16,
    before: Faults,
    mut faults: watch::Receiver<Faults>,
) {
    let Ok(mut server) = TcpStream::connect(("127.0.0.1", target)).await else { return };
    let _ = (client.set_nodelay(true), server.set_nodelay(true));
    tokio::select! {
        biased;
        _ = faults.wait_for(|now| (now.cuts, now.silences) != (before.cuts, before.silences)) => {}
        _ = copy_bidirectional(&mut client, &mut server) => return,
    }
    let _ = faults.wait_for(|now| now.cuts != before.cuts).await;
}
