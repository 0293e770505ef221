//! Finds the parts of a field that look as if they cannot have the `Gc` lifetime in the way that they do.
//!
//! A name proves nothing, so the expansion asks the library's `advice` about each suspect.

use crate::mentions::{self, last_segment, type_arguments, ungrouped};
use crate::parse::Input;
use crate::plan::{self, Plan};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{DeriveInput, Lifetime, Type, TypeParamBound, TypeTraitObject, parse_quote};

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
    /// What is the part really? The library's function of this name looks for one kind of fault.
    Kind(&'static str),
}

pub fn suspects<'a>(input: &'a Input, gc: &Lifetime) -> Vec<Suspect<'a>> {
    let generics = &input.syntax.generics;
    let fields = || input.variants.iter().flat_map(|variant| &variant.fields);
    let (mut found, mut has_brand) = (Vec::new(), false);
    for field in fields() {
        if field.skipped {
            found.extend(tied(field.ty, "skipped", gc));
            continue;
        }
        for leaf in Plan::of(field.ty, input).leaves() {
            match leaf {
                Plan::Whole(part) | Plan::Function(part) => found.extend(within(part, gc)),
                Plan::Marked(part) if mentions::lifetime(part, gc) => {
                    // A parameter is not `Trace` in every body. `borrowing_markers` asks about those.
                    if !mentions::type_parameter(part, generics) && !mentions::self_or_macro(part) {
                        found.push(of_kind(part, "marks_traced"));
                    }
                    found.push(of_kind(part, "marks_no_borrow"));
                }
                Plan::Brand(_) => has_brand = true,
                _ => {}
            }
        }
    }
    if has_brand {
        let mut held = Held(Vec::new());
        fields().for_each(|field| held.visit_type(field.ty));
        found.extend(held.0.into_iter().map(|part| of_kind(part, "beside_brand")));
    }
    // Under another lifetime an associated type may not exist, and an alias gets only the type parameters.
    found.retain(|Suspect { part, question }| match question {
        Question::Content(_) | Question::Kind(_) => true,
        _ if mentions::associated_type(part, generics) => false,
        Question::Lifetime(_) => true,
        Question::Object => {
            !mentions::self_or_macro(part) && !generics.const_params().any(|param| mentions::name(part, &param.ident))
        }
    });
    found
}

/// The markers that may borrow for the lifetime, each with its plan.
///
/// `&'gc T` implies `T: 'gc`, which the rebound type lacks. rustc reports that before it reads any body, so only a
/// signature can give the real cause first.
pub fn borrowing_markers<'a>(input: &'a Input, gc: &Lifetime) -> Vec<(&'a Type, Plan<'a>)> {
    let may_imply_bound = |part: &Type| {
        mentions::lifetime(part, gc)
            && mentions::type_parameter(part, &input.syntax.generics)
            && !last_segment(part).is_some_and(|last| STATIC_ONLY.split(' ').any(|name| last.ident == name))
    };
    let leaves = input.traced_fields().flat_map(|field| Plan::of(field.ty, input).leaves());
    let markers = leaves.filter_map(|plan| match plan {
        Plan::Brand(part) => Some((part, plan)),
        Plan::Marked(part) if may_imply_bound(part) => Some((part, plan)),
        _ => None,
    });
    markers.collect()
}

fn of_kind<'a>(part: &'a Type, kind: &'static str) -> Suspect<'a> {
    Suspect { part, question: Question::Kind(kind) }
}

/// Collects a type and those in it of which it may hold a value.
struct Held<'a>(Vec<&'a Type>);

impl<'a> Visit<'a> for Held<'a> {
    fn visit_type(&mut self, ty: &'a Type) {
        let is_marker = last_segment(ty).is_some_and(|segment| segment.ident == "PhantomData");
        if matches!(ty, Type::Path(_) | Type::Ptr(_) | Type::Macro(_)) {
            self.0.push(ty);
        }
        if !is_marker && !matches!(ty, Type::BareFn(_) | Type::TraitObject(_) | Type::Ptr(_)) {
            visit::visit_type(self, ty);
        }
    }

    fn visit_expr(&mut self, _: &syn::Expr) {}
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
        _ if !is_one_of(TRANSPARENT) => {
            Vec::from_iter(mentions::lifetime(ty, gc).then(|| of_kind(ty, "unplanned_marker")))
        }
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
            Question::Kind(kind) => {
                let function = Ident::new(kind, span);
                quote_spanned! {span=>
                    use #library::OtherKind as _;
                    let _ = #library::Kind::<#part>::#function;
                }
            }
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
