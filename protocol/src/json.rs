//! Reads JSON from outside, whose strings may hold what Rust and Postgres cannot.

use std::borrow::Cow;

use serde::de::DeserializeOwned;
use serde_json::Value;

const REPLACEMENT: &str = "\\ufffd";
const ESCAPE_BYTES: usize = REPLACEMENT.len();
/// From here on, a float no longer names one integer.
const INEXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

/// Parses `json`, with each NUL and lone surrogate in its strings as U+FFFD.
pub fn parse<T: DeserializeOwned>(json: &str) -> serde_json::Result<T> {
    serde_json::from_str(&repair(json))
}

/// Turns each number such as `60.0` into an integer, as JSON Schema counts it and serde does not.
/// True if there was one.
pub fn make_integers(value: &mut Value) -> bool {
    let mut found = false;
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| found |= make_integers(item)),
        Value::Object(fields) => fields.values_mut().for_each(|item| found |= make_integers(item)),
        Value::Number(number) if number.is_f64() => {
            if let Some(whole) =
                number.as_f64().filter(|it| it.fract() == 0.0 && it.abs() < INEXACT)
            {
                (*number, found) = ((whole as i64).into(), true);
            }
        }
        _ => {}
    }
    found
}

fn repair(json: &str) -> Cow<'_, str> {
    let mut repaired = Cow::Borrowed(json);
    let mut at = 0;
    while let Some(found) = json.as_bytes().get(at..).and_then(next_backslash) {
        at += found;
        at += match (code_unit(json, at), code_unit(json, at + ESCAPE_BYTES)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => 2 * ESCAPE_BYTES,
            (Some(0 | 0xD800..=0xDFFF), _) => {
                repaired.to_mut().replace_range(at..at + ESCAPE_BYTES, REPLACEMENT);
                ESCAPE_BYTES
            }
            // Skips the escaped character too, which may be a backslash.
            _ => 2,
        };
    }
    repaired
}

fn next_backslash(bytes: &[u8]) -> Option<usize> {
    memchr::memchr(b'\\', bytes)
}

/// The value of the `\uXXXX` escape that starts at `at`, if one does.
fn code_unit(json: &str, at: usize) -> Option<u16> {
    let digits = json.get(at..at + ESCAPE_BYTES)?.strip_prefix("\\u")?;
    u16::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn nul_and_lone_surrogates_become_the_replacement_character() {
        let text: String = parse(r#""a\u0000b\ud83dc\ude00\ud83d\ude00\\u0000""#).unwrap();
        assert_eq!(text, "a\u{fffd}b\u{fffd}c\u{fffd}😀\\u0000");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_utf16_reads_as_its_lossy_decoding(
            units in prop::collection::vec(prop_oneof![0..0x80u16, 0xD7FFu16..0xE001], 0..12),
        ) {
            let escaped: String = units.iter().map(|unit| format!("\\u{unit:04X}")).collect();
            let expected = String::from_utf16_lossy(&units).replace('\0', "\u{fffd}");
            prop_assert_eq!(parse::<String>(&format!("\"{escaped}\"")).unwrap(), expected);
        }

        #[test]
        fn broken_escapes_keep_their_length(json in r#"[\\u0d8é"]{0,16}"#) {
            prop_assert_eq!(repair(&json).len(), json.len());
        }
    }
}
