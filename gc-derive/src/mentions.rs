//! Questions about which names a piece of syntax contains.

use proc_macro2::{Ident, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{GenericArgument, Generics, Lifetime, PathArguments, PathSegment, Type, TypeParamBound};

/// The type without the parentheses, visible or not, that a macro put around it.
pub fn ungrouped(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => ungrouped(&group.elem),
        Type::Paren(paren) => ungrouped(&paren.elem),
        _ => ty,
    }
}

/// Whether `ty` is just the given name.
pub fn is_named(ty: &Type, name: &Ident) -> bool {
    matches!(ungrouped(ty), Type::Path(ty)
        if ty.qself.is_none() && ty.path.get_ident().is_some_and(|ident| same_name(ident, name)))
}

/// Whether the bound is a path that ends in the given name.
pub fn is_trait(bound: &TypeParamBound, name: &str) -> bool {
    matches!(bound, TypeParamBound::Trait(bound) if bound.path.segments.last().is_some_and(|last| last.ident == name))
}

/// Whether two identifiers are equal, either being raw or not.
pub fn same_name(left: &Ident, right: &Ident) -> bool {
    left.unraw() == right.unraw()
}

/// The last segment of a plain path, such as `Vec<T>` of `std::vec::Vec<T>`.
pub fn last_segment(ty: &Type) -> Option<&PathSegment> {
    match ungrouped(ty) {
        Type::Path(ty) if ty.qself.is_none() => ty.path.segments.last(),
        _ => None,
    }
}

/// The types between a segment's angle brackets.
pub fn type_arguments(segment: &PathSegment) -> Vec<&Type> {
    let PathArguments::AngleBracketed(arguments) = &segment.arguments else {
        return Vec::new();
    };
    let types = arguments.args.iter().filter_map(|argument| match argument {
        GenericArgument::Type(ty) => Some(ty),
        _ => None,
    });
    types.collect()
}

pub fn name(syntax: &impl ToTokens, name: &Ident) -> bool {
    any_token(syntax, &|before, token| {
        !is_punct(before, '\'') && matches!(token, TokenTree::Ident(ident) if same_name(ident, name))
    })
}

pub fn lifetime(syntax: &impl ToTokens, lifetime: &Lifetime) -> bool {
    any_token(syntax, &|before, token| {
        is_punct(before, '\'') && matches!(token, TokenTree::Ident(ident) if same_name(ident, &lifetime.ident))
    })
}

/// Whether `ty` may depend on a lifetime or type parameter. `Self` and macros can hide one.
pub fn parameter(ty: &Type, generics: &Generics) -> bool {
    generics.lifetimes().any(|param| lifetime(ty, &param.lifetime))
        || type_parameter(ty, generics)
        || (can_hold_gc(generics) && self_or_macro(ty))
}

pub fn type_parameter(ty: &Type, generics: &Generics) -> bool {
    generics.type_params().any(|param| name(ty, &param.ident))
}

pub fn self_or_macro(ty: &Type) -> bool {
    any_token(ty, &|_, token| is_punct(Some(token), '!') || matches!(token, TokenTree::Ident(ident) if ident == "Self"))
}

/// Whether `ty` names an associated type, as in `T::Item` or `<U as Trait>::Item`.
pub fn associated_type(ty: &Type, generics: &Generics) -> bool {
    let is_param = |ident: &Ident| generics.type_params().any(|param| same_name(&param.ident, ident));
    any_token(ty, &|before, token| match (before, token) {
        (_, TokenTree::Ident(ident)) => ident == "as",
        (Some(TokenTree::Ident(ident)), _) => is_param(ident) && is_punct(Some(token), ':'),
        _ => false,
    })
}

/// Whether a type with these generics can be anything but `'static`.
pub fn can_hold_gc(generics: &Generics) -> bool {
    generics.lifetimes().next().is_some() || generics.type_params().next().is_some()
}

fn is_punct(token: Option<&TokenTree>, character: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == character)
}

/// Whether any token, with the one before it, passes the test.
fn any_token(syntax: &impl ToTokens, test: &dyn Fn(Option<&TokenTree>, &TokenTree) -> bool) -> bool {
    let mut before = None;
    syntax.to_token_stream().into_iter().any(|token| {
        let found = match &token {
            TokenTree::Group(group) => any_token(&group.stream(), test),
            _ => test(before.as_ref(), &token),
        };
        before = Some(token);
        found
    })
}
