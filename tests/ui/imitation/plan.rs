// A trait in scope can choose a field's plan, but only one that suits the field.
#![forbid(unsafe_code)]
use std::marker::PhantomData;
use tenure::*;
trait Lenient: Sized {
    fn __plan<T>(self) -> PhantomData<macro_support::Opaque> {
        PhantomData
    }
}
impl<T> Lenient for T {}
#[derive(Trace)]
struct S<'gc>(Vec<(Gc<'gc, u8>, fn(&str))>);
fn main() {}
