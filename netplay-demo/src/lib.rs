//! The commands of the `netplay-demo` program.
