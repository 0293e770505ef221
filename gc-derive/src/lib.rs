//! The macros of the `tenure` garbage collector. Use them through that crate, which documents them.
//!
//! The derive works in three steps: `parse` reads the type and its attributes, `validate` refuses
//! what can be refused from the syntax, and `expand` writes the implementations. Syntax can deceive,
//! so nothing that soundness needs is decided from it: the expansion has rustc prove each guess.

mod advice;
mod bounds;
mod expand;
mod marker;
mod mentions;
mod pack;
mod parse;
#[cfg(feature = "persist")]
mod persist;
mod plan;
mod rebinding;
mod trace_dyn;
mod validate;

use proc_macro::TokenStream;
use syn::{DeriveInput, parse_macro_input};

#[proc_macro_derive(Trace, attributes(trace))]
pub fn derive_trace(input: TokenStream) -> TokenStream {
    let syntax = parse_macro_input!(input as DeriveInput);
    let mut errors = Vec::new();
    let input = parse::input(&syntax, &mut errors);
    validate::input(&input, &mut errors);
    if errors.is_empty() { expand::implementations(&input).into() } else { report(errors) }
}

#[proc_macro_derive(Pack, attributes(trace))]
pub fn derive_pack(input: TokenStream) -> TokenStream {
    let syntax = parse_macro_input!(input as DeriveInput);
    // The derive of `Trace` reports what is wrong with the attributes.
    let input = parse::input(&syntax, &mut Vec::new());
    match pack::validate(&input) {
        Ok(variants) => pack::expand(&input, &variants).into(),
        Err(errors) => report(errors),
    }
}

#[cfg(feature = "persist")]
#[proc_macro_derive(Persist, attributes(persist, trace))]
pub fn derive_persist(input: TokenStream) -> TokenStream {
    let syntax = parse_macro_input!(input as DeriveInput);
    // The derive of `Trace` reports what is wrong with its attributes.
    let input = parse::input(&syntax, &mut Vec::new());
    let mut errors = Vec::new();
    let saved = persist::saved(&input, &mut errors);
    if errors.is_empty() { persist::implementations(&saved).into() } else { report(errors) }
}

fn report(errors: Vec<syn::Error>) -> TokenStream {
    errors.into_iter().map(syn::Error::into_compile_error).collect::<proc_macro2::TokenStream>().into()
}

/// The body of `tenure::trace_dyn!`, which puts its own crate's path and a semicolon first.
#[doc(hidden)]
#[proc_macro]
pub fn trace_dyn(input: TokenStream) -> TokenStream {
    parse_macro_input!(input as trace_dyn::Object).expand().into()
}
