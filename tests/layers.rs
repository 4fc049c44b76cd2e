//! The folders of `src/` are layers that depend one way, and no modules import each other in a
//! circle, in the library or in the programs.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use syn::visit::{self, Visit};

/// The library's layers, lowest first. Each may use only those before it.
const LAYERS: [&str; 17] = [
    "base",
    "data",
    "state",
    "sim::outputs",
    "sim::scratch",
    "sim::phase",
    "sim::gas",
    "sim::combat",
    "sim::flow",
    "sim::step",
    "sim::preview",
    "api",
    "formats",
    "netplay",
    "testing",
    "lab",
    "scenario",
];

/// A path from the crate's root, such as `["sim", "gas", "Call"]`.
type ItemPath = Vec<String>;

/// What one source file declares and uses. Unit tests are no part of the product, and are left out.
#[derive(Default)]
struct Module {
    path: ItemPath,
    children: Vec<String>,
    uses: Vec<ItemPath>,
    types: Vec<String>,
    /// The type and the name of each method that can be called from outside the file's folder.
    methods: Vec<(String, String)>,
    private_methods: Vec<String>,
    calls: BTreeSet<String>,
}

fn is_test_only(attributes: &[syn::Attribute]) -> bool {
    let conditions = attributes.iter().filter(|it| it.path().is_ident("cfg"));
    conditions
        .filter_map(|it| it.parse_args::<syn::Ident>().ok())
        .any(|condition| condition == "test" || condition == "doctest")
}

impl Module {
    fn parse(path: ItemPath, source: &str) -> Self {
        let mut module = Self { path, ..Self::default() };
        module.visit_file(&syn::parse_file(source).unwrap());
        module
    }

    /// Records a path that starts with `crate` or `super`. Others stay inside this module.
    fn note(&mut self, written: &[String]) {
        let ups = written.iter().take_while(|it| *it == "super").count();
        match written.split_first() {
            Some((first, rest)) if first == "crate" => self.uses.push(rest.to_vec()),
            _ if ups > 0 => {
                let base = &self.path[..self.path.len().saturating_sub(ups)];
                self.uses.push([base, &written[ups..]].concat());
            }
            _ => {}
        }
    }

    fn note_tree(&mut self, prefix: &[String], tree: &syn::UseTree) {
        let with = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
        match tree {
            syn::UseTree::Path(path) => self.note_tree(&with(&path.ident), &path.tree),
            syn::UseTree::Name(name) => self.note(&with(&name.ident)),
            syn::UseTree::Rename(rename) => self.note(&with(&rename.ident)),
            syn::UseTree::Glob(_) => self.note(prefix),
            syn::UseTree::Group(group) => {
                group.items.iter().for_each(|tree| self.note_tree(prefix, tree));
            }
        }
    }

    fn name(&self) -> String {
        self.path.join("::")
    }
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &syn::Item) {
        match item {
            syn::Item::Mod(it) if is_test_only(&it.attrs) => return,
            syn::Item::Mod(it) if it.content.is_none() => self.children.push(it.ident.to_string()),
            syn::Item::Use(it) => self.note_tree(&[], &it.tree),
            syn::Item::Struct(it) => self.types.push(it.ident.to_string()),
            syn::Item::Enum(it) => self.types.push(it.ident.to_string()),
            _ => {}
        }
        visit::visit_item(self, item);
    }

    fn visit_item_impl(&mut self, block: &syn::ItemImpl) {
        if let (None, syn::Type::Path(owner)) = (&block.trait_, &*block.self_ty) {
            let owner = owner.path.segments.last().unwrap().ident.to_string();
            for item in &block.items {
                let syn::ImplItem::Fn(method) = item else { continue };
                let is_shared = match &method.vis {
                    syn::Visibility::Public(_) => true,
                    syn::Visibility::Restricted(scope) => scope.path.is_ident("crate"),
                    syn::Visibility::Inherited => false,
                };
                if is_shared && method.sig.receiver().is_some() {
                    self.methods.push((owner.clone(), method.sig.ident.to_string()));
                } else {
                    self.private_methods.push(method.sig.ident.to_string());
                }
            }
        }
        visit::visit_item_impl(self, block);
    }

    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        self.calls.insert(call.method.to_string());
        visit::visit_expr_method_call(self, call);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.note(&path.segments.iter().map(|it| it.ident.to_string()).collect::<Vec<_>>());
        visit::visit_path(self, path);
    }

    /// The arguments of `format!`, `matches!` and the like are mostly expressions.
    fn visit_macro(&mut self, call: &syn::Macro) {
        type Arguments = syn::punctuated::Punctuated<syn::Expr, syn::Token![,]>;
        for argument in call.parse_body_with(Arguments::parse_terminated).unwrap_or_default() {
            self.visit_expr(&argument);
        }
    }

    /// `pub(super)` is no import.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

