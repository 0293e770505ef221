//! `#[derive(Pack)]`. It converts an enum to the library's tree of variants and back, and has no unsafe code.

use crate::expand::{allow_repetition, allowed_lints, locate};
use crate::parse::Input;
use crate::{bounds, rebinding};
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Data, Error, Ident, Lifetime, Type, Variant, parse_quote};

const WHAT_FITS: &str =
    "a variant can hold nothing, a `bool`, a `char`, an integer of up to 32 bits, an `f64`, or a one-word `Gc`";

/// The enum's variants, if each has one field at most.
pub fn validate<'a>(input: &Input<'a>) -> Result<Vec<&'a Variant>, Vec<Error>> {
    let name = &input.syntax.ident;
    let variants = match &input.syntax.data {
        Data::Enum(data) if !data.variants.is_empty() => Vec::from_iter(&data.variants),
        _ => {
            return Err(vec![Error::new_spanned(
                name,
                format!("only an enum with variants can be packed: {WHAT_FITS}"),
            )]);
        }
    };
    let message = format!("a packed variant has one field at most, so put these in an object: {WHAT_FITS}");
    let too_wide = variants.iter().filter(|variant| variant.fields.len() > 1);
    let errors = Vec::from_iter(too_wide.map(|variant| Error::new_spanned(&variant.fields, &message)));
    if errors.is_empty() { Ok(variants) } else { Err(errors) }
}

