//! A user's types that are named like the containers for which the derive has plans.

#![expect(clippy::type_complexity, reason = "the derive must see the types written out")]

use crate::moving::{Text, assert_survives};
use std::marker::PhantomData;
use tenure::Trace;

#[derive(Trace)]
struct Vec<T>(T);

type Option<T> = Box<[T]>;

#[test]
fn a_namesake_is_traced_by_its_own_implementation() {
    #[derive(Trace)]
    struct Mixed<'gc, T> {
        function: Vec<(Text<'gc>, fn(u8))>,
        aliased: Option<(Text<'gc>, fn(u8))>,
        marker: Vec<(Text<'gc>, PhantomData<T>, PhantomData<u8>)>,
        nested: Box<(u8, Vec<(Text<'gc>, fn(u8))>)>,
    }

    assert_survives::<Mixed<Text>>(
        |texts| Mixed {
            function: Vec((texts.fresh(), drop)),
            aliased: Box::new([(texts.fresh(), drop as _)]),
            marker: Vec((texts.fresh(), PhantomData, PhantomData)),
            nested: Box::new((0, Vec((texts.fresh(), drop)))),
        },
        |_, mixed| vec![mixed.function.0.0, mixed.aliased[0].0, mixed.marker.0.0, mixed.nested.1.0.0],
    );
}

#[test]
fn a_namesake_that_holds_only_functions_is_left_out() {
    #[derive(Trace)]
    struct Table<'gc>(Text<'gc>, Vec<fn(&str) -> &str>);

    assert_survives::<Table>(|texts| Table(texts.fresh(), Vec(str::trim)), |_, table| vec![table.0]);
}

#[test]
fn an_alias_lets_a_namesake_hold_the_marker_of_a_static_parameter() {
    type Own<T> = Vec<T>;
    #[derive(Trace)]
    struct Marked<'gc, T: 'static>(Own<(Text<'gc>, PhantomData<T>)>);

    assert_survives::<Marked<u8>>(|texts| Marked(Vec((texts.fresh(), PhantomData))), |_, marked| vec![marked.0.0.0]);
}
