//! Exif data, of which a picture keeps only which way is up.

/// Stands before the data in a JPEG file, and in some files of other formats.
pub const PREFIX: &[u8] = b"Exif\0\0";
const ORIENTATION: u16 = 0x0112;
const ENTRY_BYTES: usize = 12;

/// Exif data that holds the orientation in `exif` and nothing else. `None` for an upright picture.
pub fn only_orientation(exif: &[u8]) -> Option<Vec<u8>> {
    let turn = orientation(exif.strip_prefix(PREFIX).unwrap_or(exif))?;
    // A big-endian header, and a directory of one entry: the tag, with one 16-bit value.
    let start = b"MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01";
    (2..=8).contains(&turn).then(|| [&start[..], &turn.to_be_bytes(), &[0; 6]].concat())
}

fn orientation(tiff: &[u8]) -> Option<u16> {
    let is_big_endian = tiff.starts_with(b"MM");
    let short = |bytes: &[u8]| {
        let bytes = *bytes.first_chunk()?;
        Some(if is_big_endian { u16::from_be_bytes(bytes) } else { u16::from_le_bytes(bytes) })
    };
    let start = *tiff.get(4..)?.first_chunk()?;
    let start = if is_big_endian { u32::from_be_bytes(start) } else { u32::from_le_bytes(start) };
    let directory = tiff.get(start as usize..)?;
    let mut entries = directory.get(2..)?.chunks_exact(ENTRY_BYTES).take(short(directory)?.into());
    short(&entries.find(|entry| short(entry) == Some(ORIENTATION))?[8..])
}
