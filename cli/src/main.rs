//! The `rollgas` program, for games that need no Rust of their own.

fn main() -> std::process::ExitCode {
    rollgas_cli::main::<()>()
}
