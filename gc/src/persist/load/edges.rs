//! What points to what in a file, and its strongly connected components.

use std::mem;

/// The root value is node zero, an object's node is its id, and the tables that are kept aside follow.
pub(super) type Node = u32;

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) from: Node,
    pub(super) to: Node,
    pub(super) is_in_cell: bool,
}

pub(super) struct Edges {
    edges: Vec<Edge>,
    /// Where each node's edges start, and where the last ones end.
    starts: Vec<usize>,
}

impl Edges {
    pub(super) fn new(nodes: usize, mut edges: Vec<Edge>) -> Self {
        // Only those of tables are out of order.
        if !edges.is_sorted_by_key(|edge| edge.from) {
            edges.sort_by_key(|edge| edge.from);
        }
        let mut starts = Vec::with_capacity(nodes + 1);
        for (index, edge) in edges.iter().enumerate() {
            starts.resize(edge.from as usize + 1, index);
        }
        starts.resize(nodes + 1, edges.len());
        Self { edges, starts }
    }

    pub(super) fn nodes(&self) -> usize {
        self.starts.len() - 1
    }

    fn of(&self, node: Node) -> &[Edge] {
        &self.edges[self.starts[node as usize]..self.starts[node as usize + 1]]
    }

    /// A node on a cycle of edges that are in no cell.
    pub(super) fn cycle_outside_cells(&self) -> Option<Node> {
        let counts = |edge: &Edge| !edge.is_in_cell;
        let to_itself = self.edges.iter().find(|edge| counts(edge) && edge.from == edge.to).map(|edge| edge.from);
        let check = |members: &[Node]| if members.len() == 1 { Ok(()) } else { Err(members.iter().copied().min()) };
        to_itself.or_else(|| self.components(counts, check).err()?)
    }

    /// The nodes as a depth-first search finishes them: each after its targets, except where an edge closes a cycle.
    pub(super) fn postorder(
        &self,
        starts: impl IntoIterator<Item = Node>,
        counts: impl Fn(&Edge) -> bool,
    ) -> Vec<Node> {
        let (mut is_seen, mut order, mut path) = (vec![false; self.nodes()], Vec::new(), Vec::new());
        let mut is_new = |node: Node| !mem::replace(&mut is_seen[node as usize], true);
        for start in starts {
            path.extend(is_new(start).then(|| (start, self.of(start).iter())));
            while let Some((node, edges)) = path.last_mut() {
                match edges.find(|edge| counts(edge) && is_new(edge.to)) {
                    Some(edge) => path.push((edge.to, self.of(edge.to).iter())),
                    None => {
                        order.push(*node);
                        path.pop();
                    }
                }
            }
        }
        order
    }

    /// Calls `visit` for each component of the edges that count, after all the components that it leads to. This is
    /// Tarjan's algorithm.
    pub(super) fn components<E>(
        &self,
        counts: impl Fn(&Edge) -> bool,
        mut visit: impl FnMut(&[Node]) -> Result<(), E>,
    ) -> Result<(), E> {
        const UNSEEN: u32 = 0;
        const DONE: u32 = u32::MAX;
        struct Frame {
            node: Node,
            /// One more than its position in `open`.
            depth: u32,
            next_edge: usize,
        }

        // For an open node, the least depth that it is known to lead to.
        let mut lowest = vec![UNSEEN; self.nodes()];
        let (mut open, mut path) = (Vec::new(), Vec::<Frame>::new());
        // Most pointers lead to higher ids, so this order keeps the path short.
        for start in (0..self.nodes() as Node).rev() {
            let mut entering = Some(start).filter(|&start| lowest[start as usize] == UNSEEN);
            loop {
                if let Some(node) = entering.take() {
                    open.push(node);
                    lowest[node as usize] = open.len() as u32;
                    path.push(Frame { node, depth: open.len() as u32, next_edge: 0 });
                }
                let Some(frame) = path.last_mut() else { break };
                let node = frame.node as usize;
                match self.of(frame.node).get(frame.next_edge) {
                    // The edge is looked at again when its target has been searched.
                    Some(edge) if counts(edge) && lowest[edge.to as usize] == UNSEEN => entering = Some(edge.to),
                    Some(edge) => {
                        if counts(edge) {
                            lowest[node] = lowest[node].min(lowest[edge.to as usize]);
                        }
                        frame.next_edge += 1;
                    }
                    None => {
                        if lowest[node] == frame.depth {
                            let first = frame.depth as usize - 1;
                            visit(&open[first..])?;
                            open.drain(first..).for_each(|member| lowest[member as usize] = DONE);
                        }
                        path.pop();
                    }
                }
            }
        }
        Ok(())
    }
}
