//! What the reader sees: rows, sentences, panels and reports.
