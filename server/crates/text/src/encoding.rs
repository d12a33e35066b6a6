//! Reads the binary encoding of Yjs (lib0), trusting no length or count in it.
//!
//! yrs's own reader wraps numbers that are too large, and reserves memory for any count it is told.

use planroom_protocol::Refusal;

pub struct Reader<'bytes>(pub &'bytes [u8]);

impl<'bytes> Reader<'bytes> {
    pub fn byte(&mut self) -> Result<u8, Refusal> {
        self.0.split_off_first().copied().ok_or_else(malformed)
    }

    pub fn number(&mut self) -> Result<u32, Refusal> {
        let mut number = 0u64;
        for shift in (0..35).step_by(7) {
            let byte = self.byte()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return number.try_into().map_err(|_| malformed());
            }
        }
        Err(malformed())
    }

    pub fn bytes(&mut self) -> Result<&'bytes [u8], Refusal> {
        let length = self.number()? as usize;
        self.0.split_off(..length).ok_or_else(malformed)
    }

    pub fn text(&mut self) -> Result<&'bytes str, Refusal> {
        str::from_utf8(self.bytes()?).map_err(|_| malformed())
    }

    pub fn finish(self) -> Result<(), Refusal> {
        if self.0.is_empty() { Ok(()) } else { Err(malformed()) }
    }
}

pub fn malformed() -> Refusal {
    Refusal::invalid("This is not a well-formed Yjs 13 message.")
}
