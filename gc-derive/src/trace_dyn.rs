//! `trace_dyn!`. The library argues that it is sound in "Why a trait object can be rebound", in
//! `dyn_trace`, and in "Why the macros need not trust their input", in `derive_support`.

use crate::rebinding::{self, Rebinding, flatten};
use crate::{expand, validate};
use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{
    Error, GenericParam, Generics, Lifetime, Path, PathArguments, Result, Token, TraitBound, Type, TypeParamBound,
    parse_quote,
};

/// `crate; <generics> dyn Trait + Auto where ..`
pub struct Object {
    crate_path: Path,
    /// Has exactly one lifetime.
    generics: Generics,
    lifetime: Lifetime,
    traits: Vec<TraitBound>,
}

impl Parse for Object {
    fn parse(input: ParseStream) -> Result<Self> {
        let crate_path = Path::parse_mod_style(input)?;
        input.parse::<Token![;]>()?;
        let mut generics: Generics = input.parse()?;
        let is_explicit = input.parse::<Option<Token![dyn]>>()?.is_some();
        let bounds = Punctuated::<TypeParamBound, Token![+]>::parse_separated_nonempty(input)?;
        generics.where_clause = input.parse()?;

        if let Some(error) = validate::extra_lifetimes(&generics).next() {
            return Err(error);
        }
        let declared = generics.lifetimes().next().map(|param| param.lifetime.clone());
        let lifetime = declared.unwrap_or_else(|| {
            generics.params.insert(0, parse_quote!('gc));
            parse_quote!('gc)
        });

        let mut traits = Vec::new();
        for bound in bounds {
            match bound {
                TypeParamBound::Trait(bound) => traits.push(bound),
                TypeParamBound::Lifetime(bound) if bound == lifetime => {}
                other => {
                    let message = format!("expected a trait: a traced object always has the lifetime `{lifetime}`");
                    return Err(Error::new_spanned(other, message));
                }
            }
        }
        let principal = traits.first_mut().and_then(|first| first.path.segments.last_mut());
        let principal = principal.ok_or_else(|| input.error("expected a trait"))?;
        if !is_explicit && principal.arguments.is_none() {
            principal.arguments = PathArguments::AngleBracketed(parse_quote!(<#lifetime>));
        }
        Ok(Self { crate_path, generics, lifetime, traits })
    }
}

impl Object {
    pub fn expand(&self) -> TokenStream {
        let Self { crate_path: tenure, lifetime, traits, .. } = self;
        let flat = flatten(&self.generics, &[]);
        let names = flat.params.iter().map(|param| match param {
            GenericParam::Lifetime(_) => quote!(#lifetime),
            GenericParam::Type(syn::TypeParam { ident, .. }) | GenericParam::Const(syn::ConstParam { ident, .. }) => {
                quote!(#ident)
            }
        });
        let names = quote!(#(#names),*);
        let alias_params = &flat.params;
        let (params, _, where_clause) = flat.split_for_impl();
        let traced: Type = parse_quote!(__Object<#lifetime, #names>);

        let rebound = flat.type_params().map(|param| param.ident.clone());
        let rebound: Vec<_> = rebound.filter(|param| !rebinding::is_declared_static(&flat, param)).collect();
        let mut rebinding = Rebinding::new(traced.clone(), &flat, rebound.clone());
        let mut rebind = rebinding.generics(flat.clone(), tenure);
        rebind.params.insert(0, parse_quote!('__object));
        for param in &rebound {
            let leaves_no_lifetime = parse_quote!(#param: #tenure::Erase<Erased: 'static>);
            rebind.make_where_clause().predicates.push(leaves_no_lifetime);
        }
        let (rebind_params, _, rebind_where_clause) = rebind.split_for_impl();
        let (new, output) = (rebinding::new_lifetime(), rebinding.output(tenure));
        let (repetition, support) = (expand::allow_repetition(), expand::support(tenure, Span::call_site()));

        // Through the alias the compiler does the renaming, which a macro among the trait's
        // arguments could hide a lifetime from.
        quote! {
            #repetition
            const _: () = {
                type __Object<'__object, #alias_params> = dyn #(#traits +)* '__object;

                unsafe impl #params #tenure::Trace for #traced #where_clause {
                    const POINTERS: #tenure::PointerMap = <#tenure::PointerMap>::TRACED;

                    #[inline]
                    fn trace(&mut self, __tracer: &mut #tenure::Tracer) {
                        <#support>::trace_object::<Self>(self, __tracer);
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
                        <#support>::measure_object::<Self>(self, __meter)
                    }

                    #[inline]
                    fn __check_support(_: #support) {}
                }

                unsafe impl #rebind_params #tenure::Rebind<#new> for __Object<'__object, #names> #rebind_where_clause {
                    type Output = #output;

                    #[inline]
                    fn __check_fields(_: #support, _: &mut Self, _: &mut #output) {
                        #(<#support>::rebinds_wholly::<#rebound>();)*
                    }
                }
            };
        }
    }
}
