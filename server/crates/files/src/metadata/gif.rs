//! GIF: a header and a palette, then frames and extensions, each with its data in short pieces.

use super::take;

const FRAME: u8 = 0x2c;
const EXTENSION: u8 = 0x21;
const END: u8 = 0x3b;
/// A frame's delay and transparency, two ways to say how often it loops, and a colour profile.
const KEPT: [&[u8]; 4] =
    [b"\xf9", b"\xff\x0bNETSCAPE2.0", b"\xff\x0bANIMEXTS1.0", b"\xff\x0bICCRGBG1012"];

pub fn copy(mut rest: &[u8], kept: &mut Vec<u8>) {
    let header = 13 + palette_bytes(rest.get(10));
    kept.extend(take(&mut rest, header));
    while let Some(&kind) = rest.first() {
        let (head, is_kept) = match kind {
            FRAME => (11 + palette_bytes(rest.get(9)), true),
            EXTENSION => (2, KEPT.iter().any(|start| rest[1..].starts_with(start))),
            END => return kept.push(END),
            // Some encoders leave a stray byte between blocks.
            _ => {
                take(&mut rest, 1);
                continue;
            }
        };
        let mut length = head;
        while let Some(&piece @ 1..) = rest.get(length) {
            length += 1 + usize::from(piece);
        }
        let block = take(&mut rest, length + 1);
        if is_kept {
            kept.extend(block);
        }
    }
}

fn palette_bytes(flags: Option<&u8>) -> usize {
    flags.filter(|&flags| flags & 0x80 != 0).map_or(0, |flags| 6 << (flags & 7))
}
