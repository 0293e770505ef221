//! V8's `.heapsnapshot` format.
//!
//! It is JSON, but Chrome DevTools reads it as a stream and looks for the keys in a fixed order.
//! Nodes and edges are flat arrays of 32-bit numbers, whose meaning the header gives.
//!
//! Sites are nodes, after the objects. The format has allocation traces, but DevTools shows those only for its own
//! timelines, and would take the samples for all the objects.

use super::{Graph, Node, graph::HEAP, output};
use crate::{
    config::Bytes,
    heap::{Mode, Mutator},
};
use json_event_parser::{JsonEvent, WriterJsonSerializer};
use std::io::{self, Write};

const NODE_FIELDS: [&str; 6] = ["type", "name", "id", "self_size", "edge_count", "trace_node_id"];
const EDGE_FIELDS: [&str; 3] = ["type", "name_or_index", "to_node"];

// Some readers assume V8's numbering, so the types that are not used are listed too.
const NODE_TYPES: [&str; 10] =
    ["hidden", "array", "string", "object", "code", "closure", "regexp", "number", "native", "synthetic"];
const OBJECT: usize = 3;
const SYNTHETIC: usize = 9;

const EDGE_TYPES: [&str; 7] = ["context", "element", "property", "internal", "hidden", "shortcut", "weak"];
const ELEMENT: usize = 1;
const PROPERTY: usize = 2;
const INTERNAL: usize = 3;
const WEAK: usize = 6;

/// DevTools takes an object with this name for a JavaScript literal, and groups those by their fields.
const LITERAL: &str = "Object";

impl<M: Mode> Mutator<M> {
    /// Writes the live heap in V8's `.heapsnapshot` format, which the Memory panel of Chrome DevTools opens.
    ///
    /// An object has the same id in every snapshot of its heap, wherever it has moved, so snapshots can be compared. To
    /// make that possible, the heap tracks the objects of the latest snapshot, at a cost of 16 bytes each. An object's
    /// size includes its owned bytes, up to the format's limit of 4 GiB.
    ///
    /// A [sampled](Self::start_sampling) object has an edge called `site`, to a node that has its site's name and
    /// estimate. A type called `Object` is shown with its module path, or DevTools would split its objects into groups,
    /// as it does JavaScript's object literals.
    ///
    /// The heap is first copied, as by [`Graph::capture`]. Other threads then run again while the copy is written
    /// through a buffer, but they cannot collect until this returns.
    ///
    /// # Errors
    /// Any error of the writer's, after which the heap is as usable as before. Also
    /// [`InvalidInput`](io::ErrorKind::InvalidInput), if the heap has more objects or pointers than the format can
    /// count, which is about 700 million.
    ///
    /// # Examples
    /// ```
    /// tenure::Heap::new().enter(|mc| {
    ///     let _kept = mc.root(mc.alloc(1));
    ///     let mut file = Vec::new();
    ///     mc.write_snapshot(&mut file).unwrap();
    ///     assert!(file.starts_with(br#"{"snapshot":"#));
    /// });
    /// ```
    pub fn write_snapshot(&mut self, writer: impl Write) -> io::Result<()> {
        let graph = Graph::new(self.capture(true), self);
        if node_count(&graph).max(edge_count(&graph)) > u32::MAX as usize / NODE_FIELDS.len() {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "the heap is too big for the snapshot format"));
        }
        output::buffered(writer, |out| Snapshot { graph: &graph, json: WriterJsonSerializer::new(out) }.write())
    }
}

fn node_count(graph: &Graph) -> usize {
    graph.raw.nodes.len() + graph.raw.sites.len()
}

/// The heap's node points to each site, and each sample to its own.
fn edge_count(graph: &Graph) -> usize {
    graph.raw.edges.len() + graph.raw.sites.len() + graph.raw.samples.len()
}

/// The strings are the nodes' names, the fields, the sites, and last the name of an edge to a site.
struct Snapshot<'g, W: Write> {
    graph: &'g Graph,
    json: WriterJsonSerializer<W>,
}

