//! Writes the implementations of `Trace` and `Rebind`, and the checks that make them sound.
//!
//! Whatever is written here must keep to "Why the macros need not trust their input", in the
//! library's `derive_support`.

use crate::bounds::{self, Bounds};
use crate::parse::{Field, Input, Variant};
use crate::plan::Plan;
use crate::{advice, mentions, rebinding};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Data, Generics, Type};

pub fn implementations(input: &Input) -> TokenStream {
    let bounds = bounds::infer(input);
    let trace = trace_impl(input, &bounds.trace);
    let rebind = rebind_impl(input, &bounds);
    let can_hold_gc = mentions::can_hold_gc(&input.syntax.generics);
    // Unlike `::core`, this is a name that no item of the user's crate can take over.
    let core = can_hold_gc.then(|| quote! { extern crate core as __core; });
    let drop_ban = can_hold_gc.then(|| drop_ban(input));
    let (repetition, allowed) = (allow_repetition(), allowed_lints(input));
    quote! {
        #repetition
        #(#[allow(#allowed)])*
        const _: () = {
            #core
            #trace
            #rebind
            #drop_ban
        };
    }
}

/// Allows the lints that come only from repeating the user's names and bounds.
pub fn allow_repetition() -> TokenStream {
    quote!(#[allow(deprecated, clippy::trait_duplication_in_bounds, clippy::type_repetition_in_bounds)])
}

/// The type that has the library's checks. An implementation that uses it also names it in a
/// signature, and calls it only in angle brackets.
pub fn support(tenure: &impl ToTokens, span: Span) -> TokenStream {
    quote_spanned!(span=> #tenure::macro_support::Support)
}

/// The lints that the user allows on the type, whose parameters would raise them again.
pub fn allowed_lints<'a>(input: &'a Input) -> impl Iterator<Item = &'a TokenStream> {
    let attributes = input.syntax.attrs.iter();
    let lists = attributes.filter_map(|attribute| attribute.meta.require_list().ok());
    lists.filter(|list| list.path.is_ident("allow") || list.path.is_ident("expect")).map(|list| &list.tokens)
}

