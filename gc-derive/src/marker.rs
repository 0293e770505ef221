//! Finds the plan of a `PhantomData`. The library's `marker` says which ones are safe to rebind.

use crate::bounds::Fixed;
use crate::mentions::{self, ungrouped};
use crate::parse::Input;
use crate::plan::{Plan, name_and_only_argument};
use proc_macro2::Ident;
use syn::visit::{self, Visit};
use syn::{Generics, Lifetime, ReturnType, Type, TypeBareFn, TypeReference};

/// The most fields or arguments that the library takes a tuple or a function apart into.
const MOST_PARTS: usize = 4;

/// The plan of `PhantomData<marked>`.
pub fn plan<'a>(marked: &'a Type, input: &Input) -> Plan<'a> {
    Planner { generics: &input.syntax.generics, fixed: Fixed::of(input) }.plan(marked)
}

struct Planner<'a> {
    generics: &'a Generics,
    fixed: Fixed<'a>,
}

impl Planner<'_> {
    fn plan<'a>(&self, ty: &'a Type) -> Plan<'a> {
        if self.names_only(ty, &self.fixed.declared) {
            return Plan::Static;
        }
        match ungrouped(ty) {
            Type::Ptr(_) | Type::BareFn(_) if self.names_only(ty, &self.fixed.presumed) => Plan::Static,
            Type::Ptr(pointer) => Plan::Marker(vec![self.plan(&pointer.elem)]),
            Type::BareFn(function) if self.is_plain(ty, function) => {
                let result = match &function.output {
                    ReturnType::Default => Plan::Static,
                    ReturnType::Type(_, result) => self.plan(result),
                };
                Plan::Marker(function.inputs.iter().map(|input| self.plan(&input.ty)).chain([result]).collect())
            }
            Type::Tuple(tuple) if tuple.elems.len() <= MOST_PARTS => {
                Plan::Marker(tuple.elems.iter().map(|field| self.plan(field)).collect())
            }
            other => match name_and_only_argument(ty) {
                Some((name, content)) if ["Cell", "RefCell", "UnsafeCell"].contains(&&*name) => {
                    Plan::Marker(vec![self.plan(content)])
                }
                _ if has_reference(ty, &|lifetime| self.is_gc(lifetime)) => Plan::Brand(ty),
                _ if matches!(other, Type::BareFn(_)) => Plan::Function(ty),
                _ => Plan::Marked(ty),
            },
        }
    }

    /// Whether these are the only parameters that `ty` can depend on.
    fn names_only(&self, ty: &Type, params: &[&Ident]) -> bool {
        let mut others = self.generics.clone();
        let is_listed = |param: &_| matches!(param, syn::GenericParam::Type(param) if params.contains(&&param.ident));
        others.params = others.params.into_iter().filter(|param| !is_listed(param)).collect();
        !mentions::parameter(ty, &others)
    }

    fn is_gc(&self, lifetime: Option<&Lifetime>) -> bool {
        self.generics.lifetimes().any(|gc| Some(&gc.lifetime) == lifetime)
    }

    /// Whether it looks like a `fn(A, ..) -> R` that is generic over no lifetime.
    fn is_plain(&self, ty: &Type, function: &TypeBareFn) -> bool {
        let is_elided = |lifetime: Option<&Lifetime>| lifetime.is_none_or(|lifetime| lifetime.ident == "_");
        matches!(function, TypeBareFn { lifetimes: None, unsafety: None, abi: None, .. })
            && function.inputs.len() <= MOST_PARTS
            && !has_reference(ty, &is_elided)
    }
}

fn has_reference(ty: &Type, test: &dyn Fn(Option<&Lifetime>) -> bool) -> bool {
    struct Found<'a>(bool, &'a dyn Fn(Option<&Lifetime>) -> bool);

    impl Visit<'_> for Found<'_> {
        fn visit_type_reference(&mut self, reference: &TypeReference) {
            self.0 |= self.1(reference.lifetime.as_ref());
            visit::visit_type_reference(self, reference);
        }
    }

    let mut found = Found(false, test);
    found.visit_type(ty);
    found.0
}
