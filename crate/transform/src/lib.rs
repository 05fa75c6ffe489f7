//! Rewrites of a function, and the printers that write them back as text.
