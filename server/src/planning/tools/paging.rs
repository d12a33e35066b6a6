//! Numbered lists that are read a page at a time.

use planroom_base::clipping::clip;
use serde_json::Value;

use super::arguments::lenient;

pub const FROM: (&str, &str) = ("from?", "integer");
/// The parameters by which a long text is read in parts.
pub const LINES: [(&str, &str); 3] =
    [("from_line?", "integer"), ("to_line?", "integer"), ("from_column?", "integer")];
/// Characters of a result that are kept for saying how to read on.
const REMARK_CHARS: usize = 80;

pub fn first_wanted(arguments: &Value) -> i64 {
    lenient(&arguments["from"]).unwrap_or(0)
}

/// As many items as fit, starting at number `from`, and how to get the rest.
pub fn page(
    items: impl Iterator<Item = (i64, String)>,
    from: i64,
    most_chars: usize,
) -> Option<String> {
    let mut room = most_chars.saturating_sub(REMARK_CHARS);
    let mut page = Vec::new();
    for (number, item) in items.filter(|&(number, _)| number >= from) {
        let chars = item.chars().count() + 1;
        if chars > room && !page.is_empty() {
            page.push(format!("There is more. Call again with {{\"from\": {number}}}."));
            break;
        }
        page.push(clip(&item, room));
        room = room.saturating_sub(chars);
    }
    (!page.is_empty()).then(|| page.join("\n"))
}
