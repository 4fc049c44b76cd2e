//! Prints the header: `cargo run --example header > include/rollgas.h`.

use std::error::Error;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    cbindgen::Builder::new()
        .with_config(cbindgen::Config::from_file(folder.join("cbindgen.toml"))?)
        .with_src(folder.join("src/lib.rs"))
        .generate()?
        .write(std::io::stdout());
    Ok(())
}
