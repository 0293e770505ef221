//! Replacing the ids in the new objects with addresses.

use super::{
    edges::{Edge, Edges, Node},
    tables::Tables,
};
use crate::{
    heap::Mutator,
    object::Gc,
    persist::{
        ErrorKind, Persist,
        codec::{Codec, Own},
        codecs::{Pointer, Raw},
        progress::{Progress, Stopped},
    },
    platform::Address,
};
use std::{any::TypeId, collections::HashMap, mem, rc::Rc};

/// What an unlinked pointer holds. It is never null, and is aligned as a `Packed` needs.
pub(super) enum Unlinked {
    Object(u32),
    /// The number of a weak pointer's target that was not saved.
    Unsaved(u32),
}

impl Unlinked {
    pub(super) fn raw(self) -> Raw {
        Raw::at(Address(match self {
            Self::Object(id) => id as usize * 16,
            Self::Unsaved(number) => number as usize * 16 + 8,
        }))
    }

    fn of(address: Address) -> Self {
        let number = (address.0 / 16) as u32;
        if address.0.is_multiple_of(16) { Self::Object(number) } else { Self::Unsaved(number) }
    }
}

/// The type of an object.
pub(super) struct Kind<'gc> {
    pub(super) name: fn() -> &'static str,
    target_type: fn() -> TypeId,
    link: unsafe fn(Raw, &mut Linker<'gc>) -> Result<(), Stopped>,
}

impl<'gc> Kind<'gc> {
    pub(super) fn of<P: Pointer<'gc>>() -> &'gc Self {
        const {
            // SAFETY: it is only called for an object of this kind, by a linker that has it to itself.
            let link = |raw, linker: &mut Linker<'gc>| unsafe { P::from_raw(raw).link_target(linker) };
            &Self { name: P::target_name, target_type: P::target_type, link }
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Object<'gc> {
    pub(super) raw: Raw,
    pub(super) kind: &'gc Kind<'gc>,
}

/// Has the new objects, and walks them: first to link each, and later to put the tables of some in place.
pub struct Linker<'gc> {
    mc: &'gc Mutator,
    progress: Rc<Progress>,
    /// By id, from one. An object to which nothing points is never made.
    pub(super) objects: Vec<Option<Object<'gc>>>,
    pub(super) tables: Tables<'gc>,
    /// An object for each weak target that was not saved, which gives it an identity.
    unsaved: HashMap<u32, Gc<'gc, ()>>,
    is_linking: bool,
    edges: Vec<Edge>,
    /// The object or root value that is being walked.
    pub(super) owner: Node,
    /// The node that a pointer here counts as coming from, and whether a cell lies between the two.
    pub(super) origin: (Node, bool),
}

impl<'gc> Linker<'gc> {
    pub(super) fn new(mc: &'gc Mutator, progress: Rc<Progress>) -> Self {
        let (objects, tables, unsaved, edges, owner, origin) = Default::default();
        Self { mc, progress, objects, tables, unsaved, is_linking: true, edges, owner, origin }
    }

    pub(in crate::persist) fn mc(&self) -> &'gc Mutator {
        self.mc
    }

    pub(in crate::persist) fn progress(&self) -> &Progress {
        &self.progress
    }

    /// Links the root value and the objects. If it fails, none of them may be used.
    pub(super) fn finish<T: Persist<'gc>>(mut self, root: &mut T) -> Result<(), Stopped> {
        let mut root = |linker: &mut Self| linker.link(root);
        (0..=self.objects.len() as Node).try_for_each(|node| self.walk(node, &mut root))?;
        self.is_linking = false;

