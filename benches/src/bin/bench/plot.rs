//! Draws, for each contender, the share of its pauses that last at least a given time.
//!
//! Both axes are logarithmic: the contenders are orders of magnitude apart, and the tail matters most.

use crate::rounds::Series;
use anyhow::{Context, Result};
use plotters::prelude::*;
use std::fs;
use std::path::Path;
use tenure_benches::job::Job;
use tenure_benches::pauses::{self, GOAL_MS};

/// From Okabe and Ito's palette, which colour-blind readers can tell apart.
pub const COLORS: [RGBColor; 4] =
    [RGBColor(0, 114, 178), RGBColor(0, 158, 115), RGBColor(213, 94, 0), RGBColor(204, 121, 167)];
pub const FONT: &str = "sans-serif";

/// Points of milliseconds and percent, from the shortest pause to the longest.
type Curve = Vec<(f64, f64)>;

/// A contender that failed is left out.
pub fn write(path: &Path, job: Job, all: &[Series]) -> Result<()> {
    let curves: Vec<_> = all.iter().map(|series| (series.name.as_str(), curve(buckets(series)))).collect();
    let svg = draw(&format!("Pauses in {job}"), &curves)?;
    fs::write(path, svg).with_context(|| format!("cannot write {}", path.display()))
}

/// Those of all rounds together.
fn buckets(series: &Series) -> Vec<(u64, f64)> {
    let lines = series.finished().flat_map(|run| run.stderr.lines());
    lines.filter_map(pauses::parse_bucket).collect()
}

fn curve(mut buckets: Vec<(u64, f64)>) -> Curve {
    buckets.sort_by(|a, b| a.1.total_cmp(&b.1));
    let total: u64 = buckets.iter().map(|(count, _)| count).sum();
    let (mut left, mut points) = (total, Curve::new());
    for (count, pause) in buckets {
        let percent = 100.0 * left as f64 / total as f64;
        // Steps, as a slope would show pauses that never happened.
        points.extend(points.last().map(|&(previous, _)| (previous, percent)));
        points.push((pause, percent));
        left -= count;
    }
    points
}

fn draw(title: &str, curves: &[(&str, Curve)]) -> Result<String> {
    let points = || curves.iter().flat_map(|(_, curve)| curve);
    let rarest = points().map(|point| point.1).reduce(f64::min).context("there are no pauses to plot")?;
    let (shortest, longest) = points().fold((GOAL_MS, GOAL_MS), |(min, max), &(ms, _)| (ms.min(min), ms.max(max)));
    let (bottom, top) = (rarest.min(1.0) / 2.0, 150.0);

    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, (900, 520)).into_drawing_area();
    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&area)
        .caption(title, (FONT, 24))
        .margin(16)
        .x_label_area_size(50)
        .y_label_area_size(90)
        .build_cartesian_2d((shortest / 2.0..longest * 2.0).log_scale(), (bottom..top).log_scale())?;
    chart
        .configure_mesh()
        .light_line_style(TRANSPARENT)
        .bold_line_style(RGBColor(225, 225, 225))
        .label_style((FONT, 16))
        .x_desc("Pause (ms)")
        .y_desc("Pauses at least this long")
        .x_label_formatter(&|&ms| format!("{}", ms as f32))
        .y_label_formatter(&|&percent| format!("{}%", percent as f32))
        .draw()?;

    let goal = (format!("{GOAL_MS} ms"), vec![(GOAL_MS, bottom), (GOAL_MS, top)], BLACK.stroke_width(1));
    let colored = curves.iter().zip(COLORS.iter().cycle()).filter(|((_, curve), _)| !curve.is_empty());
    let lines = colored.map(|((name, curve), color)| (name.to_string(), curve.clone(), color.stroke_width(2)));
    for (name, points, style) in lines.chain([goal]) {
        let sample = move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style);
        chart.draw_series(LineSeries::new(points, style))?.label(name).legend(sample);
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::LowerLeft)
        .label_font((FONT, 16))
        .background_style(WHITE)
        .draw()?;
    area.present()?;
    drop((chart, area));
    Ok(svg)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_curve_steps_down_to_the_longest_pause() {
        assert_eq!(curve(vec![(1, 8.0), (3, 0.5)]), [(0.5, 100.0), (0.5, 25.0), (8.0, 25.0)]);
    }

    #[test]
    fn only_contenders_with_pauses_are_drawn() {
        let svg = draw("Title", &[("finished", curve(vec![(9, 1.0), (1, 3.0)])), ("crashed", vec![])]).unwrap();
        assert!(svg.contains("finished") && !svg.contains("crashed"));
        assert!(draw("Title", &[("crashed", vec![])]).is_err());
    }
}
