//! The internal P/Invoke declarations: csbindgen's, adjusted so that every runtime marshals them alike.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;
use syn::{Item, Type};

use crate::{Fallible, has_repr};

pub fn write(files: &[PathBuf], items: &[Item], out: &Path) -> Fallible<()> {
    // csbindgen declares a delegate only for a parameter, and some callbacks are fields.
    let callbacks = out.with_extension("rs");
    let function = |name| format!("#[no_mangle] pub extern \"C\" fn {name}(it: {name}) {{}}\n");
    fs::write(&callbacks, callback_types(items).into_iter().map(function).collect::<String>())?;
    let inputs = files.iter().chain([&callbacks]);
    inputs
        .fold(csbindgen::Builder::new(), |it, file| it.input_extern_file(file))
        .csharp_namespace("Rollgas.Interop")
        .csharp_class_name("Native")
        .csharp_dll_name("rollgas_c")
        .csharp_dll_name_if("UNITY_IOS && !UNITY_EDITOR", "__Internal")
        .csharp_use_function_pointer(false)
        .csharp_generate_const_filter(|name| name.starts_with("ROLLGAS_"))
        .generate_csharp_file(out)?;
    fs::remove_file(callbacks)?;

    let objects = owned_objects(items);
    let text = name_delegates(&fs::read_to_string(out)?)?;
    let mut text = adjust_types(&text, &objects)?;
    let handles: Vec<_> = objects.iter().map(|(name, free)| handle(name, free)).collect();
    text += &format!("namespace Rollgas.Interop\n{{\n{}}}\n", handles.join("\n"));
    Ok(fs::write(out, Regex::new(r"\n{3,}")?.replace_all(&text, "\n\n").as_ref())?)
}

/// The aliases of the form `Option<extern "C" fn>`.
fn callback_types(items: &[Item]) -> Vec<String> {
    let name = |item: &Item| match item {
        Item::Type(it) if matches!(&*it.ty, Type::Path(it) if it.path.segments[0].ident == "Option") => {
            Some(it.ident.to_string())
        }
        _ => None,
    };
    items.iter().filter_map(name).collect()
}

/// Keeps one delegate for each callback type, under its C name. A function takes its pointer.
fn name_delegates(text: &str) -> Fallible<String> {
    let steps = [
        (r".*DllImport.*\n(.*\[return:.*\n)?.* static extern void Rollgas.*\n", ""),
        (r".*UnmanagedFunctionPointer.*\n.* delegate \S+ rollgas_.*\n", ""),
        (r"\b(Rollgas\w+)_it_delegate\b", "$1"),
        (r"\brollgas_\w+_delegate\b", "void*"),
    ];
    steps.into_iter().try_fold(text.to_owned(), |text, (pattern, with)| {
        Ok(Regex::new(pattern)?.replace_all(&text, with).into())
    })
}

fn adjust_types(text: &str, objects: &[(String, String)]) -> Fallible<String> {
    let names: Vec<_> = objects.iter().map(|it| it.0.as_str()).collect();
    let object = Regex::new(&format!(r"\bRollgas({})\* ", names.join("|")))?;
    let marshalled_bool = Regex::new(r"\[(return: )?MarshalAs\(UnmanagedType.U1\)\] ?")?;
    let boolean = Regex::new(r"\bbool\b")?;
    let mut adjusted = String::new();
    for line in text.lines() {
        let mut line = line.replace(" r#", " @");
        if !line.trim_start().starts_with("//") {
            // A byte is blittable, and a bool is four bytes wherever an attribute is missing.
            line = boolean.replace_all(&marshalled_bool.replace_all(&line, ""), "byte").into();
        }
        if line.contains(" static extern ") && !line.contains("_free(") {
            // The runtime keeps a SafeHandle alive during a call, and refuses a disposed one.
            line = object.replace_all(&line, "${1}Handle ").into();
        }
        adjusted += line.trim_end();
        adjusted.push('\n');
    }
    Ok(adjusted)
}

/// Each opaque type that the caller frees, without its prefix, and the function that frees it.
fn owned_objects(items: &[Item]) -> Vec<(String, String)> {
    let has_function =
        |name: &str| items.iter().any(|it| matches!(it, Item::Fn(it) if it.sig.ident == name));
    let owned = |item: &Item| match item {
        Item::Struct(it) if !has_repr(&it.attrs) => {
            let name = it.ident.to_string().strip_prefix("Rollgas")?.to_owned();
            let free = format!("rollgas_{}_free", name.to_lowercase());
            has_function(&free).then_some((name, free))
        }
        _ => None,
    };
    items.iter().filter_map(owned).collect()
}

fn handle(object: &str, free: &str) -> String {
    format!(
        "    internal sealed unsafe partial class {object}Handle : NativeHandle
    {{
        internal {object}Handle(Rollgas{object}* pointer, bool owns = true) : base((IntPtr)pointer, owns) {{ }}

        protected override void Free() => Native.{free}((Rollgas{object}*)handle);
    }}
"
    )
}
