//! The generics of a `Rebind` implementation.
//!
//! Each rebound parameter `T` gets a twin, as in `impl<'new, T, NewT> .. where T: Rebind<'new,
//! Output = NewT>`. Every bound then holds for the output after a plain renaming, even one that
//! says `T::Item`, which could not be written of `<T as Rebind<'new>>::Output`.

use crate::mentions;
use proc_macro2::{Ident, Span};
use quote::{ToTokens, format_ident};
use syn::visit_mut::{self, VisitMut};
use syn::{
    GenericArgument, GenericParam, Generics, Lifetime, Path, PathArguments, PredicateType, TraitBoundModifier, Type,
    TypeParamBound, WherePredicate, parse_quote,
};

/// Renames the `Gc` lifetime and the rebound parameters to those of the output.
pub struct Rebinding {
    old_lifetime: Option<Lifetime>,
    rebound: Vec<Ident>,
    self_type: Type,
}

/// The parameter of `Rebind`. Compile errors show this name and the twins'.
pub fn new_lifetime() -> Lifetime {
    Lifetime::new("'after_collection", Span::call_site())
}

fn twin(param: &Ident) -> Ident {
    format_ident!("{}AfterCollection", param, span = Span::call_site())
}

impl Rebinding {
    pub fn new(self_type: Type, generics: &Generics, rebound: Vec<Ident>) -> Self {
        Self { old_lifetime: generics.lifetimes().next().map(|param| param.lifetime.clone()), rebound, self_type }
    }

    pub fn rebinds(&self, ty: &Type) -> bool {
        self.rebound.iter().any(|param| mentions::is_named(ty, param))
    }

    pub fn rename(&mut self, ty: &Type) -> Type {
        let mut renamed = ty.clone();
        self.visit_type_mut(&mut renamed);
        renamed
    }

    /// `Rebind::Output`. It names no twin: under `for<'gc>`, rustc resolves one too late to tell that it
    /// depends on `'gc`.
    pub fn output(&self, crate_path: &Path) -> Type {
        let new = new_lifetime();
        let mut output = self.self_type.clone();
        if let Type::Path(path) = &mut output
            && let PathArguments::AngleBracketed(arguments) = &mut path.path.segments[0].arguments
        {
            for argument in &mut arguments.args {
                match argument {
                    GenericArgument::Lifetime(lifetime) => *lifetime = new.clone(),
                    GenericArgument::Type(ty) if self.rebinds(ty) => {
                        *ty = parse_quote!(<#ty as #crate_path::Rebind<#new>>::Output);
                    }
                    _ => {}
                }
            }
        }
        output
    }

    /// Adds the new lifetime, the twins and their bounds to generics that [`flatten`] returned.
    pub fn generics(&mut self, mut generics: Generics, crate_path: &Path) -> Generics {
        let new = new_lifetime();
        let mut predicates = Vec::new();
        for old in &generics.make_where_clause().predicates {
            let mut renamed = old.clone();
            self.visit_where_predicate_mut(&mut renamed);
            if !same_tokens(old, &renamed) {
                predicates.push(renamed);
            }
        }
        generics.params.insert(0, parse_quote!(#new));
        for param in &self.rebound {
            let twin = twin(param);
            generics.params.push(parse_quote!(#twin));
            predicates.push(parse_quote!(#param: #crate_path::Rebind<#new, Output = #twin>));
        }
        generics.make_where_clause().predicates.extend(predicates);
        generics
    }
}

impl VisitMut for Rebinding {
    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if self.old_lifetime.as_ref() == Some(lifetime) {
            *lifetime = new_lifetime();
        }
    }

    fn visit_type_mut(&mut self, ty: &mut Type) {
        if matches!(ty, Type::Path(ty) if ty.path.is_ident("Self")) {
            *ty = self.self_type.clone();
        }
        if let Type::Path(ty) = ty
            && ty.path.leading_colon.is_none()
            && let Some(first) = ty.path.segments.first_mut()
            && self.rebound.iter().any(|param| mentions::same_name(param, &first.ident))
        {
            first.ident = twin(&first.ident);
        }
        visit_mut::visit_type_mut(self, ty);
    }
}

pub fn same_tokens(left: &impl ToTokens, right: &impl ToTokens) -> bool {
    left.to_token_stream().to_string() == right.to_token_stream().to_string()
}

/// The same generics and the `extra` predicates, with each bound in a predicate of its own.
pub fn flatten(generics: &Generics, extra: &[WherePredicate]) -> Generics {
    let mut flat = generics.clone();
    let mut predicates: Vec<WherePredicate> = Vec::new();
    for param in &mut flat.params {
        match param {
            GenericParam::Lifetime(param) => {
                let (name, bounds) = (&param.lifetime, std::mem::take(&mut param.bounds));
                predicates.extend(bounds.iter().map(|bound| parse_quote!(#name: #bound)));
            }
            GenericParam::Type(param) => {
                let (name, bounds) = (&param.ident, std::mem::take(&mut param.bounds));
                predicates.extend(bounds.iter().map(|bound| parse_quote!(#name: #bound)));
            }
            GenericParam::Const(_) => {}
        }
    }
    let written = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
    for predicate in written.chain(extra) {
        match predicate {
            WherePredicate::Type(all) => predicates.extend(all.bounds.iter().map(|bound| {
                let bounds = [bound.clone()].into_iter().collect();
                WherePredicate::Type(PredicateType { bounds, ..all.clone() })
            })),
            other => predicates.push(other.clone()),
        }
    }
    let implied = Vec::from_iter(predicates.iter().filter_map(static_if_pointer_free));
    flat.make_where_clause().predicates = predicates.into_iter().chain(implied).collect();
    flat
}

/// `T: 'static` for `T: PointerFree`. It is written out, as the name alone proves nothing.
fn static_if_pointer_free(predicate: &WherePredicate) -> Option<WherePredicate> {
    let WherePredicate::Type(on) = predicate else {
        return None;
    };
    let (binder, ty) = (&on.lifetimes, &on.bounded_ty);
    is_pointer_free(on).then(|| parse_quote!(#binder #ty: 'static))
}

/// The bounds on one parameter of generics that [`flatten`] returned.
pub fn bounds_on<'a>(flat: &'a Generics, param: &'a Ident) -> impl Iterator<Item = &'a TypeParamBound> {
    let predicates = flat.where_clause.iter().flat_map(|clause| &clause.predicates);
    predicates.filter_map(move |predicate| match predicate {
        WherePredicate::Type(on) if mentions::is_named(&on.bounded_ty, param) => on.bounds.first(),
        _ => None,
    })
}

pub fn is_declared_static(flat: &Generics, param: &Ident) -> bool {
    bounds_on(flat, param).any(|bound| matches!(bound, TypeParamBound::Lifetime(bound) if bound.ident == "static"))
}

pub fn is_declared_pointer_free(flat: &Generics, ty: &Type) -> bool {
    flat.where_clause.iter().flat_map(|clause| &clause.predicates).any(|predicate| {
        matches!(predicate, WherePredicate::Type(on) if is_pointer_free(on) && same_tokens(&on.bounded_ty, ty))
    })
}

fn is_pointer_free(on: &PredicateType) -> bool {
    on.bounds.iter().any(|bound| mentions::is_trait(bound, "PointerFree"))
}

pub fn is_maybe_unsized(flat: &Generics, param: &Ident) -> bool {
    bounds_on(flat, param).any(
        |bound| matches!(bound, TypeParamBound::Trait(bound) if matches!(bound.modifier, TraitBoundModifier::Maybe(_))),
    )
}