impl<W: Write> Snapshot<'_, W> {
    fn write(mut self) -> io::Result<()> {
        self.object(|this| {
            this.key("snapshot")?.object(Self::header)?;
            this.key("nodes")?.array(Self::nodes)?;
            this.key("edges")?.array(Self::edges)?;
            // DevTools waits for `samples` if the header has `sample_fields`, and other readers demand those.
            for empty in ["trace_function_infos", "trace_tree", "samples"] {
                this.key(empty)?.array(|_| Ok(()))?;
            }
            this.key("strings")?.array(Self::all_strings)
        })
    }

    fn all_strings(&mut self) -> io::Result<()> {
        let graph = self.graph;
        let literal = graph.objects().find(|node| node.name() == LITERAL).map_or(LITERAL, Node::type_name);
        self.strings(graph.names.all().iter().map(|name| if name == LITERAL { literal } else { name }))?;
        self.strings(graph.raw.fields.iter().copied())?;
        // Every site has a sample, so this has them all, in order.
        for (site, tally) in graph.estimate(|_, site| Some(site)) {
            let (name, size) = (&graph.raw.sites[site as usize].name, Bytes(tally.size().unsigned_abs()));
            self.strings([&*format!("site {name} (estimated: count {}, {size})", tally.count)])?;
        }
        self.strings((!graph.raw.sites.is_empty()).then_some("site"))
    }

    fn first_site_string(&self) -> usize {
        self.graph.names.all().len() + self.graph.raw.fields.len()
    }

    fn header(&mut self) -> io::Result<()> {
        self.key("meta")?.object(|this| {
            this.key("node_fields")?.array(|this| this.strings(NODE_FIELDS))?;
            this.key("node_types")?.array(|this| {
                this.array(|this| this.strings(NODE_TYPES))?;
                this.strings(["string", "number", "number", "number", "number"])
            })?;
            this.key("edge_fields")?.array(|this| this.strings(EDGE_FIELDS))?;
            this.key("edge_types")?.array(|this| {
                this.array(|this| this.strings(EDGE_TYPES))?;
                this.strings(["string_or_number", "node"])
            })?;
            let unused = ["trace_function_info_fields", "trace_node_fields", "sample_fields"];
            unused.into_iter().try_for_each(|key| this.key(key)?.array(|_| Ok(())))
        })?;
        let graph = self.graph;
        self.key("node_count")?.numbers([node_count(graph)])?;
        self.key("edge_count")?.numbers([edge_count(graph)])?;
        self.key("trace_function_count")?.numbers([0])
    }

    fn nodes(&mut self) -> io::Result<()> {
        let graph = self.graph;
        for (node, &id) in graph.nodes(HEAP..graph.end()).zip(&graph.raw.ids) {
            let kind = if node.is_root() { SYNTHETIC } else { OBJECT };
            // DevTools looks only at odd ids to tell which objects are newer than a snapshot.
            let id = 2 * id as usize + 1;
            let size = node.size().min(u32::MAX as usize);
            let to_sites = if node.index == HEAP { graph.raw.sites.len() } else { node.sample().iter().len() };
            self.numbers([kind, node.name_index() as usize, id, size, node.edges().len() + to_sites, 0])?;
        }
        for (name, site) in (self.first_site_string()..).zip(&graph.raw.sites) {
            self.numbers([SYNTHETIC, name, 2 * site.number as usize + 2, 0, 0, 0])?;
        }
        Ok(())
    }

    fn edges(&mut self) -> io::Result<()> {
        let graph = self.graph;
        let site_edge = self.first_site_string() + graph.raw.sites.len();
        let site_node = |site: usize| (graph.raw.nodes.len() + site) * NODE_FIELDS.len();
        for node in graph.nodes(HEAP..graph.end()) {
            let edges = graph.edges(node.index);
            for (position, edge) in edges.iter().enumerate() {
                let field = graph.names.all().len() + edge.field as usize;
                let (kind, name) = match graph.field(edge.field) {
                    _ if edge.is_weak => (WEAK, field),
                    Some(_) => (PROPERTY, field),
                    None => (ELEMENT, position),
                };
                self.numbers([kind, name, edge.target as usize * NODE_FIELDS.len()])?;
            }
            if node.index == HEAP {
                for site in 0..graph.raw.sites.len() {
                    self.numbers([ELEMENT, edges.len() + site, site_node(site)])?;
                }
            } else if let Some(sample) = node.sample() {
                self.numbers([INTERNAL, site_edge, site_node(sample.site as usize)])?;
            }
        }
        Ok(())
    }

    fn key(&mut self, key: &str) -> io::Result<&mut Self> {
        self.json.serialize_event(JsonEvent::ObjectKey(key.into()))?;
        Ok(self)
    }

    fn object(&mut self, members: impl FnOnce(&mut Self) -> io::Result<()>) -> io::Result<()> {
        self.json.serialize_event(JsonEvent::StartObject)?;
        members(self)?;
        self.json.serialize_event(JsonEvent::EndObject)
    }

    fn array(&mut self, items: impl FnOnce(&mut Self) -> io::Result<()>) -> io::Result<()> {
        self.json.serialize_event(JsonEvent::StartArray)?;
        items(self)?;
        self.json.serialize_event(JsonEvent::EndArray)
    }

    fn strings<'a>(&mut self, strings: impl IntoIterator<Item = &'a str>) -> io::Result<()> {
        strings.into_iter().try_for_each(|text| self.json.serialize_event(JsonEvent::String(text.into())))
    }

    fn numbers<const N: usize>(&mut self, numbers: [usize; N]) -> io::Result<()> {
        let mut digits = itoa::Buffer::new();
        numbers.into_iter().try_for_each(|n| self.json.serialize_event(JsonEvent::Number(digits.format(n).into())))
    }
}
