//! Facts about one function: dominators, loops, evolutions and trip counts.
