//! A graph that cannot be saved gives an error, and stays as it was.

use crate::formats::{ALL, Format};
use serde::{Deserialize, Serialize, Serializer, ser::Error as _};
use std::io;
use tenure::{
    Gc, GcCell, GcRefCell, GcVec, Leaf, Persist, Trace,
    persist::{self, ErrorKind},
};
use tenure_tests::{heap, panic_message};

#[test]
fn a_cell_that_is_mutably_borrowed_is_an_error() {
    #[derive(Trace, Persist)]
    struct Page<'gc> {
        lines: GcRefCell<Vec<Gc<'gc, str>>>,
    }

    heap("").enter(|mc| {
        let page = mc.alloc(Page { lines: GcRefCell::default() });
        for format in ALL {
            let writing = page.lines.borrow_mut();
            let failure = format.save(&page).unwrap_err();
            failure.assert_is(ErrorKind::Unsavable, Some(1), "field `lines`: it is mutably borrowed");
            drop(writing);
            let _reading = page.lines.borrow();
            assert!(format.save(&page).is_ok());
        }
    });
}

/// An output that runs a function before each write.
struct Meddling<F>(F);

impl<F: FnMut() -> io::Result<()>> io::Write for Meddling<F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0().map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn save_while<'gc>(
    value: &impl Persist<'gc>,
    meddle: impl FnMut() -> io::Result<()>,
) -> Result<(), persist::Error<serde_json::Error>> {
    persist::save(value, &mut serde_json::Serializer::new(Meddling(meddle)))
}

#[test]
fn a_graph_that_the_serializer_changes_is_an_error() {
    heap("").enter(|mc| {
        for (replacement, object) in [(Some(mc.alloc_str("new")), Some(1)), (None, None)] {
            let cell = mc.alloc(GcCell::new(Some(mc.alloc_str("old"))));
            let meddle = || {
                cell.set(replacement);
                Ok(())
            };
            let failure = crate::formats::Failure::from(save_while(&cell, meddle).unwrap_err());
            failure.assert_is(ErrorKind::Unsavable, object, "the graph changed while it was being saved");
        }
    });
}

#[test]
fn an_output_that_fails_or_panics_at_any_write_leaves_a_gc_vec_whole() {
    heap("verify").enter(|mc| {
        let list = mc.alloc(GcVec::new());
        list.extend(mc, ["a", "b"].map(|text| mc.alloc_str(text)));
        for writes in 0..20 {
            let fuse = || {
                let mut left = 0..writes;
                move || left.next().map(drop).ok_or(io::Error::other("disk full"))
            };
            let error = save_while(&list, fuse()).unwrap_err();
            assert!(error.format_error().unwrap().is_io() && error.to_string().contains("disk full"), "{error}");
            let mut write = fuse();
            panic_message(|| save_while(&list, || write().map_err(|error| panic!("{error}"))));
            assert_eq!(format!("{list:?}"), r#"["a", "b"]"#);
        }
    });
}

#[test]
fn an_array_and_a_slice_pointer_to_one_object_are_an_error() {
    heap("").enter(|mc| {
        let array = mc.alloc([1u8, 2]);
        let slice: Gc<[u8]> = tenure::unsize!(array => [u8]);
        for format in ALL {
            let failure = format.save(&(array, slice)).unwrap_err();
            failure.assert_is(ErrorKind::WrongType, Some(0), "points to object 1 as a `[u8]`");
            assert_eq!(*format.copy(mc, &slice), [1, 2]);
        }
    });
}

#[test]
fn an_error_of_a_fields_own_serialize_says_where() {
    #[derive(Deserialize)]
    struct Stubborn;

    impl Serialize for Stubborn {
        fn serialize<S: Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
            Err(S::Error::custom("not today"))
        }
    }

    #[derive(Trace, Persist)]
    struct Holder {
        content: Leaf<Stubborn>,
    }

    heap("").enter(|mc| {
        let failure = Format::Json.save(&mc.alloc(Holder { content: Leaf(Stubborn) })).unwrap_err();
        failure.assert_is(ErrorKind::Format, Some(1), "field `content`: not today");
    });
}

#[test]
fn more_elements_without_data_than_a_load_takes_are_not_saved() {
    let failure = Format::Postcard.save(&vec![(); (1 << 20) + 1]).unwrap_err();
    failure.assert_is(ErrorKind::Limit, Some(0), "elements that hold no data");
    heap("").enter(|mc| assert_eq!(Format::Postcard.copy(mc, &vec![(); 1 << 20]).len(), 1 << 20));
}
