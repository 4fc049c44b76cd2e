//! The public enums, and a read-only struct over each record that the library fills in.
//!
//! Unless it has text, such a struct has the record as its only field, so the library writes
//! straight into a span of them.

use syn::{Expr, Field, Item, ItemEnum, ItemStruct, Lit, Type, UnOp};

use crate::{Fallible, PREAMBLE, docs, has_repr, pascal_case};

/// Types that are written by hand, because the caller fills them in or they hold pointers.
const BY_HAND: &[&str] = &[
    "Call",
    "File",
    "Footing",
    "Key",
    "Pad",
    "Payload",
    "RulesInfo",
    "Search",
    "Stride",
    "Text",
    "Transport",
    "Vec3",
];

/// Types whose C name is taken in `System`, `UnityEngine` or `Godot`, or says too little there.
const RENAMED: &[(&str, &str)] = &[
    ("Ability", "GrantedAbility"),
    ("Actor", "ActorInfo"),
    ("Animation", "AnimationInfo"),
    ("Attribute", "AttributeValue"),
    ("Box", "BodyBox"),
    ("Effect", "ActiveEffect"),
    ("Event", "NetEvent"),
    ("EventType", "NetEventType"),
    ("Found", "NearBody"),
    ("Item", "CarriedItem"),
    ("Key", "PublicKey"),
    ("Tag", "TagCount"),
    ("Volume", "LevelVolume"),
];

/// The id type of a `RollgasId` field, by the last word of the field's name.
const ID_FIELDS: &[(&str, &str)] = &[
    ("ability", "AbilityId"),
    ("attribute", "AttributeId"),
    ("button", "ButtonId"),
    ("door", "TagId"),
    ("effect", "EffectId"),
    ("hit", "HitId"),
    ("item", "ItemId"),
    ("kind", "ActorKindId"),
    ("mode", "ModeId"),
    ("part", "TagId"),
    ("pawn", "PawnId"),
    ("phase", "TagId"),
    ("surface", "TagId"),
    ("tag", "TagId"),
    ("timeline", "TimelineId"),
];

/// Fields that may use all 32 bits. Any other `u32` is an `int`, as C# prefers.
const UNSIGNED: &[&str] = &["count", "game_version", "serial"];

pub fn generate(items: &[Item]) -> Fallible<String> {
    let mut types = Vec::new();
    for item in items {
        match item {
            Item::Enum(it) if has_repr(&it.attrs) => types.push(enumeration(it)?),
            Item::Struct(it) if has_repr(&it.attrs) && is_generated(it) => {
                types.push(record(it, items)?);
            }
            _ => {}
        }
    }
    let types = types.join("\n");
    Ok(format!("{PREAMBLE}using Rollgas.Interop;\n\nnamespace Rollgas\n{{\n{types}}}\n"))
}

fn is_generated(record: &ItemStruct) -> bool {
    record.ident.to_string().strip_prefix("Rollgas").is_some_and(|it| !BY_HAND.contains(&it))
}

