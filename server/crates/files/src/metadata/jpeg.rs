//! JPEG: segments of a marker, a length and the data. Coded pixels follow each start of a scan.

use super::{exif, take};

const START: u8 = 0xd8;
const END: u8 = 0xd9;
const SCAN: u8 = 0xda;
const JFIF: u8 = 0xe0;
const EXIF: u8 = 0xe1;
const PROFILE: u8 = 0xe2;
const ADOBE: u8 = 0xee;
/// The name, the version and the pixels' shape. A thumbnail may follow.
const JFIF_BYTES: usize = 12;

pub fn copy(mut rest: &[u8], kept: &mut Vec<u8>) {
    loop {
        until_marker(&mut rest);
        let &[_, marker] = take(&mut rest, 2) else { return };
        if matches!(marker, START | END) {
            kept.extend([0xff, marker]);
            // Phones add further pictures and videos after the end, each with its own metadata.
            if marker == END {
                return;
            }
            continue;
        }
        let &[high, low] = take(&mut rest, 2) else { return };
        let data = take(&mut rest, usize::from(u16::from_be_bytes([high, low])).saturating_sub(2));
        let mut keep = |data: &[u8]| {
            kept.extend([0xff, marker]);
            kept.extend((data.len() as u16 + 2).to_be_bytes());
            kept.extend(data);
        };
        match marker {
            // Frames, tables and scans.
            0xc0..=0xdf => keep(data),
            JFIF if data.starts_with(b"JFIF\0") && data.len() >= JFIF_BYTES => {
                keep(&[&data[..JFIF_BYTES], &[0, 0]].concat());
            }
            EXIF if data.starts_with(exif::PREFIX) => {
                if let Some(exif) = exif::only_orientation(data) {
                    keep(&[exif::PREFIX, &exif].concat());
                }
            }
            // Both say how to read the colours.
            PROFILE if data.starts_with(b"ICC_PROFILE\0") => keep(data),
            ADOBE if data.starts_with(b"Adobe") => keep(data),
            _ => {}
        }
        if marker == SCAN {
            kept.extend(until_marker(&mut rest));
        }
    }
}

/// Among coded pixels, `FF` also stands before a stuffed zero, a restart, and as padding.
fn until_marker<'a>(rest: &mut &'a [u8]) -> &'a [u8] {
    let is_marker = |pair: &[u8]| pair[0] == 0xff && !matches!(pair[1], 0 | 0xd0..=0xd7 | 0xff);
    let count = rest.windows(2).position(is_marker).unwrap_or(rest.len());
    take(rest, count)
}
