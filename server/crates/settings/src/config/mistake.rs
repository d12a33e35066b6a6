//! Says what is wrong with the config file without quoting its values, which may be secrets.

use toml::de::DeTable;

use super::backslash;

/// How serde starts to complain of a key, and of a value, that is not among those it knows.
const UNKNOWN: [(&str, &str); 2] = [("unknown field `", "key"), ("unknown variant `", "value")];

pub(super) fn describe(text: &str, error: &toml::de::Error) -> String {
    let message = error.message().trim();
    let cause = with_nearest(message).unwrap_or_else(|| without_value(message));
    let Some(start) = error.span().map(|span| span.start) else { return cause };
    at(text, start, hidden_cause(text, start, &cause).unwrap_or(&cause))
}

/// What Windows or a web page put into the line at `start`, and the parser does not name.
fn hidden_cause(text: &str, start: usize, cause: &str) -> Option<&'static str> {
    let line_start = text.get(..start)?.rfind('\n').map_or(0, |end| end + 1);
    let line = text[line_start..].lines().next()?;
    if line.contains('\\') && ["escape", "unicode"].iter().any(|it| cause.contains(it)) {
        return Some(backslash::ADVICE);
    }
    let copied = line.contains(['\u{a0}', '“', '”', '‘', '’']) && DeTable::parse(text).is_err();
    copied.then_some("it has a no-break space or a curly quote; type them again as plain ones")
}

/// Puts before `cause` the line of the byte at `start`.
pub(super) fn at(text: &str, start: usize, cause: &str) -> String {
    let breaks = text.bytes().take(start).filter(|&byte| byte == b'\n').count();
    format!("line {}: {cause}", 1 + breaks)
}

fn with_nearest(message: &str) -> Option<String> {
    let (_, what) = UNKNOWN.iter().find(|(start, _)| message.starts_with(start))?;
    let mut quoted = message.split('`').skip(1).step_by(2);
    let unknown = quoted.next()?;
    let likeness = |known: &&str| strsim::jaro_winkler(&unknown.to_lowercase(), known);
    let nearest = quoted.max_by(|one, other| likeness(one).total_cmp(&likeness(other)))?;
    Some(format!("unknown {what} `{unknown}`; the nearest is `{nearest}`"))
}

/// serde writes `invalid type: string "VALUE", expected a list`.
fn without_value(message: &str) -> String {
    match message.rsplit_once(", expected ") {
        Some((found, expected)) if found.starts_with("invalid ") => format!("expected {expected}"),
        _ => message.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use serde::Deserialize;

    #[derive(Debug, Default, Deserialize, PartialEq)]
    #[serde(default, deny_unknown_fields)]
    struct Program {
        command: String,
        args: Vec<String>,
    }

    fn mistake(text: &str) -> String {
        crate::config::parse::<BTreeMap<String, Program>>(text).unwrap_err().to_string()
    }

    #[test]
    fn an_unknown_key_gets_its_line_and_the_nearest_key() {
        let said = mistake("[one]\nargs = []\nComand = 'x'\n");
        assert_eq!(said, "line 3: unknown key `Comand`; the nearest is `command`");
    }

    #[test]
    fn what_a_web_page_put_into_a_line_is_named() {
        for line in ["command =\u{a0}'x'", "command = “x”"] {
            let said = mistake(&format!("[one]\n{line}\n"));
            assert!(said.starts_with("line 2: it has a no-break space or a curly"), "{said}");
        }
    }

    #[test]
    fn a_mistake_never_quotes_a_value() {
        assert_eq!(mistake("[one]\nargs = 'hunter2'"), "line 2: expected a sequence");
        let unclosed = mistake("[one]\ncommand = \"hunter2");
        assert!(unclosed.starts_with("line 2: ") && !unclosed.contains("hunter2"), "{unclosed}");
    }
}
