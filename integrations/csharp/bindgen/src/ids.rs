//! One id type for each kind of definition, so that a tag cannot be passed as an ability.

use syn::Item;

use crate::{PREAMBLE, pascal_case};

pub fn generate(items: &[Item]) -> String {
    let kind = |item: &Item| match item {
        Item::Const(it) => Some(id_type(it.ident.to_string().strip_prefix("ROLLGAS_NAME_")?)),
        _ => None,
    };
    let types: Vec<_> = items.iter().filter_map(kind).collect();
    let usings = "using System;\nusing Rollgas.Interop;\n";
    format!("{PREAMBLE}{usings}\nnamespace Rollgas\n{{\n{}}}\n", types.join("\n"))
}

fn id_type(kind: &str) -> String {
    let name = pascal_case(kind) + "Id";
    let words = kind.to_lowercase().replace('_', " ");
    format!(
        r#"    /// <summary>One {words} of the rules, from <see cref="Rules.Id"/>. The default value is none.</summary>
    public readonly struct {name} : IDefinitionId, IEquatable<{name}>
    {{
        internal {name}(uint value) => Value = value;

        public uint Value {{ get; }}
        public bool IsNone => Value == 0;
        uint IDefinitionId.Kind => Native.ROLLGAS_NAME_{kind};

        public static bool operator ==({name} left, {name} right) => left.Equals(right);
        public static bool operator !=({name} left, {name} right) => !left.Equals(right);
        public bool Equals({name} other) => Value == other.Value;
        public override bool Equals(object? obj) => obj is {name} other && Equals(other);
        public override int GetHashCode() => (int)Value;
        public override string ToString() => "{words} " + Value;
    }}
"#
    )
}
