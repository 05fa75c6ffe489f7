//! The Recurrences view, and the mathematics that it shares with `phiscope analyze`.

mod assumptions;
mod calculator;
mod formulas;
mod nests;
mod panels;
#[path = "../reader/mod.rs"]
mod reader;
mod transcript;
