//! Checks that a run did the work: its output must match a file or, failing that, the other runs.

use crate::cargo;
use anyhow::{Context, Result, bail};
use std::{fs, io};
use tenure_benches::job::Job;

#[derive(Default)]
pub struct OutputCheck {
    /// Without a file, the first output seen.
    reference: Option<Reference>,
}

struct Reference {
    source: String,
    text: String,
}

impl OutputCheck {
    pub fn for_job(job: Job) -> Result<OutputCheck> {
        let file = format!("expected/{}-{}.txt", job.workload.expected, job.size);
        let reference = match fs::read_to_string(cargo::package_dir().join(&file)) {
            Ok(text) => Some(Reference { source: format!("`{file}`"), text }),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error).context(format!("cannot read {file}")),
        };
        Ok(OutputCheck { reference })
    }

    /// What outputs are compared with, once that is known.
    pub fn source(&self) -> Option<&str> {
        Some(&self.reference.as_ref()?.source)
    }

    pub fn check(&mut self, contender: &str, output: &str) -> Result<()> {
        let Reference { source, text } = self.reference.get_or_insert_with(|| Reference {
            source: format!("the first run of {contender}"),
            text: output.to_owned(),
        });
        let (mut expected, mut found) = (text.lines(), output.lines());
        let mut line = 1;
        loop {
            match (expected.next(), found.next()) {
                (None, None) => return Ok(()),
                (expected, found) if expected == found => line += 1,
                (expected, found) => bail!(
                    "line {line} differs from {source}: expected {}, found {}",
                    describe(expected),
                    describe(found)
                ),
            }
        }
    }
}

fn describe(line: Option<&str>) -> String {
    line.map_or("the end".to_owned(), |line| format!("{line:?}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use tenure_benches::catalog;

    fn mismatch(first: &str, second: &str) -> Option<String> {
        let mut check = OutputCheck::default();
        check.check("rc", first).unwrap();
        check.check("box", second).err().map(|e| e.to_string())
    }

    #[test]
    fn without_a_file_runs_must_agree() {
        assert_eq!(mismatch("a\nb\n", "a\nb\n"), None);
        assert_eq!(
            mismatch("a\nb\n", "a\nc\n").unwrap(),
            r#"line 2 differs from the first run of rc: expected "b", found "c""#
        );
    }

    #[test]
    fn missing_and_extra_lines_are_mismatches() {
        assert!(mismatch("a\nb\n", "a\n").unwrap().contains("found the end"));
        assert!(mismatch("a\n", "a\nb\n").unwrap().contains("expected the end"));
    }

    #[test]
    fn at_default_sizes_a_file_judges_even_the_first_run() {
        for workload in catalog::ALL {
            let mut check = OutputCheck::for_job(Job::at_default_size(workload)).unwrap();
            let error = check.check("tenure", "wrong\n").expect_err(workload.name);
            assert!(error.to_string().contains("`expected/"), "{error}");
        }
    }
}
