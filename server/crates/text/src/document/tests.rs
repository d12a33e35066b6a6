use planroom_base::error::Error;
use planroom_protocol::Code;
use proptest::{prelude::*, test_runner::RngSeed};
use yrs::{Map, Text, types::Attrs};

use super::*;
use crate::{splice, undo::Undoing};

fn plan(text: &str) -> Document {
    let mut document = Document::default();
    rewrite(&mut document, text);
    document
}

fn rewrite(document: &mut Document, text: &str) {
    if let Some(edit) = document.rewritten(text).unwrap() {
        *document = edit.document;
    }
}

/// A member's copy. Its client is as high as a browser's gets.
fn copy_of(document: &Document) -> Document {
    let mut client = Document::with_client(ClientID::new(0x7fff_ffff));
    client.absorb(&[document.whole()]).unwrap();
    client
}

/// Replaces the first `old` after `words`, and returns the update.
fn type_after(client: &Document, words: &str, old: &str, typed: &str) -> Vec<u8> {
    let text = client.text();
    let at = units(&text[..text.find(&format!("{words}{old}")).unwrap() + words.len()]);
    let mut transaction = client.doc.transact_mut();
    client.text.remove_range(&mut transaction, at, units(old));
    client.text.insert(&mut transaction, at, typed);
    transaction.encode_update_v1()
}

/// Renews the document, changing its text to `text`, and adds the forwards to `rows`.
fn renew(document: &mut Document, text: &str, rows: &mut Vec<(i64, Vec<u8>)>) {
    let old = document.text();
    let edit = document.renewed_with(&old, &splice::between(&old, text)).unwrap();
    rows.extend(edit.renewal.unwrap().forwards.unsaved().map(|(at, it)| (at, it.to_vec())));
    *document = Document::load(&[edit.update]).unwrap();
}

/// Syncs a member's copy as a socket does, and returns the text that both then have.
fn sync(document: &mut Document, client: &mut Document, rows: &mut Vec<(i64, Vec<u8>)>) -> String {
    let answer = Screened::new(&client.since(&document.state())).unwrap();
    client.absorb(&[document.since(&client.state())]).unwrap();
    let mut forwards = Forwards::load(rows).unwrap();
    if let Merged::Changed(update) = document.merge(&answer, &mut forwards).unwrap() {
        client.absorb(&[update]).unwrap();
    }
    rows.extend(forwards.unsaved().map(|(at, it)| (at, it.to_vec())));
    assert_eq!(client.text(), document.text());
    document.text()
}

/// The update of a client that has all of `document` and makes one change.
fn update(document: &Document, change: impl FnOnce(&TextRef, &mut TransactionMut)) -> Vec<u8> {
    let client = copy_of(document);
    let mut transaction = client.doc.transact_mut();
    change(&client.text, &mut transaction);
    transaction.encode_update_v1()
}

fn send(document: &mut Document, update: &[u8]) -> Result<Merged, Code> {
    let update = Screened::new(update).map_err(|refusal| refusal.code)?;
    document.merge(&update, &mut Forwards::default()).map_err(|error| match error {
        Error::Refused(refusal) => refusal.code,
        fault => panic!("{fault}"),
    })
}

fn letters(document: &Document) -> Vec<char> {
    let mut letters: Vec<_> = document.text().chars().collect();
    letters.sort_unstable();
    letters
}

#[test]
fn anything_but_plain_text_in_the_plan_is_refused() {
    use yrs::WriteTxn;
    let mut document = plan("text");
    let bold = Attrs::from([("bold".into(), true.into())]);
    let updates = [
        update(&document, |text, on| text.format(on, 0, 2, bold)),
        update(&document, |text, on| _ = text.insert_embed(on, 1, vec![1u8])),
        update(&document, |text, on| text.insert(on, 1, "\0")),
        update(&document, |text, on| text.insert(on, 1, "\r\n")),
        update(&document, |_, on| on.get_or_insert_text("other").insert(on, 0, "x")),
        update(&document, |_, on| _ = on.get_or_insert_map(ROOT).insert(on, "key", "x")),
        // Four billion clients, and then one client with four billion blocks.
        vec![0xff, 0xff, 0xff, 0xff, 0x0f],
        vec![1, 0xff, 0xff, 0xff, 0xff, 0x0f, 7, 0],
    ];
    for update in updates {
        assert_eq!(send(&mut document, &update), Err(Code::Invalid), "{update:?}");
    }
    assert_eq!(document.text(), "text");
}