        let edges = Edges::new(self.objects.len() + 1 + self.tables.len(), mem::take(&mut self.edges));
        if let Some(node) = edges.cycle_outside_cells() {
            self.go_to(node);
            return Err(self.progress.fail(ErrorKind::Cycle, "it leads back to itself through no cell"));
        }
        self.fill_tables(&edges, &mut root)?;
        self.progress.place.set(None);
        self.require_within_limit()
    }

    /// Making an object does not wait for the heap to accept what that owns.
    pub(super) fn require_within_limit(&self) -> Result<(), Stopped> {
        let message = "out of memory: what the objects own has taken the heap past its limit";
        self.mc.require_within_limit().map_err(|_| self.progress.fail(ErrorKind::OutOfMemory, message))
    }

    pub(super) fn object(&self, id: u32) -> Option<Object<'gc>> {
        *self.objects.get((id as usize).checked_sub(1)?)?
    }

    /// Makes an object the place of any error.
    pub(super) fn go_to(&self, node: Node) {
        self.progress.start_object(node, self.object(node).map(|object| object.kind.name));
    }

    /// Walks one object, or the root value.
    pub(super) fn walk(&mut self, node: Node, root: &mut WalkRoot<'_, 'gc>) -> Result<(), Stopped> {
        (self.owner, self.origin) = (node, (node, false));
        self.go_to(node);
        match self.object(node) {
            // SAFETY: the reader paired the two. The program's code is not running, and has kept no new object.
            Some(Object { raw, kind }) => unsafe { (kind.link)(raw, self) },
            None if node == 0 => root(self),
            None => Ok(()),
        }
    }

    /// Whether this is the first walk, in which the pointers are still unlinked.
    #[inline]
    pub(in crate::persist) fn is_linking(&self) -> bool {
        self.is_linking
    }

    #[inline]
    pub(in crate::persist) fn link<T: Persist<'gc>>(&mut self, value: &mut T) -> Result<(), Stopped> {
        Own::<T>::link(value, self)
    }

    /// Runs `body` for the content of what may be a cell.
    #[inline]
    pub(in crate::persist) fn within<R>(&mut self, is_cell: bool, body: impl FnOnce(&mut Self) -> R) -> R {
        self.from((self.origin.0, self.origin.1 || is_cell), body)
    }

    #[inline]
    pub(super) fn from<R>(&mut self, origin: (Node, bool), body: impl FnOnce(&mut Self) -> R) -> R {
        let outer = mem::replace(&mut self.origin, origin);
        let result = body(self);
        self.origin = outer;
        result
    }

    pub(super) fn add_edge(&mut self, to: Node) {
        self.edges.push(Edge { from: self.origin.0, to, is_in_cell: self.origin.1 });
    }

    /// The real pointer for an unlinked one. It checks again what the reader did, as a format can ignore an error.
    pub(in crate::persist) fn target<P: Pointer<'gc>>(&mut self, unlinked: Address) -> Result<P, Stopped> {
        let Unlinked::Object(id) = Unlinked::of(unlinked) else { return Err(self.no_object(0)) };
        let Object { raw, kind } = self.object(id).ok_or_else(|| self.no_object(id.into()))?;
        self.require_type::<P>(id, kind)?;
        self.add_edge(id);
        // SAFETY: a reader made the object, for a pointer with the same type of target.
        Ok(unsafe { P::from_raw(raw) })
    }

    /// The object whose identity an unlinked weak pointer takes, if its target was not saved.
    pub(in crate::persist) fn stand_in_for_unsaved(
        &mut self,
        unlinked: Address,
    ) -> Result<Option<Gc<'gc, ()>>, Stopped> {
        let Unlinked::Unsaved(number) = Unlinked::of(unlinked) else { return Ok(None) };
        if !self.unsaved.contains_key(&number) {
            self.unsaved.insert(number, self.progress.require_room(self.mc.try_alloc(()))?);
        }
        Ok(Some(self.unsaved[&number]))
    }

    #[inline]
    pub(super) fn require_type<P: Pointer<'gc>>(&self, id: u32, kind: &Kind<'gc>) -> Result<(), Stopped> {
        if (kind.target_type)() == P::target_type() {
            return Ok(());
        }
        let (wanted, found) = (P::target_name(), (kind.name)());
        let message =
            format_args!("this points to a `{wanted}`, but another pointer takes object {id} for a `{found}`");
        Err(self.progress.fail(ErrorKind::WrongType, message))
    }

    pub(super) fn no_object(&self, id: u64) -> Stopped {
        self.progress.fail(ErrorKind::UnknownId, format_args!("there is no object {id}"))
    }
}

pub(super) type WalkRoot<'a, 'gc> = dyn FnMut(&mut Linker<'gc>) -> Result<(), Stopped> + 'a;
