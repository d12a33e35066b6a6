//! WebP: a header with the file's length, then chunks of a name, a length and padded data.

use super::{exif, take};

/// Pixels, transparency, animation and colour.
const KEPT: [&[u8]; 7] = [b"VP8X", b"VP8 ", b"VP8L", b"ALPH", b"ANIM", b"ANMF", b"ICCP"];
const HEADER_BYTES: usize = 12;
/// Where a first chunk `VP8X` says which others there are.
const FLAGS_AT: usize = 20;
const HAS_EXIF: u8 = 0x08;
const HAS_XMP: u8 = 0x04;

pub fn copy(mut rest: &[u8], kept: &mut Vec<u8>) {
    kept.extend(take(&mut rest, HEADER_BYTES));
    let mut exif_flag = 0;
    while let Some((name, after)) = rest.split_at_checked(4)
        && let Some(length) = after.first_chunk()
    {
        let length = u32::from_le_bytes(*length) as usize;
        let chunk = take(&mut rest, length.saturating_add(8 + length % 2));
        if KEPT.contains(&name) {
            kept.extend(chunk);
        } else if name == b"EXIF"
            && let Some(exif) = exif::only_orientation(&chunk[8..])
        {
            kept.extend([name, &(exif.len() as u32).to_le_bytes(), &exif].concat());
            exif_flag = HAS_EXIF;
        }
    }
    if kept.len() > FLAGS_AT && kept[HEADER_BYTES..].starts_with(b"VP8X") {
        kept[FLAGS_AT] = kept[FLAGS_AT] & !(HAS_EXIF | HAS_XMP) | exif_flag;
    }
    if kept.len() >= HEADER_BYTES {
        let length = kept.len() as u32 - 8;
        kept[4..8].copy_from_slice(&length.to_le_bytes());
    }
}
