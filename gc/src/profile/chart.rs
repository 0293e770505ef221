//! The stacked chart of a timeline.

use super::{Tally, names, output::printable};
use plotters::{coord::Shift, prelude::*};
use std::{cmp::Reverse, collections::BTreeMap, io, time::Duration};

/// Paul Tol's muted palette, which people with any common colour blindness can tell apart.
const COLOURS: [u32; 9] = [0xcc6677, 0x332288, 0xddcc77, 0x117733, 0x88ccee, 0x882255, 0x44aa99, 0x999933, 0xaa4499];
const COLOUR_OF_REST: u32 = 0xbbbbbb;

const SIZE: (u32, u32) = (1040, 480);
const PLOT_WIDTH: u32 = 680;
const FONT: &str = "sans-serif";
/// About as much of a name as the legend has room for.
const MAX_NAME_CHARS: usize = 36;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn<T> = Result<T, DrawingAreaErrorKind<io::Error>>;

/// A time, and the sum for each type or site then.
pub(super) type Column<'a> = (Duration, Vec<(&'a str, Tally)>);

/// What the bands stand for.
#[derive(Clone, Copy)]
pub(super) enum Subject {
    Types,
    Sites,
}

struct Band {
    name: String,
    colour: RGBColor,
    /// At each sample, its bytes and those of the bands beneath it.
    tops: Vec<f64>,
}

pub(super) fn draw(title: &str, subject: Subject, samples: &[Column<'_>]) -> Drawn<String> {
    let bands = stack(subject, samples);
    let mut svg = String::new();
    {
        let page = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
        page.fill(&WHITE)?;
        page.draw(&Text::new(printable(title), (20, 16), (FONT, 24)))?;
        let (plot, legend) = page.margin(50, 10, 10, 0).split_horizontally(PLOT_WIDTH);
        draw_plot(&plot, subject, samples, &bands)?;
        draw_legend(&legend, subject, &bands)?;
        page.present()?;
    }
    Ok(svg)
}

/// The bands from the bottom up. The biggest is on top, where its growth does not bend the others.
fn stack(subject: Subject, samples: &[Column<'_>]) -> Vec<Band> {
    let mut peaks = BTreeMap::new();
    for &(name, tally) in samples.iter().flat_map(|(_, sums)| sums) {
        let peak = peaks.entry(name).or_insert(0);
        *peak = tally.size().max(*peak);
    }
    let mut ranked: Vec<_> = peaks.keys().copied().collect();
    ranked.sort_by_key(|name| Reverse(peaks[name]));

    let band = |name, colour: u32| {
        let [_, red, green, blue] = colour.to_be_bytes();
        Band { name, colour: RGBColor(red, green, blue), tops: vec![0.0; samples.len()] }
    };
    let labels: Vec<_> = match subject {
        Subject::Types => names::readable(ranked.iter().copied()).collect(),
        Subject::Sites => ranked.iter().map(|&site| site.into()).collect(),
    };
    let mut bands: Vec<_> = labels.into_iter().zip(COLOURS).map(|(n, c)| band(n, c)).collect();
    if ranked.len() > COLOURS.len() {
        bands.push(band(format!("({} more)", ranked.len() - COLOURS.len()), COLOUR_OF_REST));
    }
    ranked.truncate(COLOURS.len());
    for (at, (_, sums)) in samples.iter().enumerate() {
        for &(name, tally) in sums {
            let own = ranked.iter().position(|&other| other == name).unwrap_or(COLOURS.len());
            bands[..=own].iter_mut().for_each(|band| band.tops[at] += tally.size() as f64);
        }
    }
    bands.reverse();
    bands
}

fn draw_plot(area: &Area<'_>, subject: Subject, samples: &[Column<'_>], bands: &[Band]) -> Drawn<()> {
    let seconds = samples.last().map_or(0.0, |(time, _)| time.as_secs_f64()).max(1e-6);
    let bytes = bands.iter().flat_map(|band| &band.tops).copied().fold(1.0, f64::max);
    // The axes are in the unit that is shown, so that their ticks fall on round numbers.
    let (time_unit, time_name) = unit(seconds, [(1e-6, "µs"), (1e-3, "ms"), (1.0, "s")]);
    let (size_unit, size_name) =
        unit(bytes, [0, 1, 2, 3].map(|n| (1024f64.powi(n as i32), ["B", "KiB", "MiB", "GiB"][n])));

    let mut chart = ChartBuilder::on(area)
        .margin_right(20)
        .x_label_area_size(45)
        .y_label_area_size(60)
        .build_cartesian_2d(0.0..seconds / time_unit, 0.0..bytes * 1.05 / size_unit)?;
    let number = |value: &f64| format!("{}", (value * 1000.0).round() / 1000.0);
    chart
        .configure_mesh()
        .disable_x_mesh()
        .max_light_lines(0)
        .label_style((FONT, 16))
        .x_label_formatter(&number)
        .y_label_formatter(&number)
        .x_desc(format!("time ({time_name})"))
        .y_desc(match subject {
            Subject::Types => format!("live, with owned memory ({size_name})"),
            Subject::Sites => format!("live, with owned memory, estimated from samples ({size_name})"),
        })
        .draw()?;
    // Each band is filled down to the axis, and the lower ones are painted over it.
    for band in bands.iter().rev() {
        let times = samples.iter().map(|(time, _)| time.as_secs_f64() / time_unit);
        let mut points: Vec<_> = times.zip(band.tops.iter().map(|top| top / size_unit)).collect();
        if let [(_, only)] = points[..] {
            // One sample would have no width.
            points.insert(0, (0.0, only));
        }
        chart.draw_series(AreaSeries::new(points, 0.0, band.colour))?;
    }
    Ok(())
}

/// The biggest of `units`, which ascend, that `value` fills.
fn unit<const N: usize>(value: f64, units: [(f64, &str); N]) -> (f64, &str) {
    units.into_iter().rfind(|&(size, _)| size <= value).unwrap_or(units[0])
}

fn draw_legend(area: &Area<'_>, subject: Subject, bands: &[Band]) -> Drawn<()> {
    for (y, band) in (0..).step_by(26).zip(bands.iter().rev()) {
        let name = abridged(printable(&band.name), subject);
        area.draw(&Rectangle::new([(0, y), (14, y + 14)], band.colour.filled()))?;
        area.draw(&Text::new(name, (22, y + 2), (FONT, 15)))?;
    }
    Ok(())
}

fn abridged(name: String, subject: Subject) -> String {
    let excess = name.chars().count().saturating_sub(MAX_NAME_CHARS);
    match subject {
        _ if excess == 0 => name,
        Subject::Types => name.chars().take(MAX_NAME_CHARS).chain(['…']).collect(),
        // Sites tend to share a long path, and to end with the line.
        Subject::Sites => ['…'].into_iter().chain(name.chars().skip(excess)).collect(),
    }
}
