//! Refuses the types that are wrong whatever their names resolve to.

use crate::mentions::ungrouped;
use crate::parse::Input;
use syn::{Data, Error, Generics, Type};

pub fn input(input: &Input, errors: &mut Vec<Error>) {
    if let Data::Union(data) = &input.syntax.data {
        errors.push(Error::new_spanned(
            data.union_token,
            "`Trace` takes no unions, as the collector cannot tell which field is in use; use an enum",
        ));
    }
    errors.extend(extra_lifetimes(&input.syntax.generics));
    errors.extend(input.traced_fields().filter_map(|field| borrow(field.ty)));
    errors.extend(input.traced_fields().filter_map(|field| field.owned_bytes.as_ref()).map(|function| {
        Error::new_spanned(function, "`owned_bytes` needs `skip`, as a traced field is measured by its own type")
    }));
}

/// An error for each lifetime after the first.
pub fn extra_lifetimes(generics: &Generics) -> impl Iterator<Item = Error> {
    generics.lifetimes().skip(1).map(|extra| {
        Error::new_spanned(&extra.lifetime, "a traced type has at most one lifetime, which all its `Gc` pointers share")
    })
}

fn borrow(ty: &Type) -> Option<Error> {
    let Type::Reference(reference) = ungrouped(ty) else {
        return None;
    };
    let message = "a traced type cannot borrow, as the collector moves objects; use `Gc` or an owned value";
    (reference.lifetime.as_ref()?.ident != "static").then(|| Error::new_spanned(ty, message))
}
