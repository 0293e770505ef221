//! DOT and SVG.

use crate::shapes::{Tag, rooted};
use std::io;
use tenure::{
    Weak,
    profile::{Graph, Timeline},
};
use tenure_tests::{Node, heap};

#[test]
#[cfg(target_pointer_width = "64")]
fn dot_escapes_names_and_dashes_weak_pointers() {
    heap("").enter(|mc| {
        let quote = mc.alloc(Tag::<'"'>);
        let _root = mc.root((quote, mc.alloc(Tag::<'\n'>), mc.alloc(Tag::<'&'>), Weak::new(mc, quote)));
        let _list = mc.root(Node::list(mc, 2));
        let mut dot = Vec::new();
        Graph::capture(mc).write_dot(&mut dot).unwrap();
        let dot = String::from_utf8(dot).unwrap();
        for part in [
            r#"[label="Tag<'\"'>\n"#,
            r#"[label="Tag<'\\n'>\n"#,
            r#"[label="Tag<'&amp;'>\n"#,
            r#"[label="Node\n32 B"];"#,
            r#"[label="Node.left"];"#,
            r#"[label="", style=dashed];"#,
        ] {
            assert_eq!(dot.matches(part).count(), if part.contains("32 B") { 2 } else { 1 }, "{part} in {dot}");
        }
    });
}

#[test]
fn dot_refuses_big_graphs_and_writes_nothing() {
    let write = |edges: &[Vec<usize>]| {
        heap("").enter(|mc| {
            let (_root, mut dot) = (rooted(mc, edges), Vec::new());
            let result = Graph::capture(mc).write_dot(&mut dot).map_err(|error| error.kind());
            assert_eq!(dot.is_empty(), result.is_err());
            result
        })
    };
    let ring = |len| (1..=len).map(|next| vec![next % len]).collect::<Vec<_>>();
    assert_eq!([write(&ring(999)), write(&[vec![0; 4999]])], [Ok(()); 2]);
    assert_eq!([write(&ring(1000)), write(&[vec![0; 5000]])], [Err(io::ErrorKind::InvalidInput); 2]);
}

fn read_chart(timeline: &Timeline, title: &str) -> (Vec<String>, usize) {
    let mut svg = Vec::new();
    timeline.write_svg(title, &mut svg).unwrap();
    read_svg(svg)
}

/// A chart's texts, and how many bands it has.
pub fn read_svg(svg: Vec<u8>) -> (Vec<String>, usize) {
    let svg = String::from_utf8(svg).unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let tagged = |tag| document.descendants().filter(move |node| node.has_tag_name(tag));
    assert_eq!(tagged("script").count(), 0);
    (tagged("text").map(|node| node.text().unwrap().trim().into()).collect(), tagged("polygon").count())
}

#[test]
fn a_chart_keeps_titles_and_names_as_text() {
    heap("").enter(|mc| {
        let _tags = mc.root((mc.alloc(Tag::<'<'>), mc.alloc(Tag::<'&'>), mc.alloc(Tag::<'"'>)));
        let mut timeline = Timeline::new();
        timeline.sample(mc);
        let (texts, bands) = read_chart(&timeline, "</text><script>\"a\" & 'b'\\\n\0]]>");
        assert_eq!(bands, 3);
        for text in [r#"</text><script>"a" & 'b'\\n\u{0}]]>"#, "Tag<'<'>", "Tag<'&'>", r#"Tag<'"'>"#] {
            assert!(texts.iter().any(|found| found == text), "{text} in {texts:?}");
        }
    });
}

#[test]
fn small_types_share_a_band() {
    heap("").enter(|mc| {
        let mut timeline = Timeline::new();
        assert_eq!(read_chart(&timeline, "no samples").1, 0);
        timeline.sample(mc);
        assert_eq!(read_chart(&timeline, "no objects").1, 0);

        macro_rules! arrays {
            ($($len:literal)*) => { ($(mc.root(mc.alloc([0u64; $len])),)*) };
        }
        let _arrays = arrays!(1 2 3 4 5 6 7 8 9 10 11 12);
        timeline.sample(mc);
        assert!(timeline.samples().map(|(time, _)| time).is_sorted());
        let (texts, bands) = read_chart(&timeline, "arrays");
        let legend: Vec<_> = (4..=12).rev().map(|len| format!("[u64; {len}]")).chain(["(3 more)".into()]).collect();
        assert_eq!((bands, &texts[texts.len() - 10..]), (10, &legend[..]));
    });
}
