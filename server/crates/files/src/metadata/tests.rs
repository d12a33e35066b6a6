//! Each format with a place hidden wherever one fits, beside the same picture without.

use proptest::{prelude::*, test_runner::RngSeed};

use super::strip;

const PLACE: &[u8] = b"12 Elm St";
/// All that is left of [`exif`]: a quarter turn to the right.
const TURNED: &[u8] = b"MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";

/// In little-endian order: a description, and then the orientation.
fn exif(orientation: u8) -> Vec<u8> {
    let description = b"\x0e\x01\x02\0\x09\0\0\0\x26\0\0\0";
    let turn = [0x12, 1, 3, 0, 1, 0, 0, 0, orientation, 0, 0, 0];
    [&b"II\x2a\0\x08\0\0\0\x02\0"[..], description, &turn, &[0; 4], PLACE].concat()
}

/// A file of all the `blocks`, and one of those that are marked to stay.
fn pair(blocks: &[(bool, Vec<u8>)]) -> [Vec<u8>; 2] {
    [true, false].map(|all| {
        blocks.iter().filter(|(stays, _)| all || *stays).flat_map(|it| it.1.clone()).collect()
    })
}

fn png(exif: (bool, &[u8])) -> [Vec<u8>; 2] {
    let chunk = |name: &[u8], data: &[u8]| {
        let mut sum = flate2::Crc::new();
        sum.update(&[name, data].concat());
        [&(data.len() as u32).to_be_bytes()[..], name, data, &sum.sum().to_be_bytes()].concat()
    };
    pair(&[
        (true, b"\x89PNG\r\n\x1a\n".into()),
        (true, chunk(b"IHDR", b"\0\0\0\x02\0\0\0\x01\x08\x02\0\0\0")),
        (exif.0, chunk(b"eXIf", exif.1)),
        (true, chunk(b"iCCP", b"colours")),
        (false, chunk(b"iTXt", PLACE)),
        (true, chunk(b"IDAT", b"pixels")),
        (false, chunk(b"caBX", PLACE)),
        (true, chunk(b"IEND", b"")),
        (false, chunk(b"IDAT", PLACE)),
    ])
}

fn jpeg(exif: (bool, &[u8])) -> [Vec<u8>; 2] {
    let segment = |marker: u8, data: &[u8]| {
        [&[0xff, marker][..], &(data.len() as u16 + 2).to_be_bytes(), data].concat()
    };
    let scan = [&segment(0xda, b"scan")[..], b"pix\xff\0els\xff\xd0more"].concat();
    pair(&[
        (true, b"\xff\xd8".into()),
        (true, segment(0xe0, b"JFIF\0\x01\x01\0\0\x01\0\x01\0\0")),
        (false, segment(0xe0, &[b"JFXX\0", PLACE].concat())),
        (exif.0, segment(0xe1, &[b"Exif\0\0", exif.1].concat())),
        (false, segment(0xe1, &[b"http://ns.adobe.com/xap/1.0/\0\xff\xd9", PLACE].concat())),
        (true, segment(0xe2, b"ICC_PROFILE\0colours")),
        (false, segment(0xe2, &[b"MPF\0", PLACE].concat())),
        (false, segment(0xed, PLACE)),
        (true, segment(0xc2, b"\x08\0\x01\0\x02\x01\x01\x11\0")),
        (true, scan.clone()),
        (false, segment(0xfe, PLACE)),
        (true, scan),
        (true, b"\xff\xd9".into()),
        (false, [b"\xff\xd8", PLACE].concat()),
    ])
}

fn webp(exif: (bool, &[u8])) -> [Vec<u8>; 2] {
    let chunk = |name: &[u8], data: &[u8]| {
        [name, &(data.len() as u32).to_le_bytes(), data, &b"\0"[..data.len() % 2]].concat()
    };
    let [all, kept] = pair(&[
        (true, chunk(b"VP8L", b"pixel")),
        (exif.0, chunk(b"EXIF", exif.1)),
        (false, chunk(b"XMP ", PLACE)),
    ]);
    [(all, 0x1c), (kept, if exif.0 { 0x18 } else { 0x10 })].map(|(chunks, flags)| {
        let first = chunk(b"VP8X", &[flags, 0, 0, 0, 1, 0, 0, 0, 0, 0]);
        chunk(b"RIFF", &[&b"WEBP"[..], &first, &chunks].concat())
    })
}

fn gif(_: (bool, &[u8])) -> [Vec<u8>; 2] {
    pair(&[
        (true, b"GIF89a\x02\0\x01\0\x80\0\0;;;!!!".into()),
        (true, b"!\xff\x0bNETSCAPE2.0\x03\x01\0\0\0".into()),
        (false, [b"!\xfe\x09", PLACE, b"\0"].concat()),
        (true, b"!\xf9\x04\0\x0a\0\0\0".into()),
        (true, b",\0\0\0\0\x02\0\x01\0\x80;;;!!!\x02\x02;!\0".into()),
        (false, [b"!\xff\x0bXMP DataXMP\x09", PLACE, b"\0"].concat()),
        (true, b";".into()),
        (false, PLACE.into()),
    ])
}

type Format = fn((bool, &[u8])) -> [Vec<u8>; 2];
const FORMATS: [Format; 4] = [png, jpeg, webp, gif];

#[test]
fn only_the_picture_and_its_orientation_are_left() {
    for format in FORMATS {
        let [upright, plain] = format((false, &exif(1)));
        assert_eq!(strip(&upright), Some(plain));
        let ([photo, _], [_, turned]) = (format((true, &exif(6))), format((true, TURNED)));
        assert_eq!(strip(&photo).as_ref(), Some(&turned));
        assert_eq!(strip(&turned), Some(turned));
    }
}

#[test]
fn a_file_that_is_cut_anywhere_gives_nothing_away() {
    for [photo, _] in FORMATS.map(|format| format((true, &exif(6)))) {
        for kept in (0..photo.len()).filter_map(|length| strip(&photo[..length])) {
            assert!(!kept.windows(3).any(|part| part == b"Elm"), "{}", kept.escape_ascii());
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_damaged_file_never_grows_by_more_than_an_orientation(
        format in 0..FORMATS.len(),
        damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..6),
    ) {
        let [mut file, _] = FORMATS[format]((true, &exif(6)));
        for (place, byte) in damage {
            *place.get_mut(&mut file) = byte;
        }
        prop_assert!(strip(&file).unwrap_or_default().len() <= file.len() + TURNED.len());
    }
}
