//! The types of the graphs that are saved. The fuzzer shares this file.

use indexmap::{IndexMap, IndexSet};
use std::{
    cell::Cell,
    collections::BTreeMap,
    hash::{Hash, Hasher},
};
use tenure::{
    AtomicGc, ByIdentity, Gc, GcCell, GcMap, GcMutex, GcOnceCell, GcRefCell, GcVec, Pack, Packed, Persist, Thin, Trace,
    Weak, WeakMap, WeakSet, WithTail,
};

/// The root value. Its table is the only one that no object owns.
#[derive(Trace, Persist, Default)]
pub struct Graph<'gc> {
    pub values: Vec<Value<'gc>>,
    pub index: IndexMap<Key<'gc>, Value<'gc>>,
}

#[derive(Clone, Copy, Trace, Pack, Persist)]
pub enum Value<'gc> {
    Nil,
    Int(i32),
    Float(f64),
    Text(Gc<'gc, Thin<str>>),
    List(Gc<'gc, Thin<[Value<'gc>]>>),
    Node(Gc<'gc, Node<'gc>>),
    Weak(Weak<'gc, Node<'gc>>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Trace, Persist)]
pub enum Key<'gc> {
    Int(i32),
    Text(Gc<'gc, str>),
    Node(Gc<'gc, Node<'gc>>),
    Identity(ByIdentity<'gc, Node<'gc>>),
    Weak(Weak<'gc, Node<'gc>>),
}

#[derive(Trace, Persist)]
pub struct Node<'gc> {
    #[persist(skip)]
    pub _counted: Counted,
    #[persist(default)]
    pub tag: u8,
    pub name: Gc<'gc, str>,
    pub body: Body<'gc>,
}

#[derive(Trace, Persist)]
pub enum Body<'gc> {
    Unit,
    Record {
        note: String,
        fields: BTreeMap<String, Value<'gc>>,
    },
    Pair(Value<'gc>, Option<Box<Value<'gc>>>),
    Slice(Gc<'gc, [Value<'gc>]>),
    Tail(Gc<'gc, WithTail<Value<'gc>, GcCell<Value<'gc>>>>),
    Frozen(Group<'gc>),
    /// A cell with no empty state.
    Link(GcCell<Gc<'gc, Node<'gc>>>),
    Optional(GcCell<Option<Gc<'gc, Node<'gc>>>>),
    Atomic(AtomicGc<'gc, Node<'gc>>),
    Once(GcOnceCell<Value<'gc>>),
    Packed(GcCell<Packed<Value<'gc>>>),
    Locked(GcMutex<Vec<Value<'gc>>>),
    Vector(GcVec<'gc, Packed<Value<'gc>>>),
    Map(GcMap<'gc, Key<'gc>, Value<'gc>>),
    Set(GcRefCell<IndexSet<Key<'gc>>>),
    Groups(GcRefCell<IndexMap<Group<'gc>, Value<'gc>>>),
    WeakMap(WeakMap<'gc, Node<'gc>, Value<'gc>>),
    WeakSet(WeakSet<'gc, Node<'gc>>),
    Symbols(WeakSet<'gc, str>),
}

/// A table that is a key, or a part of one, so it has to be filled before the table that has the key.
#[derive(Trace, Persist)]
pub struct Group<'gc>(pub IndexSet<Key<'gc>>);

impl PartialEq for Group<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_slice() == other.0.as_slice()
    }
}

impl Eq for Group<'_> {}

impl Hash for Group<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.as_slice().hash(state);
    }
}

impl Node<'_> {
    /// What `Hash` and `Eq` go by. It reads a table and follows its keys, but only one step, so it ends on any graph.
    fn summary(&self) -> (u8, &str, usize) {
        let weight = |key: &Key<'_>| match key {
            Key::Node(node) => 1 + node.name.len(),
            _ => 1,
        };
        let contents = if let Body::Frozen(group) = &self.body { group.0.iter().map(weight).sum() } else { 0 };
        (self.tag, &self.name, contents)
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.summary() == other.summary()
    }
}

impl Eq for Node<'_> {}

impl Hash for Node<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.summary().hash(state);
    }
}

thread_local! {
    static UNDROPPED: Cell<isize> = const { Cell::new(0) };
}

/// Shows a destructor that never runs, or runs twice.
#[derive(Trace)]
pub struct Counted(());

impl Counted {
    pub fn undropped() -> isize {
        UNDROPPED.get()
    }
}

impl Default for Counted {
    fn default() -> Self {
        UNDROPPED.set(UNDROPPED.get() + 1);
        Self(())
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        UNDROPPED.set(UNDROPPED.get() - 1);
    }
}
