//! Finds the parts of a field that no implementation of `Trace` can cover. The library's `plan` says what becomes of
//! them, and why a wrong guess does no harm.

use crate::marker;
use crate::mentions::{last_segment, ungrouped};
use crate::parse::Input;
use proc_macro2::{Span, TokenStream};
use quote::quote_spanned;
use syn::visit::Visit;
use syn::{GenericArgument, PathArguments, Type, TypeBareFn, TypeParamBound, TypeTraitObject};

/// How to treat a type.
pub enum Plan<'a> {
    /// By its own implementation.
    Whole(&'a Type),
    /// A function pointer or a closure object, which is left out.
    Function(&'a Type),
    /// Anything else that is left out.
    Static,
    /// A `PhantomData` of this type, by its own implementation.
    Marked(&'a Type),
    /// A `PhantomData` of a reference with the `Gc` lifetime.
    Brand(&'a Type),
    /// A `PhantomData` of a type with parts, taken as one of each part.
    Marker(Vec<Plan<'a>>),
    Each(Box<Plan<'a>>),
    Tuple(Vec<Plan<'a>>),
}

impl<'a> Plan<'a> {
    pub fn of(ty: &'a Type, input: &Input) -> Self {
        let each = |element| match Self::of(element, input) {
            Self::Whole(_) => Self::Whole(ty),
            plan => Self::Each(Box::new(plan)),
        };
        match ungrouped(ty) {
            Type::BareFn(_) => Self::Function(ty),
            Type::TraitObject(object) if is_closure(object) => Self::Function(ty),
            Type::Array(array) => each(&array.elem),
            Type::Slice(slice) => each(&slice.elem),
            Type::Tuple(tuple) => {
                let plans = Vec::from_iter(tuple.elems.iter().map(|field| Self::of(field, input)));
                if plans.iter().all(|plan| matches!(plan, Self::Whole(_))) {
                    Self::Whole(ty)
                } else {
                    Self::Tuple(plans)
                }
            }
            _ => match name_and_only_argument(ty) {
                Some((name, marked)) if name == "PhantomData" => marker::plan(marked, input),
                Some((name, element)) if ["Box", "Option", "Vec", "VecDeque"].contains(&&*name) => each(element),
                _ => Self::Whole(ty),
            },
        }
    }

    /// Like [`of`](Self::of), for a type that names no parameter. Any part of that can be left out, so a container
    /// of functions that has no plan of its own is.
    pub fn of_static(ty: &'a Type, input: &Input) -> Self {
        Self::of(ty, input).leaving_out_functions()
    }

    fn leaving_out_functions(self) -> Self {
        match self {
            Self::Whole(ty) if has_function(ty) => Self::Static,
            Self::Each(plan) => Self::Each(Box::new(plan.leaving_out_functions())),
            Self::Tuple(plans) => Self::Tuple(plans.into_iter().map(Self::leaving_out_functions).collect()),
            other => other,
        }
    }

    pub fn is_whole(&self) -> bool {
        match self {
            Self::Whole(_) | Self::Marked(_) => true,
            Self::Each(plan) => plan.is_whole(),
            Self::Tuple(plans) => plans.iter().all(Self::is_whole),
            Self::Function(_) | Self::Static | Self::Brand(_) | Self::Marker(_) => false,
        }
    }

    /// The plans within this one that have no parts.
    pub fn leaves(self) -> Vec<Self> {
        match self {
            Self::Each(plan) => plan.leaves(),
            Self::Tuple(plans) | Self::Marker(plans) => plans.into_iter().flat_map(Self::leaves).collect(),
            leaf => vec![leaf],
        }
    }

    /// The library's type for this plan.
    pub fn to_type(&self, tenure: &TokenStream, span: Span) -> TokenStream {
        let library = quote_spanned!(span=> #tenure::macro_support);
        let tuple = |plans: &[Self]| {
            let plans = plans.iter().map(|plan| plan.to_type(tenure, span));
            quote_spanned!(span=> (#(#plans,)*))
        };
        match self {
            Self::Each(plan) if !self.is_whole() => {
                let plan = plan.to_type(tenure, span);
                quote_spanned!(span=> #library::Each<#plan>)
            }
            Self::Tuple(plans) if !self.is_whole() => tuple(plans),
            Self::Whole(_) | Self::Marked(_) | Self::Each(_) | Self::Tuple(_) => quote_spanned!(span=> #library::Whole),
            Self::Function(_) | Self::Static => quote_spanned!(span=> #library::Opaque),
            Self::Brand(_) => quote_spanned!(span=> #library::Brand),
            Self::Marker(plans) => {
                let plans = tuple(plans);
                quote_spanned!(span=> #library::Marker<#plans>)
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

pub fn name_and_only_argument(ty: &Type) -> Option<(String, &Type)> {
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
