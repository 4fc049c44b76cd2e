//! Writes a wasm module's JavaScript and types: `bindgen MODULE FOLDER`.
//!
//! wasm-bindgen's tool must have exactly the version of its crate. As a member of the page's
//! workspace this always has, and it builds far sooner than `wasm-bindgen-cli`.

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = &arguments[..] else {
        return Err("usage: bindgen MODULE FOLDER".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).web(true)?.typescript(true).omit_default_module_path(false);
    bindgen.remove_name_section(true).remove_producers_section(true);
    Ok(bindgen.generate(folder)?)
}
