//! The `netplay-demo` program, for games that need no Rust of their own.

fn main() -> std::process::ExitCode {
    netplay_demo::main::<()>()
}