pub fn expand(input: &Input, variants: &[&Variant]) -> TokenStream {
    let (name, tenure) = (&input.syntax.ident, &input.crate_path);
    let mut generics = input.syntax.generics.clone();
    let (_, arguments, declared) = input.syntax.generics.split_for_impl();
    if generics.type_params().next().is_some() {
        let bound = parse_quote!(#name #arguments: ::core::marker::Copy + #tenure::Trace);
        generics.make_where_clause().predicates.push(bound);
    }
    let (params, _, where_clause) = generics.split_for_impl();

    let (fit, tree, repack) = (fit_check(input, variants), tree_type(input, variants), repack_impl(input));
    let (enums, leaves): (Vec<_>, Vec<_>) = (0..variants.len()).map(|index| patterns(input, variants, index)).unzip();
    let (limits, repetition, allowed) = (limits(input, variants), allow_repetition(), allowed_lints(input));
    quote! {
        #repetition
        #(#[allow(#allowed)])*
        const _: () = {
            #fit

            #[automatically_derived]
            impl #params #tenure::macro_support::HasVariants for #name #arguments #declared {
                type Variants = #tree;
            }

            #[automatically_derived]
            unsafe impl #params #tenure::Pack for #name #arguments #where_clause {
                #[inline(always)]
                fn __into_variants(self) -> Self::Variants {
                    match self { #(#enums => #leaves,)* }
                }

                #[inline(always)]
                fn __from_variants(__variants: Self::Variants) -> Self {
                    match __variants { #(#leaves => #enums,)* }
                }
            }

            #repack
            #limits
        };
    }
}

/// Comes first, so that the first error for a payload that does not fit is at its variant.
fn fit_check(input: &Input, variants: &[&Variant]) -> TokenStream {
    let name = &input.syntax.ident;
    let (params, arguments, declared) = input.syntax.generics.split_for_impl();
    let mut name_owner = Erase { lifetimes: Vec::new(), owner: parse_quote!(#name #arguments) };
    let checks = variants.iter().filter_map(|variant| payload(variant)).map(|ty| {
        let ((span, tenure), mut ty) = (locate(input, ty), ty.clone());
        name_owner.visit_type_mut(&mut ty);
        quote_spanned!(span=> _: #tenure::macro_support::CheckedPayload<#ty>)
    });
    quote! {
        #[allow(dead_code, clippy::too_many_arguments)]
        fn __fit #params (_: &#name #arguments, #(#checks),*) #declared {}
    }
}

/// Holds wherever the enum's `Rebind` does.
fn repack_impl(input: &Input) -> TokenStream {
    let (name, tenure, new) = (&input.syntax.ident, &input.crate_path, rebinding::new_lifetime());
    let bounds::Bounds { rebind, output, .. } = bounds::infer(input);
    let arguments = input.syntax.generics.split_for_impl().1;
    let (params, _, where_clause) = rebind.split_for_impl();
    quote! {
        #[automatically_derived]
        impl #params #tenure::macro_support::Repack<#new> for #name #arguments #where_clause {
            type New = #output;
            type Proof = ();
        }
    }
}

fn payload(variant: &Variant) -> Option<&Type> {
    variant.fields.iter().next().map(|field| &field.ty)
}

fn tree_type(input: &Input, variants: &[&Variant]) -> TokenStream {
    let tenure = &input.crate_path;
    match variants {
        [variant] => match payload(variant) {
            Some(ty) => {
                let (span, tenure) = locate(input, ty);
                quote_spanned!(span=> #tenure::macro_support::Only<#ty>)
            }
            None => quote!(#tenure::macro_support::Only<()>),
        },
        _ => {
            let (first, second) = variants.split_at(variants.len() / 2);
            let (first, second) = (tree_type(input, first), tree_type(input, second));
            quote!(#tenure::macro_support::Choice<#first, #second>)
        }
    }
}

/// The variant at `index`, and its leaf of the tree. Each is both a pattern and an expression.
fn patterns(input: &Input, variants: &[&Variant], index: usize) -> (TokenStream, TokenStream) {
    let (name, binding) = (&variants[index].ident, Ident::new("__payload", Span::mixed_site()));
    let (fields, payload) = match variants[index].fields.members().next() {
        Some(member) => (quote!(#member: #binding), quote!(#binding)),
        None => (quote!(), quote!(())),
    };
    (quote!(Self::#name { #fields }), leaf(input, variants.len(), index, &payload))
}

fn leaf(input: &Input, len: usize, index: usize, payload: &TokenStream) -> TokenStream {
    let tenure = &input.crate_path;
    let (half, library) = (len / 2, quote!(#tenure::macro_support));
    if len == 1 {
        quote!(#library::Only(#payload))
    } else if index < half {
        let inner = leaf(input, half, index, payload);
        quote!(#library::Choice::First(#inner))
    } else {
        let inner = leaf(input, len - half, index - half, payload);
        quote!(#library::Choice::Second(#inner))
    }
}

/// Reports the first variant that is one too many. A constant cannot name parameters, so an enum that has any but
/// lifetimes gets the same message from `Packed::new`.
fn limits(input: &Input, variants: &[&Variant]) -> TokenStream {
    let (name, tenure, generics) = (&input.syntax.ident, &input.crate_path, &input.syntax.generics);
    if generics.lifetimes().count() < generics.params.len() {
        return TokenStream::new();
    }
    let lifetimes = generics.lifetimes().map(|_| quote!('static));
    let mut erase = Erase {
        lifetimes: generics.lifetimes().map(|param| &param.lifetime).collect(),
        owner: parse_quote!(#name<#(#lifetimes),*>),
    };
    let steps = variants.iter().filter_map(|variant| {
        let (span, library) = locate(input, payload(variant)?);
        let mut ty = payload(variant)?.clone();
        erase.visit_type_mut(&mut ty);
        let kind = quote_spanned!(span=> <#ty as #library::macro_support::Payload>::KIND);
        let report = quote_spanned!(Span::call_site().located_at(variant.span())=> ::core::panic!("{}", __why));
        Some(quote! {
            let __counts = __counts.and(#kind);
            if let ::core::option::Option::Some(__why) = __counts.excess() { #report }
        })
    });
    quote! {
        let __counts = #tenure::macro_support::Counts::NONE;
        #(#steps)*
    }
}

/// Names a field's type outside its enum.
struct Erase<'a> {
    lifetimes: Vec<&'a Lifetime>,
    /// What `Self` stands for.
    owner: Type,
}

impl VisitMut for Erase<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        if matches!(ty, Type::Path(ty) if ty.path.is_ident("Self")) {
            *ty = self.owner.clone();
        }
        visit_mut::visit_type_mut(self, ty);
    }

    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if self.lifetimes.contains(&&*lifetime) {
            *lifetime = Lifetime::new("'static", lifetime.span());
        }
    }
}
