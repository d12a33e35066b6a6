//! Encrypts a connection to a mail server with the TLS and the authorities that HTTPS has here.

use std::{
    io,
    net::SocketAddr,
    pin::Pin,
    sync::Arc,
    task::{Context, Poll},
};

use anyhow::ensure;
use lettre::transport::smtp::{
    client::{AsyncSmtpConnection, AsyncTokioStream},
    commands::Starttls,
    extension::{ClientId, Extension},
};
use planroom_base::task::aside;
use rustls_platform_verifier::ConfigVerifierExt;
use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    net::TcpStream,
};
use tokio_rustls::{
    TlsConnector,
    client::TlsStream,
    rustls::{ClientConfig, pki_types::ServerName},
};

#[derive(Debug)]
pub(super) struct Encrypted {
    /// Read before the stream. A server does not greet again after STARTTLS, and lettre waits for it.
    greeting: &'static [u8],
    stream: TlsStream<TcpStream>,
}

pub(super) async fn from_the_start(stream: TcpStream, host: &str) -> anyhow::Result<Encrypted> {
    let config = aside(ClientConfig::with_platform_verifier).await??;
    let name = ServerName::try_from(host.to_owned())?;
    let stream = TlsConnector::from(Arc::new(config)).connect(name, stream).await?;
    Ok(Encrypted { greeting: b"", stream })
}

/// Whatever was read before the handshake is dropped with the first connection.
pub(super) async fn after_starttls(
    stream: TcpStream,
    host: &str,
    own_name: &ClientId,
) -> anyhow::Result<Encrypted> {
    let socket = stream.into_std()?;
    let lent = Box::new(TcpStream::from_std(socket.try_clone()?)?);
    let mut plain = AsyncSmtpConnection::connect_with_transport(lent, own_name).await?;
    ensure!(
        plain.server_info().supports_feature(Extension::StartTls),
        "it offers no STARTTLS; for a relay on a network that you trust, add ?tls=off to its URL"
    );
    plain.command(Starttls).await?;
    drop(plain);
    let encrypted = from_the_start(TcpStream::from_std(socket)?, host).await?;
    Ok(Encrypted { greeting: b"220 encrypted\r\n", ..encrypted })
}

impl AsyncTokioStream for Encrypted {
    fn peer_addr(&self) -> io::Result<SocketAddr> {
        self.stream.get_ref().0.peer_addr()
    }
}

impl AsyncRead for Encrypted {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        if self.greeting.is_empty() {
            Pin::new(&mut self.stream).poll_read(context, buffer)
        } else {
            Pin::new(&mut self.greeting).poll_read(context, buffer)
        }
    }
}

impl AsyncWrite for Encrypted {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write(context, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}
