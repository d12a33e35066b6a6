//! What a plan's socket carries: an update changes nothing, or leaves a plan that reloads whole.

use planroom_base::error::Error;
use planroom_text::{
    awareness,
    document::{Document, Forwards, Merged, Screened},
};

/// Client 1 has written `ab🦊cd`.
const START: &[u8] = b"\x01\x01\x01\x00\x04\x01\x04plan\x08ab\xf0\x9f\xa6\x8acd\x00";

pub fn holds(bytes: &[u8]) {
    check_awareness(bytes);
    let mut plan = Document::default();
    let mut stored = vec![START.to_vec()];
    plan.absorb(&stored).unwrap();
    for update in bytes.split(|&byte| byte == 0xfe).filter_map(|it| Screened::new(it).ok()) {
        let before = plan.text();
        match plan.merge(&update, &mut Forwards::default()) {
            Ok(Merged::Changed(new)) => stored.push(new),
            Err(fault) if !matches!(fault, Error::Refused(_)) => panic!("{fault:#}"),
            _ => assert_eq!(plan.text(), before),
        }
    }
    let text = plan.text();
    assert!(!text.contains(['\0', '\r']));
    for rows in [stored, vec![plan.whole()]] {
        let mut reloaded = Document::default();
        reloaded.absorb(&rows).unwrap();
        assert_eq!(letters(&reloaded.text()), letters(&text));
    }
    let plan = plan.rewritten("a🐺d").unwrap().map_or(plan, |edit| edit.document);
    assert_eq!(plan.text(), "a🐺d");
}

/// Not their order: Yjs defines none for an insertion that names its neighbours the wrong way round.
fn letters(text: &str) -> Vec<char> {
    let mut letters: Vec<_> = text.chars().collect();
    letters.sort_unstable();
    letters
}

fn check_awareness(bytes: &[u8]) {
    for mut state in awareness::decode(bytes).unwrap_or_default() {
        state.sign(&"alice".parse().unwrap());
        if state.check_size().is_ok() {
            let relayed = awareness::decode(&awareness::encode(&[state.clone()])).unwrap();
            assert_eq!(relayed[0].name(), state.fields.is_some().then_some("alice"));
        }
    }
}
