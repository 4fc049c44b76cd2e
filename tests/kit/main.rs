//! Input logs, the rollback checker, scenarios and traces.

mod input_log;
