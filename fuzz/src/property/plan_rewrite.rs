//! A rewrite gives exactly the new text, on a replica too, and undoing it gives the old one.

use planroom_text::{document::Document, undo::Undoing};

use crate::spell;

const WORDS: [&str; 9] = ["a", "b", "ship", " ", "\n", "# ", "🦊", "🐺", "計"];

pub fn holds(versions: [&[u8]; 3]) {
    let (mut plan, mut replica) = (Document::default(), Document::default());
    for version in versions {
        let (old, new) = (plan.text(), spell(version, &WORDS));
        if let Some(edit) = plan.rewritten(&new).unwrap() {
            replica.absorb(&[edit.update]).unwrap();
            plan = edit.document;
        }
        assert_eq!((plan.text(), replica.text()), (new.clone(), new.clone()));
        let mut undoing = Undoing::new(new.clone());
        undoing.take_back(&old, &new);
        assert_eq!((undoing.text, undoing.left), (old, None));
    }
}
