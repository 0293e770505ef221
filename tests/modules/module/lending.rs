//! The book's way to write a module: the host lends it what needs a mutator.

use tenure::{Gc, GcCell, Trace};

// ANCHOR: interface
#[derive(Trace)]
pub struct Word<'gc> {
    pub text: Gc<'gc, str>,
    pub next: GcCell<Option<Gc<'gc, Word<'gc>>>>,
}

/// What a module may ask of its host.
pub trait Host<'gc> {
    fn new_word(&self, text: &str) -> Gc<'gc, Word<'gc>>;
}

pub type AppendWords = for<'gc> fn(&dyn Host<'gc>, Gc<'gc, Word<'gc>>, &str);
// ANCHOR_END: interface

// ANCHOR: module
#[unsafe(no_mangle)]
pub static APPEND_WORDS: AppendWords = |host, mut last, sentence| {
    for text in sentence.split(' ') {
        let word = host.new_word(text);
        last.next.set(Some(word));
        last = word;
    }
};
// ANCHOR_END: module
