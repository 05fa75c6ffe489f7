//! Reads the program's input: `scanf`, without widths or sets of characters.

use phiscope_ir::Type;

use crate::{Datum, Machine, Reason};

impl Machine<'_> {
    pub(crate) fn take_byte(&mut self) -> Option<u8> {
        self.lookahead.take().or_else(|| self.input.next())
    }

    fn take_if(&mut self, is_wanted: impl FnOnce(u8) -> bool) -> Option<u8> {
        self.lookahead = self.take_byte();
        self.lookahead.take_if(|byte| is_wanted(*byte))
    }

    /// Skips white space, and takes the bytes that `goes_on` with those before them.
    fn take_word(&mut self, goes_on: impl Fn(&[u8], u8) -> bool) -> Vec<u8> {
        while self.take_if(|byte| byte.is_ascii_whitespace()).is_some() {}
        let mut word = Vec::new();
        while word.len() < self.options.memory
            && let Some(byte) = self.take_if(|byte| goes_on(&word, byte))
        {
            word.push(byte);
        }
        word
    }

    pub(crate) fn read_integer(&mut self) -> Option<i128> {
        let word = self.take_word(|word, byte| {
            byte.is_ascii_digit() || word.is_empty() && b"+-".contains(&byte)
        });
        str::from_utf8(&word).ok()?.parse().ok()
    }

    fn read_float(&mut self) -> Option<f64> {
        let word = self.take_word(|_, byte| b"0123456789+-.eE".contains(&byte));
        str::from_utf8(&word).ok()?.parse().ok()
    }

    /// How many items it has stored, or -1 if the input ended before the first.
    pub(crate) fn scanf(&mut self, mut format: &[u8], targets: &[Datum]) -> Result<i32, Reason> {
        let mut count = 0;
        while let Some(&byte) = format.split_off_first() {
            let is_read = match byte {
                b'%' => {
                    let length = format.iter().take_while(|byte| b"hlz".contains(byte)).count();
                    let conversion = format.split_off(..=length).ok_or(Reason::Unsupported)?;
                    let target = targets.get(count).ok_or(Reason::WrongArguments)?.address()?;
                    let is_read = self.scan(conversion, target)?;
                    count += usize::from(is_read);
                    is_read
                }
                _ if byte.is_ascii_whitespace() => self.take_word(|_, _| false).is_empty(),
                _ => self.take_if(|next| next == byte).is_some(),
            };
            if !is_read {
                return Ok(if count == 0 && self.lookahead.is_none() { -1 } else { count as i32 });
            }
        }
        Ok(count as i32)
    }

    fn scan(&mut self, conversion: &[u8], target: u64) -> Result<bool, Reason> {
        let (datum, ty) = match conversion {
            [length @ .., b'd' | b'i' | b'u'] => {
                let bits = if length.starts_with(b"h") {
                    32 >> length.len().min(2)
                } else {
                    32 << length.len().min(1)
                };
                (self.read_integer().map(|number| Datum::Int(number as u128)), Type::Int(bits))
            }
            [b'f' | b'e' | b'g'] => (self.read_float().map(Datum::Float), Type::Float),
            [b'l', b'f' | b'e' | b'g'] => (self.read_float().map(Datum::Float), Type::Double),
            b"c" => (self.take_byte().map(|byte| Datum::Int(byte.into())), Type::Int(8)),
            b"s" => {
                let word = self.take_word(|_, byte| !byte.is_ascii_whitespace());
                return Ok(!word.is_empty()
                    && self
                        .memory
                        .store_bytes(target, &[&word[..], &[0]].concat())
                        .map(|()| true)?);
            }
            _ => return Err(Reason::Unsupported),
        };
        datum.map_or(Ok(false), |datum| self.memory.store(target, datum, ty).map(|()| true))
    }
}
