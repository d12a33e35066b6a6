//! The operator's file: everything that lets the server run a program or read a folder.
//!
//! None of it can be set over the API, so the web cannot make the server run things.

pub mod agents;
mod backslash;
mod mistake;
pub mod workspaces;

use std::{fs::File, io::Read, path::Path};

use anyhow::{Context, anyhow, ensure};
use planroom_protocol::text_file;
use serde::{Deserialize, de::DeserializeOwned};

use crate::config::{agents::AgentConfigs, workspaces::WorkspacesConfig};

const FILE_BYTES: u64 = 1 << 20;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub agents: AgentConfigs,
    pub mcp: planroom_mcp::client::Servers,
    pub workspaces: WorkspacesConfig,
}

impl Config {
    /// With no file, rooms get nothing that needs the operator's leave.
    pub fn load(path: Option<&Path>) -> anyhow::Result<Self> {
        let Some(path) = path else { return Ok(Self::default()) };
        let config = read(path).and_then(|text| parse(&text)).and_then(Self::consistent);
        config.with_context(|| format!("the config file {}", path.display()))
    }

    fn consistent(self) -> anyhow::Result<Self> {
        for (name, agent) in &self.agents {
            if let Some(conflict) = agent.conflict() {
                return Err(anyhow!("in [agents.{name}], {conflict}"));
            }
        }
        Ok(self)
    }
}

fn read(path: &Path) -> anyhow::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(FILE_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= FILE_BYTES, "it has more than {FILE_BYTES} bytes");
    Ok(text_file::decode(&bytes)?)
}

fn parse<T: DeserializeOwned>(text: &str) -> anyhow::Result<T> {
    if let Some(start) = backslash::misread_path(text) {
        return Err(anyhow!(mistake::at(text, start, backslash::ADVICE)));
    }
    toml::from_str(text).map_err(|error| anyhow!(mistake::describe(text, &error)))
}
