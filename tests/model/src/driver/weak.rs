//! Weak pointers, weak tables and finalization queues.

use super::{Driver, Twin};
use crate::{
    Event,
    graph::{Id, Link, Node, Role, Thoroughness},
    mode::{AnyMutator, HeapMode, any_mode},
    objects::{DynObject, Held, Value},
    program::{Path, Place, RareWeakEdit, Recipe, RootKind, Shape, TableKind, WeakEdit},
};
use std::mem;
use tenure::{FinalizationQueue, Gc, Mutator, Weak, WeakMap, WeakSet};

const MAX_WEAK_HANDLES: usize = 8;

impl Driver {
    pub(super) fn edit_weak(&mut self, mc: AnyMutator<'_>, edit: WeakEdit) {
        match edit {
            WeakEdit::StoreWeak { place, target } => {
                let target = self.obtain(mc, target);
                let (key, object) = self.object_for(mc, target);
                let value = Value::Weak(any_mode!(mc => Weak::new(mc, object)));
                let id = self.add_weak_node(key);
                self.store_at(mc, place, Twin { id, value });
            }
            WeakEdit::Intern { table, member } => {
                let (set, member) = (self.table(mc, TableKind::Set, table), self.obtain(mc, member));
                self.intern(mc, set, member);
            }
            WeakEdit::Associate { table, key, value } => {
                let map = self.table(mc, TableKind::Map, table);
                let (key, value) = (self.obtain(mc, key), self.obtain(mc, value));
                self.associate(mc, map, key, value);
            }
            WeakEdit::Chain { table, key, length } => {
                let (map, mut key) = (self.table(mc, TableKind::Map, table), self.obtain(mc, key));
                for _ in 0..2 + length % 4 {
                    let value = self.allocate(mc, Recipe::of(Shape::Resource, 0), None);
                    self.associate(mc, map, key, value);
                    key = value;
                }
            }
            WeakEdit::Register { table, object, value } => {
                let queue = self.table(mc, TableKind::Queue, table);
                let (object, value) = (self.obtain(mc, object), value.map(|value| self.obtain(mc, value)));
                self.register(mc, queue, object, value);
            }
            WeakEdit::Pop { table, count, revived_at } => {
                let queue = self.table(mc, TableKind::Queue, table);
                self.pop(mc, queue, 1 + count % 3, revived_at);
            }
            WeakEdit::Rare(edit) => self.edit_weak_rarely(mc, edit),
        }
    }

    fn edit_weak_rarely(&mut self, mc: AnyMutator<'_>, edit: RareWeakEdit) {
        match edit {
            RareWeakEdit::AddWeakHandle(target) => {
                let target = self.obtain(mc, target);
                let (key, object) = self.object_for(mc, target);
                let id = self.add_weak_node(key);
                self.weak_handles.insert(0, (id, any_mode!(mc => mc.weak_handle(object))));
                self.weak_handles.truncate(MAX_WEAK_HANDLES);
            }
            RareWeakEdit::Remove { kind, table, entry } => {
                let table = self.table(mc, kind, table);
                self.remove_entry(mc, table, entry.into());
            }
            RareWeakEdit::StoreTable { kind, place } => {
                let table = self.new_table(mc, kind);
                self.store_at(mc, place, table);
            }
            RareWeakEdit::QueueAll { table } => {
                let Twin { id, value: Value::Queue(queue) } = self.table(mc, TableKind::Queue, table) else {
                    unreachable!("the table is a queue")
                };
                any_mode!(mc => queue.queue_all(mc));
                self.graph.queue_all(id);
            }
        }
    }

    /// Random steps seldom read a map in the few slices between a key's revival and the end of marking.
    pub(super) fn stop_at_revival<M: HeapMode>(&mut self, mc: &mut Mutator<M>, tables: Path) {
        if !self.settings.slices_at_every_safepoint() || mem::replace(&mut self.has_stopped_at_revival, true) {
            return;
        }
        self.make_room(mc);
        let any = M::any(mc);
        let (map, queue) = (self.table(any, TableKind::Map, tables), self.table(any, TableKind::Queue, tables));
        let [key, value] = [(); 2].map(|()| self.allocate(any, Recipe::of(Shape::Resource, 0), None));
        self.associate(any, map, key, value);
        self.register(any, queue, key, None);
        self.add_root(any, RootKind::Plain, key);
        for _ in 0..2 {
            self.pause(mc, Mutator::collect_minor);
        }
        self.note_pauses(Thoroughness::Partial);
        self.roots.pop();

        self.make_room(mc);
        let (registered, goal) = (self.registered(M::any(mc), tables), mc.stats().major_collections + 2);
        while self.registered(M::any(mc), tables) == registered && mc.stats().major_collections < goal {
            mc.safepoint();
            self.note_pauses(Thoroughness::Partial);
        }
        self.compare_all(M::any(mc));
    }

