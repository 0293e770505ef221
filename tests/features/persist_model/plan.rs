//! A plain description of a graph, which proptest can shrink, and the graph that it stands for.
//!
//! Objects are made in order, each from earlier ones. Then their cells are filled from all of them, which makes cycles.

use crate::types::{Body, Counted, Graph, Group, Key, Node, Value};
use proptest::{collection::vec, prelude::*, sample::select};
use tenure::{ByIdentity, Gc, GcCell, Mutator, Packed, Weak, WeakMap, WeakSet};

#[derive(Clone, Debug)]
pub struct Plan {
    objects: Vec<Object>,
    values: Vec<Pick>,
    index: Vec<(Pick, Pick)>,
}

#[derive(Clone, Debug)]
struct Object {
    kind: Kind,
    tag: u8,
    text: &'static str,
    name: usize,
    first: Pick,
    entries: Vec<(Pick, Pick)>,
}

/// The last two are objects of their own, and the others are the bodies of nodes.
#[derive(Clone, Copy, Debug)]
enum Kind {
    Unit,
    Record,
    Pair,
    Slice,
    Tail,
    Frozen,
    Link,
    Optional,
    Atomic,
    Once,
    Packed,
    Locked,
    Vector,
    Map,
    Set,
    Groups,
    WeakMap,
    WeakSet,
    Symbols,
    /// Has the weak table or the sequence of an earlier node.
    Alias,
    Text,
    List,
}

/// A value or a key. The number chooses an object, among those that there are.
#[derive(Clone, Copy, Debug)]
struct Pick(Form, usize);

#[derive(Clone, Copy, Debug)]
enum Form {
    Int(i32),
    Float(f64),
    Text,
    List,
    Node,
    Identity,
    Weak,
}

pub fn plans(max_objects: usize) -> impl Strategy<Value = Plan> {
    use Kind::*;
    const KINDS: &[Kind] = &[
        Unit, Record, Pair, Slice, Tail, Frozen, Frozen, Frozen, Link, Optional, Atomic, Once, Packed, Locked, Vector,
        Map, Map, Set, Groups, WeakMap, WeakMap, WeakSet, Symbols, Alias, Alias, Text, Text, List,
    ];
    // There are few, so that many objects are equal without being the same.
    const TEXTS: &[&str] = &["", "a", "1", "é\"\\\n\0🦀"];

    let entries = |max| vec((picks(), picks()), 0..max);
    let object = (select(KINDS), 0..2u8, select(TEXTS), 0..256usize, picks(), entries(7))
        .prop_map(|(kind, tag, text, name, first, entries)| Object { kind, tag, text, name, first, entries });
    (vec(object, 0..max_objects), vec(picks(), 0..8), entries(4)).prop_map(|(objects, values, index)| Plan {
        objects,
        values,
        index,
    })
}

fn picks() -> impl Strategy<Value = Pick> {
    let forms = prop_oneof![
        1 => any::<i32>().prop_map(Form::Int),
        1 => proptest::num::f64::ANY.prop_map(Form::Float),
        14 => select(&[Form::Node, Form::Node, Form::Node, Form::Identity, Form::Text, Form::List, Form::Weak]),
    ];
    (forms, 0..256usize).prop_map(|(form, number)| Pick(form, number))
}

impl Plan {
    pub fn build<'gc>(&self, mc: &'gc Mutator) -> Graph<'gc> {
        let name = mc.alloc_str("a");
        let first = mc.alloc(Node { _counted: Counted::default(), tag: 0, name, body: Body::Unit });
        let mut made = Made { mc, texts: vec![name], lists: vec![mc.alloc_slice([])], nodes: vec![first] };
        let nodes = Vec::from_iter(self.objects.iter().filter_map(|object| Some((made.make(object)?, object))));
        nodes.into_iter().for_each(|(node, object)| made.fill(&node.body, object));
        Graph {
            values: self.values.iter().map(|&pick| made.value(pick)).collect(),
            index: self.index.iter().map(|&(key, value)| (made.key(key), made.value(value))).collect(),
        }
    }
}

struct Made<'gc> {
    mc: &'gc Mutator,
    texts: Vec<Gc<'gc, str>>,
    lists: Vec<Gc<'gc, [Value<'gc>]>>,
    nodes: Vec<Gc<'gc, Node<'gc>>>,
}

fn choose<T: Copy>(items: &[T], number: usize) -> T {
    items[number % items.len()]
}

