//! How each field is saved, and what that requires of the type's parameters. A wrong guess fails to compile.

use super::parse::{Field, Saved, Variant};
use crate::rebinding::{flatten, is_declared_static, same_tokens};
use crate::{bounds, mentions};
use proc_macro2::{Ident, Span};
use syn::visit::{self, Visit};
use syn::{Generics, Lifetime, Macro, Type, TypePath, WherePredicate, parse_quote};

#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    /// It may hold a `Gc`.
    Persist,
    /// It is generic, but over types that hold no `Gc`.
    Serde,
    /// It names no parameter, so rustc can tell which of the two it has.
    Either,
}

impl Saved<'_> {
    /// The lifetime of the type's pointers, or a new one if it has none.
    pub fn lifetime(&self) -> Lifetime {
        let declared = self.input.syntax.generics.lifetimes().next();
        declared.map_or_else(|| Lifetime::new("'gc", Span::call_site()), |param| param.lifetime.clone())
    }

    fn is_static(&self, param: &Ident) -> bool {
        let flat = flatten(&self.input.syntax.generics, self.input.bounds.as_deref().unwrap_or_default());
        is_declared_static(&flat, param)
    }

    pub fn way(&self, field: &Field) -> Way {
        let (ty, generics) = (field.traced.ty, &self.input.syntax.generics);
        let mut params = generics.type_params().map(|param| &param.ident).filter(|param| mentions::name(ty, param));
        let may_have_gc = mentions::lifetime(ty, &self.lifetime())
            || mentions::self_or_macro(ty)
            || mentions::name(ty, &self.input.syntax.ident)
            || params.any(|param| !self.is_static(param));
        match mentions::parameter(ty, generics) {
            false => Way::Either,
            true if field.traced.skipped || !may_have_gc => Way::Serde,
            true => Way::Persist,
        }
    }

    /// The generics of both implementations.
    pub fn generics(&self) -> Generics {
        let (declared, tenure, gc) = (&self.input.syntax.generics, &self.input.crate_path, self.lifetime());
        let mut generics = bounds::infer(self.input).trace;
        if declared.lifetimes().next().is_none() {
            generics.params.insert(0, parse_quote!(#gc));
        }
        let outlive = declared.type_params().map(|param| &param.ident).map(|param| parse_quote!(#param: #gc));
        let required = self.bounds.clone().unwrap_or_else(|| self.infer());
        let serde = self.uses_serde.then(|| parse_quote!(Self: #tenure::persist::__derive::Plain));
        generics.make_where_clause().predicates.extend(outlive.chain(required).chain(serde));
        generics
    }

    fn infer(&self) -> Vec<WherePredicate> {
        let (generics, tenure, gc) = (&self.input.syntax.generics, &self.input.crate_path, self.lifetime());
        let mut uses = Uses { saved: self, persisted: Vec::new(), serialized: Vec::new() };
        let mut predicates = Vec::new();
        for variant in self.variants.iter().filter(|variant| !self.uses_serde && !variant.skipped) {
            for field in Variant::saved_fields(variant) {
                match self.way(field) {
                    Way::Persist => uses.visit_type(field.traced.ty),
                    Way::Serde => add(&mut uses.serialized, field.traced.ty),
                    Way::Either => {}
                }
            }
            let defaulted =
                variant.fields.iter().filter(|field| field.uses_default_trait()).map(|field| field.traced.ty);
            let generic = defaulted.filter(|ty| mentions::type_parameter(ty, generics));
            predicates.extend(generic.map(|ty| parse_quote!(#ty: ::core::default::Default)));
        }
        predicates.extend(uses.persisted.iter().map(|ty| parse_quote!(#ty: #tenure::persist::Persist<#gc>)));
        predicates.extend(uses.serialized.iter().map(|ty| parse_quote!(#ty: #tenure::persist::__derive::Plain)));
        predicates
    }
}

/// The parameters and associated types in the fields that may hold a `Gc`.
struct Uses<'a> {
    saved: &'a Saved<'a>,
    persisted: Vec<Type>,
    serialized: Vec<Type>,
}

fn add(types: &mut Vec<Type>, ty: &Type) {
    if !types.iter().any(|known| same_tokens(known, ty)) {
        types.push(ty.clone());
    }
}

impl Uses<'_> {
    /// One that is declared to hold no `Gc` may be passed on to another derived type, which asks for serde's traits.
    fn add_param(&mut self, param: &Ident) {
        add(&mut self.persisted, &parse_quote!(#param));
        if self.saved.is_static(param) {
            add(&mut self.serialized, &parse_quote!(#param));
        }
    }
}

impl Visit<'_> for Uses<'_> {
    fn visit_type_path(&mut self, path: &TypePath) {
        let (syntax, ty) = (self.saved.input.syntax, Type::Path(path.clone()));
        let params = || syntax.generics.type_params().map(|param| &param.ident);
        let first = path.path.segments.first().filter(|_| path.path.leading_colon.is_none());
        let param = first.and_then(|first| params().find(|param| mentions::same_name(param, &first.ident)));
        let last = mentions::last_segment(&ty);
        let arguments = last.map(mentions::type_arguments).unwrap_or_default();
        let is_own_params = || {
            arguments.len() == params().count()
                && arguments.iter().zip(params()).all(|(argument, param)| mentions::is_named(argument, param))
        };
        match (param, last.map(|last| &last.ident)) {
            (Some(param), _) if mentions::is_named(&ty, param) => self.add_param(param),
            (Some(_), _) | (_, None) if mentions::type_parameter(&ty, &syntax.generics) => {
                add(&mut self.persisted, &ty)
            }
            (_, Some(name)) if name == "PhantomData" || (*name == syntax.ident && is_own_params()) => {}
            (_, Some(name)) if (name == "HashMap" || name == "BTreeMap") && arguments.len() >= 2 => {
                if mentions::type_parameter(arguments[0], &syntax.generics) {
                    add(&mut self.serialized, arguments[0]);
                }
                self.visit_type(arguments[1]);
            }
            // A hasher is not saved.
            (_, Some(name)) if name == "GcMap" || name == "IndexMap" => {
                arguments.iter().take(2).for_each(|part| self.visit_type(part))
            }
            (_, Some(name)) if name == "WeakSet" || name == "IndexSet" => {
                arguments.iter().take(1).for_each(|part| self.visit_type(part))
            }
            _ => visit::visit_type_path(self, path),
        }
    }

    fn visit_macro(&mut self, call: &Macro) {
        let params = self.saved.input.syntax.generics.type_params().map(|param| &param.ident);
        params.filter(|param| mentions::name(&call.tokens, param)).for_each(|param| self.add_param(param));
    }

    fn visit_expr(&mut self, _: &syn::Expr) {}
}
