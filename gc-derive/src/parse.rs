//! Reads a type and its `#[trace(..)]` attributes.

use proc_macro2::TokenStream;
use quote::quote;
use syn::meta::ParseNestedMeta;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{
    Attribute, Data, DeriveInput, Error, ExprPath, Fields, GenericParam, LitStr, Member, Path, Result, Token, Type,
    WherePredicate, parse_quote,
};

/// The type that `Trace` is derived for.
pub struct Input<'a> {
    pub syntax: &'a DeriveInput,
    pub crate_path: Path,
    /// The predicates of `#[trace(bound = ..)]`.
    pub bounds: Option<Vec<WherePredicate>>,
    /// A struct counts as one variant.
    pub variants: Vec<Variant<'a>>,
}

pub struct Variant<'a> {
    /// What follows the type's name in a pattern: `::Variant`, or nothing for a struct.
    pub suffix: TokenStream,
    pub fields: Vec<Field<'a>>,
}

pub struct Field<'a> {
    pub member: Member,
    pub ty: &'a Type,
    pub skipped: bool,
    /// The function of `#[trace(owned_bytes = ..)]`.
    pub owned_bytes: Option<ExprPath>,
}

impl Input<'_> {
    /// The fields of all variants that are not skipped.
    pub fn traced_fields(&self) -> impl Iterator<Item = &Field<'_>> {
        let fields = self.variants.iter().flat_map(|variant| &variant.fields);
        fields.filter(|field| !field.skipped)
    }
}

/// Reads as much as it can, so that one run reports every mistake.
pub fn input<'a>(syntax: &'a DeriveInput, errors: &mut Vec<Error>) -> Input<'a> {
    let on_type = options(&syntax.attrs, Place::Type, errors);
    for param in &syntax.generics.params {
        let attributes = match param {
            GenericParam::Lifetime(param) => &param.attrs,
            GenericParam::Type(param) => &param.attrs,
            GenericParam::Const(param) => &param.attrs,
        };
        options(attributes, Place::Elsewhere, errors);
    }
    let variants = match &syntax.data {
        Data::Struct(data) => vec![variant(quote!(), &data.fields, errors)],
        Data::Enum(data) => Vec::from_iter(data.variants.iter().map(|syntax| {
            options(&syntax.attrs, Place::Elsewhere, errors);
            let name = &syntax.ident;
            variant(quote!(::#name), &syntax.fields, errors)
        })),
        Data::Union(_) => Vec::new(),
    };
    Input {
        syntax,
        crate_path: on_type.crate_path.unwrap_or_else(|| parse_quote!(::tenure)),
        bounds: on_type.bounds,
        variants,
    }
}

fn variant<'a>(suffix: TokenStream, fields: &'a Fields, errors: &mut Vec<Error>) -> Variant<'a> {
    let fields = fields.iter().zip(fields.members());
    let fields = fields.map(|(field, member)| {
        let Options { skip, owned_bytes, .. } = options(&field.attrs, Place::Field, errors);
        Field { member, ty: &field.ty, skipped: skip, owned_bytes }
    });
    Variant { suffix, fields: fields.collect() }
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Type,
    Field,
    Elsewhere,
}

#[derive(Default)]
struct Options {
    skip: bool,
    owned_bytes: Option<ExprPath>,
    bounds: Option<Vec<WherePredicate>>,
    crate_path: Option<Path>,
}

const VALID_OPTIONS: &str =
    "a field takes `skip` and `owned_bytes = ..`, and a type takes `bound = ..` and `crate = ..`";

fn options(attributes: &[Attribute], place: Place, errors: &mut Vec<Error>) -> Options {
    let mut options = Options::default();
    each_option(attributes, "trace", VALID_OPTIONS, errors, |option| options.add(option, place));
    options
}

/// Calls `add` for each option in the attributes of this name. `valid` says which there are.
pub fn each_option(
    attributes: &[Attribute],
    name: &str,
    valid: &str,
    errors: &mut Vec<Error>,
    mut add: impl FnMut(&ParseNestedMeta) -> Result<()>,
) {
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident(name)) {
        if attribute.meta.require_list().is_ok_and(|list| !list.tokens.is_empty()) {
            errors.extend(attribute.parse_nested_meta(|option| add(&option)).err());
        } else {
            errors.push(Error::new_spanned(attribute, format!("expected an option in `#[{name}(..)]`: {valid}")));
        }
    }
}

pub fn require(option: &ParseNestedMeta, holds: bool, complaint: &str) -> Result<()> {
    let name = &option.path;
    holds.then_some(()).ok_or_else(|| Error::new_spanned(name, format!("`{}` {complaint}", quote!(#name))))
}

impl Options {
    fn add(&mut self, option: &ParseNestedMeta, place: Place) -> Result<()> {
        let require = |holds, complaint: &str| require(option, holds, complaint);
        if option.path.is_ident("skip") {
            require(place == Place::Field, "belongs on a field")?;
            require(!self.skip, "is given twice")?;
            require(option.input.is_empty() || option.input.peek(Token![,]), "takes no value")?;
            self.skip = true;
        } else if option.path.is_ident("owned_bytes") {
            require(place == Place::Field, "belongs on a field")?;
            require(self.owned_bytes.is_none(), "is given twice")?;
            require(option.input.peek(Token![=]), "needs a function, as in `owned_bytes = Image::bytes`")?;
            self.owned_bytes = Some(quoted_or_bare(option.value()?, ExprPath::parse)?);
        } else if option.path.is_ident("bound") {
            require(place == Place::Type, "belongs on the struct or enum")?;
            require(self.bounds.is_none(), "is given twice")?;
            require(option.input.peek(Token![=]), "needs a value, as in `bound = T: Trace`")?;
            self.bounds = Some(quoted_or_bare(option.value()?, predicates)?);
        } else if option.path.is_ident("crate") {
            require(place == Place::Type, "belongs on the struct or enum")?;
            require(self.crate_path.is_none(), "is given twice")?;
            require(option.input.peek(Token![=]), "needs a value, as in `crate = ::tenure`")?;
            self.crate_path = Some(quoted_or_bare(option.value()?, Path::parse_mod_style)?);
        } else {
            require(false, &format!("is not an option of `trace`: {VALID_OPTIONS}"))?;
        }
        Ok(())
    }
}

pub fn quoted_or_bare<T>(input: ParseStream, parse: fn(ParseStream) -> Result<T>) -> Result<T> {
    if input.peek(LitStr) { input.parse::<LitStr>()?.parse_with(parse) } else { parse(input) }
}

pub fn predicates(input: ParseStream) -> Result<Vec<WherePredicate>> {
    Punctuated::<_, Token![,]>::parse_terminated(input).map(Vec::from_iter)
}
