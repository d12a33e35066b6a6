//! Accepts connections and speaks HTTP/1.1 on them. They are bounded in number, and one whose
//! client makes no progress is closed. Nothing here hurries a handler or a WebSocket.

mod places;
mod watched;

use std::{convert::Infallible, io, net::SocketAddr, pin::Pin, sync::Arc, time::Duration};

use axum::{Router, body::Body, extract::ConnectInfo, http::Request};
use futures_util::FutureExt;
use hyper::{body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::rt::TokioIo;
use planroom_base::{lifetime::Lifetime, task};
use planroom_protocol::limits;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    time::{Instant, sleep, timeout},
};
use tokio_util::sync::CancellationToken;
use tower::ServiceExt;

pub(super) use self::{places::Places, watched::Stream};
use self::{
    places::{Place, Progress},
    watched::{AnswerBody, RequestBody},
};

const SWEEP_EVERY: Duration = Duration::from_secs(1);
const ACCEPT_PAUSE: Duration = Duration::from_millis(250);
/// How long, and for how many bytes, a client that is still sending is heard out after its answer.
const LINGER_SILENCE: Duration = Duration::from_secs(2);
const LINGER_BYTES: u64 = 64 << 20;

/// Serves until the server closes. The process may have `open_files` at once.
pub fn serve(listener: TcpListener, router: Router, open_files: u64, lifetime: &Lifetime) {
    let (places, closing) = (Places::new(open_files), &lifetime.closing);
    task::spawn(closing.clone().run_until_cancelled_owned(sweep(places.clone())));
    let accepting = accept(listener, router, places, lifetime.clone());
    lifetime.spawn(closing.clone().run_until_cancelled_owned(accepting));
}

async fn sweep(places: Arc<Places>) {
    loop {
        sleep(SWEEP_EVERY).await;
        places.close_overdue(Instant::now());
    }
}

async fn accept(listener: TcpListener, router: Router, places: Arc<Places>, lifetime: Lifetime) {
    use io::ErrorKind::{ConnectionAborted, ConnectionReset};
    loop {
        match listener.accept().await {
            Ok((stream, peer)) => {
                let place = places.take().await;
                let (router, closing) = (router.clone(), lifetime.closing.clone());
                lifetime.spawn(async move {
                    let conversation = converse(stream, peer, router, &place, closing);
                    place.progress.cut.run_until_cancelled(conversation).await;
                });
            }
            Err(error) if matches!(error.kind(), ConnectionAborted | ConnectionReset) => {}
            Err(error) => {
                tracing::error!("cannot accept a connection: {error}");
                sleep(ACCEPT_PAUSE).await;
            }
        }
    }
}

async fn converse(
    stream: TcpStream,
    peer: SocketAddr,
    router: Router,
    place: &Place,
    closing: CancellationToken,
) {
    let _ = stream.set_nodelay(true);
    let (places, progress) = (place.places.clone(), place.progress.clone());
    let stream = TokioIo::new(Stream::new(stream, progress.clone()));
    let service = service_fn(move |mut request: Request<Incoming>| {
        request.extensions_mut().insert(ConnectInfo(peer));
        request.extensions_mut().insert(places.clone());
        let answering = Progress::begin_answer(&progress);
        let request = request.map(|body| Body::new(RequestBody::new(body, progress.clone())));
        router.clone().oneshot(request).map(move |Ok(response)| {
            Ok::<_, Infallible>(response.map(|body| AnswerBody::new(body, answering)))
        })
    });
    let mut connection = http1::Builder::new()
        .header_read_timeout(None)
        .max_buf_size(limits::REQUEST_HEAD_BYTES)
        .serve_connection(stream, service)
        .with_upgrades();
    if closing.run_until_cancelled(&mut connection).await.is_none() {
        Pin::new(&mut connection).graceful_shutdown();
        let _ = connection.await;
        return;
    }
    let rest = connection.into_parts().map(|parts| parts.io.into_inner().into_inner());
    if let Some(stream) = rest {
        closing.run_until_cancelled(linger(stream)).await;
    }
}

/// Closing with input unread would reset the connection, and a client that was refused in the
/// middle of its upload would never read why.
async fn linger(mut stream: TcpStream) {
    let _ = stream.shutdown().await;
    let (mut rest, mut scrap) = (stream.take(LINGER_BYTES), vec![0; 16 << 10]);
    while let Ok(Ok(1..)) = timeout(LINGER_SILENCE, rest.read(&mut scrap)).await {}
}

#[cfg(test)]
mod tests;
