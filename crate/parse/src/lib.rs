//! Source text to IR, with diagnostics.
