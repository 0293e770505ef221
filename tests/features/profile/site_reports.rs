//! Sites in the census, the retainers, the chart, the drawing and the snapshot.

use crate::{
    pictures::read_svg,
    shapes::{at, read_back, sampling_all},
};
use tenure::{
    GcCell, Mutator,
    profile::{Generation, Graph, Timeline},
};
use tenure_tests::{exact_heap, heap};

const HOSTILE: &str = "</text><script>\"a\\\" & b\n\0]";

#[test]
#[cfg(target_pointer_width = "64")]
fn the_table_says_that_it_estimates_and_gives_the_real_total() {
    exact_heap("").enter(|mc| {
        let _early = mc.root(mc.alloc(0u8));
        sampling_all(mc);
        let _kept = mc.root((mc.alloc(0u8), at(mc, "two\nlines").alloc([0u64; 9]), at(mc, "small").alloc(0u8)));
        let expected = [
            "     count       bytes       owned      pinned  site (estimated from samples)",
            r"         1        80 B         0 B         0 B  two\nlines",
            "         2        32 B         0 B         0 B  (2 more)",
            "         3       112 B         0 B         0 B  (estimated total)",
            "         4       128 B         0 B         0 B  (real total)",
        ];
        assert_eq!(format!("{:.1}", Graph::capture(mc).census().by_site()), expected.join("\n"));
    });
}

#[test]
fn sites_have_generations_and_differences() {
    exact_heap("").enter(|mc| {
        sampling_all(mc);
        let (_stays, goes) = (mc.root(at(mc, "stays").alloc(0u8)), mc.root(at(mc, "goes").alloc(0u8)));
        let before = Graph::capture(mc).census();
        drop(goes);
        mc.collect();
        let _comes = mc.root(at(mc, "comes").alloc(0u8));
        let after = Graph::capture(mc).census();
        assert!(after.generation(Generation::Old).by_site().sites().map(|(site, _)| site).eq(["stays"]));
        let change = after.since(&before).by_site();
        assert!(change.sites().map(|(site, tally)| (site, tally.count)).eq([("comes", 1), ("goes", -1)]));
    });
}

#[test]
fn retainers_by_site_keep_to_the_filter() {
    heap("").enter(|mc| {
        sampling_all(mc);
        let texts = (at(mc, "a").alloc_str("one"), mc.alloc_str("two"), at(mc, "b").alloc_str("six"));
        let (_cell, _pin) = (mc.root(mc.alloc(GcCell::new(texts))), mc.pin(at(mc, "a").alloc_str("ten")));
        let graph = Graph::capture(mc);
        let sites = graph.retainers().filter(|node| node.name() == "str").by_site();
        let mut rows =
            Vec::from_iter(sites.rows().map(|(site, set, tally)| format!("{} {site} {set:.4}", tally.count)));
        rows[1..].sort();
        assert_eq!(rows, ["2 a {GcC", "1 a {pin", "1 b {GcC"]);
        assert!(sites.to_string().lines().next().unwrap().ends_with("(estimated from samples)"));
    });
}

#[test]
fn pictures_keep_a_sites_name_as_text() {
    heap("").enter(|mc| {
        sampling_all(mc);
        let long = format!("{}main.js:12", "a::b/".repeat(20));
        let _kept = mc.root((at(mc, HOSTILE).alloc(0u8), at(mc, &long).alloc(0u8)));
        let (mut timeline, mut svg, mut dot) = (Timeline::new(), Vec::new(), Vec::new());
        timeline.sample(mc);
        timeline.write_svg_by_site("", &mut svg).unwrap();
        let (texts, bands) = read_svg(svg);
        assert_eq!(bands, 2);
        for part in [r#"</text><script>"a\" & b\n\u{0}]"#, "/a::b/main.js:12", "estimated from samples"] {
            assert!(texts.iter().any(|text| text.contains(part)), "{part} in {texts:?}");
        }
        Graph::capture(mc).write_dot(&mut dot).unwrap();
        let label_end = r#" B\n</text><script>\"a\\\" &amp; b\\n\\u{0}]"];"#;
        assert!(String::from_utf8(dot).unwrap().contains(label_end));
    });
}

/// Each object's type, with the name and the id of the node that it points to.
fn sites_in_snapshot(mc: &mut Mutator) -> Vec<(String, String, u32)> {
    let snapshot = read_back(mc);
    let node = |index| snapshot.get_node(index).unwrap();
    let objects = (0..snapshot.nodes().len()).filter(|&index| node(index).self_size > 0);
    let pairs = objects.flat_map(|from| snapshot.children(from).into_iter().map(move |to| (node(from), node(to))));
    pairs.map(|(object, site)| (object.name().into(), site.name().into(), site.id)).collect()
}

#[test]
#[cfg(target_pointer_width = "64")]
fn a_snapshot_links_each_sample_to_its_site() {
    heap("").enter(|mc| {
        let _unsampled = mc.root(mc.alloc(0i8));
        sampling_all(mc);
        let first = mc.root(at(mc, "first").alloc(0u8));
        let _kept = mc.root((at(mc, HOSTILE).alloc(0u16), mc.alloc(0u32)));
        let hostile = format!("site {HOSTILE} (estimated: count 2, 32 B)");
        let mut before = sites_in_snapshot(mc);
        before.sort();
        let named = before.iter().map(|(object, site, _)| (&**object, &**site));
        assert!(named.eq([("u16", &*hostile), ("u32", &hostile), ("u8", "site first (estimated: count 1, 16 B)")]));

        drop(first);
        mc.compact();
        assert_eq!(sites_in_snapshot(mc), before[..2]);
    });
}

#[test]
fn a_site_for_each_of_many_objects_takes_linear_time() {
    const LEN: usize = 100_000;
    exact_heap("").enter(|mc| {
        sampling_all(mc);
        let _kept = mc.root(Vec::from_iter((0..LEN).map(|n| at(mc, &n.to_string()).alloc(n))));
        let mut timeline = Timeline::new();
        assert_eq!(timeline.sample(mc).by_site().sites().len(), LEN);
        assert_eq!(Graph::capture(mc).retainers().by_site().rows().len(), LEN);
        timeline.write_svg_by_site("", std::io::sink()).unwrap();
        mc.write_snapshot(std::io::sink()).unwrap();
    });
}