#[test]
fn blocks_that_wait_for_each_other_are_not_applied() {
    let circle = [2, 1, 8, 0, 0x84, 7, 0, 1, b'a', 1, 7, 0, 0x84, 8, 0, 1, b'b', 0];
    assert_eq!(send(&mut plan("text"), &circle), Ok(Merged::Early));
}

/// No editor sends this. Where it lands depends on how a replica has split its blocks.
#[test]
fn neighbours_that_are_the_wrong_way_round_lose_no_text() {
    let mut document = Document::default();
    send(&mut document, b"\x01\x01\x01\x00\x04\x01\x04plan\x04abcd\x00").unwrap();
    send(&mut document, b"\x01\x01\x02\x00\xc4\x01\x03\x01\x01\x01x\x00").unwrap();
    let mut reloaded = Document::default();
    reloaded.absorb(&[document.whole()]).unwrap();
    assert_eq!([letters(&document), letters(&reloaded)], [['a', 'b', 'c', 'd', 'x']; 2]);
}

#[test]
fn a_full_plan_takes_a_replacement_but_no_more_text() {
    let full = "x".repeat(limits::PLAN_BYTES);
    let mut document = plan(&full);
    let more = update(&document, |text, on| text.insert(on, 0, "y"));
    assert_eq!(send(&mut document, &more), Err(Code::TooLarge));
    assert!(document.text() == full);

    let replacement = update(&document, |text, on| {
        text.remove_range(on, 0, 1);
        text.insert(on, 0, "y");
    });
    send(&mut document, &replacement).unwrap();
    assert!(document.text().starts_with("yx"));
}

#[test]
fn an_update_of_too_many_pieces_is_refused() {
    use yrs::{IdSet, updates::encoder::Encode};
    let pieces = limits::PLAN_UPDATE_PIECES as u32 + 1;
    let mut document = plan(&"ab".repeat(pieces as usize));
    let mut every_other = IdSet::new();
    (0..pieces).for_each(|n| every_other.insert(ID::new(document.doc.client_id(), 2 * n), 1));
    let update = [vec![0], every_other.encode_v1()].concat();
    assert_eq!(send(&mut document, &update), Err(Code::TooLarge));
}

#[test]
fn typing_inside_an_emoji_breaks_it_the_same_way_after_a_reload() {
    let mut document = plan("a🦊b");
    let inside = update(&document, |text, on| text.insert(on, 2, "-"));
    send(&mut document, &inside).unwrap();
    let mut reloaded = Document::default();
    reloaded.absorb(&[document.whole()]).unwrap();
    assert_eq!(document.text(), "a\u{fffd}-\u{fffd}b");
    assert_eq!(reloaded.text(), document.text());
}

#[test]
fn what_is_typed_around_a_replaced_word_stays_around_it() {
    let mut document = plan("Ship 🦊 on Monday\n");
    let mut client = copy_of(&document);
    type_after(&client, "on ", "", "next ");
    type_after(&client, "Monday", "", "!");
    rewrite(&mut document, "Ship 🦊 on 金曜\n");
    assert_eq!(sync(&mut document, &mut client, &mut vec![]), "Ship 🦊 on next 金曜!\n");
}

#[test]
fn an_append_does_not_tear_what_is_being_typed_at_the_end() {
    for (start, appended, expected) in [
        ("Plan\nMy sen", "\nStep", "Plan\nMy sentence\nStep"),
        ("Plan\n", "Step\n", "Plan\nStep\ntence"),
    ] {
        let mut document = plan(start);
        let mut client = copy_of(&document);
        type_after(&client, start, "", "tence");
        rewrite(&mut document, &format!("{start}{appended}"));
        assert_eq!(sync(&mut document, &mut client, &mut vec![]), expected);
    }
}

