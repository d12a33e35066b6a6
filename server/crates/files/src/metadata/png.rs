//! PNG: a signature, then chunks of a length, a name, the data and a checksum.

use super::{exif, take};

/// Pixels, transparency, colour, the pixels' shape, and animation.
const KEPT: [&[u8]; 18] = [
    b"IHDR", b"PLTE", b"IDAT", b"IEND", b"tRNS", b"bKGD", b"gAMA", b"cHRM", b"sRGB", b"iCCP",
    b"sBIT", b"cICP", b"mDCV", b"cLLI", b"pHYs", b"acTL", b"fcTL", b"fdAT",
];

pub fn copy(mut rest: &[u8], kept: &mut Vec<u8>) {
    kept.extend(take(&mut rest, 8));
    while let Some((length, after)) = rest.split_first_chunk()
        && let Some(name) = after.get(..4)
    {
        let chunk = take(&mut rest, (u32::from_be_bytes(*length) as usize).saturating_add(12));
        if KEPT.contains(&name) {
            kept.extend(chunk);
        } else if name == b"eXIf"
            && let Some(exif) = exif::only_orientation(&chunk[8..])
        {
            let named = [name, &exif].concat();
            let mut checksum = flate2::Crc::new();
            checksum.update(&named);
            kept.extend((exif.len() as u32).to_be_bytes());
            kept.extend(named);
            kept.extend(checksum.sum().to_be_bytes());
        }
        if name == b"IEND" {
            break;
        }
    }
}
