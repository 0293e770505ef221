//! Instances: a class, and fields in the order that the class lays down.

use tenure::{Gc, GcCell, Mutator, OutOfMemory, Trace};

use super::{Class, Closure, Value, Word, is_present};
use crate::bytecode::Symbol;

/// `Absent` if other instances of the class have this field but this one does not.
type Field<'gc> = GcCell<Word<'gc>>;

#[derive(Trace)]
pub struct Instance<'gc> {
    pub class: Gc<'gc, Class<'gc>>,
    /// Shorter than the layout if the class has learned fields since this slice was made.
    /// It is not `Thin`: that would save a word, but cost an instruction at each use of a field.
    fields: GcCell<Gc<'gc, [Field<'gc>]>>,
}

impl<'gc> Instance<'gc> {
    pub fn new(mc: &'gc Mutator, class: Gc<'gc, Class<'gc>>) -> Result<Gc<'gc, Self>, OutOfMemory> {
        let fields = mc.try_alloc_slice((0..class.slot_count()).map(|_| GcCell::new(Value::Absent.pack())))?;
        mc.try_alloc(Self { class, fields: GcCell::new(fields) })
    }

    /// The field and the method called `name`. If there are both, the field counts.
    #[inline(always)]
    pub fn property(&self, name: Symbol) -> (Option<Word<'gc>>, Option<Gc<'gc, Closure<'gc>>>) {
        let member = self.class.member(name);
        let field = self.fields.get().get(member.slot as usize).map(GcCell::get).filter(|&word| is_present(word));
        (field, member.method)
    }

    /// Where to store the field `name`, unless that takes [`Self::add_field`].
    #[inline(always)]
    pub fn field(&self, name: Symbol) -> Option<&'gc Field<'gc>> {
        Gc::as_ref(self.fields.get()).get(self.class.member(name).slot as usize)
    }

    /// Sets a field that is new to the class, or that this instance has no room for.
    #[cold]
    pub fn add_field(&self, mc: &'gc Mutator, name: Symbol, value: Word<'gc>) -> Result<(), OutOfMemory> {
        let slot = self.class.ensure_slot(mc, name)?;
        let old = self.fields.get();
        if slot >= old.len() {
            // Doubling keeps the first instance of a wide class from taking quadratic time.
            let len = self.class.slot_count().max(old.len() * 2);
            let copies = (0..len).map(|i| GcCell::new(old.get(i).map_or(Value::Absent.pack(), GcCell::get)));
            self.fields.set(mc.try_alloc_slice(copies)?);
        }
        self.fields.get()[slot].set(value);
        Ok(())
    }
}
