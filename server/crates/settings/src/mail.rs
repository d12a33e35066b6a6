//! The server through which mail is sent.

use clap::Args;
use lettre::message::Mailbox;
use planroom_base::secret::Secret;

#[derive(Debug, Clone, Args)]
#[command(next_help_heading = "Sending mail")]
pub struct MailOptions {
    /// smtps://USER:PASSWORD@HOST for TLS on port 465, or smtp://… for STARTTLS on port 587
    #[arg(long, env = "PLANROOM_SMTP_URL", value_name = "URL", hide_env_values = true)]
    #[arg(value_parser = parse_url, requires_all = ["mail_from", "public_url"])]
    pub smtp_url: Option<Secret>,

    /// The sender, such as "Planroom <planroom@example.com>"
    #[arg(long, env = "PLANROOM_MAIL_FROM", value_name = "ADDRESS", value_parser = parse_sender)]
    pub mail_from: Option<Mailbox>,

    /// How long something stays unseen in an inbox before it is mailed
    #[arg(long, env = "PLANROOM_MAIL_DELAY_SECONDS", value_name = "SECONDS")]
    #[arg(default_value_t = 300, value_parser = clap::value_parser!(u32).range(..=86_400))]
    pub mail_delay_seconds: u32,
}

impl MailOptions {
    pub fn is_set_up(&self) -> bool {
        self.smtp_url.is_some()
    }
}

/// It is checked later, because clap prints a value that it refuses.
fn parse_url(text: &str) -> Result<Secret, std::convert::Infallible> {
    Ok(Secret::new(text.trim()))
}

fn parse_sender(text: &str) -> Result<Mailbox, &'static str> {
    let mut sender: Mailbox =
        text.trim().parse().map_err(|_| "expected an address, such as planroom@example.com")?;
    sender.name.get_or_insert_with(|| "Planroom".into());
    Ok(sender)
}
