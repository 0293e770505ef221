//! The host's side of the book's module.

use crate::library::Library;
use native_module::lending::{AppendWords, Host, Word};
use std::iter;
use tenure::{Gc, GcCell, Mutator};
use tenure_tests::{exact_heap, in_child};

// ANCHOR: host
struct Lent<'gc>(&'gc Mutator);

impl<'gc> Host<'gc> for Lent<'gc> {
    fn new_word(&self, text: &str) -> Gc<'gc, Word<'gc>> {
        self.0.alloc(Word { text: self.0.alloc_str(text), next: GcCell::new(None) })
    }
}
// ANCHOR_END: host

#[test]
fn a_module_builds_a_list_through_what_its_host_lends() {
    let run = in_child("", || {
        let library = Library::load();
        // SAFETY: that is the static's type.
        let append_words = *unsafe { library.get::<AppendWords>(c"APPEND_WORDS") };
        // Many blocks' worth, so that allocation takes its slow path too.
        let sentence = (0..5000).map(|number| number.to_string()).collect::<Vec<_>>().join(" ");
        for options in ["", "verify"] {
            exact_heap(options).enter(|mc| {
                let first = mc.root(Lent(mc).new_word("first"));
                mc.collect();
                // ANCHOR: call
                append_words(&Lent(mc), first.get(mc), &sentence);
                mc.safepoint();
                // ANCHOR_END: call
                mc.collect_minor();
                mc.compact();
                let words = iter::successors(first.get(mc).next.get(), |word| word.next.get());
                assert!(words.map(|word| word.text.to_string()).eq(sentence.split(' ')));
            });
        }
    });
    run.assert_success();
}
