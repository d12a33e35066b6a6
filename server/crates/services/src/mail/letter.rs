//! A message of plain text to one address.

use lettre::{
    Address, Message,
    message::{
        Mailbox,
        header::{ContentType, HeaderName, HeaderValue},
    },
};
use planroom_protocol::{Refusal, limits};
use uuid::Uuid;

pub struct Letter {
    pub to: Address,
    pub subject: String,
    pub text: String,
    /// The URL to which a mail program posts to unsubscribe, as in RFC 8058.
    pub unsubscribe: Option<String>,
}

impl Letter {
    pub(super) fn message(&self, from: &Mailbox) -> Result<Message, lettre::error::Error> {
        let header = |name, value: &str| {
            HeaderValue::new(HeaderName::new_from_ascii_str(name), value.to_owned())
        };
        let mut message = Message::builder()
            .from(from.clone())
            .to(self.to.clone().into())
            .subject(self.subject.replace(char::is_control, " "))
            .message_id(Some(format!("<{}@{}>", Uuid::new_v4(), from.email.domain())))
            .header(ContentType::TEXT_PLAIN)
            // Keeps out-of-office replies away.
            .raw_header(header("Auto-Submitted", "auto-generated"));
        if let Some(url) = &self.unsubscribe {
            message = message
                .raw_header(header("List-Unsubscribe", &format!("<{url}>")))
                .raw_header(header("List-Unsubscribe-Post", "List-Unsubscribe=One-Click"));
        }
        message.body(self.text.clone())
    }
}

/// One address as someone typed or pasted it, with or without a name before it.
pub fn parse_address(text: &str) -> Result<Address, Refusal> {
    if text.len() > limits::MAIL_ADDRESS_BYTES {
        let most = limits::MAIL_ADDRESS_BYTES;
        return Err(Refusal::too_large(format!("An email address has at most {most} bytes.")));
    }
    let text = text.trim();
    let mailbox = text.strip_prefix("mailto:").unwrap_or(text).parse::<Mailbox>();
    mailbox.map(|it| it.email).map_err(|_| {
        Refusal::invalid("That is not an email address. Give one, such as ann@example.com.")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_one_address_and_nothing_more() {
        for pasted in [" ann@example.com\n", "Ann <ann@example.com>", "mailto:ann@example.com"] {
            assert_eq!(parse_address(pasted).unwrap().to_string(), "ann@example.com");
        }
        for wrong in ["", "ann", "a@example.com, b@example.com", "a@example.com\r\nBcc: b@c.test"] {
            assert!(parse_address(wrong).is_err(), "{wrong}");
        }
    }

    #[test]
    fn a_subject_adds_no_header() {
        let letter = Letter {
            to: parse_address("ann@example.com").unwrap(),
            subject: "Plan\r\nBcc: eve@example.com".into(),
            text: String::new(),
            unsubscribe: None,
        };
        let message = letter.message(&"planroom@example.com".parse().unwrap()).unwrap();
        let text = String::from_utf8(message.formatted()).unwrap();
        assert!(text.contains("Subject: Plan  Bcc:") && !text.contains("\nBcc"), "{text}");
    }
}
