//! Checks the address that the server listens on, and the one that browsers type.

use std::{
    io::ErrorKind,
    net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener},
};

use anyhow::{Context, ensure};
use planroom_install::Source;
use planroom_protocol::Instance;
use planroom_settings::{Settings, is_loopback};

use super::finding::{Finding, Report};

const LISTEN: &str = "server";
const PUBLIC: &str = "public URL";
const ANSWER_BYTES: usize = 64 << 10;
const USE_HTTPS: &str =
    "Put a proxy with TLS in front, and set PLANROOM_PUBLIC_URL to its address.";

/// Whether a Planroom runs at the address. One that is free is not spoken to.
pub async fn check_listen(settings: &Settings, report: &mut Report) -> bool {
    let listen = settings.listen;
    let elsewhere = "Set another PLANROOM_LISTEN, or stop what listens there.";
    let (finding, running) = match TcpListener::bind(listen) {
        Ok(_) => (Finding::ok(LISTEN, format!("None is running, and {listen} is free.")), false),
        Err(error) if error.kind() != ErrorKind::AddrInUse => {
            let remedy =
                "Set PLANROOM_LISTEN to an address of this machine, and a port above 1023.";
            (Finding::failed(LISTEN, format!("Cannot listen on {listen}: {error}."), remedy), false)
        }
        Err(_) => match instance(&format!("http://{}/", reachable(listen))).await {
            Ok(instance) if instance.needs_setup => {
                let message = format!("Planroom runs on {listen}, and has no admin yet.");
                (Finding::warning(LISTEN, message, "Open the set-up link that it printed."), true)
            }
            Ok(Instance { version, .. }) => {
                (Finding::ok(LISTEN, format!("Planroom {version} runs on {listen}.")), true)
            }
            Err(error) => {
                let message = format!("{listen} is taken, but by no working Planroom: {error:#}.");
                (Finding::failed(LISTEN, message, elsewhere), false)
            }
        },
    };
    report.add(finding);
    running
}

pub async fn check_public_url(settings: &Settings, running: bool) -> Finding {
    let Some(url) = &settings.public_url else {
        return if settings.listen.ip().is_loopback() {
            Finding::ok(PUBLIC, "It is unset, so links follow the address that a browser used.")
        } else {
            let message = "It is unset, and other machines can send passwords over plain HTTP.";
            Finding::warning(PUBLIC, message, USE_HTTPS)
        };
    };
    match instance(url.as_str()).await {
        Err(error) if running => Finding::failed(
            PUBLIC,
            format!("{url} does not lead to Planroom: {error:#}."),
            "Check its name, its certificate and the proxy, or mend PLANROOM_PUBLIC_URL.",
        ),
        Err(error) => Finding::warning(
            PUBLIC,
            format!("{url} does not lead to Planroom: {error:#}."),
            "Start the server, and check again.",
        ),
        Ok(_) if url.scheme() == "http" && !is_loopback(url) => {
            Finding::warning(PUBLIC, format!("{url} takes passwords over plain HTTP."), USE_HTTPS)
        }
        Ok(_) if url.scheme() == "https" && settings.trusted_proxies.is_empty() => {
            Finding::warning(
                PUBLIC,
                format!("{url} is behind a proxy, so all clients share its address and its rates."),
                "Name the proxy in PLANROOM_TRUSTED_PROXIES.",
            )
        }
        Ok(_) => Finding::ok(PUBLIC, format!("{url} leads to Planroom.")),
    }
}

async fn instance(base: &str) -> anyhow::Result<Instance> {
    let site = Source::new(base, None).context("it is no web address")?;
    let url = site.url("api/v1/instance");
    let (answered, body) = site.read(url.clone(), ANSWER_BYTES).await?;
    ensure!(answered == url, "it redirects to {answered}");
    serde_json::from_slice(&body).ok().context("something else answers there")
}

fn reachable(mut listen: SocketAddr) -> SocketAddr {
    if listen.ip().is_unspecified() {
        let is_v4 = listen.is_ipv4();
        listen.set_ip(if is_v4 { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() });
    }
    listen
}
