//! What is under test, and the faults that are done to it.

mod database;
mod node;
pub mod schedule;

use std::{fs, path::PathBuf};

use futures_util::future::join_all;

use self::{database::Database, node::Node, schedule::Fault};
use crate::progress::Progress;

const SERVERS: usize = 3;

pub struct System {
    nodes: Vec<Node>,
    database: Database,
}

impl System {
    pub async fn start() -> Self {
        let database = Database::start().await;
        let nodes = join_all((0..SERVERS).map(|_| Node::start(database.port()))).await;
        Self { nodes, database }
    }

    /// The loopback ports at which clients reach the servers.
    pub fn doors(&self) -> Vec<u16> {
        self.nodes.iter().map(Node::door).collect()
    }

    /// Each server, and the database, suffers its own faults one by one, so up to four overlap.
    pub async fn suffer(&mut self, faults: &[Fault], progress: &Progress) {
        let of = |server| faults.iter().filter(move |fault| fault.server == server);
        let servers = self.nodes.iter_mut().enumerate().map(async |(index, node)| {
            for fault in of(Some(index)) {
                fault.due(progress).await;
                node.suffer(fault).await;
            }
        });
        let database = async {
            for fault in of(None) {
                fault.due(progress).await;
                self.database.suffer(fault).await;
            }
        };
        tokio::join!(join_all(servers), database);
    }

    /// Each server that ended or panicked without being made to.
    pub fn accidents(&mut self) -> Vec<String> {
        self.nodes.iter_mut().flat_map(Node::accidents).collect()
    }

    /// Copies the logs to where they outlast the run.
    pub fn keep_logs(&self) -> PathBuf {
        let directory = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("faults");
        fs::create_dir_all(&directory).unwrap();
        fs::write(directory.join("postgres.log"), self.database.log()).unwrap();
        for (index, node) in self.nodes.iter().enumerate() {
            fs::write(directory.join(format!("server-{index}.log")), node.log()).unwrap();
        }
        directory
    }
}