    fn registered(&mut self, mc: AnyMutator<'_>, table: Path) -> usize {
        let Value::Queue(queue) = self.table(mc, TableKind::Queue, table).value else {
            unreachable!("the table is a queue")
        };
        any_mode!(mc => queue.registered(mc))
    }

    fn add_weak_node(&mut self, key: Id) -> Id {
        self.graph.add(Node { role: Some(Role::Weak), links: vec![Link::new(key, None)], ..Node::default() })
    }

    fn new_table<'gc>(&mut self, mc: AnyMutator<'gc>, kind: TableKind) -> Twin<'gc> {
        let value = match kind {
            TableKind::Set => Value::Set(any_mode!(mc => WeakSet::with_hasher(mc, Default::default()))),
            TableKind::Map => Value::Map(any_mode!(mc => WeakMap::new(mc))),
            TableKind::Queue => Value::Queue(any_mode!(mc => FinalizationQueue::new(mc))),
        };
        Twin { id: self.graph.add(Node { role: Some(role_of(kind)), ..Node::default() }), value }
    }

    /// A table on the path, or else in a root, or else a new one.
    fn table<'gc>(&mut self, mc: AnyMutator<'gc>, kind: TableKind, path: Path) -> Twin<'gc> {
        let role = Some(role_of(kind));
        if let Some(table) = self.walk(mc, path).into_iter().find(|twin| self.graph[twin.id].role == role) {
            return table;
        }
        if let Some(index) = self.roots.iter().position(|root| self.graph[root.id].role == role) {
            return self.read_root(mc, index);
        }
        let table = self.new_table(mc, kind);
        self.add_root(mc, RootKind::Plain, table);
        table
    }

    fn intern<'gc>(&mut self, mc: AnyMutator<'gc>, table: Twin<'gc>, member: Twin<'gc>) {
        let Value::Set(set) = table.value else { unreachable!("the table is a set") };
        let (key, pair) = self.pair_for(mc, member);
        assert!(Gc::ptr_eq(any_mode!(mc => set.get_or_insert(mc, pair)), pair), "the set has a copy of object {key}");
        self.replace_link(table.id, Link::new(key, None));
    }

    fn associate<'gc>(&mut self, mc: AnyMutator<'gc>, table: Twin<'gc>, key: Twin<'gc>, value: Twin<'gc>) {
        let Value::Map(map) = table.value else { unreachable!("the table is a map") };
        let (key, object) = self.object_for(mc, key);
        let old = any_mode!(mc => map.insert(mc, object, Held { tag: key, edge: Some(value.value) }));
        let old_link = self.replace_link(table.id, Link::new(key, Some(value.id)));
        self.twin_of_edge(old_link.and_then(|link| link.value), old.and_then(|held| held.edge));
    }

    fn replace_link(&mut self, table: Id, link: Link) -> Option<Link> {
        let links = &mut self.graph[table].links;
        let old = links.iter().position(|old| old.key == link.key).map(|index| links.remove(index));
        links.push(link);
        old
    }

    fn register<'gc>(&mut self, mc: AnyMutator<'gc>, table: Twin<'gc>, object: Twin<'gc>, value: Option<Twin<'gc>>) {
        let Value::Queue(queue) = table.value else { unreachable!("the table is a queue") };
        let ((key, object), serial) = (self.object_for(mc, object), self.registrations.len());
        let held = Held { tag: serial, edge: value.map(|value| value.value) };
        self.registrations.push(any_mode!(mc => queue.register_with(mc, object, held)));
        self.graph[table.id].links.push(Link::registered(key, value.map(|value| value.id), serial));
    }

    fn pop<'gc>(&mut self, mc: AnyMutator<'gc>, table: Twin<'gc>, count: u8, revived_at: Option<Place>) {
        let Value::Queue(queue) = table.value else { unreachable!("the table is a queue") };
        let mut last = None;
        for _ in 0..count {
            let Some((object, held)) = any_mode!(mc => queue.pop_with_value(mc)) else {
                self.graph.note_nothing_queued(table.id);
                break;
            };
            let link = self.graph.note_popped(table.id, held.tag);
            let popped = self.twin(link.key, Value::Object(object));
            let value = self.twin_of_edge(link.value, held.edge);
            self.compare_from(mc, [popped].into_iter().chain(value).collect(), 16);
            self.tally[Event::Finalization] += 1;
            last = Some(popped);
        }
        if let Some((place, popped)) = revived_at.zip(last) {
            self.store_at(mc, place, popped);
            self.tally[Event::Revival] += 1;
        }
    }

    fn remove_entry<'gc>(&mut self, mc: AnyMutator<'gc>, table: Twin<'gc>, choice: usize) {
        let entries = self.read_entries(mc, table);
        let links = &mut self.graph[table.id].links;
        // A map shows a key and a value for each entry that it does not withhold.
        let shown = if matches!(table.value, Value::Map(_)) { entries.len() / 2 } else { links.len() };
        let Some(index) = choice.checked_rem(shown) else { return };
        let link = links.remove(index);
        let was_there = match (table.value, entries.get(index).map(|key| key.value)) {
            (Value::Set(set), _) => any_mode!(mc => set.take(mc, &link.key)).is_some(),
            (Value::Map(map), Some(Value::Object(key))) => any_mode!(mc => map.remove(mc, key)).is_some(),
            (Value::Queue(queue), _) => any_mode!(mc => queue.unregister(mc, self.registrations[link.serial])),
            _ => unreachable!("it is a table"),
        };
        assert!(was_there, "table {} cannot find {link:?}", table.id);
    }

    /// What a weak pointer or table shows: its keys in the order of its links, and then their values.
    pub(super) fn read_entries<'gc>(&mut self, mc: AnyMutator<'gc>, Twin { id, value }: Twin<'gc>) -> Vec<Twin<'gc>> {
        match value {
            Value::Weak(weak) => self.read_weak(id, any_mode!(mc => weak.upgrade(mc))),
            Value::Set(set) => {
                let members: Vec<_> = any_mode!(mc => set.iter(mc).collect());
                assert_eq!(any_mode!(mc => set.len(mc)), members.len(), "the length of set {id}");
                for &member in &members {
                    let found = any_mode!(mc => set.get(mc, &member.id));
                    assert!(found.is_some_and(|found| Gc::ptr_eq(found, member)), "set {id} cannot find a member");
                }
                self.read_keys(id, members.into_iter().map(|pair| (pair.id, Value::Pair(pair))).collect(), 0)
            }
            Value::Map(map) => {
                let mut entries: Vec<_> = any_mode!(mc => map.iter(mc).collect());
                let withheld = any_mode!(mc => map.len(mc)).checked_sub(entries.len()).expect("a map is too short");
                assert!(withheld == 0 || self.ledger.may_be_marking(), "the length of map {id}");
                self.tally[Event::EphemeronWithheld] += withheld as u64;
                entries.sort_unstable_by_key(|(_, held)| held.tag);
                let keys = entries.iter().map(|&(key, held)| (held.tag, Value::Object(key)));
                let mut twins = self.read_keys(id, keys.collect(), withheld);
                for (index, (key, _)) in entries.into_iter().enumerate() {
                    let edge = any_mode!(mc => map.get_ref(mc, key)).and_then(|held| held.edge);
                    twins.extend(self.twin_of_edge(self.graph[id].links[index].value, edge));
                }
                twins
            }
            Value::Queue(queue) => {
                assert_eq!(
                    any_mode!(mc => queue.registered(mc)),
                    self.graph[id].links.len(),
                    "the length of queue {id}"
                );
                Vec::new()
            }
            _ => Vec::new(),
        }
    }

    pub(super) fn read_weak_handles<'gc>(&mut self, mc: AnyMutator<'gc>) -> Vec<Twin<'gc>> {
        let handles = self.weak_handles.clone().into_iter();
        handles.flat_map(|(id, handle)| self.read_weak(id, any_mode!(mc => handle.upgrade(mc)))).collect()
    }

    fn read_weak<'gc>(&mut self, id: Id, target: Option<Gc<'gc, DynObject<'gc>>>) -> Vec<Twin<'gc>> {
        let key = || self.graph[id].links.first().unwrap_or_else(|| panic!("weak pointer {id} should be cleared")).key;
        let keys = target.map(|target| (key(), Value::Object(target)));
        self.read_keys(id, keys.into_iter().collect(), 0)
    }

    fn read_keys<'gc>(&mut self, table: Id, mut keys: Vec<(Id, Value<'gc>)>, withheld: usize) -> Vec<Twin<'gc>> {
        keys.sort_unstable_by_key(|&(id, _)| id);
        let before = self.graph[table].links.len();
        self.graph.note_keys(table, &keys.iter().map(|&(id, _)| id).collect::<Vec<_>>(), withheld);
        let cleared = before - self.graph[table].links.len();
        let is_map = self.graph[table].role == Some(Role::Map);
        self.tally[if is_map { Event::EphemeronCleared } else { Event::WeakCleared }] += cleared as u64;
        keys.into_iter().map(|(id, value)| self.twin(id, value)).collect()
    }
}

fn role_of(kind: TableKind) -> Role {
    match kind {
        TableKind::Set => Role::Set,
        TableKind::Map => Role::Map,
        TableKind::Queue => Role::Queue,
    }
}
