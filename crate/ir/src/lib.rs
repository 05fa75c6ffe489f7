//! The intermediate representation that every input language lowers to.
