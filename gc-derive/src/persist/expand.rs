//! Writes the implementations of `Persist` and `Fields`.

use super::bounds::Way;
use super::parse::{Fallback, Field, Saved, Variant};
use crate::expand::{allow_repetition, allowed_lints, locate};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Data, Generics, Index, Type, parse_quote};

pub fn implementations(saved: &Saved) -> TokenStream {
    let (name, tenure, gc) = (&saved.input.syntax.ident, &saved.input.crate_path, saved.lifetime());
    let generics = saved.generics();
    let (params, _, where_clause) = generics.split_for_impl();
    let arguments = saved.input.syntax.generics.split_for_impl().1;
    let (codec, fields) =
        if saved.uses_serde { (quote!(Serde), None) } else { (quote!(Derived), Some(fields_impl(saved, &generics))) };
    let (repetition, allowed) = (allow_repetition(), allowed_lints(saved.input));
    quote! {
        #repetition
        #(#[allow(#allowed)])*
        const _: () = {
            #[automatically_derived]
            impl #params #tenure::persist::Persist<#gc> for #name #arguments #where_clause {
                type __Codec = #tenure::persist::__derive::#codec;
            }

            #fields
        };
    }
}

fn fields_impl(saved: &Saved, generics: &Generics) -> TokenStream {
    let (name, tenure, gc) = (&saved.input.syntax.ident, &saved.input.crate_path, saved.lifetime());
    let library = quote!(#tenure::persist::__derive);
    let (params, reach_arguments, where_clause) = generics.split_for_impl();
    let arguments = saved.input.syntax.generics.split_for_impl().1;
    let (reach, shape, form) = (reach(saved, generics), shape(saved), newtype_form(saved));

    let indices = saved.variants.iter().enumerate().map(|(index, variant)| {
        let suffix = &variant.traced.suffix;
        quote!(Self #suffix { .. } => #index,)
    });
    let visits = saved.variants.iter().map(|variant| {
        let calls = bindings(variant).map(|(field, binding)| {
            let codec = codec(saved, field);
            quote!(__fields.field(#binding, #codec)?;)
        });
        let pattern = pattern(variant, &quote!(ref));
        quote!(#pattern => { #(#calls)* __core::result::Result::Ok(()) })
    });
    let reads = saved.variants.iter().enumerate().filter(|(_, variant)| !variant.skipped);
    let reads = reads.map(|(index, variant)| {
        let body = read(saved, variant);
        quote!(#index => { #body })
    });
    let checks = saved
        .variants
        .iter()
        .flat_map(|variant| variant.saved_fields().map(|field| require_codec(saved, variant, field)));
    let mut reached = (0..).map(Index::from);
    let links = Vec::from_iter(saved.variants.iter().map(|variant| {
        let calls = Vec::from_iter(bindings(variant).map(|(field, binding)| {
            if saved.way(field) != Way::Persist {
                let codec = codec(saved, field);
                return quote!(__linker.link_static_field(#binding, #codec)?;);
            }
            let (codec, index) = (codec(saved, field), reached.next());
            quote!(__linker.link_field(#binding, #codec, __core::marker::PhantomData::<Self>, |__reach| &__reach.#index)?;)
        }));
        let pattern = pattern(variant, &quote!(ref mut));
        quote!(#pattern => { #(#calls)* __core::result::Result::Ok(()) })
    }));

    quote! {
        // Unlike `::core`, this is a name that no item of the user's crate can take over.
        extern crate core as __core;
        #[allow(unused_imports)]
        use #library::{ByNeither as _, ByPersist as _, BySerde as _};

        #reach

        #[automatically_derived]
        unsafe impl #params #library::Fields<#gc> for #name #arguments #where_clause {
            type Reach = __Reach #reach_arguments;

            const SHAPE: &'static #library::Shape = &#shape;

            #form

            #[inline]
            fn variant(&self) -> __core::primitive::usize {
                #(#checks)*
                match *self { #(#indices)* }
            }

            fn visit<__V: #library::Visit<#gc>>(
                &self,
                __fields: &mut #library::Visiting<'_, __V>,
            ) -> __core::result::Result<(), __V::Error> {
                match *self { #(#visits)* }
            }

            fn read<__S: #library::Source<#gc>>(
                __variant: __core::primitive::usize,
                __fields: &mut #library::Input<__S>,
            ) -> __core::result::Result<Self, __S::Error> {
                match __variant { #(#reads)* _ => __fields.never() }
            }

            fn link(&mut self, __linker: &mut #library::Linker<#gc>) -> __core::result::Result<(), #library::Stopped> {
                match *self { #(#links)* }
            }
        }
    }
}

/// A struct with the reach of each field that may hold a `Gc`. A tuple would make private types public.
fn reach(saved: &Saved, generics: &Generics) -> TokenStream {
    let (syntax, tenure, gc) = (saved.input.syntax, &saved.input.crate_path, saved.lifetime());
    let (name, arguments) = (&syntax.ident, syntax.generics.split_for_impl().1);
    let mut name_owner = NameOwner(parse_quote!(#name #arguments));
    let fields = saved.variants.iter().flat_map(Variant::saved_fields).filter(|field| saved.way(field) == Way::Persist);
    let mut types = Vec::from_iter(fields.map(|field| field.traced.ty.clone()));
    types.iter_mut().for_each(|ty| name_owner.visit_type_mut(ty));
    let mut generics = generics.clone();
    name_owner.visit_generics_mut(&mut generics);
    let ((params, _, where_clause), owner) = (generics.split_for_impl(), &name_owner.0);
    quote! {
        #[allow(dead_code, missing_debug_implementations, private_bounds, unnameable_types, clippy::type_complexity)]
        pub struct __Reach #params (
            #(#tenure::persist::__derive::Reached<#gc, #types>,)*
            __core::marker::PhantomData<fn(&#gc (), #owner)>,
        ) #where_clause;
    }
}

/// Writes out what `Self` stands for.
struct NameOwner(Type);

impl VisitMut for NameOwner {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        if matches!(ty, Type::Path(ty) if ty.path.is_ident("Self")) {
            *ty = self.0.clone();
        }
        visit_mut::visit_type_mut(self, ty);
    }
}

fn style(variant: &Variant) -> &'static str {
    match variant.saved_fields().count() {
        _ if variant.skipped => "Skipped",
        _ if variant.has_names => "Struct",
        0 => "Unit",
        1 => "Newtype",
        _ => "Tuple",
    }
}

fn shape(saved: &Saved) -> TokenStream {
    let (syntax, tenure) = (saved.input.syntax, &saved.input.crate_path);
    let library = quote!(#tenure::persist::__derive);
    let name = syn::ext::IdentExt::unraw(&syntax.ident).to_string();
    let names = saved.variants.iter().map(|variant| &variant.name);
    let names = if matches!(syntax.data, Data::Enum(_)) { quote!(Some(&[#(#names),*])) } else { quote!(None) };
    let variants = saved.variants.iter().map(|variant| {
        let (style, fields) = (format_ident!("{}", style(variant)), variant.saved_fields().map(|field| &field.name));
        quote!(#library::Variant { style: #library::Style::#style, fields: &["#", #(#fields),*] })
    });
    quote!(#library::Shape { name: #name, variant_names: __core::option::Option::#names, variants: &[#(#variants),*] })
}

fn newtype_form(saved: &Saved) -> Option<TokenStream> {
    let is_struct = matches!(saved.input.syntax.data, Data::Struct(_));
    let variant = saved.variants.first().filter(|variant| is_struct && style(variant) == "Newtype")?;
    let (tenure, codec) = (&saved.input.crate_path, codec(saved, variant.saved_fields().next()?));
    Some(quote! {
        fn newtype_form() -> #tenure::persist::__derive::Form {
            #tenure::persist::__derive::Form::of_newtype(#codec)
        }
    })
}

fn read(saved: &Saved, variant: &Variant) -> TokenStream {
    let slots = Vec::from_iter(bindings(variant));
    let names = slots.iter().map(|(_, binding)| binding);
    let arms = slots.iter().enumerate().map(|(index, (field, binding))| {
        let codec = codec(saved, field);
        quote!(#index => __fields.read(&mut #binding, #codec)?,)
    });
    let mut remaining = slots.iter().enumerate();
    let values = variant.fields.iter().map(|field| {
        let (member, span) = (&field.traced.member, Span::call_site().located_at(field.traced.ty.span()));
        let fallback = match &field.default {
            Some(Fallback::Function(path)) => quote!(#path),
            _ => quote_spanned!(span=> __core::default::Default::default),
        };
        let value = match (!field.skipped).then(|| remaining.next()).flatten() {
            None => quote_spanned!(span=> #fallback()),
            Some((_, (_, slot))) if field.default.is_some() => {
                quote!(__core::option::Option::unwrap_or_else(#slot, #fallback))
            }
            Some((index, (_, slot))) => {
                let codec = codec(saved, field);
                quote!(__fields.require(#slot, #index, #codec)?)
            }
        };
        quote!(#member: #value)
    });
    let (suffix, values) = (&variant.traced.suffix, Vec::from_iter(values));
    quote! {
        #(let mut #names = __core::option::Option::None;)*
        while __fields.advance()? {
            match __fields.index() { #(#arms)* _ => __fields.never() }
        }
        __core::result::Result::Ok(Self #suffix { #(#values),* })
    }
}

fn codec(saved: &Saved, field: &Field) -> TokenStream {
    let (ty, gc) = (field.traced.ty, saved.lifetime());
    let (span, tenure) = locate(saved.input, ty);
    quote_spanned!(span=> (&&#tenure::persist::__derive::Choose::<#gc, #ty>::NEW).__codec())
}

/// Fails to compile, with the field's name, if no codec was found for it.
fn require_codec(saved: &Saved, variant: &Variant, field: &Field) -> TokenStream {
    let (name, suffix, member) = (&saved.input.syntax.ident, &variant.traced.suffix, &field.traced.member);
    let (owner, member) = (quote!(#name #suffix).to_string().replace(' ', ""), quote!(#member));
    let message = format!("the field `{member}` of `{owner}` cannot be saved");
    let label = match saved.way(field) {
        Way::Persist => "`{Self}`, or a type in it, does not implement `Persist`",
        Way::Serde | Way::Either => "`{Self}` has neither `Persist` nor serde's `Serialize` and `Deserialize`",
    };
    let ((span, tenure), codec) = (locate(saved.input, field.traced.ty), codec(saved, field));
    let call = quote_spanned!(span=> __require(#codec););
    quote!({
        #[diagnostic::on_unimplemented(
            message = #message,
            label = #label,
            note = "a closure, a trait object or a handle cannot be saved: mark the field or its variant `#[persist(skip)]`",
            note = "derive `Persist` for a type of your own, and wrap another crate's serde type in `tenure::Leaf`",
            note = "a `GcCell` needs a `Copy` content, and a key of std's maps needs serde's traits"
        )]
        trait __Saved<const IS_FOUND: __core::primitive::bool> {}
        #[diagnostic::do_not_recommend]
        impl<__T> __Saved<true> for __T {}
        fn __require<__T: __Saved<__F>, __C, const __F: __core::primitive::bool>(
            _: #tenure::persist::__derive::Chosen<__T, __C, __F>,
        ) {
        }
        #call
    })
}

fn binding(index: usize) -> Ident {
    format_ident!("__field{index}", span = Span::mixed_site())
}

/// The fields that are saved.
fn bindings<'a>(variant: &'a Variant) -> impl Iterator<Item = (&'a Field<'a>, Ident)> {
    let fields = variant.fields.iter().enumerate().filter(|(_, field)| !variant.skipped && !field.skipped);
    fields.map(|(index, field)| (field, binding(index)))
}

/// Names every field, and binds those that are saved.
fn pattern(variant: &Variant, mode: &TokenStream) -> TokenStream {
    let fields = variant.fields.iter().enumerate().map(|(index, field)| {
        let (member, binding) = (&field.traced.member, binding(index));
        if variant.skipped || field.skipped { quote!(#member: _) } else { quote!(#member: #mode #binding) }
    });
    let suffix = &variant.traced.suffix;
    quote!(Self #suffix { #(#fields),* })
}
