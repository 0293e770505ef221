//! Finds the parts of a field that no implementation of `Trace` can cover. The library's `plan` says what becomes of
//! them, and why a wrong guess does no harm.

use crate::mentions::{last_segment, ungrouped};
use proc_macro2::{Span, TokenStream};
use quote::quote_spanned;
use syn::visit::Visit;
use syn::{GenericArgument, PathArguments, Type, TypeBareFn, TypeParamBound, TypeTraitObject};

/// How to treat a type.
pub enum Plan<'a> {
    /// By its own implementation.
    Whole(&'a Type),
    /// A function pointer or a closure object, which is left out.
    Opaque,
    /// A `PhantomData` of this type.
    Marker(&'a Type),
    Each(Box<Plan<'a>>),
    Tuple(Vec<Plan<'a>>),
}

impl<'a> Plan<'a> {
    pub fn of(ty: &'a Type) -> Self {
        let each = |element| match Self::of(element) {
            Self::Whole(_) => Self::Whole(ty),
            plan => Self::Each(Box::new(plan)),
        };
        match ungrouped(ty) {
            Type::BareFn(_) => Self::Opaque,
            Type::TraitObject(object) if is_closure(object) => Self::Opaque,
            Type::Array(array) => each(&array.elem),
            Type::Slice(slice) => each(&slice.elem),
            Type::Tuple(tuple) => {
                let plans = Vec::from_iter(tuple.elems.iter().map(Self::of));
                if plans.iter().all(Self::is_whole) { Self::Whole(ty) } else { Self::Tuple(plans) }
            }
            _ => match name_and_only_argument(ty) {
                Some((name, marked)) if name == "PhantomData" => Self::Marker(marked),
                Some((name, element)) if ["Box", "Option", "Vec", "VecDeque"].contains(&&*name) => each(element),
                _ => Self::Whole(ty),
            },
        }
    }

    /// Like [`of`](Self::of), for a type that names no parameter. Any part of that can be left out, so a container
    /// of functions that has no plan of its own is.
    pub fn of_static(ty: &'a Type) -> Self {
        Self::of(ty).leaving_out_functions()
    }

    fn leaving_out_functions(self) -> Self {
        match self {
            Self::Whole(ty) if has_function(ty) => Self::Opaque,
            Self::Each(plan) => Self::Each(Box::new(plan.leaving_out_functions())),
            Self::Tuple(plans) => Self::Tuple(plans.into_iter().map(Self::leaving_out_functions).collect()),
            other => other,
        }
    }

    pub fn is_whole(&self) -> bool {
        matches!(self, Self::Whole(_))
    }

    /// The plans within this one that have no parts.
    pub fn leaves(self) -> Vec<Self> {
        match self {
            Self::Each(plan) => plan.leaves(),
            Self::Tuple(plans) => plans.into_iter().flat_map(Self::leaves).collect(),
            leaf => vec![leaf],
        }
    }

    /// The library's type for this plan.
    pub fn to_type(&self, tenure: &TokenStream, span: Span) -> TokenStream {
        match self {
            Self::Whole(_) => quote_spanned!(span=> #tenure::macro_support::Whole),
            Self::Opaque => quote_spanned!(span=> #tenure::macro_support::Opaque),
            Self::Marker(_) => quote_spanned!(span=> #tenure::macro_support::Marker),
            Self::Each(plan) => {
                let plan = plan.to_type(tenure, span);
                quote_spanned!(span=> #tenure::macro_support::Each<#plan>)
            }
            Self::Tuple(plans) => {
                let plans = plans.iter().map(|plan| plan.to_type(tenure, span));
                quote_spanned!(span=> (#(#plans,)*))
            }
        }
    }
}

/// Whether it is a `dyn Fn(..)`, `FnMut` or `FnOnce`, which are the only traits that take parentheses.
pub fn is_closure(object: &TypeTraitObject) -> bool {
    object.bounds.iter().any(|bound| {
        matches!(bound, TypeParamBound::Trait(bound)
            if bound.path.segments.iter().any(|segment| matches!(segment.arguments, PathArguments::Parenthesized(_))))
    })
}

fn name_and_only_argument(ty: &Type) -> Option<(String, &Type)> {
    let segment = last_segment(ty)?;
    let PathArguments::AngleBracketed(arguments) = &segment.arguments else {
        return None;
    };
    match arguments.args.first()? {
        GenericArgument::Type(argument) if arguments.args.len() == 1 => Some((segment.ident.to_string(), argument)),
        _ => None,
    }
}

fn has_function(ty: &Type) -> bool {
    struct Found(bool);

    impl Visit<'_> for Found {
        fn visit_type_bare_fn(&mut self, _: &TypeBareFn) {
            self.0 = true;
        }

        fn visit_type_trait_object(&mut self, object: &TypeTraitObject) {
            self.0 |= is_closure(object);
        }
    }

    let mut found = Found(false);
    found.visit_type(ty);
    found.0
}
