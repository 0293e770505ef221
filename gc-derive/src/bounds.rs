//! Infers the where clauses of the derived implementations.
//!
//! Bounds go on parameters and associated types, never on whole fields, for which a recursive type
//! would have to prove `Trace` from itself. A wrong guess fails to compile; it is never unsound.

use crate::mentions;
use crate::parse::Input;
use crate::plan::Plan;
use crate::rebinding::{self, Rebinding, flatten, same_tokens};
use proc_macro2::Ident;
use syn::visit::{self, Visit};
use syn::{
    Generics, Macro, TraitBoundModifier, Type, TypeParamBound, TypePath, TypeReference, TypeTraitObject,
    WherePredicate, parse_quote,
};

pub struct Bounds {
    pub trace: Generics,
    pub rebind: Generics,
    /// `Rebind::Output`.
    pub output: Type,
}

pub fn infer(input: &Input) -> Bounds {
    let (declared, crate_path) = (&input.syntax.generics, &input.crate_path);
    let (mut uses, mut held) = (Uses::new(declared), Uses::new(declared));
    for part in input.traced_fields().flat_map(|field| Plan::of(field.ty, input).leaves()) {
        if let Plan::Whole(ty) | Plan::Marked(ty) = part {
            uses.visit_type(ty);
        }
        if let Plan::Whole(ty) = part {
            held.visit_type(ty);
        }
    }

    let required = input.bounds.clone().unwrap_or_else(|| {
        let params = held.params.iter().map(|param| parse_quote!(#param));
        let types = params.chain(uses.projections.iter().cloned());
        types.map(|ty: Type| parse_quote!(#ty: #crate_path::Trace)).collect()
    });
    let marked = uses.params.iter().filter(|param| input.bounds.is_none() && !held.params.contains(param));
    let marked = marked.map(|param| parse_quote!(#param: #crate_path::macro_support::TraceInMarker));
    let trace = flatten(declared, &Vec::from_iter(required.iter().cloned().chain(marked)));

    // What must be `Trace` in one implementation must be `Rebind` in the other.
    let (mut traced, mut others) = (Vec::new(), Vec::new());
    let each_required = flatten(&Generics::default(), &required).where_clause;
    for predicate in each_required.into_iter().flat_map(|clause| clause.predicates) {
        match predicate {
            WherePredicate::Type(on) if on.bounds.iter().any(|bound| mentions::is_trait(bound, "Trace")) => {
                traced.push(on)
            }
            other => others.push(other),
        }
    }
    traced.iter().for_each(|on| uses.add_if_param(&on.bounded_ty));
    let flat = flatten(declared, &others);
    let rebound = declared.type_params().map(|param| param.ident.clone());
    let rebound = rebound.filter(|param| uses.is_rebound(param, &flat)).collect();

    let (name, arguments) = (&input.syntax.ident, declared.split_for_impl().1);
    let self_type: Type = parse_quote!(#name #arguments);
    let mut rebinding = Rebinding::new(self_type, declared, rebound);
    let mut rebind = rebinding.generics(flat.clone(), crate_path);
    let predicates = &mut rebind.make_where_clause().predicates;
    let new = rebinding::new_lifetime();
    for on in traced {
        let (binder, ty) = (&on.lifetimes, &on.bounded_ty);
        // `PointerFree` has a `Rebind` bound, and rustc could not choose between two.
        if !rebinding.rebinds(ty) && !rebinding::is_declared_pointer_free(&flat, ty) {
            let renamed = rebinding.rename(ty);
            predicates.push(parse_quote!(#binder #ty: #crate_path::Rebind<#new, Output = #renamed>));
        }
    }
    for param in &uses.in_objects {
        if rebinding.rebinds(&parse_quote!(#param)) {
            predicates.push(parse_quote!(#param: #crate_path::Erase<Erased: 'static>));
        }
    }

    Bounds { trace, rebind, output: rebinding.output(crate_path) }
}

/// The type parameters that a marker leaves as they are.
pub struct Fixed<'a> {
    /// Those that are declared `'static`.
    pub declared: Vec<&'a Ident>,
    /// Also those that no field holds, and whose traits may imply `'static`, as `Any` does. Behind a function or a
    /// pointer that is enough, and such a parameter need not be `Trace`.
    pub presumed: Vec<&'a Ident>,
}

impl<'a> Fixed<'a> {
    pub fn of(input: &'a Input) -> Self {
        let flat = flatten(&input.syntax.generics, input.bounds.as_deref().unwrap_or_default());
        let mut uses = Uses::new(&input.syntax.generics);
        input.traced_fields().for_each(|field| uses.visit_type(field.ty));
        let is_trait = |bound: &TypeParamBound| match bound {
            TypeParamBound::Trait(bound) => matches!(bound.modifier, TraitBoundModifier::None),
            _ => false,
        };
        let may_be_static = |param: &Ident| {
            rebinding::bounds_on(&flat, param).any(is_trait)
                && !rebinding::bounds_on(&flat, param).any(|bound| mentions::is_trait(bound, "Trace"))
        };
        let is_static = |param: &&Ident| rebinding::is_declared_static(&flat, param);
        let kept = || uses.declared().filter(|param| !uses.is_rebound(param, &flat));
        Self {
            declared: kept().filter(is_static).collect(),
            presumed: kept().filter(|param| is_static(param) || may_be_static(param)).collect(),
        }
    }
}

/// How the traced fields use the type parameters.
struct Uses<'a> {
    generics: &'a Generics,
    /// Those that stand as a type.
    params: Vec<&'a Ident>,
    /// Their associated types, such as `T::Item`.
    projections: Vec<Type>,
    /// Those that are arguments of a trait object, of which `trace_dyn!` asks more.
    in_objects: Vec<&'a Ident>,
}

impl<'a> Uses<'a> {
    fn new(generics: &'a Generics) -> Self {
        Self { generics, params: Vec::new(), projections: Vec::new(), in_objects: Vec::new() }
    }

    /// A parameter stays as it is unless it can hold a `Gc`, or has a bound such as `Trait<'gc>`,
    /// which rustc could not tell from `Trait<'new>` on the same type.
    fn is_rebound(&self, param: &Ident, flat: &Generics) -> bool {
        let is_tied_to_lifetime = |bound: &TypeParamBound| {
            matches!(bound, TypeParamBound::Trait(_))
                && flat.lifetimes().any(|gc| mentions::lifetime(bound, &gc.lifetime))
        };
        (self.params.contains(&param) && !rebinding::is_declared_static(flat, param))
            || rebinding::bounds_on(flat, param).any(is_tied_to_lifetime)
    }

    fn declared(&self) -> impl Iterator<Item = &'a Ident> + use<'a> {
        self.generics.type_params().map(|param| &param.ident)
    }

    fn add_param(&mut self, param: &'a Ident) {
        if !self.params.contains(&param) {
            self.params.push(param);
        }
    }

    fn add_if_param(&mut self, ty: &Type) {
        if let Some(param) = self.declared().find(|param| mentions::is_named(ty, param)) {
            self.add_param(param);
        }
    }

    fn add_projection(&mut self, ty: &TypePath) {
        // The `T` of `F::List<T>` is held like that of `Vec<T>`.
        if let Some(last) = ty.path.segments.last() {
            self.visit_path_arguments(&last.arguments);
        }
        if !self.projections.iter().any(|known| same_tokens(known, ty)) {
            self.projections.push(Type::Path(ty.clone()));
        }
    }
}

impl Visit<'_> for Uses<'_> {
    fn visit_type_path(&mut self, ty: &TypePath) {
        let first = ty.path.segments.first().filter(|_| ty.path.leading_colon.is_none());
        let param = first.and_then(|first| self.declared().find(|param| mentions::same_name(param, &first.ident)));
        match (&ty.qself, param) {
            (Some(_), _) if self.declared().any(|param| mentions::name(ty, param)) => self.add_projection(ty),
            (None, Some(param)) if ty.path.segments.len() == 1 => self.add_param(param),
            (None, Some(_)) => self.add_projection(ty),
            _ => visit::visit_type_path(self, ty),
        }
    }

    fn visit_type_trait_object(&mut self, object: &TypeTraitObject) {
        let arguments = self.declared().filter(|param| mentions::name(object, param));
        self.in_objects.extend(arguments);
        visit::visit_type_trait_object(self, object);
    }

    fn visit_macro(&mut self, call: &Macro) {
        for param in self.declared().filter(|param| mentions::name(&call.tokens, param)) {
            self.add_param(param);
        }
    }

    // Nothing is traced in an array's length, or through a plain pointer.
    fn visit_expr(&mut self, _: &syn::Expr) {}
    fn visit_type_bare_fn(&mut self, _: &syn::TypeBareFn) {}
    fn visit_type_ptr(&mut self, _: &syn::TypePtr) {}
    fn visit_type_reference(&mut self, _: &TypeReference) {}
}
