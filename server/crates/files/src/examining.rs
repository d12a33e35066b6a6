//! Decides what an upload is from its bytes, and tidies the name that it came with.

use bytes::Bytes;
use imagesize::ImageType;
use planroom_protocol::{AttachmentContent, Refusal, limits, text_file};

use crate::metadata;

/// The most of a text file that a prompt holds. The rest is for `read_attachment`.
pub const OPENING_BYTES: usize = 32 << 10;

pub const ONLY: &str =
    "Only text, PDF and Word files, and PNG, JPEG, GIF or WebP images can be attached.";

pub fn opening(text: &str) -> String {
    text[..text.floor_char_boundary(OPENING_BYTES)].to_owned()
}

/// Text that needs its `charset` to be read becomes UTF-8, so that no later reader needs it.
pub fn self_describing(file: Bytes, charset: Option<&str>) -> Result<Bytes, Refusal> {
    if charset.is_none() {
        return Ok(file);
    }
    match text_file::decode_as(&file, charset) {
        Ok(text) if text_file::decode(&file).is_ok_and(|plain| plain == text) => Ok(file),
        Ok(text) if text.len() > limits::ATTACHMENT_BYTES => Err(Refusal::too_large(format!(
            "In UTF-8 this file has more than the {} MiB that an attachment may have.",
            limits::ATTACHMENT_BYTES >> 20
        ))),
        Ok(text) => Ok(text.into()),
        // Some programs label every body, an image too.
        Err(_) if imagesize::blob_size(&file).is_ok() => Ok(file),
        Err(refusal) => Err(refusal),
    }
}

/// What a file is and, if that is text, how it starts.
pub fn examine(file: &[u8]) -> Result<(AttachmentContent, Option<String>), Refusal> {
    // Text first: words may start like an image ("BM", "GIF8"), but no image reads as words.
    let not_text = match text_file::decode_as(file, None) {
        Ok(text) if text.is_empty() => return Err(Refusal::invalid("The file is empty.")),
        Ok(text) => {
            let content = AttachmentContent::Text { lines: text.lines().count() };
            return Ok((content, Some(opening(&text))));
        }
        Err(refusal) => refusal,
    };
    let media_type = match imagesize::image_type(file) {
        Ok(ImageType::Png) => "image/png",
        Ok(ImageType::Jpeg) => "image/jpeg",
        Ok(ImageType::Gif) => "image/gif",
        Ok(ImageType::Webp) => "image/webp",
        Ok(_) if file.contains(&0) => {
            return Err(Refusal::invalid("Save this image as PNG, JPEG, GIF or WebP first."));
        }
        _ => return Err(Refusal::invalid(format!("{ONLY} {not_text}"))),
    };
    let size = imagesize::blob_size(file).ok().filter(|size| size.width > 0 && size.height > 0);
    let imagesize::ImageSize { width, height } = size.ok_or_else(damaged)?;
    if width.saturating_mul(height) > limits::IMAGE_PIXELS {
        return Err(Refusal::too_large(format!(
            "The image has {width} × {height} pixels, and the limit is {} million.",
            limits::IMAGE_PIXELS / 1_000_000
        )));
    }
    Ok((AttachmentContent::Image { media_type: media_type.to_owned(), width, height }, None))
}

/// A picture is stored without its metadata, so that no reader can get at it.
pub fn without_metadata(file: Bytes, content: &AttachmentContent) -> Result<Bytes, Refusal> {
    let &AttachmentContent::Image { width, height, .. } = content else { return Ok(file) };
    let is_same = |size: imagesize::ImageSize| (size.width, size.height) == (width, height);
    let picture = metadata::strip(&file).filter(|it| imagesize::blob_size(it).is_ok_and(is_same));
    picture.map(Bytes::from).ok_or_else(damaged)
}

fn damaged() -> Refusal {
    Refusal::invalid("The image is cut short or damaged.")
}

/// The last part of a path, on one line, with nothing that could disguise its ending.
pub fn file_name(given: &str) -> Result<String, Refusal> {
    let reorders = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let last = given.rsplit(['/', '\\']).next().unwrap_or_default().replace(reorders, "");
    let words = last.split(|c: char| c.is_whitespace() || c.is_control());
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    match name.chars().count() {
        0 => Err(Refusal::invalid("Give the file's name, as in `?name=notes.txt`.")),
        1..=limits::FILE_NAME_CHARS => Ok(name),
        _ => Err(Refusal::too_large(format!(
            "A file's name has at most {} characters.",
            limits::FILE_NAME_CHARS
        ))),
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    const SIGNATURES: [&[u8]; 7] = [
        b"\x89PNG\r\n\x1a\n",
        b"\xff\xd8\xff",
        b"GIF89a",
        b"RIFF\0\0\0\0WEBPVP8",
        b"\0\0\0\x10ftypheic",
        b"II*\0",
        b"BM",
    ];

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn whatever_follows_a_signature_is_refused_or_within_the_limits(
            signature in prop::sample::select(&SIGNATURES[..]),
            rest in prop::collection::vec(prop_oneof![Just(0), Just(255), any::<u8>()], 0..64),
        ) {
            if let Ok((AttachmentContent::Image { width, height, .. }, _)) =
                examine(&[signature, &rest].concat())
            {
                prop_assert!((1..=limits::IMAGE_PIXELS).contains(&(width * height)));
            }
        }
    }
}
