//! Takes from a picture all that is not needed to draw it: place, time, camera, names, thumbnails.
//!
//! Each format is a row of blocks. Those that are known to matter are copied, so no pixel changes,
//! and whatever a camera invents later is left out too. A file that is cut short stays so.

mod exif;
mod gif;
mod jpeg;
mod png;
#[cfg(test)]
mod tests;
mod webp;

use imagesize::ImageType;

/// `None` if `file` is of no format that is known here.
pub fn strip(file: &[u8]) -> Option<Vec<u8>> {
    let copy = match imagesize::image_type(file).ok()? {
        ImageType::Png => png::copy,
        ImageType::Jpeg => jpeg::copy,
        ImageType::Gif => gif::copy,
        ImageType::Webp => webp::copy,
        _ => return None,
    };
    let mut kept = Vec::with_capacity(file.len());
    copy(file, &mut kept);
    Some(kept)
}

/// Takes `count` bytes off the front, or all that are left.
fn take<'a>(rest: &mut &'a [u8], count: usize) -> &'a [u8] {
    let taken;
    (taken, *rest) = rest.split_at(count.min(rest.len()));
    taken
}
