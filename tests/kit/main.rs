//! Input logs, the rollback checker, scenarios and traces.

mod checker;
mod input_log;
mod scenarios;
mod traces;
