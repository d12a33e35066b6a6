//! Hands messages to the operator's mail server.

use std::{fmt::Display, net::IpAddr, time::Duration};

use anyhow::{Context, bail, ensure};
use futures_util::future::BoxFuture;
use lettre::{
    message::Mailbox,
    transport::smtp::{
        authentication::{Credentials, DEFAULT_MECHANISMS},
        client::{AsyncSmtpConnection, AsyncTokioStream},
        extension::ClientId,
    },
};
use percent_encoding::percent_decode_str;
use planroom_base::{clipping::clip, error::Result, secret::Secret};
use planroom_protocol::{Code, Refusal};
use planroom_settings::Settings;
use tokio::{net::TcpStream, time::timeout};
use url::{Host, Url};

use super::{Letter, tls};

/// For connecting, and again for one message.
const DEADLINE: Duration = Duration::from_secs(20);
const GOODBYE: Duration = Duration::from_secs(1);
const CAUSE_CHARS: usize = 300;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Security {
    Tls,
    StartTls,
    Plain,
}

struct Relay {
    host: String,
    port: u16,
    security: Security,
    login: Option<(String, Secret)>,
}

impl Relay {
    /// No error quotes the URL, which may hold a password.
    fn parse(text: &str) -> anyhow::Result<Self> {
        const FORM: &str = "PLANROOM_SMTP_URL is smtps://USER:PASSWORD@HOST or smtp://…, with \
            # / ? and % in the user or password written as %23 %2F %3F and %25";
        let url = Url::parse(text).ok().context(FORM)?;
        ensure!(url.fragment().is_none() && url.path().len() <= 1, FORM);
        let host = url.host_str().context(FORM)?.trim_matches(['[', ']']).to_ascii_lowercase();
        let is_local = host == "localhost" || host.parse().is_ok_and(|it: IpAddr| it.is_loopback());
        let (security, port) = match (url.scheme(), url.query()) {
            ("smtps", None) => (Security::Tls, 465),
            ("smtp", None) if is_local => (Security::Plain, 25),
            ("smtp", Some("tls=off")) => (Security::Plain, 25),
            ("smtp", None | Some("tls=required")) => (Security::StartTls, 587),
            _ => bail!("{FORM}; smtp:// may end with ?tls=off or ?tls=required"),
        };
        let decoded = |part: &str| percent_decode_str(part).decode_utf8_lossy().into_owned();
        let login = url.password().map(|it| (decoded(url.username()), Secret::new(decoded(it))));
        ensure!(login.is_some() || url.username().is_empty(), FORM);
        Ok(Self { host, port: url.port().unwrap_or(port), security, login })
    }
}

#[derive(Debug)]
pub struct Failure {
    pub cause: String,
    /// The message surely did not go, and might another time.
    pub may_retry: bool,
}

impl Failure {
    fn new(cause: impl Display, may_retry: bool) -> Self {
        let cause = clip(&format!("{cause:#}").replace(char::is_control, " "), CAUSE_CHARS);
        Self { cause, may_retry }
    }
}

pub struct Mailer {
    relay: Relay,
    from: Mailbox,
    public_url: Url,
}

/// A connection that is ready for one message.
pub struct Session {
    connection: AsyncSmtpConnection,
    from: Mailbox,
}

impl Mailer {
    /// `None` if mail is not set up.
    pub fn new(settings: &Settings) -> anyhow::Result<Option<Self>> {
        let Some(url) = &settings.mail.smtp_url else { return Ok(None) };
        Ok(Some(Self {
            relay: Relay::parse(url.expose())?,
            from: settings.mail.mail_from.clone().context("mail needs PLANROOM_MAIL_FROM")?,
            public_url: settings.public_url.clone().context("mail needs PLANROOM_PUBLIC_URL")?,
        }))
    }

    pub fn require(settings: &Settings) -> Result<Self> {
        let unset = "This server sends no email. Its operator can set PLANROOM_SMTP_URL.";
        Ok(Self::new(settings)?.ok_or_else(|| Refusal::conflict(unset))?)
    }

    /// The whole URL of one of the app's paths.
    pub fn link(&self, path: &str) -> String {
        format!("{}{}", self.public_url, path.trim_start_matches('/'))
    }

    /// The mail server's host and port.
    pub fn place(&self) -> String {
        format!("{}:{}", self.relay.host, self.relay.port)
    }

