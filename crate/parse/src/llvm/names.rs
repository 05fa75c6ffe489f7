//! The local names of one function. Values and blocks share them.

use phiscope_ir::Value;
use rustc_hash::FxHashMap;

use super::lexer::Token;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Name<'a> {
    Number(u32),
    Text(&'a str),
}

impl<'a> From<&Token<'a>> for Name<'a> {
    #[inline]
    fn from(token: &Token<'a>) -> Name<'a> {
        let append = |number: u32, byte: u8| {
            number.checked_mul(10)?.checked_add(char::from(byte).to_digit(10)?)
        };
        let number = token.text.bytes().try_fold(0, append).filter(|_| !token.quoted);
        number.map_or(Name::Text(token.text), Name::Number)
    }
}

#[derive(Clone, Copy)]
pub enum Local {
    Value(Value),
    /// An index among the blocks that have been read.
    Block(u32),
}

#[derive(Default)]
pub struct Names<'a> {
    numbered: Vec<Option<Local>>,
    texts: FxHashMap<&'a str, Local>,
    /// Numbers so far ahead that they would leave `numbered` mostly empty.
    outliers: FxHashMap<u32, Local>,
    count: usize,
}

impl<'a> Names<'a> {
    pub fn reserve(&mut self, count: usize) {
        self.numbered.resize(count, None);
        self.texts.reserve(count);
    }

    #[inline]
    pub fn get(&self, name: Name) -> Option<Local> {
        match name {
            Name::Text(text) => self.texts.get(text).copied(),
            Name::Number(number) => match self.numbered.get(number as usize) {
                Some(&Some(local)) => Some(local),
                _ => self.outliers.get(&number).copied(),
            },
        }
    }

    pub fn insert(&mut self, name: Name<'a>, local: Local) {
        self.count += 1;
        match name {
            Name::Text(text) => _ = self.texts.insert(text, local),
            Name::Number(number) if number as usize > 2 * self.count + 64 => {
                self.outliers.insert(number, local);
            }
            Name::Number(number) => {
                let index = number as usize;
                if index >= self.numbered.len() {
                    self.numbered.resize(2 * index + 16, None);
                }
                self.numbered[index] = Some(local);
            }
        }
    }
}