#[test]
fn a_replace_all_keeps_anchors_and_offline_edits_in_place_with_or_without_a_renewal() {
    let table = String::from_iter((0..3_000).map(|n| format!("| row{n} | Q3 | due 🦊 |\n")));
    for renews in [false, true] {
        let (mut document, mut rows) = (plan(&table), Vec::new());
        let mut anchor = document.anchor("row900 | Q3", None).unwrap();
        let mut client = copy_of(&document);
        type_after(&client, "row701 | Q3 | due", "", " today");
        type_after(&client, "row5 | Q3 | ", "due 🦊", "");

        let new = table.replace("Q3", "Q4");
        if renews {
            let edit = document.renewed_with(&table, &splice::between(&table, &new)).unwrap();
            anchor = document.carry(&anchor, &edit.renewal.unwrap()).unwrap();
            renew(&mut document, &new, &mut rows);
        } else {
            rewrite(&mut document, &new);
        }
        let expected = new.replace("row701 | Q4 | due", "row701 | Q4 | due today");
        let expected = expected.replace("row5 | Q4 | due 🦊", "row5 | Q4 | ");
        assert!(sync(&mut document, &mut client, &mut rows) == expected);
        let quoted = Quoted::new("row900 | Q3".to_owned(), anchor, None);
        assert_eq!(document.passages(&[quoted])[0].as_ref().unwrap().text, "row900 | Q4");
    }
}

#[test]
fn edits_that_missed_renewals_land_once_and_their_author_goes_on_typing() {
    let (mut document, mut rows) = (plan("One two three four"), Vec::new());
    let (mut client, mut bystander) = (copy_of(&document), copy_of(&document));
    type_after(&client, "", "", "Zero ");
    type_after(&client, "two", "", " and a half");
    type_after(&client, " and", " a", "");
    type_after(&client, "half ", "three ", "");
    renew(&mut document, "One two three four five", &mut rows);
    // It has seen only the first, and so has deleted all the first text.
    sync(&mut document, &mut bystander, &mut rows);
    renew(&mut document, "1 two three four five", &mut rows);

    assert_eq!(sync(&mut document, &mut client, &mut rows), "Zero 1 two and half four five");
    type_after(&client, "", "", "> ");
    type_after(&client, "five", "", "!");
    assert!(!document.is_late(&Screened::new(&client.since(&document.state())).unwrap()));
    for copy in [&mut client, &mut bystander] {
        assert_eq!(sync(&mut document, copy, &mut rows), "> Zero 1 two and half four five!");
    }
}

#[test]
fn a_renewal_sheds_the_traces_of_old_edits() {
    let mut document = plan(&"a b ".repeat(2_000));
    rewrite(&mut document, &"c b ".repeat(2_000));
    assert!(document.is_worn_past(50_000));
    let mut renewed = document.renewed().unwrap().document;
    assert!(renewed.text() == document.text() && !renewed.is_worn_past(8_100));
}

/// Words that share letters and marks, so that any mix of two would show.
const WORDS: [&str; 10] =
    ["5000", "2000", "1000", "1,500", "2,000", "Monday", "Tuesday", "v1.2", "v2.1", "金曜"];
const MARKS: [&str; 5] = [" ", "\n", ". ", " (", "\n\n- "];

#[derive(Debug, Clone)]
enum Act {
    /// Replaces some words and marks from a place on, as a turn or an upload does.
    Write(prop::sample::Index, usize, Vec<(usize, usize)>),
    Restore(prop::sample::Index),
    Undo(prop::sample::Index),
    Renew,
}

