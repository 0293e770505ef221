//! A document tree with parent pointers, observers and undo, which can be saved.
//!
//! All three make cycles: a child points to its parent, an observer to the nodes that it updates,
//! and the history to nodes that have left the tree. Nothing here is weak, and nothing leaks.

#![forbid(unsafe_code)]

mod file;

use std::iter;
use tenure::{Gc, GcCell, GcFn, GcRefCell, Heap, Mutator, Persist, Root, Trace};

type NodeRef<'gc> = Gc<'gc, Node<'gc>>;

// ANCHOR: node
#[derive(Trace, Persist)]
struct Node<'gc> {
    text: GcRefCell<String>,
    parent: GcCell<Option<NodeRef<'gc>>>,
    children: GcRefCell<Vec<NodeRef<'gc>>>,
    /// Called with this node whenever it, or one below it, has been edited.
    #[persist(skip)]
    observers: GcRefCell<Vec<GcFn<'gc, NodeRef<'gc>, ()>>>,
}
// ANCHOR_END: node

fn node<'gc>(mc: &'gc Mutator, text: &str) -> NodeRef<'gc> {
    let text = GcRefCell::new(text.into());
    mc.alloc(Node { text, parent: GcCell::new(None), children: GcRefCell::default(), observers: GcRefCell::default() })
}

impl Node<'_> {
    fn outline(&self) -> String {
        let children: Vec<_> = self.children.borrow().iter().map(|child| child.outline()).collect();
        if children.is_empty() {
            self.text.borrow().clone()
        } else {
            format!("{}({})", self.text.borrow(), children.join(", "))
        }
    }
}

#[derive(Trace, Persist)]
enum Edit<'gc> {
    Rename { node: NodeRef<'gc>, text: String },
    Insert { parent: NodeRef<'gc>, index: usize, child: NodeRef<'gc> },
    Remove { parent: NodeRef<'gc>, index: usize },
}

impl<'gc> Edit<'gc> {
    /// Returns the edit that undoes this one.
    fn apply(self, mc: &'gc Mutator) -> Self {
        let (changed, inverse) = match self {
            Self::Rename { node, text } => (node, Self::Rename { node, text: node.text.replace(text) }),
            Self::Insert { parent, index, child } => {
                parent.children.borrow_mut().insert(index, child);
                child.parent.set(Some(parent));
                (parent, Self::Remove { parent, index })
            }
            Self::Remove { parent, index } => {
                let child = parent.children.borrow_mut().remove(index);
                child.parent.set(None);
                (parent, Self::Insert { parent, index, child })
            }
        };
        for mut ancestor in iter::successors(Some(changed), |node| node.parent.get()) {
            // A copy, so that an observer may add another.
            let observers = ancestor.observers.borrow().clone();
            observers.into_iter().for_each(|observer| observer.call(mc, &mut ancestor));
        }
        inverse
    }
}

// ANCHOR: struct
#[derive(Trace, Persist)]
struct State<'gc> {
    top: NodeRef<'gc>,
    contents: NodeRef<'gc>,
    body: NodeRef<'gc>,
    history: Vec<Edit<'gc>>,
}

/// An ordinary Rust type, with no lifetime: the rest of an application never sees the collector.
pub struct Document {
    heap: Heap,
    state: Root<State<'static>>,
}
// ANCHOR_END: struct

impl<'gc> State<'gc> {
    /// Has the table of contents follow the body's sections.
    fn observe_body(&self, mc: &'gc Mutator) {
        self.body.observers.borrow_mut().push(GcFn::new(mc, self.contents, |_, contents, body: &mut NodeRef| {
            contents.text.replace(format!("sections: {}", body.children.borrow().len()));
        }));
    }
}

impl Document {
    fn new() -> Self {
        let heap = Heap::new();
        let state = heap.enter(|mc| {
            let [top, contents, body] = ["document", "sections: 0", "body"].map(|text| node(mc, text));
            for (index, child) in [contents, body].into_iter().enumerate() {
                Edit::Insert { parent: top, index, child }.apply(mc);
            }
            let state = State { top, contents, body, history: Vec::new() };
            state.observe_body(mc);
            mc.root(state)
        });
        Self { heap, state }
    }

    /// `path` has the index of a child for each level. Entering is a safepoint, so garbage goes by itself.
    fn edit(&mut self, path: &[usize], make: impl for<'gc> FnOnce(&'gc Mutator, NodeRef<'gc>) -> Edit<'gc>) {
        self.heap.enter(|mc| {
            let state = self.state.get_mut(mc);
            let target = path.iter().fold(state.top, |node, &index| node.children.borrow()[index]);
            state.history.push(make(mc, target).apply(mc));
        });
    }

    fn append(&mut self, path: &[usize], text: &str) {
        self.edit(path, |mc, parent| Edit::Insert {
            parent,
            index: parent.children.borrow().len(),
            child: node(mc, text),
        });
    }

    fn rename(&mut self, path: &[usize], text: &str) {
        self.edit(path, |_, node| Edit::Rename { node, text: text.into() });
    }

    fn remove(&mut self, path: &[usize], index: usize) {
        self.edit(path, |_, parent| Edit::Remove { parent, index });
    }

    /// Returns false if there was nothing to undo.
    pub fn undo(&mut self) -> bool {
        self.heap.enter(|mc| self.state.get_mut(mc).history.pop().map(|edit| edit.apply(mc)).is_some())
    }

    pub fn outline(&self) -> String {
        self.heap.enter(|mc| self.state.get_ref(mc).top.outline())
    }
}

const BODY: &[usize] = &[1];

/// A document with five edits behind it.
pub fn draft() -> Document {
    let mut document = Document::new();
    document.append(BODY, "Roots");
    document.append(&[1, 0], "Guards");
    document.append(BODY, "Cels");
    document.rename(&[1, 1], "Cells");
    document.remove(BODY, 0);
    document
}

#[test]
fn the_history_keeps_removed_nodes_for_as_long_as_it_needs_them() {
    let freed = |document: &Document| {
        document.heap.enter(|mc| {
            mc.compact();
            mc.stats().objects_dropped
        })
    };
    let mut document = draft();
    assert_eq!((document.outline().as_str(), freed(&document)), ("document(sections: 1, body(Cells))", 0));
    document.undo();
    assert_eq!(document.outline(), "document(sections: 2, body(Roots(Guards), Cells))");
    while document.undo() {}
    assert_eq!((document.outline().as_str(), freed(&document)), ("document(sections: 0, body)", 3));
}