fn find(table: &[(&str, &'static str)], key: &str) -> Option<&'static str> {
    table.iter().find(|it| it.0 == key).map(|it| it.1)
}

fn public_name(name: &str) -> &str {
    let name = name.trim_start_matches("Rollgas");
    find(RENAMED, name).unwrap_or(name)
}

fn enumeration(item: &ItemEnum) -> Fallible<String> {
    let mut text = docs::summary(&docs::text(&item.attrs), &[], "    ");
    text += &format!("    public enum {}\n    {{\n", public_name(&item.ident.to_string()));
    for variant in &item.variants {
        let value = variant.discriminant.as_ref().and_then(|it| integer(&it.1));
        let value = value.ok_or(format!("{}::{} has no value", item.ident, variant.ident))?;
        text += &docs::summary(&docs::text(&variant.attrs), &[], "        ");
        text += &format!("        {} = {value},\n", variant.ident);
    }
    Ok(text + "    }\n")
}

fn integer(expression: &Expr) -> Option<i32> {
    match expression {
        Expr::Lit(it) => match &it.lit {
            Lit::Int(it) => it.base10_parse().ok(),
            _ => None,
        },
        Expr::Unary(it) if matches!(it.op, UnOp::Neg(_)) => Some(-integer(&it.expr)?),
        _ => None,
    }
}

fn field_name(field: &Field) -> String {
    field.ident.iter().map(|it| it.to_string().replace("r#", "")).collect()
}

fn type_name(field: &Field) -> Option<String> {
    let Type::Path(path) = &field.ty else { return None };
    Some(path.path.get_ident()?.to_string())
}

fn record(item: &ItemStruct, items: &[Item]) -> Fallible<String> {
    let raw = item.ident.to_string();
    let name = public_name(&raw);
    let fields: Vec<_> = item.fields.iter().map(field_name).collect();
    let mut text = docs::summary(&docs::text(&item.attrs), &fields, "    ");
    text += &format!("    public readonly partial struct {name}\n    {{\n");
    text += &format!("        internal readonly {raw} Raw;\n\n{}\n", constructor(item));
    for field in item.fields.iter().filter(|it| !field_name(it).starts_with("reserved")) {
        let about =
            || format!("{raw}.{} needs a rule in bindgen/src/records.rs", field_name(field));
        text += &property(field, name, &fields, items).ok_or_else(about)?;
    }
    Ok(text + "    }\n")
}

/// Text is decoded at once, because the struct may outlive the native rules that hold it.
fn constructor(item: &ItemStruct) -> String {
    let raw = item.ident.to_string();
    let start = format!("        internal {}(in {raw} raw", public_name(&raw));
    let texts = item.fields.iter().filter(|it| type_name(it).is_some_and(|it| it == "RollgasText"));
    let decode =
        |name: String| format!("            {} = strings.Of(raw.@{name});\n", pascal_case(&name));
    let decoded: String = texts.map(field_name).map(decode).collect();
    if decoded.is_empty() {
        return format!("{start}) => Raw = raw;\n");
    }
    format!("{start}, Strings strings)\n        {{\n            Raw = raw;\n{decoded}        }}\n")
}

fn property(field: &Field, owner: &str, fields: &[String], items: &[Item]) -> Option<String> {
    let (name, rust_type) = (field_name(field), type_name(field)?);
    let mut doc = docs::text(&field.attrs);
    // C# lets no member have its type's name.
    let property = Some(pascal_case(&name)).filter(|it| it != owner).unwrap_or("Value".to_owned());
    if rust_type == "RollgasText" {
        let summary = docs::summary(&doc, fields, "        ");
        return Some(format!("{summary}        public string {property} {{ get; }}\n"));
    }

    let (mut csharp_type, mut value) = conversion(&name, &rust_type, items)?;
    if csharp_type.ends_with("Id") {
        doc = doc.replace("or 0", "or none");
    }
    // Where C marks an absent value with a flag or a special number, C# has null.
    let is_absent = if fields.contains(&format!("has_{name}")) {
        Some(format!("Raw.has_{name} == 0"))
    } else if doc.contains("ROLLGAS_FOREVER") {
        doc = doc
            .replace("ROLLGAS_FOREVER.", "null if there is no end.")
            .replace("ROLLGAS_FOREVER", "null");
        Some(format!("Raw.@{name} == uint.MaxValue"))
    } else if doc.contains("or -1") {
        doc = doc.replace("-1", "null");
        Some(format!("Raw.@{name} == -1"))
    } else {
        None
    };
    if let Some(is_absent) = is_absent {
        csharp_type.push('?');
        value = format!("{is_absent} ? ({csharp_type})null : {value}");
    }
    let summary = docs::summary(&doc, fields, "        ");
    Some(format!("{summary}        public {csharp_type} {property} => {value};\n"))
}

/// A field's C# type, and the expression that reads it.
fn conversion(name: &str, rust_type: &str, items: &[Item]) -> Option<(String, String)> {
    let raw = format!("Raw.@{name}");
    let wrapped = |it: &str| (it.to_owned(), format!("new {it}({raw})"));
    let cast = |it: &str| (it.to_owned(), format!("({it}){raw}"));
    let is_enum = items.iter().any(|it| matches!(it, Item::Enum(it) if it.ident == rust_type));
    Some(match rust_type {
        "bool" => ("bool".to_owned(), format!("{raw} != 0")),
        "u32" if UNSIGNED.contains(&name) => cast("uint"),
        "u8" | "u16" | "u32" | "i16" | "i32" => cast("int"),
        "i64" => cast("long"),
        "u64" => cast("ulong"),
        "RollgasId" if name == "id" => cast("uint"),
        "RollgasId" => wrapped(find(ID_FIELDS, name.rsplit('_').next()?)?),
        it if is_enum => cast(public_name(it)),
        it => wrapped(public_name(it.strip_prefix("Rollgas")?)),
    })
}
