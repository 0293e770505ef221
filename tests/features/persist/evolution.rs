//! A file stays readable while its types change, and while its text is rearranged.

use crate::formats::{ALL, Format};
use serde_json::Value;
use std::collections::{BTreeMap, HashMap};
use tenure::{Gc, GcCell, GcMap, GcOnceCell, GcRefCell, Leaf, Persist, Trace, Weak, persist::ErrorKind};
use tenure_tests::heap;

const NAMING: [Format; 3] = [Format::Json, Format::Ron, Format::Cbor];
const POSITIONAL: [Format; 3] = [Format::MessagePack, Format::Postcard, Format::Bincode];

#[derive(Trace, Persist, Debug)]
struct First<'gc> {
    name: Gc<'gc, str>,
    age: u8,
}

#[test]
fn a_renamed_field_or_variant_reads_its_old_name() {
    #[derive(Trace, Persist)]
    enum Old<'gc> {
        Person { name: Gc<'gc, str> },
    }

    #[derive(Trace, Persist)]
    enum New<'gc> {
        #[persist(rename = "Person")]
        Author {
            #[persist(rename = "name")]
            title: Gc<'gc, str>,
        },
    }

    heap("").enter(|mc| {
        let old = Old::Person { name: mc.alloc_str("Ada") };
        for format in ALL {
            let new: New = format.convert(mc, &old);
            assert_eq!(format.save(&new).unwrap(), format.save(&old).unwrap());
            assert!(matches!(new, New::Author { title } if &*title == "Ada"));
        }
    });
}

#[test]
fn fields_that_are_added_at_the_end_get_their_defaults() {
    #[derive(Trace, Persist)]
    struct Second<'gc> {
        #[persist(skip)]
        cache: GcRefCell<Vec<Gc<'gc, str>>>,
        name: Gc<'gc, str>,
        age: u8,
        #[persist(default)]
        tags: Vec<Gc<'gc, str>>,
        #[persist(default = usual_height)]
        height: u8,
        friend: Option<Gc<'gc, Self>>,
        in_cell: GcCell<Option<Gc<'gc, Self>>>,
        once: GcOnceCell<u8>,
        by_serde: Leaf<Option<u8>>,
    }

    fn usual_height() -> u8 {
        170
    }

    heap("").enter(|mc| {
        let old = [36, 37].map(|age| First { name: mc.alloc_str("Ada"), age });
        for format in ALL {
            let [_, mut new]: [Second; 2] = format.convert(mc, &old);
            assert_eq!((&*new.name, new.age, new.tags.len(), new.height), ("Ada", 37, 0, 170), "{format:?}");
            assert!(new.friend.or(new.in_cell.get()).is_none() && new.once.get().or(new.by_serde.0.as_ref()).is_none());
            new.height = 1;
            new.cache.get_mut().push(new.name);
            let again = format.copy(mc, &new);
            assert_eq!((again.height, again.cache.borrow().len()), (1, 0));
        }
    });
}

#[test]
fn a_tuple_struct_gains_a_field_unless_the_format_checks_its_length() {
    #[derive(Trace, Persist)]
    struct Old(u8, u8);

    #[derive(Trace, Persist, PartialEq, Debug)]
    struct New(u8, u8, #[persist(default)] u8);

    heap("").enter(|mc| {
        for format in ALL {
            let loaded = format.load::<(New, u8), _>(mc, &format.save(&(Old(1, 2), 3u8)).unwrap());
            match format {
                Format::Cbor => loaded.unwrap_err().assert_is(ErrorKind::Format, Some(0), "invalid length"),
                _ => assert_eq!(loaded.unwrap(), (New(1, 2, 0), 3), "{format:?}"),
            }
        }
    });
}

#[test]
fn a_new_field_without_a_default_is_an_error() {
    #[derive(Trace, Persist, Debug)]
    struct Second<'gc> {
        name: Gc<'gc, str>,
        age: u8,
        height: u8,
    }

    heap("").enter(|mc| {
        for format in ALL {
            let file = format.save(&mc.alloc(First { name: mc.alloc_str("Ada"), age: 36 })).unwrap();
            let failure = format.load::<Gc<Second>, _>(mc, &file).unwrap_err();
            failure.assert_is(ErrorKind::Mismatch, Some(1), "the field `height` is missing");
        }
    });
}

