//! Damages a text as a slip of the hand would.

use proptest::sample::Index;

const ODD: [&str; 6] = ["é", "\"", "\r", "\u{a0}", "/*", "99999999999"];

/// Deletes, repeats or replaces a character, a word or a line.
pub fn mutate(source: &str, donor: &str, (kind, place, gift): (u8, Index, Index)) -> String {
    let ends_piece = |c| [true, " \n,()".contains(c), c == '\n'][usize::from(kind % 3)];
    let split = |text| str::split_inclusive(text, ends_piece).collect::<Vec<_>>();
    let (mut pieces, gifts) = (split(source), split(donor));
    if !pieces.is_empty() {
        let place = place.index(pieces.len());
        match kind / 3 {
            0 => _ = pieces.remove(place),
            1 => pieces.insert(place, pieces[gift.index(pieces.len())]),
            2 => pieces[place] = pieces[gift.index(pieces.len())],
            3 => pieces[place] = gifts[gift.index(gifts.len())],
            _ => pieces.insert(place, ODD[gift.index(ODD.len())]),
        }
    }
    pieces.concat()
}
