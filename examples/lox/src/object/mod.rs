//! Values, and the objects that they point to.
//!
//! No object owns a `Vec`, `String` or map: whatever varies in size is a slice in the heap. So no
//! object needs a destructor, and the collector never has to look at one that died young.
//! Whatever changes after allocation sits in a `GcCell`, which runs the write barrier.
//!
//! Most pointers to slices are `Thin`. One-word pointers and packed values are scanned by a bitmap,
//! with no call to `trace`.

mod class;
mod function;
mod instance;
mod members;
mod native;
mod string;
mod value;

pub use class::Class;
pub use function::{BoundMethod, Closure, Function, Upvalue, UpvalueState, new_closure};
pub use instance::Instance;
pub use native::Native;
pub use string::{LoxString, Strings};
pub use value::{Value, Word, are_equal, as_number, is_present, is_truthy};

const _: () = assert!(!std::mem::needs_drop::<(BoundMethod, Class, Function, Instance, Native, Upvalue)>());

#[cfg(test)]
mod tests {
    use tenure::Trace;

    use super::*;

    #[test]
    fn structs_of_thin_pointers_are_scanned_by_bitmap() {
        for pointers in [BoundMethod::POINTERS, Class::POINTERS, Function::POINTERS] {
            assert!(pointers.bitmap().is_some(), "{pointers:?}");
        }
    }
}