#[test]
fn a_lost_field_is_passed_over_by_name_and_is_an_error_by_position() {
    #[derive(Trace, Persist, Debug)]
    struct Second {
        age: u8,
    }

    heap("").enter(|mc| {
        let old = mc.alloc(First { name: mc.alloc_str("Ada"), age: 36 });
        for format in NAMING {
            assert_eq!(format.convert::<Gc<Second>>(mc, &old).age, 36);
        }
        for format in POSITIONAL {
            let failure = format.load::<Gc<Second>, _>(mc, &format.save(&old).unwrap()).unwrap_err();
            failure.assert_is(ErrorKind::Mismatch, Some(1), "the file has 2 fields for `Second`, which has 1");
        }
    });
}

#[test]
fn variants_are_added_and_skipped() {
    #[derive(Trace, Persist, PartialEq, Debug)]
    enum Old {
        Dot,
        Circle(u8),
        Line { from: u8, to: u8 },
    }

    #[derive(Trace, Persist, PartialEq, Debug)]
    enum New {
        Dot,
        #[persist(skip)]
        Circle(u8),
        Line {
            from: u8,
            to: u8,
            #[persist(default)]
            width: u8,
        },
        Square,
    }

    heap("").enter(|mc| {
        for format in ALL {
            let new: [New; 2] = format.convert(mc, &[Old::Line { from: 1, to: 2 }, Old::Dot]);
            assert_eq!(new, [New::Line { from: 1, to: 2, width: 0 }, New::Dot]);
            let skipped = "the variant `New::Circle` is marked `skip`";
            format.save(&mc.alloc(New::Circle(1))).unwrap_err().assert_is(ErrorKind::Unsavable, Some(1), skipped);
            let failure = format.load::<New, _>(mc, &format.save(&Old::Circle(1)).unwrap()).unwrap_err();
            failure.assert_is(ErrorKind::Mismatch, Some(0), skipped);
            let failure = format.load::<Old, _>(mc, &format.save(&New::Square).unwrap()).unwrap_err();
            failure.assert_is(ErrorKind::Mismatch, Some(0), "`Old` has no variant");
        }
    });
}

#[derive(Trace, Persist, PartialEq, Debug)]
struct Unit;

#[derive(Trace, Persist, PartialEq, Debug)]
enum Part<'gc> {
    Unit,
    Newtype(Gc<'gc, str>),
    Tuple(i8, Option<Gc<'gc, Self>>),
    Struct { flag: bool, letter: char },
    Empty {},
    Nothing((), Unit),
}

type Foreign = (HashMap<u16, Option<i8>>, BTreeMap<bool, Result<(), String>>, std::net::Ipv4Addr);

#[derive(Trace, Persist, PartialEq, Debug)]
struct Rich<'gc> {
    parts: Vec<Part<'gc>>,
    by_number: BTreeMap<i32, Gc<'gc, str>>,
    by_text: BTreeMap<String, u8>,
    by_pointer: GcMap<'gc, Gc<'gc, str>, u64>,
    by_serde: Leaf<Foreign>,
    options: [Option<Option<u8>>; 3],
    units: (Option<()>, Option<Unit>),
    floats: (f32, f64, f64),
}

fn rich<'gc>(mc: &'gc tenure::Mutator) -> Gc<'gc, Rich<'gc>> {
    let (text, by_pointer) = (mc.alloc_str("text"), GcMap::new());
    by_pointer.extend(mc, [(mc.alloc_str("z"), u64::MAX), (text, 0)]);
    mc.alloc(Rich {
        parts: vec![
            Part::Newtype(text),
            Part::Tuple(-1, Some(mc.alloc(Part::Unit))),
            Part::Struct { flag: true, letter: 'é' },
            Part::Empty {},
            Part::Nothing((), Unit),
        ],
        by_number: BTreeMap::from([(-1, text), (1, text)]),
        by_text: BTreeMap::from([("1".into(), 1), ("2".into(), 2)]),
        by_pointer,
        by_serde: Leaf((
            HashMap::from([(1, None), (2, Some(-2))]),
            BTreeMap::from([(true, Ok(())), (false, Err("no".into()))]),
            std::net::Ipv4Addr::new(1, 2, 3, 4),
        )),
        options: [None, Some(None), Some(Some(1))],
        units: (Some(()), Some(Unit)),
        floats: (0.1, f64::INFINITY, 2.0),
    })
}

