//! Graphviz's DOT language.

use super::{Graph, output};
use crate::config::Bytes;
use std::io::{self, Write};

/// Past these, Graphviz takes minutes to draw what nobody can read.
const MAX_NODES: usize = 1000;
const MAX_EDGES: usize = 5000;

impl Graph {
    /// Writes the graph for Graphviz to draw. Roots are ellipses, and weak pointers are dashed. A sampled object
    /// shows its site.
    ///
    /// # Errors
    /// [`InvalidInput`](io::ErrorKind::InvalidInput), with nothing written, if the graph has more than
    /// 1,000 nodes or 5,000 pointers. Otherwise the writer's error.
    ///
    /// # Examples
    /// ```
    /// tenure::Heap::new().enter(|mc| {
    ///     let _kept = mc.root(mc.alloc(1));
    ///     let mut dot = Vec::new();
    ///     tenure::profile::Graph::capture(mc).write_dot(&mut dot).unwrap();
    ///     assert!(dot.starts_with(b"digraph"));
    /// });
    /// ```
    pub fn write_dot(&self, writer: impl Write) -> io::Result<()> {
        let (nodes, edges) = (self.roots().len() + self.objects().len(), self.raw.edges.len() - self.roots().len());
        if nodes > MAX_NODES || edges > MAX_EDGES {
            let message = format!(
                "a graph of {nodes} nodes and {edges} pointers is too big to draw \
                 (the limits are {MAX_NODES} and {MAX_EDGES}): write a snapshot instead"
            );
            return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
        }
        output::buffered(writer, |out| {
            writeln!(out, "digraph heap {{\n  rankdir=LR;\n  node [shape=box];")?;
            for node in self.roots().chain(self.objects()) {
                let (from, name) = (node.index, escape(node.name()));
                if node.is_root() {
                    writeln!(out, "  n{from} [label=\"{name}\", shape=ellipse];")?;
                } else {
                    let site = node.site().map(|site| format!("\\n{}", escape(site))).unwrap_or_default();
                    writeln!(out, "  n{from} [label=\"{name}\\n{}{site}\"];", Bytes::from(node.size()))?;
                }
                for edge in node.edges() {
                    let (to, field) = (edge.target.index, escape(edge.field.unwrap_or_default()));
                    let style = if edge.is_weak { ", style=dashed" } else { "" };
                    writeln!(out, "  n{from} -> n{to} [label=\"{field}\"{style}];")?;
                }
            }
            writeln!(out, "}}")
        })
    }
}

/// Graphviz reads backslash escapes and HTML entities in a quoted label.
fn escape(text: &str) -> String {
    output::printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
