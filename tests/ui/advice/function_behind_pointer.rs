// No plan reaches behind a `Gc`, or into an alias.
#![forbid(unsafe_code)]
use tenure::*;

type Callback = extern "C" fn(&u8);
#[derive(Trace)]
struct Native<'gc>(Gc<'gc, fn(&str) -> u8>);
#[derive(Trace)]
struct Table<'gc>(Gc<'gc, std::collections::HashMap<String, for<'a> fn(Gc<'a, str>)>>);
#[derive(Trace)]
struct Callbacks(Vec<Callback>);
fn main() {}
