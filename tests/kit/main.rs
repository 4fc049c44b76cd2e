//! Input logs, the rollback checker, scenarios and traces.

mod checker;
mod input_log;
mod saved_files;
mod scenarios;
mod traces;
