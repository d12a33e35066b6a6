//! What may be a display name: any script, but nothing that hides, reorders or poses.
//!
//! Two people may have the same name. The handle, which is always shown beside it, tells them apart.

use std::sync::LazyLock;

use planroom_protocol::{Refusal, limits};
use regex::Regex;
use unicode_normalization::UnicodeNormalization;
use unicode_security::{MixedScript, skeleton};

/// What screens call the voices that are no member's.
const RESERVED: [&str; 5] = ["Planner", "The Planner", "Planroom", "System", "The server"];

/// All but letters, marks, digits and punctuation. A bracket or an `@` could frame a false handle.
static FOREIGN: LazyLock<Regex> = LazyLock::new(|| {
    let allowed = r"\p{L}\p{Mn}\p{Mc}\p{Nd}\p{Nl}\p{Pd}\p{Pi}\p{Pf}\p{Po}\p{Pc} ＝";
    pattern(&format!(r"[[^{allowed}]@＠﹫\p{{Default_Ignorable_Code_Point}}]"))
});
/// Persian, Indic, Mongolian and Japanese names need an invisible character after some letters.
static SHAPED: LazyLock<Regex> = LazyLock::new(|| {
    let letter = r"[\p{Lo}\p{Mn}\p{Mc}--\p{Latin}--\p{Default_Ignorable_Code_Point}]";
    pattern(&format!(r"({letter})[\p{{Join_Control}}\p{{Variation_Selector}}\u180e]"))
});
/// Marks with no letter under them, or so many that they would reach into other lines.
static STRAY_MARKS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(^|[^\p{L}\p{M}])\p{M}|\p{Mn}{6}"));
static WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\p{L}\p{M}]+"));

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

#[derive(Debug, Clone, PartialEq)]
pub struct DisplayName(String);

impl DisplayName {
    /// A blank text is no name.
    pub fn parse(text: &str) -> Result<Option<Self>, Refusal> {
        let name = tidy(text);
        if name.is_empty() {
            return Ok(None);
        }
        let refuse = |rule: &str| Err(Refusal::invalid(format!("A name {rule}.")));
        if name.chars().count() > limits::DISPLAY_NAME_CHARS {
            return refuse(&format!("has at most {} characters", limits::DISPLAY_NAME_CHARS));
        }
        let visible = SHAPED.replace_all(&name, "$1");
        if let Some(found) = FOREIGN.find(&visible).and_then(|it| it.as_str().chars().next()) {
            return refuse(&format!(
                "has letters, digits and punctuation, but no @, brackets, symbols or invisible \
                 characters. Take out U+{:04X}",
                u32::from(found)
            ));
        }
        if STRAY_MARKS.is_match(&visible) || !visible.contains(char::is_alphabetic) {
            return refuse("needs letters, with at most five marks on each");
        }
        if let Some(word) = WORD.find_iter(&visible).find(|word| mixes_alphabets(word.as_str())) {
            return refuse(&format!("cannot mix alphabets in a word, as “{}” does", word.as_str()));
        }
        let look = look(&visible);
        if let Some(voice) = RESERVED.iter().find(|voice| self::look(voice) == look) {
            return refuse(&format!("cannot look like “{voice}”"));
        }
        Ok(Some(Self(name)))
    }

    /// What can be kept of the name that an outside service has for someone.
    pub fn salvage(text: &str) -> Option<Self> {
        let kept = || {
            let kept = tidy(&FOREIGN.replace_all(&tidy(text), ""));
            Self::parse(&kept.chars().take(limits::DISPLAY_NAME_CHARS).collect::<String>())
        };
        // An address is what some services send for want of a name.
        Self::parse(text).or_else(|_| kept()).ok().flatten().filter(|_| !text.contains('@'))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

fn tidy(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").nfc().collect()
}

/// Chinese, Japanese and Korean put no space before a Latin name, and look nothing like one.
fn mixes_alphabets(word: &str) -> bool {
    let letters: String = word.chars().filter(|c| c.is_alphabetic()).collect();
    let others: String = letters.chars().filter(|c| !c.is_ascii()).collect();
    let scripts = others.as_str().resolve_script_set();
    !(letters.as_str().is_single_script() || scripts.hanb || scripts.jpan || scripts.kore)
}

/// The same for texts that differ only in look-alike letters, case, accents and spacing.
fn look(text: &str) -> String {
    let plain: String = text.nfkc().collect();
    let lower = skeleton(&plain).collect::<String>().to_lowercase();
    skeleton(&lower).filter(|c| c.is_alphanumeric()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(text: &str) -> Result<String, String> {
        let name = DisplayName::parse(text).map_err(|refusal| refusal.message)?;
        Ok(name.map(|name| name.0).unwrap_or_default())
    }

    #[test]
    fn a_name_in_any_script_is_kept_as_it_is() {
        for name in [
            "Émile Größe",
            "Nguyễn Thị Ánh",
            "Siobhán O’Neill-Smith, Jr.",
            "Анна Smith",
            "山田 はなこ",
            "Amy王",
            "ジョン・スミス",
            "葛\u{e0100}城",
            "김민준",
            "שרה כהן",
            "علی\u{200c}رضا",
            "ශ්\u{200d}රියානි",
            "श्रीनिवास",
            "น้ำผึ้ง",
            "བསྟན་འཛིན",
            "Max Planner",
        ] {
            assert_eq!(parsed(name).as_deref(), Ok(name));
        }
        assert_eq!(parsed(" E\u{301}mile\n\u{a0}Roy ").as_deref(), Ok("Émile Roy"));
        assert_eq!(DisplayName::parse(" \t"), Ok(None));
    }

    #[test]
    fn a_name_cannot_hide_reorder_or_pose() {
        for (name, cause) in [
            ("Eve\u{202e}ecila", "U+202E"),
            ("Eve\u{2069}", "U+2069"),
            ("Al\u{200b}ice", "U+200B"),
            ("Al\u{200d}ice", "U+200D"),
            ("علی\u{200c}\u{200c}رضا", "U+200C"),
            ("\u{3164}", "U+3164"),
            ("Eve\u{1b}", "U+001B"),
            ("Alice @alice", "U+0040"),
            ("Alice ＠alice", "U+FF20"),
            ("Alice (alice)", "U+0028"),
            ("Alice ✅", "U+2705"),
            ("Z\u{35b}\u{35b}\u{35b}\u{35b}\u{35b}\u{35b}", "marks"),
            ("\u{301}Eve", "marks"),
            ("...", "letters"),
            ("\u{410}lice", "alphabets"),
            ("PLANNER", "“Planner”"),
            ("PIanner", "“Planner”"),
            ("P l á n n e r", "“Planner”"),
            ("Ｐｌａｎｎｅｒ", "“Planner”"),
            ("Planr00m", "“Planroom”"),
            (&"a".repeat(limits::DISPLAY_NAME_CHARS + 1), "at most"),
        ] {
            assert!(parsed(name).is_err_and(|message| message.contains(cause)), "{name:?}");
        }
    }

    #[test]
    fn a_service_s_name_loses_only_what_is_not_allowed() {
        let salvaged = |text| DisplayName::salvage(text).map(|name| name.0);
        assert_eq!(salvaged("Jane Doe 🌱 (Sales)").as_deref(), Some("Jane Doe Sales"));
        assert_eq!([salvaged("Planner"), salvaged("jane@example.com")], [None, None]);
    }
}
