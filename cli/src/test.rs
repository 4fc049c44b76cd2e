//! `rollgas test`

use std::fmt;
use std::path::{Path, PathBuf};

use rollgas::scenario::{self, Scenario};
use rollgas::{Diagnostics, Game};
use serde::Serialize;

use crate::report::as_errors;
use crate::{Report, Status, printable};

/// The arguments of [`test()`].
#[derive(Clone, Debug, Default, clap::Args)]
#[non_exhaustive]
pub struct TestArgs {
    /// Scenario files, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Print a frame-by-frame trace of each scenario
    #[arg(long)]
    pub trace: bool,
}

/// The results of running scenarios.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TestReport {
    /// The number of scenarios that passed.
    pub passed: usize,
    /// The number of scenarios that failed or could not be read.
    pub failed: usize,
    /// Each scenario's result, in the order run.
    pub scenarios: Vec<ScenarioReport>,
}

/// The result of one scenario.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ScenarioReport {
    /// The scenario's path.
    pub file: String,
    /// Whether the scenario passed, failed or could not be read.
    pub status: Status,
    /// The expectations that failed, or the errors in the file.
    #[serde(serialize_with = "as_errors")]
    pub errors: Option<Diagnostics>,
    /// The scenario's trace, if one was requested.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace: Option<String>,
}

/// Runs every scenario under the paths. A scenario that fails or cannot be read does not stop the
/// others.
///
/// # Errors
/// A path cannot be read, or holds no scenario.
pub fn test<G: Game>(args: &TestArgs) -> Result<TestReport, Diagnostics> {
    let files = args.paths.iter().map(scenario::find).collect::<Result<Vec<_>, _>>()?;
    let scenarios: Vec<_> = files.iter().flatten().map(|it| one::<G>(it, args.trace)).collect();
    let passed = scenarios.iter().filter(|it| it.status == Status::Success).count();
    Ok(TestReport { passed, failed: scenarios.len() - passed, scenarios })
}

fn one<G: Game>(path: &Path, trace: bool) -> ScenarioReport {
    let file = path.display().to_string();
    match Scenario::<G>::load(path) {
        Ok(scenario) => {
            let errors = scenario.run().err();
            let status = if errors.is_some() { Status::Failed } else { Status::Success };
            let trace = trace.then(|| scenario.trace().to_string());
            ScenarioReport { file, status, errors, trace }
        }
        Err(faults) => {
            ScenarioReport { file, status: Status::BadInput, errors: Some(faults), trace: None }
        }
    }
}

impl Report for TestReport {
    fn status(&self) -> Status {
        self.scenarios.iter().map(|it| it.status).max().unwrap_or(Status::Success)
    }

    fn faults(&self) -> Vec<&Diagnostics> {
        self.scenarios.iter().filter_map(|it| it.errors.as_ref()).collect()
    }
}

impl fmt::Display for TestReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for ScenarioReport { file, status, trace, .. } in &self.scenarios {
            let verdict = match status {
                Status::Success => "ok",
                Status::Failed => "FAILED",
                Status::BadInput | Status::Interrupted => "INVALID",
            };
            writeln!(f, "{verdict:<8}{}", printable(file))?;
            f.write_str(trace.as_deref().unwrap_or_default())?;
        }
        write!(f, "{} passed, {} failed", self.passed, self.failed)
    }
}
