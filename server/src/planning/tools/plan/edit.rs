//! `edit_plan`: replacements that apply whole or not at all.

use planroom_base::clipping::clip;
use planroom_harness::ToolSpec;
use planroom_protocol::limits;
use serde::Deserialize;
use serde_json::Value;

use super::{EDIT_PLAN, QUOTE_CHARS, cleaned, lenient, matching};
use crate::planning::tools::tool;

const EDITS_PER_CALL: usize = 100;
const SHAPE: &str = r#"Send {"edits": [{"old": "text to replace", "new": "its replacement"}]}."#;

/// The other names are those of the editing tools that models were trained on.
#[derive(Deserialize)]
struct Replacement {
    #[serde(alias = "old_string", alias = "old_str", alias = "old_text", alias = "oldText")]
    #[serde(alias = "search", alias = "find")]
    old: String,
    #[serde(alias = "new_string", alias = "new_str", alias = "new_text", alias = "newText")]
    #[serde(alias = "replace", alias = "replacement")]
    new: String,
    #[serde(default, alias = "replace_all")]
    everywhere: Option<bool>,
}

pub fn spec() -> ToolSpec {
    let description = "Edit the plan in one or more places. Each edit replaces `old`, which is \
        copied from the plan and occurs once, with `new`. An empty `old` appends, and an empty \
        `new` deletes. Edits apply in order, and if one fails, none applies.";
    let mut spec = tool::spec(EDIT_PLAN, description, &[("edits", "array")]);
    let edit = tool::object(&[("old", "string"), ("new", "string")]);
    spec.parameters_mut()["properties"]["edits"]["items"] = edit;
    spec
}

/// Takes one edit or a list, under `edits`, under a like name or by itself.
fn parse(arguments: &Value) -> Result<Vec<Replacement>, String> {
    let named = ["edits", "edit", "changes", "replacements"].map(|name| arguments.get(name));
    let given = named.into_iter().flatten().next().unwrap_or(arguments);
    let quoted = given.as_str().and_then(|json| serde_json::from_str(json).ok());
    let given = quoted.as_ref().unwrap_or(given);
    let edits = given.as_array().map_or(std::slice::from_ref(given), Vec::as_slice);
    if !(1..=EDITS_PER_CALL).contains(&edits.len()) {
        return Err(format!("A call takes 1 to {EDITS_PER_CALL} edits. {SHAPE}"));
    }
    edits.iter().map(lenient).collect::<Result<_, _>>().map_err(|error| {
        format!("An edit is not valid: {}. {SHAPE}", clip(&error.to_string(), QUOTE_CHARS))
    })
}

pub fn apply(plan: &str, arguments: &Value) -> Result<String, String> {
    let edits = parse(arguments)?;
    let mut text = plan.to_owned();
    for (index, Replacement { old, new, everywhere }) in edits.iter().enumerate() {
        let (old, new) = (cleaned(old), cleaned(new));
        let edited = match (old.is_empty(), text.is_empty()) {
            (true, _) => Ok(appended(text, &new)),
            (false, true) => Err(r#"The plan is empty. Use "old": "" to write it."#.to_owned()),
            (false, false) => matching::replace(&text, &old, &new, *everywhere == Some(true)),
        };
        text = edited.map_err(|mistake| match edits.len() {
            1 => mistake,
            _ => format!("Edit {}: {mistake}", index + 1),
        })?;
        // The caller refuses it. Further edits could only make it cost more.
        if text.len() > limits::PLAN_BYTES {
            break;
        }
    }
    Ok(text)
}

fn appended(text: String, new: &str) -> String {
    let is_apart = text.is_empty() || text.ends_with('\n') || new.is_empty();
    text + if is_apart || new.starts_with('\n') { "" } else { "\n" } + new
}

#[cfg(test)]
mod tests {
    use planroom_base::mutation::{config, damaged};
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    const PLAN: &str = "# Steps\n1. Backfill the 🦊 rows\n2. Go: aaa\n";
    const EDITS: &str =
        r#"[{"old":"Backfill the 🦊 rows\r\n2","new":"é\r"},{"old":"Go","new":""}]"#;

    proptest! {
        #![proptest_config(config())]

        #[test]
        fn damaged_edits_that_each_match_once_apply_as_written(
            call in damaged(vec![EDITS.as_bytes().to_vec()]),
        ) {
            let arguments = json!({ "edits": String::from_utf8_lossy(&call) });
            let applied = apply(PLAN, &arguments);
            prop_assert!(!applied.iter().any(|text| text.contains(['\r', '\0'])));
            let once = |text: String, edit: &Replacement| {
                let old = cleaned(&edit.old);
                let starts = text.char_indices().filter(|it| text[it.0..].starts_with(&old));
                (starts.count() == 1).then(|| text.replacen(&old, &cleaned(&edit.new), 1))
            };
            let edits = parse(&arguments).ok();
            let expected = edits.and_then(|edits| edits.iter().try_fold(PLAN.to_owned(), once));
            prop_assert!(expected.is_none() || applied.ok() == expected);
        }
    }

    #[test]
    fn each_edit_sees_the_ones_before_it_and_an_append_starts_a_line() {
        let edits = json!([{ "old": "", "new": "b\r\nc\0" }, { "old": "b\r\n", "new": "" }]);
        assert_eq!(apply("a", &json!({ "edits": edits })).unwrap(), "a\nc\u{fffd}");
    }

    #[test]
    fn edits_in_a_neighbouring_shape_are_understood() {
        let edit = json!({ "old": "a", "new": "b" });
        for arguments in [
            json!({ "edits": json!([edit]).to_string() }),
            json!({ "edits": [edit.to_string()] }),
            json!({ "edits": edit }),
            json!({ "changes": [{ "search": "a", "replace": "b" }] }),
            json!({ "old_string": "a", "new_string": "b" }),
            json!([edit]),
            edit.clone(),
        ] {
            assert_eq!(apply("a", &arguments).as_deref(), Ok("b"), "{arguments}");
        }
    }

    #[test]
    fn a_failure_says_how_to_mend_the_call() {
        let failure = |old| apply(PLAN, &json!({ "old": old, "new": "x" })).unwrap_err();
        assert!(failure("aa").contains("more than once, first on line 3"));
        assert!(
            failure("Backfill the 🐺 rows").contains(r#"line 2, where the plan reads "1. Back"#)
        );
        assert!(failure("Rollback").contains("Read the plan again"));
        assert!(apply(PLAN, &json!({ "old": "Go" })).unwrap_err().contains("missing field `new`"));
        assert!(apply(PLAN, &json!({ "edits": [] })).unwrap_err().contains("1 to 100 edits"));
    }
}
