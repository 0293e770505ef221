//! A graph as lines of text, which are equal just if two graphs are isomorphic. It uses nothing of `persist`.
//!
//! Objects are numbered in the order in which a walk meets them, so the numbers show what is shared and what is only
//! equal. What only weak pointers lead to is left out, as a save leaves it out. The fuzzer shares this file.

use crate::types::{Body, Graph, Key, Node, Value};
use indexmap::IndexSet;
use std::{
    collections::{HashSet, VecDeque},
    hash::Hash,
};
use tenure::{Gc, GcCell, Mutator, Weak, WeakMap, WeakSet, WithTail};

pub struct Outline {
    pub lines: Vec<String>,
    /// How many weak pointers and entries lead to an object that was left out.
    pub strays: usize,
}

/// It panics if a table does not find one of its keys.
pub fn outline<'gc>(mc: &'gc Mutator, graph: &Graph<'gc>) -> Outline {
    let (addresses, queue, weaks, weak_maps, weak_sets, symbols, lines) = Default::default();
    let mut walk = Walk { mc, addresses, queue, weaks, weak_maps, weak_sets, symbols, lines };
    assert_found(graph.index.keys(), |key| graph.index.get_index_of(key));
    let values = walk.values(graph.values.iter().copied());
    let index = walk.entries(graph.index.iter().map(|(&key, &value)| (key, value)));
    walk.lines.push(format!("root {values} {index}"));
    walk.follow_all();
    walk.finish()
}

fn assert_found<K>(keys: impl Iterator<Item = K>, position_of: impl Fn(K) -> Option<usize>) {
    keys.enumerate().for_each(|(position, key)| assert_eq!(position_of(key), Some(position), "a key is not found"));
}

fn address<T: ?Sized>(pointer: Gc<'_, T>) -> usize {
    Gc::as_ptr(pointer).addr()
}

fn list(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(items).join(", "))
}

/// The position of the item, which is added unless it is there.
fn place<T: Copy>(items: &mut Vec<T>, item: T, is_same: impl Fn(T, T) -> bool) -> usize {
    items.iter().position(|&other| is_same(item, other)).unwrap_or_else(|| {
        items.push(item);
        items.len() - 1
    })
}

enum Object<'gc> {
    Text(Gc<'gc, str>),
    List(Gc<'gc, [Value<'gc>]>),
    Tail(Gc<'gc, WithTail<Value<'gc>, GcCell<Value<'gc>>>>),
    Node(Gc<'gc, Node<'gc>>),
}

struct Walk<'gc> {
    mc: &'gc Mutator,
    /// By the objects' numbers.
    addresses: IndexSet<usize>,
    queue: VecDeque<(usize, Object<'gc>)>,
    /// One of each class of equal pointers, as cleared ones keep their identity.
    weaks: IndexSet<Weak<'gc, Node<'gc>>>,
    weak_maps: Vec<WeakMap<'gc, Node<'gc>, Value<'gc>>>,
    weak_sets: Vec<WeakSet<'gc, Node<'gc>>>,
    symbols: Vec<WeakSet<'gc, str>>,
    lines: Vec<String>,
}

impl<'gc> Walk<'gc> {
    /// Describes all that is strongly reachable, or is a weak map's value under such a key.
    fn follow_all(&mut self) {
        let mut described = HashSet::new();
        loop {
            while let Some((number, object)) = self.queue.pop_front() {
                let text = self.object(object);
                self.lines.push(format!("#{number} = {text}"));
            }
            let mut due = Vec::new();
            for (index, map) in self.weak_maps.iter().enumerate() {
                for (key, _) in map.iter(self.mc) {
                    let value = map.get(self.mc, key).expect("a weak map finds its key");
                    let place = self.number_of(key).map(|number| (index, number));
                    due.extend(place.filter(|&place| described.insert(place)).map(|place| (place, value)));
                }
            }
            if due.is_empty() {
                return;
            }
            due.sort_by_key(|&(place, _)| place);
            for ((index, key), value) in due {
                let value = self.value(value);
                self.lines.push(format!("weak map {index} has #{key}: {value}"));
            }
        }
    }

    fn finish(mut self) -> Outline {
        let keys = self.weak_maps.iter().flat_map(|map| map.iter(self.mc));
        let mut strays = keys.filter(|&(key, _)| self.number_of(key).is_none()).count();
        for (index, weak) in self.weaks.iter().enumerate() {
            let target = weak.upgrade(self.mc);
            assert!(
                target.is_none_or(|target| Weak::new(self.mc, target) == *weak),
                "a weak pointer lost its identity"
            );
            let number = target.and_then(|target| self.number_of(target));
            strays += usize::from(target.is_some() && number.is_none());
            self.lines.push(format!("weak {index} = {number:?}"));
        }
        let nodes = self.weak_sets.iter().map(|&set| self.members(set));
        for members in Vec::from_iter(nodes.chain(self.symbols.iter().map(|&set| self.members(set)))) {
            strays += members.iter().filter(|number| number.is_none()).count();
            self.lines.push(format!("weak set has {:?}", Vec::from_iter(members.into_iter().flatten())));
        }
        Outline { lines: self.lines, strays }
    }

    fn members<T: ?Sized + Hash + Eq>(&self, set: WeakSet<'gc, T>) -> Vec<Option<usize>> {
        for member in set.iter(self.mc) {
            assert_eq!(set.get::<_, T>(self.mc, &member).map(address), Some(address(member)), "a member is not found");
        }
        let mut numbers = Vec::from_iter(set.iter(self.mc).map(|member| self.number_of(member)));
        numbers.sort();
        numbers
    }

