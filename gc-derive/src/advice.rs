//! Finds the parts of a field that look as if they cannot have the `Gc` lifetime in the way that they do.
//!
//! A name proves nothing, so the expansion asks the library's `advice` about each suspect.

use crate::mentions::{self, last_segment, type_arguments, ungrouped};
use crate::parse::Field;
use crate::plan;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::visit_mut::{self, VisitMut};
use syn::{DeriveInput, Generics, Lifetime, Type, TypeParamBound, TypeTraitObject, parse_quote};

/// Containers whose first argument must be `'static`.
const STATIC_ONLY: &str = "Cell OnceCell RefCell Mutex OnceLock RwLock Arc Rc Weak Pin \
    BTreeMap BTreeSet BinaryHeap HashMap HashSet";

/// Containers that need their content to be traceable. A user's own may have other means.
const TRANSPARENT: &str = "ArrayVec BTreeMap Box Either Gc GcCell GcMutex GcOnceCell GcOnceLock GcRefCell GcRwLock \
    HashMap IndexMap Option Result Vec VecDeque";

/// A part of a field, and what to ask about it.
pub struct Suspect<'a> {
    pub part: &'a Type,
    question: Question<'a>,
}

enum Question<'a> {
    /// Must this content of the container be `'static`?
    Content(&'a Type),
    /// Does the part depend on the lifetime? It is named by the library's function for its kind.
    Lifetime(&'static str),
    /// Is the trait object in the container `'static`, for want of a bound?
    Object,
}

pub fn suspects<'a>(field: &Field<'a>, generics: &Generics, gc: &Lifetime) -> Vec<Suspect<'a>> {
    let mut found = if field.skipped { Vec::from_iter(tied(field.ty, "skipped", gc)) } else { within(field.ty, gc) };
    // Under another lifetime an associated type may not exist, and an alias gets only the type parameters.
    found.retain(|Suspect { part, question }| match question {
        Question::Content(_) => true,
        _ if mentions::associated_type(part, generics) => false,
        Question::Lifetime(_) => true,
        Question::Object => {
            !mentions::self_or_macro(part) && !generics.const_params().any(|param| mentions::name(part, &param.ident))
        }
    });
    found
}

fn tied<'a>(part: &'a Type, kind: &'static str, gc: &Lifetime) -> Option<Suspect<'a>> {
    let may_have_lifetime =
        mentions::lifetime(part, gc) || mentions::name(part, &Ident::new("Self", Span::call_site()));
    may_have_lifetime.then_some(Suspect { part, question: Question::Lifetime(kind) })
}

fn within<'a>(ty: &'a Type, gc: &Lifetime) -> Vec<Suspect<'a>> {
    let within_each = |parts: Vec<&'a Type>| parts.into_iter().flat_map(|part| within(part, gc)).collect();
    match ungrouped(ty) {
        Type::Array(array) => return within(&array.elem, gc),
        Type::Slice(slice) => return within(&slice.elem, gc),
        Type::Tuple(tuple) => return within_each(tuple.elems.iter().collect()),
        Type::BareFn(_) => return Vec::from_iter(tied(ty, "function", gc)),
        Type::TraitObject(object) if plan::is_closure(object) => return Vec::from_iter(tied(ty, "closure", gc)),
        _ => {}
    }
    let Some(segment) = last_segment(ty) else {
        return Vec::new();
    };
    let is_one_of = |names: &str| names.split(' ').any(|name| segment.ident == name);
    let lacks_bound = |argument: &&Type| {
        matches!(ungrouped(argument), Type::TraitObject(object)
            if has_no_lifetime_bound(object) && !plan::is_closure(object) && mentions::lifetime(object, gc))
    };
    let arguments = type_arguments(segment);
    match arguments.first() {
        Some(content) if is_one_of(STATIC_ONLY) && mentions::lifetime(content, gc) => {
            vec![Suspect { part: ty, question: Question::Content(content) }]
        }
        _ if !is_one_of(TRANSPARENT) => Vec::new(),
        _ if arguments.iter().any(lacks_bound) => vec![Suspect { part: ty, question: Question::Object }],
        _ => within_each(arguments),
    }
}

fn has_no_lifetime_bound(object: &TypeTraitObject) -> bool {
    !object.bounds.iter().any(|bound| matches!(bound, TypeParamBound::Lifetime(_)))
}

impl Suspect<'_> {
    /// Statements that compile unless the suspicion is right.
    pub fn probe(&self, owner: &DeriveInput, gc: &Lifetime, tenure: &TokenStream, span: Span) -> TokenStream {
        let (part, library) = (self.part, quote_spanned!(span=> #tenure::macro_support));
        let (name, generics) = (&owner.ident, &owner.generics);
        let compare = |function: &str, left: TokenStream, right: TokenStream| {
            let function = Ident::new(function, span);
            let [left, right] = [left, right].map(|ty| quote!(for<'__any> fn(#library::Part<#ty>)));
            quote_spanned! {span=>
                use #library::Differ as _;
                let _ = #library::Compare::<#part, #left, #right>::#function;
            }
        };
        match self.question {
            Question::Content(content) => quote_spanned! {span=>
                use #library::NoAdvice as _;
                let _ = #library::Probe::<#part, #content>::check;
            },
            Question::Lifetime(kind) => {
                let arguments = generics.split_for_impl().1;
                let under = |new| rewritten(part, Rename { old: gc, new, owner: parse_quote!(#name #arguments) });
                compare(kind, under(parse_quote!('__any)), under(parse_quote!('static)))
            }
            // Under `for<..>` an object never takes its bound from `trait Trait<'gc>: 'gc`. In an alias it does.
            Question::Object => {
                let used = |name: &&Ident| mentions::name(part, name);
                let params = Vec::from_iter(generics.type_params().map(|param| &param.ident).filter(used));
                let bounded = rewritten(part, BoundObjects);
                let aliases = quote! {
                    type __Written<#gc, #(#params),*> = #part;
                    type __Static<#gc, #(#params),*> = #bounded;
                };
                let arguments = quote!(<'__any, #(#params),*>);
                let comparison = compare("object", quote!(__Written #arguments), quote!(__Static #arguments));
                quote!(#aliases #comparison)
            }
        }
    }
}

fn rewritten(ty: &Type, mut rewrite: impl VisitMut) -> TokenStream {
    let mut ty = ty.clone();
    rewrite.visit_type_mut(&mut ty);
    quote!(#ty)
}

struct Rename<'a> {
    old: &'a Lifetime,
    new: Lifetime,
    /// What `Self` stands for.
    owner: Type,
}

impl VisitMut for Rename<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        if matches!(ty, Type::Path(ty) if ty.path.is_ident("Self")) {
            *ty = self.owner.clone();
        }
        visit_mut::visit_type_mut(self, ty);
    }

    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if lifetime == self.old {
            *lifetime = self.new.clone();
        }
    }
}

/// Gives `+ 'static` to the outermost trait objects that have no bound.
struct BoundObjects;

impl VisitMut for BoundObjects {
    fn visit_type_trait_object_mut(&mut self, object: &mut TypeTraitObject) {
        if has_no_lifetime_bound(object) && !plan::is_closure(object) {
            object.bounds.push(parse_quote!('static));
        }
    }

    // `&dyn Trait + 'static` would not parse.
    fn visit_type_reference_mut(&mut self, _: &mut syn::TypeReference) {}
    fn visit_type_ptr_mut(&mut self, _: &mut syn::TypePtr) {}
    fn visit_type_bare_fn_mut(&mut self, _: &mut syn::TypeBareFn) {}
}