fn act() -> impl Strategy<Value = Act> {
    let words = prop::collection::vec((0..WORDS.len(), 0..MARKS.len()), 0..4);
    prop_oneof![
        6 => (any::<prop::sample::Index>(), 0..3usize, words)
            .prop_map(|(place, count, words)| Act::Write(place, count, words)),
        1 => any::<prop::sample::Index>().prop_map(Act::Restore),
        4 => any::<prop::sample::Index>().prop_map(Act::Undo),
        1 => Just(Act::Renew),
    ]
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split_whitespace().map(|it| it.trim_matches(['.', '(', '-']));
    words.flat_map(|it| it.split('(')).map(|it| it.trim_matches('.')).filter(|it| !it.is_empty())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn after_any_mix_of_turns_uploads_restores_and_undos_every_word_is_one_that_somebody_wrote(
        acts in prop::collection::vec(act(), 1..25),
    ) {
        let (mut document, mut rows) = (Document::default(), Vec::new());
        let mut reader = copy_of(&document);
        let mut revisions = vec![String::new(), "5000 Monday\n".to_owned()];
        for act in acts {
            let now = revisions.last().unwrap().clone();
            let new = match act {
                Act::Write(place, count, words) => {
                    let mut parts = Vec::from_iter(now.split_inclusive([' ', '\n']));
                    let from = place.index(parts.len() + 1);
                    let words = words.iter().flat_map(|&(word, mark)| [WORDS[word], MARKS[mark]]);
                    let apart = (from == parts.len()).then_some(" ");
                    parts.splice(from..parts.len().min(from + count), apart.into_iter().chain(words));
                    parts.concat()
                }
                Act::Restore(revision) => revision.get(&revisions).clone(),
                Act::Undo(revision) => {
                    let number = 1 + revision.index(revisions.len() - 1);
                    let mut undoing = Undoing::new(now);
                    undoing.take_back(&revisions[number - 1], &revisions[number]);
                    undoing.text
                }
                Act::Renew => {
                    renew(&mut document, &now, &mut rows);
                    now
                }
            };
            rewrite(&mut document, &new);
            prop_assert_eq!(&sync(&mut document, &mut reader, &mut rows), &new);
            prop_assert!(words_of(&new).all(|word| WORDS.contains(&word)), "{:?}", new);
            revisions.push(new);
        }
    }

    #[test]
    fn undoing_revisions_from_the_last_gives_back_each_earlier_text(
        texts in prop::collection::vec("[abc1., 🦊計\n]{0,20}", 2..6),
    ) {
        let mut undoing = Undoing::new(texts.last().unwrap().clone());
        for pair in texts.windows(2).rev() {
            undoing.take_back(&pair[0], &pair[1]);
            prop_assert_eq!((&undoing.text, &undoing.left), (&pair[0], &None));
        }
    }

    #[test]
    fn a_damaged_update_is_refused_or_leaves_a_plan_that_loads(
        damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 20),
    ) {
        let start = [1, 1, 5, 0, 4, 1, 4, b'p', b'l', b'a', b'n', 4, b't', b'e', b'x', b't', 0];
        // Client 6 types "ab" inside it and "c" between those, and deletes two characters.
        let sound = [
            1, 2, 6, 0, 0xc4, 5, 1, 5, 2, 2, b'a', b'b', 0xc4, 6, 0, 6, 1, 1, b'c', 1, 5, 1, 1, 2,
        ];
        for pair in damage.chunks(2) {
            let mut document = Document::default();
            send(&mut document, &start).unwrap();
            let mut damaged = sound;
            for (place, byte) in pair {
                *place.get_mut(&mut damaged) = if byte % 4 == 0 { *byte } else { byte % 8 };
            }
            let Ok(Merged::Changed(stored)) = send(&mut document, &damaged) else {
                prop_assert_eq!(document.text(), "text");
                continue;
            };
            for rows in [vec![start.to_vec(), stored], vec![document.whole()]] {
                let mut reloaded = Document::default();
                reloaded.absorb(&rows).unwrap();
                // Yjs cannot order text with made-up neighbours, but it must lose none of it.
                prop_assert_eq!(letters(&reloaded), letters(&document), "{:?}", damaged);
            }
        }
    }
}
