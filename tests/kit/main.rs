//! Input logs, the rollback checker, scenarios and traces.

mod checker;
mod input_log;
mod mode_actors;
mod saved_files;
mod scenarios;
mod traces;
mod warnings;
