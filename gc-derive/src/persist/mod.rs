//! `#[derive(Persist)]`. Its expansion only lists and moves fields, and keeps to the rules of the library's `Fields`.

mod bounds;
mod expand;
mod parse;

pub use expand::implementations;
pub use parse::saved;
