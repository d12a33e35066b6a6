//! Stopping a server, alone and behind the proxy.

use nix::sys::signal::Signal;
use planroom_protocol::close;

use crate::support::{client::Client, daemon::Daemon, stage::Stage, wait::until};

#[tokio::test]
async fn a_draining_server_is_not_ready_and_a_second_signal_hurries_it() {
    let Stage { alice, model, server, .. } =
        &mut Stage::open_with(&[("PLANROOM_DRAIN_SECONDS", "3600")]).await;
    alice.send("planner", "Take your time.").await;
    let _call = model.next().await;
    server.signal(Signal::SIGTERM);
    until("the drain to begin", async || !server.is_ready().await).await;
    assert_eq!(server.page("/readyz").await.1, "draining\n");

    server.signal(Signal::SIGINT);
    assert_eq!(alice.closed().await, close::RESTART);
    assert!(server.exited().await.success());
}

#[tokio::test]
#[ignore = "needs caddy"]
async fn the_proxy_spreads_sockets_and_carries_on_when_a_server_stops() {
    let mut stage = Stage::open().await;
    let far = stage.add_server().await;
    let proxy = Daemon::caddy(&[stage.server.port(), far.port()]).await;
    let join = async || Client::join_at(proxy.port, &stage.alice.token, &stage.room).await;
    let (first, second) = (join().await, join().await);
    first.send("room", "across").await;
    second.until("the message", |view| view.messages() == ["across"]).await;

    assert!(stage.server.terminate().await.success());
    let (code, survivor) = tokio::select! {
        code = first.closed() => (code, &second),
        code = second.closed() => (code, &first),
    };
    assert_eq!(code, close::RESTART);
    join().await.send("room", "back again").await;
    survivor.until("both messages", |view| view.messages() == ["across", "back again"]).await;

    let metrics = far.http.get(format!("http://127.0.0.1:{}/metrics", proxy.port)).send().await;
    assert_eq!(metrics.unwrap().status(), 404);
}
