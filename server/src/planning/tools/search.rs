//! `search_room`. Its results are not stored, so that a message deleted later leaves no copy.

use planroom_base::error::{Error, Result};
use planroom_harness::ToolResult;
use planroom_protocol::{Author, SearchHit, SearchKind, SearchRequest};

use super::{
    paging::{FROM, first_wanted, page},
    tool::{Call, Function, Tool, spec},
};
use crate::{content::decision::wording::quoted, finding::search::search_in};

/// Pages of a search that one call reads, and so how far back `from` reaches.
const PAGES: usize = 5;

pub(super) fn tools() -> Vec<Tool> {
    let description = "Find words in this room's messages, plan and decisions.";
    let spec = spec("search_room", description, &[("query", "string"), FROM]);
    vec![Tool {
        is_private: true,
        ..Tool::new(spec, Function::Reads(|call| Box::pin(search(call))))
    }]
}

async fn search(
    Call { planning, room, arguments, most_chars, .. }: Call<'_>,
) -> Result<ToolResult> {
    let Some(words) = arguments["query"].as_str() else {
        return Ok(Err(r#"Send {"query": "words, or a \"quoted phrase\""}."#.into()));
    };
    let mut request = SearchRequest { q: words.into(), ..SearchRequest::default() };
    let mut lines = Vec::new();
    for _ in 0..PAGES {
        let found = match search_in(&planning.content, room, &request).await {
            Err(Error::Refused(refusal)) => return Ok(Err(refusal.message)),
            found => found?,
        };
        lines.extend(found.hits.iter().map(describe));
        request.after = found.next;
        if request.after.is_none() {
            break;
        }
    }
    if request.after.is_some() {
        lines.push("Further matches are left out. Add words to reach them.".into());
    }
    let page = page((1..).zip(lines), first_wanted(arguments), most_chars);
    Ok(Ok(page.unwrap_or_else(|| "Nothing matches. Every word must occur.".into())))
}

fn describe(hit: &SearchHit) -> String {
    let by = match &hit.by {
        Some(Author::Member { handle }) => format!("@{handle}"),
        _ => "you".to_owned(),
    };
    let place = hit.place;
    let source = match hit.kind {
        SearchKind::Message => format!("Message {place}, by {by}"),
        SearchKind::Decision if hit.retired => format!("Decision {place}, no longer standing"),
        SearchKind::Decision => format!("Decision {place}, by {by}"),
        SearchKind::Plan => "The plan".to_owned(),
        SearchKind::Comment => format!("Comment {place}, by {by}"),
        SearchKind::Question if hit.retired => format!("Question {place}, closed"),
        SearchKind::Question => format!("Question {place}"),
        SearchKind::Room => "The room's title".to_owned(),
        SearchKind::File => format!("Attached to message {place}, by {by}"),
    };
    let text: String = hit.snippet.iter().map(|piece| piece.text.as_str()).collect();
    format!("- {source}: {}", quoted(&text))
}
