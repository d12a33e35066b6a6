//! Keeps a `<think>` block at the start of an answer out of the room's transcript.

const TAGS: [(&str, &str); 3] =
    [("<think>", "</think>"), ("<thought>", "</thought>"), ("[THINK]", "[/THINK]")];

#[derive(Default)]
pub struct Thinking {
    place: Place,
    /// What may turn out to be a tag.
    held: String,
}

#[derive(Default, Clone, Copy)]
enum Place {
    #[default]
    Start,
    Inside {
        closing: &'static str,
    },
    JustAfter,
    /// From here on a tag is only something that the Planner talks about.
    Answer,
}

impl Thinking {
    /// Takes more content. Returns the text to show, and how many bytes of thought went by.
    pub fn push(&mut self, content: &str) -> (String, usize) {
        let text = std::mem::take(&mut self.held) + content;
        let mut rest = text.as_str();
        let mut thought = 0;
        loop {
            let start = rest.trim_start();
            match self.place {
                Place::Start => {
                    if let Some((opening, closing)) =
                        TAGS.iter().find(|tag| start.starts_with(tag.0))
                    {
                        rest = &start[opening.len()..];
                        self.place = Place::Inside { closing };
                    } else if TAGS.iter().any(|(opening, _)| opening.starts_with(start)) {
                        self.held = start.to_owned();
                        return (rest[..rest.len() - start.len()].to_owned(), 0);
                    } else {
                        self.place = Place::Answer;
                    }
                }
                Place::Inside { closing } => {
                    let Some((inside, after)) = rest.split_once(closing) else {
                        let keep =
                            rest.floor_char_boundary(rest.len().saturating_sub(closing.len()));
                        self.held = rest[keep..].to_owned();
                        return (String::new(), content.len());
                    };
                    thought = inside.len().min(content.len());
                    rest = after;
                    self.place = Place::JustAfter;
                }
                Place::JustAfter if start.is_empty() => return (String::new(), thought),
                Place::JustAfter => {
                    rest = start;
                    self.place = Place::Answer;
                }
                Place::Answer => return (rest.to_owned(), thought),
            }
        }
    }

    /// Returns what looked like the start of a tag, and was not.
    pub fn finish(&mut self) -> String {
        let held = std::mem::take(&mut self.held);
        if matches!(self.place, Place::Start) { held } else { String::new() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_leading_block_is_hidden_wherever_it_is_split() {
        for (content, expected) in [
            ("<think>Hmm, é </thin </think>\n\nUse <think> tags.", "Use <think> tags."),
            ("<think>never closed", ""),
            (" <thing> and <think>x</think>", " <thing> and <think>x</think>"),
            ("<thi", "<thi"),
        ] {
            let characters: Vec<char> = content.chars().collect();
            for size in 1..=characters.len() {
                let mut thinking = Thinking::default();
                let pieces = characters.chunks(size).map(String::from_iter);
                let shown: String = pieces.map(|piece| thinking.push(&piece).0).collect();
                assert_eq!(shown + &thinking.finish(), expected, "by {size}");
            }
        }
    }
}
