//! Ordinary, safe macros that make a type differ from what the derive saw.

#![forbid(unsafe_code)]

use proc_macro::{TokenStream, TokenTree};
use std::sync::Mutex;

/// Turns the type `Later` into a `Gc`.
#[proc_macro_attribute]
pub fn retype(_: TokenStream, item: TokenStream) -> TokenStream {
    item.to_string().replace("Later", "Gc<'gc, String>").parse().unwrap()
}

/// Adds a named field that holds a `Gc`.
#[proc_macro_attribute]
pub fn add_field(_: TokenStream, item: TokenStream) -> TokenStream {
    item.to_string().replacen('{', "{ added: Gc<'gc, String>,", 1).parse().unwrap()
}

/// Adds a variant that holds a `Gc`.
#[proc_macro_attribute]
pub fn add_variant(_: TokenStream, item: TokenStream) -> TokenStream {
    item.to_string().replacen('{', "{ Added(Gc<'gc, String>),", 1).parse().unwrap()
}

/// Puts its arguments in the place of the item.
#[proc_macro_attribute]
pub fn replace(replacement: TokenStream, _: TokenStream) -> TokenStream {
    replacement
}

/// `fickle!(2 { Odd } { Usual })` is `Odd` the second time that a call with this text is expanded, and else `Usual`.
#[proc_macro]
pub fn fickle(call: TokenStream) -> TokenStream {
    static CALLS: Mutex<Vec<String>> = Mutex::new(Vec::new());

    let text = call.to_string().replace(char::is_whitespace, "");
    let mut calls = CALLS.lock().unwrap();
    let turn = 1 + calls.iter().filter(|&earlier| *earlier == text).count();
    calls.push(text);
    match &Vec::from_iter(call)[..] {
        [odd_turn, TokenTree::Group(odd), TokenTree::Group(usual)] => {
            if odd_turn.to_string() == turn.to_string() {
                odd.stream()
            } else {
                usual.stream()
            }
        }
        _ => panic!("expected a number and two groups"),
    }
}