fn trace_impl(input: &Input, generics: &Generics) -> TokenStream {
    let (name, tenure) = (&input.syntax.ident, &input.crate_path);
    let (params, arguments, where_clause) = generics.split_for_impl();
    let pointers = pointer_map(input, generics);
    let (advice, support) = (advice(input), support(tenure, Span::call_site()));
    let trace_arms = input.variants.iter().map(|variant| {
        let pattern = pattern(quote!(Self), variant, quote!(ref mut), "field");
        let visits = bindings(variant, "field").map(|(field, binding)| visit(input, variant, field, &binding));
        quote!(#pattern => { #(#visits)* })
    });
    let measure_arms = input.variants.iter().map(|variant| {
        let pattern = pattern(quote!(Self), variant, quote!(ref), "field");
        let terms = bindings(variant, "field").map(|(field, binding)| measure(input, field, &binding));
        quote!(#pattern => 0usize #(.saturating_add(#terms))*,)
    });
    let markers = marker_advice(input);
    let no_drop = mentions::can_hold_gc(generics).then(|| quote!(<#support>::has_no_drop::<Self>();));
    quote! {
        #[automatically_derived]
        unsafe impl #params #tenure::Trace for #name #arguments #where_clause {
            const POINTERS: #tenure::PointerMap = { #advice #pointers };

            #[inline]
            fn trace(&mut self, __tracer: &mut #tenure::Tracer) {
                #advice
                match *self { #(#trace_arms)* }
            }

            #[inline]
            fn owned_bytes(&self) -> #tenure::macro_support::Bytes {
                <#support>::total_bytes::<Self>(self)
            }

            #[inline]
            fn __measure<'__meter>(
                &'__meter self,
                __meter: &mut #tenure::macro_support::Meter<'__meter>,
            ) -> #tenure::macro_support::Bytes {
                #advice
                match *self { #(#measure_arms)* }
            }

            #[inline]
            fn __check_support(_: #support) where #(#markers,)* {
                #no_drop
            }
        }
    }
}

/// A field that names no parameter is `'static`, which `visit` has rustc confirm, and so holds no
/// `Gc`. Leaving it out gives a bitmap to a struct with a `Vec<u8>`, whose own map cannot be empty.
fn can_hold_gc(input: &Input, field: &Field) -> bool {
    !field.skipped && mentions::parameter(field.ty, &input.syntax.generics)
}

/// A closure whose result type is the field's plan, unless the field simply has to be `Trace`.
fn plan(input: &Input, field: &Field) -> Option<TokenStream> {
    let ty = field.ty;
    let (span, tenure) = locate(input, ty);
    let library = quote_spanned!(span=> #tenure::macro_support);
    let planned = |plan: Plan, otherwise: TokenStream| {
        let plan = (!plan.is_whole()).then(|| plan.to_type(&tenure, span))?;
        Some(quote_spanned!(span=> #library::IfFits<#ty, #plan, #library::#otherwise>))
    };
    let choice = if can_hold_gc(input, field) {
        planned(Plan::of(ty, input), quote_spanned!(span=> Namesake))?
    } else {
        let otherwise = planned(Plan::of_static(ty, input), quote_spanned!(span=> Opaque));
        let otherwise = otherwise.unwrap_or_else(|| quote_spanned!(span=> #library::Unplanned));
        quote_spanned!(span=> #library::IfTrace<#ty, #otherwise>)
    };
    // At the field's span, the call would get a label of its own in the middle of the type.
    let method = quote!(__plan);
    Some(quote_spanned!(span=> |__choice: #choice| __choice.#method::<#ty>()))
}

/// What `Trace` is called on for a field that can hold a `Gc`: its binding, or the view of that.
fn traced(input: &Input, field: &Field, binding: &Ident) -> TokenStream {
    let (span, tenure) = locate(input, field.ty);
    let support = support(&tenure, span);
    match plan(input, field) {
        Some(plan) => quote_spanned!(span=> <#support>::view_mut(#binding, #plan)),
        None => quote!(#binding),
    }
}

fn visit(input: &Input, variant: &Variant, field: &Field, binding: &Ident) -> TokenStream {
    let ty = field.ty;
    let (span, tenure) = locate(input, ty);
    let support = support(&tenure, span);
    if can_hold_gc(input, field) {
        let (name, traced) = (field_name(input, variant, field), traced(input, field, binding));
        quote_spanned! {span=>
            <#support>::field_is::<#ty, _>(#binding);
            <#support>::trace_field(#traced, #name, __tracer);
        }
    } else {
        quote_spanned!(span=> <#support>::field_is_static::<#ty, _>(#binding);)
    }
}

fn measure(input: &Input, field: &Field, binding: &Ident) -> TokenStream {
    let ty = field.ty;
    let (span, tenure) = locate(input, ty);
    let support = support(&tenure, span);
    if let Some(function) = &field.owned_bytes {
        quote_spanned!(span=> <#support>::stated_bytes::<#ty, _>(#binding, #function))
    } else if field.skipped {
        quote_spanned!(span=> <#support>::skipped_bytes(#binding, __meter))
    } else if let Some(plan) = plan(input, field) {
        quote_spanned!(span=> <#support>::measure_view(<#support>::view_ref(#binding, #plan), __meter))
    } else {
        quote_spanned!(span=> <#ty as #tenure::Trace>::__measure_field(#binding, __meter))
    }
}

/// What the profiler calls a field: `Vm.globals`, or `Value::Pair.0`.
fn field_name(input: &Input, variant: &Variant, field: &Field) -> String {
    let (name, suffix, member) = (&input.syntax.ident, &variant.suffix, &field.member);
    quote!(#name #suffix . #member).to_string().replace(' ', "").replace("r#", "")
}

fn pointer_map(input: &Input, generics: &Generics) -> TokenStream {
    let tenure = &input.crate_path;
    let support = support(tenure, Span::call_site());
    let is_struct = matches!(input.syntax.data, Data::Struct(_));
    let fields = input.variants.iter().flat_map(|variant| variant.fields.iter().map(move |field| (variant, field)));
    let steps = fields.filter(|(_, field)| can_hold_gc(input, field)).map(|(variant, field)| {
        let Field { member, ty, .. } = field;
        let map = field_pointers(input, variant, field);
        if is_struct && !looks_unsized(ty, generics) {
            let offset = quote!(__core::mem::offset_of!(Self, #member));
            quote!(<#support>::with_field(__map, #offset, #map))
        } else {
            quote!(<#support>::with_traced(__map, #map))
        }
    });
    quote!({
        let __map = <#tenure::PointerMap>::NONE;
        #(let __map = #steps;)*
        __map
    })
}

/// The map of the field's type, which a closure that is never called shows to be its real type.
fn field_pointers(input: &Input, Variant { suffix, .. }: &Variant, field: &Field) -> TokenStream {
    let Field { member, ty, .. } = field;
    let (span, tenure) = locate(input, ty);
    let (support, binding) = (support(&tenure, span), Ident::new("__field", span));
    let traced = traced(input, field, &binding);
    let pick = quote_spanned! {span=>
        |__this: &mut Self| {
            let Self #suffix { #member: ref mut #binding, .. } = *__this else { <#support>::other_variant() };
            #traced
        }
    };
    if Plan::of(ty, input).is_whole() {
        quote_spanned!(span=> <#support>::field_pointers(<#ty as #tenure::Trace>::__POINTERS_OF, #pick))
    } else {
        quote_spanned!(span=> <#support>::view_pointers(#pick))
    }
}

/// An unsized field has no constant offset. A wrong yes only costs the bitmap.
fn looks_unsized(ty: &Type, generics: &Generics) -> bool {
    if let Some(segment) = mentions::last_segment(ty) {
        let is_pointer = ["Gc", "Option"].iter().any(|name| segment.ident == name);
        let mut params = generics.type_params().map(|param| &param.ident);
        let mut arguments = mentions::type_arguments(segment).into_iter();
        params.any(|param| mentions::is_named(ty, param) && rebinding::is_maybe_unsized(generics, param))
            || (!is_pointer && arguments.any(|argument| looks_unsized(argument, generics)))
    } else {
        matches!(mentions::ungrouped(ty), Type::Slice(_) | Type::TraitObject(_))
    }
}

/// Goes into every body that uses the fields: rustc prints the error once, and it keeps back the
/// lifetime errors that would say the same less clearly.
fn advice(input: &Input) -> TokenStream {
    let Some(gc) = input.syntax.generics.lifetimes().next() else {
        return TokenStream::new();
    };
    let probes = advice::suspects(input, &gc.lifetime).into_iter().map(|suspect| {
        let (span, tenure) = locate(input, suspect.part);
        let probe = suspect.probe(input.syntax, &gc.lifetime, &tenure, span);
        // A probe that is an imitation could diverge, and rustc checks no lifetimes in what it cannot reach.
        quote_spanned!(span=> if false { #probe })
    });
    probes.collect()
}

/// Predicates that always hold, but name a type that exists only if a marker borrows nothing.
fn marker_advice(input: &Input) -> Vec<TokenStream> {
    let lifetimes = input.syntax.generics.lifetimes();
    let markers = lifetimes.flat_map(|gc| advice::borrowing_markers(input, &gc.lifetime));
    let predicates = markers.map(|(part, plan)| {
        let (span, tenure) = locate(input, part);
        let plan = plan.to_type(&tenure, span);
        quote_spanned!(span=> #tenure::macro_support::Marked<#part, #plan>: __core::marker::Sized)
    });
    predicates.collect()
}

fn rebind_impl(input: &Input, bounds: &Bounds) -> TokenStream {
    let (name, tenure, output) = (&input.syntax.ident, &input.crate_path, &bounds.output);
    let (params, _, where_clause) = bounds.rebind.split_for_impl();
    let arguments = input.syntax.generics.split_for_impl().1;
    let (new, advice) = (rebinding::new_lifetime(), advice(input));
    let arms = input.variants.iter().map(|variant| {
        let old_pattern = pattern(quote!(Self), variant, quote!(ref mut), "before");
        let new_pattern = pattern(quote!(#name), variant, quote!(ref mut), "after");
        let pairs = bindings(variant, "before").zip(bindings(variant, "after"));
        let checks = pairs.map(|((field, old_field), (_, new_field))| {
            let ty = field.ty;
            let (span, tenure) = locate(input, ty);
            let support = support(&tenure, span);
            let new = syn::Lifetime::new(&new.to_string(), span);
            if field.skipped {
                quote_spanned! {span=>
                    <#support>::field_is_static::<#ty, _>(#old_field);
                    <#support>::field_is_static::<_, _>(#new_field);
                }
            } else if let Some(plan) = plan(input, field) {
                quote_spanned!(span=> <#support>::view_rebinds::<#new, '_, _, _, _, _>(#old_field, #new_field, #plan);)
            } else {
                quote_spanned!(span=> <#support>::field_rebinds::<#new, '_, _, _>(#old_field, #new_field);)
            }
        });
        quote!(#old_pattern => if let #new_pattern = *__after { #(#checks)* })
    });
    let support = support(tenure, Span::call_site());
    quote! {
        #[automatically_derived]
        unsafe impl #params #tenure::Rebind<#new> for #name #arguments #where_clause {
            type Output = #output;

            #[inline]
            fn __check_fields(_: #support, __before: &mut Self, __after: &mut #output) {
                #advice
                match *__before { #(#arms)* }
            }
        }
    }
}

/// Conflicts with the library's implementation if the type has `Drop`. That of `Trace` demands it.
fn drop_ban(input: &Input) -> TokenStream {
    let (name, tenure) = (&input.syntax.ident, &input.crate_path);
    let (params, arguments, where_clause) = input.syntax.generics.split_for_impl();
    quote! {
        #[automatically_derived]
        impl #params #tenure::macro_support::TypeThatCanHoldGcMustNotImplementDrop for #name #arguments #where_clause {
            type Destructor = ();
        }
    }
}

/// Binds every field. With an explicit `ref`, a user's constant of the same name is an error
/// and not a pattern.
fn pattern(ty: TokenStream, variant: &Variant, mode: TokenStream, prefix: &str) -> TokenStream {
    let suffix = &variant.suffix;
    let fields = bindings(variant, prefix).map(|(Field { member, .. }, binding)| {
        let mode = relocate(&mode, binding.span());
        quote!(#member: #mode #binding)
    });
    quote!(#ty #suffix { #(#fields),* })
}

fn bindings<'a>(variant: &'a Variant, prefix: &'a str) -> impl Iterator<Item = (&'a Field<'a>, Ident)> {
    variant.fields.iter().enumerate().map(move |(index, field)| {
        let span = Span::call_site().located_at(field.ty.span());
        (field, format_ident!("__{prefix}{index}", span = span))
    })
}

/// A span and the crate's path for code whose errors should point at `ty`. Both still count as
/// the macro's own, so that the user's lints leave them alone.
pub fn locate(input: &Input, ty: &Type) -> (Span, TokenStream) {
    let span = Span::call_site().located_at(ty.span());
    (span, relocate(&input.crate_path, span))
}

fn relocate(syntax: &impl ToTokens, location: Span) -> TokenStream {
    let tokens = syntax.to_token_stream().into_iter().map(|mut token| {
        token.set_span(token.span().located_at(location));
        token
    });
    tokens.collect()
}
