//! What a variable holds.

use std::fmt;

use tenure::{Gc, Pack, Packed, Trace};

use super::{BoundMethod, Class, Closure, Instance, LoxString, Native};

/// A value while an instruction looks at it.
#[derive(Trace, Pack, Clone, Copy)]
pub enum Value<'gc> {
    /// In a global that is not defined yet, or a field that this instance lacks. No program gets hold of it.
    Absent,
    Nil,
    Bool(bool),
    Number(f64),
    String(Gc<'gc, LoxString>),
    Closure(Gc<'gc, Closure<'gc>>),
    Native(Gc<'gc, Native>),
    Class(Gc<'gc, Class<'gc>>),
    Instance(Gc<'gc, Instance<'gc>>),
    BoundMethod(Gc<'gc, BoundMethod<'gc>>),
}

/// A value in eight bytes, as it is stored. An instruction that only moves one never unpacks it.
pub type Word<'gc> = Packed<Value<'gc>>;

impl<'gc> Value<'gc> {
    #[inline(always)]
    pub fn pack(self) -> Word<'gc> {
        Packed::new(self)
    }
}

#[inline(always)]
pub fn is_truthy(word: Word<'_>) -> bool {
    !word.is_same(Value::Nil.pack()) && !word.is_same(Value::Bool(false).pack())
}

#[inline(always)]
pub fn is_present(word: Word<'_>) -> bool {
    !word.is_same(Value::Absent.pack())
}

#[inline(always)]
pub fn as_number(word: Word<'_>) -> Option<f64> {
    if let Value::Number(number) = word.get() { Some(number) } else { None }
}

/// Lox's `==`: numbers by value and objects by identity, which for interned strings is by content.
#[inline(always)]
pub fn are_equal<'gc>(left: Word<'gc>, right: Word<'gc>) -> bool {
    match as_number(left) {
        Some(left) => as_number(right) == Some(left),
        None => left.is_same(right),
    }
}

impl From<f64> for Value<'_> {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<bool> for Value<'_> {
    fn from(truth: bool) -> Self {
        Self::Bool(truth)
    }
}

/// What `print` shows. It never descends into an object, so deep or cyclic data is no danger.
impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Absent => unreachable!("reading what is absent is an error"),
            Self::Nil => f.write_str("nil"),
            Self::Bool(truth) => truth.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::String(string) => string.fmt(f),
            Self::Closure(closure) => closure.head.fmt(f),
            Self::Native(_) => f.write_str("<native fn>"),
            Self::Class(class) => class.name.fmt(f),
            Self::Instance(instance) => write!(f, "{} instance", instance.class.name),
            Self::BoundMethod(bound) => bound.method.head.fmt(f),
        }
    }
}