/// Reads the module in `file` and all those below it, whose files are in `folder`.
fn read_tree(file: &Path, folder: &Path, path: ItemPath) -> Vec<Module> {
    let root = Module::parse(path, &fs::read_to_string(file).unwrap());
    let mut modules = Vec::new();
    for child in &root.children {
        let (folder, flat) = (folder.join(child), folder.join(format!("{child}.rs")));
        let file = if flat.exists() { flat } else { folder.join("mod.rs") };
        let path = [&root.path[..], std::slice::from_ref(child)].concat();
        modules.extend(read_tree(&file, &folder, path));
    }
    modules.push(root);
    modules
}

fn read_crate(folder: &str) -> Vec<Module> {
    read_tree(&Path::new(folder).join("lib.rs"), Path::new(folder), Vec::new())
}

fn layer_of(path: &[String]) -> Option<usize> {
    let name = path.join("::") + "::";
    LAYERS.iter().position(|layer| name.starts_with(&format!("{layer}::")))
}

/// Each import of a higher layer. One through the crate's root counts too, as it hides its layer.
fn upward_imports(modules: &[Module]) -> Vec<String> {
    let mut faults = Vec::new();
    for module in modules.iter().filter(|it| !it.path.is_empty()) {
        let own = layer_of(&module.path);
        if own.is_none() && module.children.is_empty() {
            faults.push(format!("{} is in no layer", module.name()));
        }
        for used in module.uses.iter().filter(|it| layer_of(it).is_none() || layer_of(it) > own) {
            faults.push(format!("{} imports {}", module.name(), used.join("::")));
        }
    }
    faults
}

/// A layer can add a method to a lower layer's type, which a lower layer could then call with no
/// import to show it. Calls are matched by name, so a name that the caller also has is let be.
fn upward_calls(modules: &[Module]) -> Vec<String> {
    let mut faults = Vec::new();
    for provider in modules {
        let layer = layer_of(&provider.path);
        let is_own =
            |name| modules.iter().any(|it| layer_of(&it.path) == layer && it.types.contains(name));
        for (owner, method) in provider.methods.iter().filter(|(owner, _)| !is_own(owner)) {
            let lower = modules.iter().filter(|it| layer_of(&it.path) < layer);
            if lower.clone().all(|it| it.methods.iter().all(|(_, name)| name != method)) {
                let callers = lower
                    .filter(|it| it.calls.contains(method) && !it.private_methods.contains(method));
                faults.extend(callers.map(|caller| {
                    format!("{} calls {owner}::{method} of {}", caller.name(), provider.name())
                }));
            }
        }
    }
    faults
}

/// The modules that import themselves by way of their siblings. A folder counts as one module.
fn circles(modules: &[Module]) -> Vec<String> {
    let exists = |path: &[String]| modules.iter().any(|it| it.path == path);
    let mut imports = BTreeMap::<&[String], BTreeSet<&[String]>>::new();
    for module in modules {
        for used in &module.uses {
            let shared = module.path.iter().zip(used).take_while(|(a, b)| a == b).count();
            if let (Some(from), Some(to)) = (module.path.get(..=shared), used.get(..=shared))
                && exists(to)
            {
                imports.entry(from).or_default().insert(to);
            }
        }
    }
    let reaches_itself = |start: &&[String]| {
        let (mut seen, mut open) = (BTreeSet::new(), vec![*start]);
        while let Some(next) = open.pop() {
            open.extend(imports.get(next).into_iter().flatten().filter(|it| seen.insert(**it)));
        }
        seen.contains(start)
    };
    imports.keys().copied().filter(reaches_itself).map(|path| path.join("::")).collect()
}

const NONE: [&str; 0] = [];

#[test]
fn each_layer_uses_only_those_below_it() {
    let library = read_crate("src");
    assert_eq!(upward_imports(&library), NONE);
    assert_eq!(upward_calls(&library), NONE);
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    let integrations =
        ["c", "bevy", "godot", "webrtc", "web"].map(|it| format!("integrations/{it}/src"));
    let programs = ["src", "cli/src", "netplay-demo/src"].map(str::to_owned);
    for folder in programs.iter().chain(&integrations) {
        assert_eq!(circles(&read_crate(folder)), NONE, "in {folder}");
    }
}

#[test]
fn src_can_be_taken_in_at_a_glance() {
    assert!(fs::read_dir("src").unwrap().count() <= 14);
}

#[test]
fn each_kind_of_fault_is_caught() {
    let module =
        |path: &str, source| Module::parse(path.split("::").map(String::from).collect(), source);
    let modules = [
        module("data::a", "use crate::{base::Num, state::Actor}; use super::b::B;"),
        module("data::b", "fn f() { println!(\"{}\", crate::Frame(super::a::A)); }"),
        module("sim::combat", "struct Body; fn f(body: Body) { body.mode(); }"),
        module("sim::flow", "use super::combat::Body; impl Body { pub fn mode(self) {} }"),
        module("extra", ""),
    ];
    assert_eq!(
        upward_imports(&modules),
        ["data::a imports state::Actor", "data::b imports Frame", "extra is in no layer"]
    );
    assert_eq!(upward_calls(&modules), ["sim::combat calls Body::mode of sim::flow"]);
    assert_eq!(circles(&modules), ["data::a", "data::b"]);
}