impl<'gc> Made<'gc> {
    /// Returns the object if it is a node.
    fn make(&mut self, object: &Object) -> Option<Gc<'gc, Node<'gc>>> {
        let (mc, first) = (self.mc, object.first);
        let values = Vec::from_iter(object.entries.iter().map(|&(_, value)| self.value(value)));
        let body = match object.kind {
            Kind::Unit => Body::Unit,
            Kind::Record => {
                Body::Record { note: object.text.into(), fields: (0..).map(|n| n.to_string()).zip(values).collect() }
            }
            Kind::Pair => Body::Pair(self.value(first), values.first().copied().map(Box::new)),
            Kind::Slice => Body::Slice(choose(&self.lists, first.1)),
            Kind::Tail => Body::Tail(mc.alloc_with_tail(self.value(first), values.into_iter().map(GcCell::new))),
            Kind::Frozen => Body::Frozen(self.group(&object.entries)),
            Kind::Link => Body::Link(GcCell::new(self.nodes[0])),
            Kind::Optional => Body::Optional(GcCell::new(None)),
            Kind::Atomic => Body::Atomic(Default::default()),
            Kind::Once => Body::Once(Default::default()),
            Kind::Packed => Body::Packed(GcCell::new(Packed::new(Value::Nil))),
            Kind::Locked => Body::Locked(Default::default()),
            Kind::Vector => Body::Vector(Default::default()),
            Kind::Map => Body::Map(Default::default()),
            Kind::Set => Body::Set(Default::default()),
            Kind::Groups => Body::Groups(Default::default()),
            Kind::WeakMap => Body::WeakMap(WeakMap::new(mc)),
            Kind::WeakSet => Body::WeakSet(WeakSet::new(mc)),
            Kind::Symbols => Body::Symbols(WeakSet::new(mc)),
            Kind::Alias => self.nodes.iter().rev().find_map(|node| alias(&node.body)).unwrap_or(Body::Unit),
            Kind::Text => {
                self.texts.push(mc.alloc_str(object.text));
                return None;
            }
            Kind::List => {
                self.lists.push(mc.alloc_slice(values));
                return None;
            }
        };
        let name = choose(&self.texts, object.name);
        self.nodes.push(mc.alloc(Node { _counted: Counted::default(), tag: object.tag, name, body }));
        self.nodes.last().copied()
    }

    fn fill(&self, body: &Body<'gc>, object: &Object) {
        let (mc, entries) = (self.mc, &object.entries);
        let keys = entries.iter().map(|&(key, _)| self.key(key));
        let mut nodes = entries.iter().map(|&(key, _)| choose(&self.nodes, key.1));
        let mut values = entries.iter().map(|&(_, value)| self.value(value));
        match body {
            Body::Unit | Body::Record { .. } | Body::Pair(..) | Body::Slice(_) | Body::Frozen(_) => {}
            Body::Tail(whole) => whole.tail.iter().zip(values).for_each(|(cell, value)| cell.set(value)),
            Body::Link(cell) => cell.set(choose(&self.nodes, object.first.1)),
            Body::Optional(cell) => cell.set(nodes.next()),
            Body::Atomic(cell) => cell.store(nodes.next()),
            Body::Once(cell) => _ = values.next().map(|value| cell.set(value)),
            Body::Packed(cell) => cell.set(Packed::new(values.next().unwrap_or(Value::Nil))),
            Body::Locked(items) => items.lock().extend(values),
            Body::Vector(items) => items.extend(mc, values.map(Packed::new)),
            Body::Map(map) => {
                map.extend(mc, keys.zip(values));
                // A removal can leave a hole among the entries.
                map.remove(&self.key(object.first));
            }
            Body::Set(set) => set.borrow_mut().extend(keys),
            Body::Groups(map) => map.borrow_mut().extend(entries.chunks(2).map(|pair| self.group(pair)).zip(values)),
            Body::WeakMap(map) => nodes.zip(values).for_each(|(key, value)| _ = map.insert(mc, key, value)),
            Body::WeakSet(set) => nodes.for_each(|node| _ = set.get_or_insert(mc, node)),
            Body::Symbols(set) => {
                entries.iter().for_each(|(key, _)| _ = set.get_or_insert(mc, choose(&self.texts, key.1)))
            }
        }
    }

    fn group(&self, entries: &[(Pick, Pick)]) -> Group<'gc> {
        Group(entries.iter().map(|&(key, _)| self.key(key)).collect())
    }

    fn value(&self, Pick(form, number): Pick) -> Value<'gc> {
        match form {
            Form::Int(int) => Value::Int(int),
            Form::Float(float) => Value::Float(float),
            Form::Text => Value::Text(Gc::thin(choose(&self.texts, number))),
            Form::List => Value::List(Gc::thin(choose(&self.lists, number))),
            Form::Node | Form::Identity => Value::Node(choose(&self.nodes, number)),
            Form::Weak => Value::Weak(Weak::new(self.mc, choose(&self.nodes, number))),
        }
    }

    fn key(&self, Pick(form, number): Pick) -> Key<'gc> {
        match form {
            Form::Int(int) => Key::Int(int),
            Form::Text | Form::Float(_) => Key::Text(choose(&self.texts, number)),
            Form::Node => Key::Node(choose(&self.nodes, number)),
            Form::Identity | Form::List => Key::Identity(ByIdentity(choose(&self.nodes, number))),
            Form::Weak => Key::Weak(Weak::new(self.mc, choose(&self.nodes, number))),
        }
    }
}

fn alias<'gc>(body: &Body<'gc>) -> Option<Body<'gc>> {
    match *body {
        Body::Tail(whole) => Some(Body::Tail(whole)),
        Body::WeakMap(map) => Some(Body::WeakMap(map)),
        Body::WeakSet(set) => Some(Body::WeakSet(set)),
        Body::Symbols(set) => Some(Body::Symbols(set)),
        _ => None,
    }
}