    fn number_of<T: ?Sized>(&self, pointer: Gc<'gc, T>) -> Option<usize> {
        self.addresses.get_index_of(&address(pointer))
    }

    fn pointer<T: ?Sized>(&mut self, pointer: Gc<'gc, T>, object: fn(Gc<'gc, T>) -> Object<'gc>) -> String {
        let (number, is_new) = self.addresses.insert_full(address(pointer));
        if is_new {
            self.queue.push_back((number, object(pointer)));
        }
        format!("#{number}")
    }

    fn weak(&mut self, weak: Weak<'gc, Node<'gc>>) -> String {
        format!("weak {}", self.weaks.insert_full(weak).0)
    }

    fn object(&mut self, object: Object<'gc>) -> String {
        match object {
            Object::Text(text) => format!("{:?}", &*text),
            Object::List(items) => self.values(items.iter().copied()),
            Object::Tail(whole) => self.value(whole.head) + &self.values(whole.tail.iter().map(GcCell::get)),
            Object::Node(node) => {
                format!("node {} {} {}", node.tag, self.pointer(node.name, Object::Text), self.body(&node.body))
            }
        }
    }

    fn body(&mut self, body: &Body<'gc>) -> String {
        let (name, content) = match body {
            Body::Unit => ("unit", String::new()),
            Body::Record { note, fields } => {
                ("record", format!("{note:?} {:?} {}", fields.keys(), self.values(fields.values().copied())))
            }
            Body::Pair(first, second) => ("pair", self.values([first].into_iter().chain(second.as_deref()).copied())),
            Body::Slice(items) => ("slice", self.pointer(*items, Object::List)),
            Body::Tail(whole) => ("tail", self.pointer(*whole, Object::Tail)),
            Body::Frozen(group) => ("frozen", self.set(&group.0)),
            Body::Link(cell) => ("link", self.pointer(cell.get(), Object::Node)),
            Body::Optional(cell) => ("optional", self.values(cell.get().map(Value::Node))),
            Body::Atomic(cell) => ("atomic", self.values(cell.load().map(Value::Node))),
            Body::Once(cell) => ("once", self.values(cell.get().copied())),
            Body::Packed(cell) => ("packed", self.value(cell.get().get())),
            Body::Locked(items) => ("locked", self.values(items.lock().iter().copied())),
            Body::Vector(items) => ("vector", self.values(items.iter().map(|item| item.get()))),
            Body::Map(map) => {
                assert_eq!(map.iter().count(), map.len());
                for (key, _) in map.iter() {
                    let (found, _) = map.get_key_value(&key).expect("a map finds its key");
                    assert_eq!(self.key(found), self.key(key), "a map has a key twice");
                }
                ("map", self.entries(map.iter()))
            }
            Body::Set(set) => ("set", self.set(&set.borrow())),
            Body::Groups(map) => {
                let map = map.borrow();
                assert_found(map.keys(), |key| map.get_index_of(key));
                ("groups", list(map.iter().map(|(group, &value)| self.set(&group.0) + &self.value(value))))
            }
            Body::WeakMap(map) => ("weak map", place(&mut self.weak_maps, *map, WeakMap::ptr_eq).to_string()),
            Body::WeakSet(set) => ("weak set", place(&mut self.weak_sets, *set, is_same_set).to_string()),
            Body::Symbols(set) => ("symbols", place(&mut self.symbols, *set, is_same_set).to_string()),
        };
        format!("{name} {content}")
    }

    fn set(&mut self, set: &IndexSet<Key<'gc>>) -> String {
        assert_found(set.iter(), |key| set.get_index_of(key));
        list(set.iter().map(|&key| self.key(key)))
    }

    fn entries(&mut self, entries: impl Iterator<Item = (Key<'gc>, Value<'gc>)>) -> String {
        list(entries.map(|(key, value)| format!("{}: {}", self.key(key), self.value(value))))
    }

    fn key(&mut self, key: Key<'gc>) -> String {
        match key {
            Key::Int(number) => number.to_string(),
            Key::Text(text) => self.pointer(text, Object::Text),
            Key::Node(node) => self.pointer(node, Object::Node),
            Key::Identity(node) => format!("identity {}", self.pointer(node.0, Object::Node)),
            Key::Weak(weak) => self.weak(weak),
        }
    }

    fn values(&mut self, values: impl IntoIterator<Item = Value<'gc>>) -> String {
        list(values.into_iter().map(|value| self.value(value)))
    }

    fn value(&mut self, value: Value<'gc>) -> String {
        match value {
            Value::Nil => "nil".into(),
            Value::Int(number) => number.to_string(),
            Value::Float(number) => format!("{number:?}"),
            Value::Text(text) => self.pointer(Gc::wide(text), Object::Text),
            Value::List(items) => self.pointer(Gc::wide(items), Object::List),
            Value::Node(node) => self.pointer(node, Object::Node),
            Value::Weak(weak) => self.weak(weak),
        }
    }
}

/// A set has no `ptr_eq`, but it keeps its hasher in its own object.
fn is_same_set<'gc, T: ?Sized>(first: WeakSet<'gc, T>, second: WeakSet<'gc, T>) -> bool {
    std::ptr::eq(first.hasher(), second.hasher())
}
