//! What a command line asks to run.

use crate::catalog::{ALL, Workload};
use anyhow::{Context, Result};
use std::fmt;
use std::str::FromStr;

/// A workload at one size, written `NAME` or `NAME:SIZE`.
#[derive(Clone, Copy)]
pub struct Job {
    pub workload: &'static Workload,
    pub size: u32,
}

impl Job {
    pub fn at_default_size(workload: &'static Workload) -> Job {
        Job { workload, size: workload.default_size }
    }
}

impl FromStr for Job {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Job> {
        let (name, size) = match text.split_once(':') {
            Some((name, size)) => (name, Some(size)),
            None => (text, None),
        };
        let workload = ALL.iter().find(|w| w.name == name).with_context(|| {
            let names: Vec<_> = ALL.iter().map(|w| w.name).collect();
            format!("no workload is named `{name}`; there are {}", names.join(", "))
        })?;
        let Some(size) = size else {
            return Ok(Job::at_default_size(workload));
        };
        let Workload { sizes, size_unit, .. } = workload;
        let size = size.parse().ok().filter(|size| sizes.contains(size));
        let size = size.with_context(|| {
            let (min, max) = (sizes.start(), sizes.end());
            format!("the {size_unit} of {name} must be a whole number from {min} to {max}")
        })?;
        Ok(Job { workload, size })
    }
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.workload.name, self.size)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> String {
        match text.parse::<Job>() {
            Ok(job) => job.to_string(),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn the_size_is_optional() {
        assert_eq!(parse("binary-trees"), "binary-trees:18");
        assert_eq!(parse("binary-trees:21"), "binary-trees:21");
    }

    #[test]
    fn errors_say_what_is_valid() {
        assert!(parse("trees").contains("binary-trees, gcbench"));
        assert!(parse("binary-trees:64").contains("from 6 to 30"));
        assert!(parse("binary-trees:deep").contains("from 6 to 30"));
    }
}
