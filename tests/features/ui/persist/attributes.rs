use tenure::{Persist, Trace};

#[derive(Trace, Persist)]
#[persist(rename = "Other")]
struct Fields {
    #[persist(rename = "second")]
    first: u8,
    second: u8,
    #[persist(rename = "#")]
    count: u8,
    #[persist(flatten)]
    unknown: u8,
    #[persist(skip, skip)]
    twice: u8,
}

#[derive(Trace, Persist)]
enum Variants {
    #[persist(default)]
    Unit,
    Tuple(#[persist(rename = "a")] u8),
}

#[derive(Trace, Persist)]
struct NoDefault(#[persist(skip)] std::fs::File);

fn main() {}
