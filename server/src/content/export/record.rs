//! Marks the decisions and sign-off in an exported plan, so that an import can leave them out.
//! They are true of one room at one time, and of no copy.

use std::borrow::Cow;

use planroom_text::file;

const OPENING: &str = "<!-- Planroom record ";
const RULE: &str = "\n---\n\n";

/// Both marks hold a hash of `record`, so that no quoted words in it can pass for its end.
pub(super) fn enclose(record: &str) -> String {
    let name = file::version(record);
    format!("{OPENING}{name} -->\n\n{record}{}\n", closing(&name))
}

fn closing(name: &str) -> String {
    format!("<!-- End of Planroom record {name} -->")
}

/// `text` without the record that an export put last in it. What was written below that stays.
pub fn removed(text: &str) -> Cow<'_, str> {
    let cut = || {
        let (closed, _) = text.rsplit_once("\n<!-- End of Planroom record ")?;
        let rest = &text[closed.len() + 1..];
        let name = rest.split_once(" -->")?.0.rsplit(' ').next()?;
        let after = rest.strip_prefix(&closing(name))?;
        let (before, _) = closed.rsplit_once(&format!("{OPENING}{name} -->\n"))?;
        let before = before.strip_suffix(RULE).unwrap_or(before);
        Some([before, after.strip_prefix('\n').unwrap_or(after)].concat())
    };
    cut().map_or(Cow::Borrowed(text), Cow::Owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_record_goes_whatever_it_quotes() {
        let record = enclose(&format!("## Sign-off\n\n```text\n{}```\n\n", enclose("Quoted.\n")));
        assert_eq!(removed(&format!("Plan.\n{RULE}{record}")), "Plan.\n");
        assert_eq!(removed(&format!("Plan.\n{RULE}{record}\nMore.\n")), "Plan.\n\nMore.\n");
    }

    #[test]
    fn a_text_with_half_of_the_marks_or_none_is_left_alone() {
        for text in ["## Sign-off\n".to_owned(), format!("{OPENING}1 -->\nA\n{}", closing("2"))] {
            assert_eq!(removed(&text), text);
        }
    }
}
