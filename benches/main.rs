//! The speed tables without Bevy, and the instruction counts.

fn main() -> std::process::ExitCode {
    rollgas_bench::main(None)
}
