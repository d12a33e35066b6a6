//! Checks that the mail server can be reached and signed in to. It sends nothing.

use planroom_services::mail::Mailer;
use planroom_settings::Settings;

use super::finding::Finding;

const CHECK: &str = "mail";

/// `None` if mail is not set up.
pub async fn check(settings: &Settings) -> Option<Finding> {
    let remedy =
        "Mend PLANROOM_SMTP_URL: its host and port, smtps:// or smtp://, and its password.";
    let mailer = match Mailer::new(settings) {
        Ok(mailer) => mailer?,
        Err(error) => return Some(Finding::failed(CHECK, format!("{error:#}."), remedy)),
    };
    let place = mailer.place();
    Some(match mailer.connect().await {
        Ok(session) => {
            session.close().await;
            Finding::ok(CHECK, format!("{place} is ready to take messages."))
        }
        Err(failure) => Finding::failed(CHECK, format!("{place}: {}.", failure.cause), remedy),
    })
}
