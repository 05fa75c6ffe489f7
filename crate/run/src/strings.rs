//! The functions of `string.h` and `ctype.h`, and others on text in memory.

use crate::format::printf;
use crate::memory::{Kind, Memory};
use crate::{Datum, Reason};

/// The result, or `None` if `name` is not one of these.
pub fn call(name: &str, arguments: &[Datum], memory: &mut Memory) -> Result<Option<u128>, Reason> {
    if let &[Datum::Int(code)] = arguments
        && let Some(result) = classify(name, code)
    {
        return Ok(Some(result));
    }
    let prefix = |memory: &Memory, text: Datum, limit: u64| {
        memory.string(text.address()?, limit.try_into().unwrap_or(usize::MAX))
    };
    let string = |memory: &Memory, text| prefix(memory, text, u64::MAX);
    let put = |memory: &mut Memory, to: u64, mut text: Vec<u8>| {
        text.push(0);
        memory.store_bytes(to, &text).map(|()| u128::from(to))
    };
    let result = match (name, arguments) {
        ("strlen", &[text]) => string(memory, text)?.len() as u128,
        ("strcmp", &[a, b]) => string(memory, a)?.cmp(&string(memory, b)?) as i8 as u128,
        ("strncmp", &[a, b, count]) => {
            prefix(memory, a, count.address()?)?.cmp(&prefix(memory, b, count.address()?)?) as i8
                as u128
        }
        ("strcpy", &[to, from]) => put(memory, to.address()?, string(memory, from)?)?,
        ("strncpy", &[to, from, count]) => {
            let text = prefix(memory, from, count.address()?)?;
            memory.fill(to.address()?, 0, count.address()?)?;
            memory.store_bytes(to.address()?, &text).and(to.int())?
        }
        ("strcat", &[to, from]) => {
            put(memory, to.address()?, [string(memory, to)?, string(memory, from)?].concat())?
        }
        ("strdup", &[from]) => {
            let text = string(memory, from)?;
            let copy = memory.allocate(text.len() as u128 + 1, Kind::Heap)?;
            put(memory, copy, text)?
        }
        ("strchr", &[text, Datum::Int(wanted)]) => {
            let place =
                string(memory, text)?.into_iter().chain([0]).position(|byte| byte == wanted as u8);
            place.map_or(Ok(0), |place| Ok(text.int()? + place as u128))?
        }
        ("sprintf", &[to, format, ref rest @ ..]) => {
            let mut text = Vec::new();
            printf(&string(memory, format)?, rest, memory, &mut text)?;
            let length = text.len() as u128;
            put(memory, to.address()?, text).and(Ok(length))?
        }
        ("snprintf", &[to, size, format, ref rest @ ..]) => {
            let mut text = Vec::new();
            printf(&string(memory, format)?, rest, memory, &mut text)?;
            let length = text.len() as u128;
            if let Some(room) = size.int()?.checked_sub(1) {
                text.truncate(room.min(length) as usize);
                put(memory, to.address()?, text)?;
            }
            length
        }
        ("strstr", &[text, wanted]) => {
            let (within, wanted) = (string(memory, text)?, string(memory, wanted)?);
            let place = (0..=within.len()).find(|&at| within[at..].starts_with(&wanted));
            place.map_or(Ok(0), |place| Ok(text.int()? + place as u128))?
        }
        ("atoi" | "atol", &[text]) => {
            let text =
                String::from_utf8_lossy(string(memory, text)?.trim_ascii_start()).into_owned();
            let end = text.bytes().skip(1).take_while(u8::is_ascii_digit).count() + 1;
            text.get(..end).and_then(|digits| digits.parse::<i64>().ok()).unwrap_or(0) as u128
        }
        _ => return Ok(None),
    };
    Ok(Some(result))
}

fn classify(name: &str, code: u128) -> Option<u128> {
    let byte = u8::try_from(code).unwrap_or(0);
    Some(match name {
        "toupper" => code - u128::from(byte - byte.to_ascii_uppercase()),
        "tolower" => code + u128::from(byte.to_ascii_lowercase() - byte),
        "isdigit" => byte.is_ascii_digit().into(),
        "isalpha" => byte.is_ascii_alphabetic().into(),
        "isalnum" => byte.is_ascii_alphanumeric().into(),
        "isspace" => matches!(byte, b' ' | b'\t'..=b'\r').into(),
        "isupper" => byte.is_ascii_uppercase().into(),
        "islower" => byte.is_ascii_lowercase().into(),
        _ => return None,
    })
}
