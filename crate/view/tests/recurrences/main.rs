//! The Recurrences view, and the mathematics that it shares with `phiscope analyze`.

mod calculator;
mod formulas;
mod nests;
#[allow(dead_code)]
mod transcript;
