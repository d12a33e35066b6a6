//! Watches one member's frames: their order, and that folding them gives what is stored.

use planroom_protocol::{Broadcast, Entry, Handle, Pos, RoomView, Seq};

use super::Ledger;
use crate::database::{Database, PAGE_ENTRIES};

pub struct Witness {
    handle: Handle,
    pub view: RoomView,
    /// From this place on it must have every entry. Earlier ones are on pages that it never read.
    whole_from: Pos,
}

impl Witness {
    pub fn new(handle: Handle) -> Self {
        Self { handle, view: RoomView::default(), whole_from: 0 }
    }

    /// Takes a frame from a server that knows the room up to `known`.
    pub fn take(&mut self, frame: &Broadcast, known: Seq, ledger: &Ledger, rows: &Database) {
        let Self { handle, view, .. } = self;
        assert!(ledger.is_member(handle, known), "no frame after removal: {handle} gets {frame:?}");
        assert!(frame.seq().unwrap_or(0) <= rows.row.seq, "commit before broadcast: {frame:?}");
        match frame {
            Broadcast::History(history) => {
                assert!(history.seq >= view.seq, "frames in order: a history goes back in time");
                if !history.resumed {
                    let last = history.entries.last().map_or(0, |entry| entry.pos);
                    self.whole_from = last + 1 - PAGE_ENTRIES as Pos;
                }
            }
            Broadcast::Message { entry, .. } => {
                let stored = rows.entries.get(&entry.pos).map(|stored| &stored.entry.id);
                assert_eq!(stored, Some(&entry.id), "one order: {handle} sees another");
                if let Some(shown) = view.entries.get(&entry.pos).filter(|_| entry.streaming) {
                    let grows = shown.streaming && entry.text.starts_with(&shown.text);
                    assert!(grows, "text is kept: {entry:?} replaces {shown:?}");
                }
            }
            Broadcast::State { turn, .. } => {
                let next = turn.as_ref().map(|turn| &turn.id);
                if let Some(ended) = view.turn.as_ref().filter(|old| Some(&old.id) != next) {
                    let own =
                        || view.entries.values().filter(|it| it.turn.as_ref() == Some(&ended.id));
                    let closed =
                        own().all(|it| !it.streaming) && own().any(|it| it.receipt.is_some());
                    assert!(closed, "frames in order: {handle} sees a turn end before its entries");
                }
            }
            _ => {}
        }
        if let Err(mistake) = view.apply(frame.clone()) {
            panic!("frames in order: for {handle}, {mistake}");
        }
        if let Broadcast::Delta { id, .. } = frame {
            let entry = view.entries.values().rev().find(|entry| entry.id == *id).unwrap();
            assert!(entry.streaming, "frames in order: a delta for the finished {entry:?}");
            ledger.check_speech(entry);
        }
    }

    /// For a member whose server has sent all that is stored.
    pub fn check_against(&self, rows: &Database) {
        const PROMISE: &str = "snapshot plus events equals a fresh read";
        let (view, room) = (&self.view, rows.load());
        assert_eq!(view.room, Some(room.info()), "{PROMISE}");
        assert_eq!((view.busy, &view.turn), (room.busy(), &room.turn_state()), "{PROMISE}");
        assert_eq!(view.waiting, room.waiting(), "{PROMISE}");
        assert_eq!(view.owner, room.lending.owner(), "{PROMISE}");
        for stored in rows.transcript() {
            match view.entries.get(&stored.pos) {
                None => {
                    let needed = stored.pos >= self.whole_from || stored.streaming;
                    assert!(!needed, "{PROMISE}: {} lacks {stored:?}", self.handle);
                }
                Some(shown) if stored.streaming && shown.text.starts_with(&stored.text) => {
                    let shown = Entry { text: stored.text.clone(), ..shown.clone() };
                    assert_eq!(shown, *stored, "{PROMISE}");
                }
                Some(shown) => assert_eq!(shown, stored, "{PROMISE}"),
            }
        }
    }
}
