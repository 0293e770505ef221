// Another library's brand is not traced, so it cannot be rebound, even beside a marker.
#![forbid(unsafe_code)]
use std::marker::PhantomData;
use tenure::*;

#[derive(Clone, Copy)]
struct Brand<'id>(PhantomData<fn(&'id ()) -> &'id ()>);
#[derive(Trace)]
struct S<'id>((Leaf<Brand<'id>>, PhantomData<&'id ()>));
fn main() {}
