//! Reads a type's `#[persist(..)]` attributes, and refuses those that do not fit together.

use crate::mentions;
use crate::parse::{self, Input, predicates, quoted_or_bare};
use syn::ext::IdentExt;
use syn::meta::ParseNestedMeta;
use syn::parse::Parse;
use syn::{Attribute, Data, Error, ExprPath, Fields, Ident, LitStr, Member, Result, Token, WherePredicate};

pub struct Saved<'a> {
    pub input: &'a Input<'a>,
    pub uses_serde: bool,
    pub bounds: Option<Vec<WherePredicate>>,
    /// A struct counts as one variant.
    pub variants: Vec<Variant<'a>>,
}

pub struct Variant<'a> {
    pub traced: &'a parse::Variant<'a>,
    pub name: String,
    pub skipped: bool,
    pub has_names: bool,
    pub fields: Vec<Field<'a>>,
}

pub struct Field<'a> {
    pub traced: &'a parse::Field<'a>,
    pub name: String,
    pub skipped: bool,
    pub default: Option<Fallback>,
}

/// Where the value of a field comes from if the file lacks it.
pub enum Fallback {
    Trait,
    Function(ExprPath),
}

impl Field<'_> {
    pub fn uses_default_trait(&self) -> bool {
        self.default.as_ref().map_or(self.skipped, |fallback| matches!(fallback, Fallback::Trait))
    }
}

impl<'a> Variant<'a> {
    pub fn saved_fields(&self) -> impl Iterator<Item = &Field<'a>> {
        self.fields.iter().filter(|field| !self.skipped && !field.skipped)
    }
}

pub fn saved<'a>(input: &'a Input<'a>, errors: &mut Vec<Error>) -> Saved<'a> {
    let syntax = input.syntax;
    let on_type = options(&syntax.attrs, Place::Type, errors);
    let declared: Vec<(&Ident, &[Attribute], &Fields)> = match &syntax.data {
        Data::Struct(data) => vec![(&syntax.ident, &[], &data.fields)],
        Data::Enum(data) => data.variants.iter().map(|each| (&each.ident, &*each.attrs, &each.fields)).collect(),
        Data::Union(data) => {
            errors.push(Error::new_spanned(data.union_token, "`Persist` takes no unions; use an enum"));
            Vec::new()
        }
    };
    let mut inner =
        declared.iter().flat_map(|(_, own, fields)| own.iter().chain(fields.iter().flat_map(|field| &field.attrs)));
    if on_type.serde
        && let Some(attribute) = inner.find(|attribute| attribute.path().is_ident("persist"))
    {
        let message = "with `#[persist(serde)]` the fields and variants take serde's attributes, and not `persist`";
        errors.push(Error::new_spanned(attribute, message));
    }
    let mut names = Vec::new();
    let variants = declared.into_iter().zip(&input.variants).map(|((ident, attributes, fields), traced)| {
        let Options { rename, skip, .. } = options(attributes, Place::Variant, errors);
        let name = unique(rename, ident, &mut names, errors);
        let has_names = matches!(fields, Fields::Named(_));
        Variant { traced, name, skipped: skip, has_names, fields: saved_fields(fields, traced, errors) }
    });
    let variants = Vec::from_iter(variants);
    Saved { input, uses_serde: on_type.serde, bounds: on_type.bounds, variants }
}

fn saved_fields<'a>(fields: &Fields, traced: &'a parse::Variant<'a>, errors: &mut Vec<Error>) -> Vec<Field<'a>> {
    let mut names = Vec::new();
    let fields = fields.iter().zip(&traced.fields).map(|(syntax, traced)| {
        let Options { rename, skip, default, .. } = options(&syntax.attrs, Place::Field, errors);
        // A marker holds nothing, and may name what could not be saved.
        let skip = skip || mentions::last_segment(traced.ty).is_some_and(|last| last.ident == "PhantomData");
        let name = match &traced.member {
            Member::Named(_) if skip => String::new(),
            Member::Named(ident) => unique(rename, ident, &mut names, errors),
            Member::Unnamed(index) => {
                errors.extend(rename.map(|name| Error::new_spanned(name, "a tuple's field has no name in the file")));
                index.index.to_string()
            }
        };
        Field { traced, name, skipped: skip, default }
    });
    fields.collect()
}

/// The name in the file, which must differ from those `taken` so far.
fn unique(rename: Option<LitStr>, ident: &Ident, taken: &mut Vec<String>, errors: &mut Vec<Error>) -> String {
    let name = rename.unwrap_or_else(|| LitStr::new(&ident.unraw().to_string(), ident.span()));
    if name.value() == "#" {
        errors.push(Error::new_spanned(&name, "a file uses the name `#` for the number of fields"));
    } else if taken.contains(&name.value()) {
        errors.push(Error::new_spanned(&name, format!("the file would have the name `{}` twice", name.value())));
    }
    taken.push(name.value());
    name.value()
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Type,
    Variant,
    Field,
}

#[derive(Default)]
struct Options {
    rename: Option<LitStr>,
    skip: bool,
    default: Option<Fallback>,
    serde: bool,
    bounds: Option<Vec<WherePredicate>>,
}

const VALID_OPTIONS: &str = "a field takes `rename = \"..\"`, `skip` and `default`, a variant takes the first two, \
                             and a type takes `serde` and `bound = ..`";

fn options(attributes: &[Attribute], place: Place, errors: &mut Vec<Error>) -> Options {
    let mut options = Options::default();
    parse::each_option(attributes, "persist", VALID_OPTIONS, errors, |option| options.add(option, place));
    options
}

impl Options {
    fn add(&mut self, option: &ParseNestedMeta, place: Place) -> Result<()> {
        let require = |holds, complaint: &str| parse::require(option, holds, complaint);
        let has_value = option.input.peek(Token![=]);
        if option.path.is_ident("rename") {
            require(place != Place::Type, "belongs on a field or a variant, as a file names no types")?;
            require(self.rename.is_none(), "is given twice")?;
            require(has_value, "needs a name, as in `rename = \"title\"`")?;
            self.rename = Some(option.value()?.parse()?);
        } else if option.path.is_ident("skip") {
            require(place != Place::Type, "belongs on a field or a variant")?;
            require(!self.skip, "is given twice")?;
            require(!has_value, "takes no value")?;
            self.skip = true;
        } else if option.path.is_ident("default") {
            require(place == Place::Field, "belongs on a field")?;
            require(self.default.is_none(), "is given twice")?;
            let function = has_value.then(|| quoted_or_bare(option.value()?, ExprPath::parse)).transpose()?;
            self.default = Some(function.map_or(Fallback::Trait, Fallback::Function));
        } else if option.path.is_ident("serde") {
            require(place == Place::Type, "belongs on the struct or enum: a field with no `Gc` needs no attribute")?;
            require(!self.serde, "is given twice")?;
            require(!has_value, "takes no value")?;
            self.serde = true;
        } else if option.path.is_ident("bound") {
            require(place == Place::Type, "belongs on the struct or enum")?;
            require(self.bounds.is_none(), "is given twice")?;
            require(has_value, "needs a value, as in `bound = T: Persist<'gc>`")?;
            self.bounds = Some(quoted_or_bare(option.value()?, predicates)?);
        } else {
            require(false, &format!("is not an option of `persist`: {VALID_OPTIONS}"))?;
        }
        Ok(())
    }
}
