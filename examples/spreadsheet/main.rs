//! A program with a shared heap of its own, which has two sheets of a library open at once.
//!
//! Rayon's workers read the program's heap. The sheets are used from inside it, and an observer of one sheet calls back
//! into that sheet and into the other.

#![forbid(unsafe_code)]

mod sheet;

use rayon::prelude::*;
use sheet::Sheet;
use std::{error::Error, rc::Rc};
use tenure::{Gc, Handle, Heap, Shared, Trace};

const SHOPS: [&str; 3] = ["North", "South", "West"];

#[derive(Trace)]
struct Order<'gc> {
    shop: Gc<'gc, str>,
    cents: i64,
}

type Orders = Handle<[Order<'static>]>;

// ANCHOR: rayon
fn sales_by_shop(heap: &Heap<Shared>, orders: &Orders) -> Vec<i64> {
    let sales_of = |shop: &&str| {
        heap.enter(|mc| orders.get(mc).iter().filter(|order| *order.shop == **shop).map(|order| order.cents).sum())
    };
    SHOPS.par_iter().map(sales_of).collect()
}
// ANCHOR_END: rayon

/// Returns the total of the last day's sales, the tax on that, and what is left.
fn run(days: i64) -> Result<[i64; 3], Box<dyn Error>> {
    let heap = Heap::new_shared();
    heap.enter(|mc| {
        let (sales, report) = (Sheet::default(), Rc::new(Sheet::default()));
        let shops = SHOPS.map(|_| sales.input());
        let (total, tax, profit) = (sales.sum(&shops)?, sales.input(), report.input());
        sales.observe(&total, {
            let (report, tax, profit) = (report.clone(), tax.clone(), profit.clone());
            move |sales, total| {
                sales.set(&tax, total / 5).expect("the cell is this sheet's");
                report.set(&profit, total - total / 5).expect("the cell is the report's");
            }
        })?;

        for day in 1..=days {
            let names = SHOPS.map(|shop| mc.alloc_str(shop));
            let orders = (0..3000).map(|number| Order { shop: names[number % SHOPS.len()], cents: day });
            let orders = mc.handle(mc.alloc_slice(orders));
            for (shop, cents) in shops.iter().zip(sales_by_shop(&heap, &orders)) {
                sales.set(shop, cents)?;
            }
            mc.safepoint();
        }
        println!("The sheets take {} bytes.", sales.size() + report.size());
        Ok([sales.get(&total)?, sales.get(&tax)?, report.get(&profit)?])
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    let [total, tax, profit] = run(100)?;
    println!("Sales of {total} cents, less {tax} in tax, leave {profit}.");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn both_sheets_follow_the_orders() {
        assert_eq!(run(100).unwrap(), [300_000, 60_000, 240_000]);
    }

    #[test]
    fn a_cell_is_a_key_and_belongs_to_its_own_sheet() {
        let (first, second) = (Sheet::default(), Sheet::default());
        let cell = first.input();
        assert_eq!(HashSet::from([cell.clone(), cell.clone(), first.input(), second.input()]).len(), 3);
        assert!(second.get(&cell).is_err() && second.sum([&cell]).is_err());
    }

    #[test]
    fn a_sheet_frees_its_cycles_while_it_is_used_inside_another_heap() {
        let token = Rc::new(());
        Heap::new().enter(|_| {
            let sheet = Sheet::default();
            for _ in 0..100_000 {
                let (token, sum) = (token.clone(), sheet.sum([&sheet.input()]).unwrap());
                sheet.observe(&sum, move |_, _| _ = &token).unwrap();
            }
            assert!(Rc::strong_count(&token) < 50_000);
        });
        assert_eq!(Rc::strong_count(&token), 1);
    }
}