/// The target of `early` comes in the file before the object that has the other pointer to it.
#[derive(Trace, Persist)]
struct Both<'gc, T: Trace> {
    early: Gc<'gc, T>,
    unshared: Gc<'gc, [Gc<'gc, str>]>,
    late: Gc<'gc, Gc<'gc, Gc<'gc, Gc<'gc, T>>>>,
}

#[derive(Trace, Persist)]
struct OnlyLate<'gc, T: Trace> {
    #[persist(skip)]
    early: Option<Gc<'gc, u8>>,
    late: Gc<'gc, Gc<'gc, Gc<'gc, Gc<'gc, T>>>>,
}

fn both<'gc, T: Trace>(mc: &'gc tenure::Mutator, early: Gc<'gc, T>) -> Both<'gc, T> {
    Both { early, unshared: mc.alloc_slice([mc.alloc_str("lost")]), late: mc.alloc(mc.alloc(mc.alloc(early))) }
}

#[test]
fn the_target_of_a_lost_pointer_is_loaded_for_a_later_one() {
    heap("verify").enter(|mc| {
        let old = both(mc, rich(mc));
        for format in [Format::Json, Format::Cbor] {
            let new: OnlyLate<Rich> = format.convert(mc, &old);
            assert_eq!(***new.late, old.early, "{format:?}");
            assert!(new.early.is_none() && Gc::ptr_eq(new.late.by_number[&-1], new.late.by_number[&1]));
        }
    });
}

#[test]
fn the_target_of_a_lost_pointer_is_checked_as_any_other() {
    heap("verify").enter(|mc| {
        for format in [Format::Json, Format::Cbor] {
            let file = format.save(&both(mc, rich(mc))).unwrap();
            let failure = format.load::<OnlyLate<First>, _>(mc, &file).err().unwrap();
            failure.assert_is(ErrorKind::Mismatch, Some(1), "the field `name` is missing");
            let failure = format.load::<OnlyLate<u8>, _>(mc, &file).err().unwrap();
            failure.assert_is(ErrorKind::Format, Some(1), "expected u8");
        }
    });
}

/// Writes JSON with the keys of each object in falling order.
fn reversed(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(reversed)).join(" ,\r\n\t")),
        Value::Object(fields) => {
            let mut fields = Vec::from_iter(fields.iter().map(|(key, value)| format!("{key:?} : {}", reversed(value))));
            fields.sort_by(|first, second| second.cmp(first));
            format!("{{ {} }}", fields.join(","))
        }
        _ => value.to_string(),
    }
}

#[test]
fn json_that_is_reordered_or_reformatted_loads_the_same() {
    heap("verify").enter(|mc| {
        let rich = rich(mc);
        let graph = (both(mc, rich), Weak::new(mc, rich));
        let mut value: Value = serde_json::from_slice(&Format::Json.save(&graph).unwrap()).unwrap();
        value.sort_all_objects();
        assert!(value.to_string().ends_with(r#""version":1}"#));
        let as_javascript = value.to_string().replace("2.0]", "2]");
        for text in [value.to_string(), format!("{value:#}"), reversed(&value), as_javascript] {
            let (copy, weak): (Both<Rich>, Weak<Rich>) = Format::Json.load(mc, text.as_bytes()).unwrap();
            assert!(copy.early == rich && copy.early.by_pointer.keys().eq(rich.by_pointer.keys()), "{text}");
            assert!(Gc::ptr_eq(***copy.late, copy.early) && Gc::ptr_eq(weak.upgrade(mc).unwrap(), copy.early));
        }
        let (copy, _): (Both<Rich>, Weak<Rich>) = tenure::persist::load(mc, &value).unwrap();
        assert_eq!(copy.early, rich);
    });
}
