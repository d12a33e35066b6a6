//! The messages of a plan's socket: those of y-websocket, and the marker that says "saved".

use planroom_protocol::Refusal;
use planroom_rooms::outbox::Batch;
use planroom_text::{
    awareness,
    awareness::State,
    document::Screened,
    encoding::{Reader, malformed},
};
use yrs::{ClientID, StateVector, encoding::write::Write, updates::encoder::Encode};

const SYNC: u8 = 0;
const AWARENESS: u8 = 1;
const QUERY_AWARENESS: u8 = 3;
const MARKER: u8 = 102;

// What follows `SYNC`. y-protocols calls the first two step 1 and step 2.
const QUESTION: u8 = 0;
const ANSWER: u8 = 1;
const UPDATE: u8 = 2;

const MARKER_BYTES: usize = 256;

pub enum Incoming {
    /// Asks for all that a document in this state lacks.
    Question(StateVector),
    Write(Submission),
    Awareness(Vec<State>),
    QueryAwareness,
}

/// What waits for a commit, in the order sent.
pub enum Submission {
    Update(Screened),
    /// All that the client has and the server lacked when it asked.
    Answer(Screened),
    /// To be sent back as it came.
    Marker(Batch),
}

/// `None` for a type of message that is not ours, which other providers may add.
pub fn decode(message: &[u8]) -> Result<Option<Incoming>, Refusal> {
    let mut reader = Reader(message);
    let incoming = match reader.byte()? {
        SYNC => match (reader.byte()?, reader.bytes()?) {
            (QUESTION, state) => Incoming::Question(read_state(state)?),
            (ANSWER, update) => Incoming::Write(Submission::Answer(Screened::new(update)?)),
            (UPDATE, update) => Incoming::Write(Submission::Update(Screened::new(update)?)),
            _ => return Err(malformed()),
        },
        AWARENESS => Incoming::Awareness(awareness::decode(reader.bytes()?)?),
        QUERY_AWARENESS => Incoming::QueryAwareness,
        MARKER if reader.bytes()?.len() > MARKER_BYTES => {
            return Err(Refusal::too_large(format!("A marker has at most {MARKER_BYTES} bytes.")));
        }
        MARKER => Incoming::Write(Submission::Marker(Batch::binary(message))),
        _ => return Ok(None),
    };
    reader.finish()?;
    Ok(Some(incoming))
}

fn read_state(bytes: &[u8]) -> Result<StateVector, Refusal> {
    let mut reader = Reader(bytes);
    let mut state = StateVector::default();
    for _ in 0..reader.number()? {
        state.set_max(ClientID::new(reader.number()?.into()), reader.number()?);
    }
    Ok(state)
}

pub fn question(state: &StateVector) -> Batch {
    message(&[SYNC, QUESTION], &state.encode_v1())
}

pub fn answer(update: &[u8]) -> Batch {
    message(&[SYNC, ANSWER], update)
}

pub fn update(update: &[u8]) -> Batch {
    message(&[SYNC, UPDATE], update)
}

pub fn awareness(states: &[State]) -> Batch {
    message(&[AWARENESS], &awareness::encode(states))
}

fn message(kind: &[u8], payload: &[u8]) -> Batch {
    let mut bytes = kind.to_vec();
    bytes.write_buf(payload);
    Batch::binary(&bytes)
}

#[cfg(test)]
mod tests {
    use planroom_base::mutation::{config, damaged};
    use proptest::prelude::*;

    use super::*;

    const MESSAGES: [&[u8]; 5] = [
        b"\x00\x00\x03\x01\x07\x02",
        b"\x00\x02\x0e\x01\x01\x07\x00\x04\x01\x04plan\x01a\x00",
        b"\x01\x0b\x01\x07\x01\x07{\"a\":1}",
        b"\x03",
        b"\x66\x02hi",
    ];

    #[test]
    fn the_samples_are_messages() {
        assert!(MESSAGES.iter().all(|message| matches!(decode(message), Ok(Some(_)))));
    }

    proptest! {
        #![proptest_config(config())]

        #[test]
        fn a_damaged_message_is_read_only_at_its_exact_length(
            message in damaged(MESSAGES.map(<[u8]>::to_vec).to_vec()),
        ) {
            if let Ok(Some(_)) = decode(&message) {
                prop_assert!(decode(&message[..message.len() - 1]).is_err());
                prop_assert!(decode(&[message, vec![0]].concat()).is_err());
            }
        }
    }
}