    /// For a message that someone waits for.
    pub fn send<'call>(
        &'call self,
        letter: &'call Letter,
    ) -> BoxFuture<'call, Result<(), Refusal>> {
        Box::pin(async move {
            let sent = async { self.connect().await?.send(letter).await };
            sent.await.map_err(|Failure { cause, .. }| {
                let message = format!("The mail server did not take the message: {cause}.");
                tracing::warn!("{message}");
                Refusal::new(Code::Upstream, message)
            })
        })
    }

    /// Connects and signs in, which sends nothing yet.
    pub fn connect(&self) -> BoxFuture<'_, Result<Session, Failure>> {
        Box::pin(async move {
            match timeout(DEADLINE, self.open()).await {
                Ok(Ok(connection)) => Ok(Session { connection, from: self.from.clone() }),
                Ok(Err(error)) => Err(Failure::new(error, true)),
                Err(_) => {
                    Err(Failure::new("it did not greet in time; port 465 needs smtps://", true))
                }
            }
        })
    }

    async fn open(&self) -> anyhow::Result<AsyncSmtpConnection> {
        let Relay { host, port, security, login } = &self.relay;
        let own_name = match self.public_url.host() {
            Some(Host::Domain(name)) => ClientId::Domain(name.to_owned()),
            _ => ClientId::default(),
        };
        let stream = TcpStream::connect((host.as_str(), *port)).await?;
        let stream: Box<dyn AsyncTokioStream> = match security {
            Security::Tls => Box::new(tls::from_the_start(stream, host).await?),
            Security::StartTls => Box::new(tls::after_starttls(stream, host, &own_name).await?),
            Security::Plain => Box::new(stream),
        };
        let mut connection = AsyncSmtpConnection::connect_with_transport(stream, &own_name).await?;
        if let Some((user, password)) = login {
            let credentials = Credentials::new(user.clone(), password.expose().to_owned());
            // Only the code, since an answer could repeat what it was sent.
            if let Err(error) = connection.auth(DEFAULT_MECHANISMS, &credentials).await {
                match error.status() {
                    Some(code) => bail!("it refused the user or the password ({code})"),
                    None => bail!("it offers no sign-in by PLAIN or LOGIN, or broke off"),
                }
            }
        }
        Ok(connection)
    }
}

impl Session {
    /// Without an answer the message may have gone, so it must not be sent again.
    pub fn send(mut self, letter: &Letter) -> BoxFuture<'_, Result<(), Failure>> {
        Box::pin(async move {
            let message = letter.message(&self.from).map_err(|error| Failure::new(error, false))?;
            let bytes = message.formatted();
            let sent = timeout(DEADLINE, self.connection.send(message.envelope(), &bytes)).await;
            self.close().await;
            match sent {
                Ok(Ok(_)) => Ok(()),
                Ok(Err(error)) => Err(Failure::new(&error, error.is_transient())),
                Err(_) => Err(Failure::new("it did not answer in time", false)),
            }
        })
    }

    pub fn close(mut self) -> BoxFuture<'static, ()> {
        Box::pin(async move {
            let _ = timeout(GOODBYE, self.connection.abort()).await;
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_this_machine_or_the_operators_word_goes_without_tls() {
        for (url, port, security) in [
            ("smtps://mail.example.com", 465, Security::Tls),
            ("smtp://mail.example.com", 587, Security::StartTls),
            ("smtp://mail.example.com:25", 25, Security::StartTls),
            ("smtp://relay?tls=off", 25, Security::Plain),
            ("smtp://127.0.0.1:2525", 2525, Security::Plain),
            ("smtp://[::1]", 25, Security::Plain),
            ("smtp://localhost?tls=required", 587, Security::StartTls),
        ] {
            let relay = Relay::parse(url).unwrap();
            assert_eq!((relay.port, relay.security), (port, security), "{url}");
        }
    }

    #[test]
    fn a_password_is_decoded_and_never_quoted() {
        let (user, password) =
            Relay::parse("smtps://ann@example.com:a%23b@mail.test").unwrap().login.unwrap();
        assert_eq!((user.as_str(), password.expose()), ("ann@example.com", "a#b"));
        for url in ["smtp://u:1#hunter@h", "smtp://u:1/hunter@h", "https://u:hunter@h", "hunter"] {
            assert!(!Relay::parse(url).err().unwrap().to_string().contains("hunter"), "{url}");
        }
    }
}
