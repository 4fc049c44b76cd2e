//! The formula parser. Names are resolved later, when baking.

use crate::base::math::Num;

const MAX_BYTES: usize = 4096;
/// The deepest syntax tree, so that code which walks one can safely recurse.
const MAX_DEPTH: usize = 128;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Syntax {
    Number(Num),
    /// A time such as `2s` or `250ms`, in seconds.
    Seconds(Num),
    /// A dotted name, such as `source.Power`.
    Name(String),
    Negate(Box<Syntax>),
    Binary(Operator, Box<Syntax>, Box<Syntax>),
    Call(String, Vec<Syntax>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    And,
    Or,
}

const COMPARISON: u8 = 2;
/// Each operator's spelling and precedence. Longer spellings come before their prefixes.
const OPERATORS: [(&str, Operator, u8); 13] = [
    ("||", Operator::Or, 0),
    ("&&", Operator::And, 1),
    ("<=", Operator::LessOrEqual, COMPARISON),
    (">=", Operator::GreaterOrEqual, COMPARISON),
    ("==", Operator::Equal, COMPARISON),
    ("!=", Operator::NotEqual, COMPARISON),
    ("<", Operator::Less, COMPARISON),
    (">", Operator::Greater, COMPARISON),
    ("+", Operator::Add, 3),
    ("-", Operator::Subtract, 3),
    ("−", Operator::Subtract, 3),
    ("*", Operator::Multiply, 4),
    ("/", Operator::Divide, 4),
];

/// Parses a formula. The error names the column, counted in characters from 1.
pub(crate) fn parse_formula(text: &str) -> Result<Syntax, String> {
    if text.len() > MAX_BYTES {
        return Err(format!("the formula has {} bytes, and the limit is {MAX_BYTES}", text.len()));
    }
    let mut parser = Parser { text, rest: text.trim_start(), nesting: 0 };
    let tree = parser.expression(0)?;
    if parser.rest.is_empty() { Ok(tree.syntax) } else { Err(parser.expected("an operator")) }
}

struct Tree {
    syntax: Syntax,
    depth: usize,
}

struct Parser<'a> {
    text: &'a str,
    /// The unparsed text, which never starts with a space.
    rest: &'a str,
    /// The recursion depth. Brackets add to it without deepening the tree, so it is counted
    /// separately.
    nesting: usize,
}

impl Parser<'_> {
    /// Parses operands joined by operators whose precedence is at least `loosest`.
    fn expression(&mut self, loosest: u8) -> Result<Tree, String> {
        let mut left = self.operand()?;
        let mut compared = false;
        while let Some(&(spelling, operator, binding)) =
            OPERATORS.iter().find(|(spelling, ..)| self.rest.starts_with(spelling))
            && binding >= loosest
        {
            if compared && binding == COMPARISON {
                return Err(self.error("comparisons cannot be chained; join them with `&&`"));
            }
            compared = binding == COMPARISON;
            self.take(spelling.len());
            let right = self.expression(binding + 1)?;
            let below = left.depth.max(right.depth);
            let syntax = Syntax::Binary(operator, left.syntax.into(), right.syntax.into());
            left = self.tree(syntax, below)?;
        }
        Ok(left)
    }

    fn operand(&mut self) -> Result<Tree, String> {
        if self.nesting == MAX_DEPTH {
            return Err(self.too_deep());
        }
        self.nesting += 1;
        let tree = if self.eat("-") || self.eat("−") {
            let Tree { syntax, depth } = self.operand()?;
            self.tree(Syntax::Negate(syntax.into()), depth)?
        } else if self.eat("!") {
            let Tree { syntax, depth } = self.operand()?;
            let zero = Syntax::Number(Num::ZERO);
            self.tree(Syntax::Binary(Operator::Equal, syntax.into(), zero.into()), depth)?
        } else if self.eat("+") {
            self.operand()?
        } else if self.eat("(") {
            let inner = self.expression(0)?;
            self.close("an operator or `)`")?;
            inner
        } else if self.rest.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            self.number()?
        } else {
            self.name_or_call()?
        };
        self.nesting -= 1;
        Ok(tree)
    }

    fn number(&mut self) -> Result<Tree, String> {
        let mut length = word_length(self.rest);
        let (word, after) = self.rest.split_at(length);
        if word.ends_with(['e', 'E']) && after.starts_with(['+', '-']) {
            length += 1 + word_length(&after[1..]);
        }
        let word = &self.rest[..length];
        let before = |unit| word.strip_suffix(unit)?.parse::<Num>().ok();
        let syntax = match before("ms").map(|it| it / Num::from_int(1000)).or(before("s")) {
            Some(seconds) => Syntax::Seconds(seconds),
            None => Syntax::Number(word.parse::<Num>().map_err(|it| self.error(&it.to_string()))?),
        };
        self.take(length);
        self.tree(syntax, 0)
    }

    fn name_or_call(&mut self) -> Result<Tree, String> {
        let name = &self.rest[..word_length(self.rest)];
        if name.is_empty() {
            return Err(self.expected("a number, a name or `(`"));
        }
        if name.split('.').any(str::is_empty) {
            return Err(self.error(&format!("`{name}` needs a name after each dot")));
        }
        self.take(name.len());
        if !self.eat("(") {
            return self.tree(Syntax::Name(name.to_owned()), 0);
        }
        let (mut arguments, mut below) = (Vec::new(), 0);
        let mut more = !self.rest.starts_with(')');
        while more {
            let argument = self.expression(0)?;
            below = argument.depth.max(below);
            arguments.push(argument.syntax);
            more = self.eat(",");
        }
        self.close("an operator, `,` or `)`")?;
        self.tree(Syntax::Call(name.to_owned(), arguments), below)
    }

    fn tree(&self, syntax: Syntax, below: usize) -> Result<Tree, String> {
        if below < MAX_DEPTH { Ok(Tree { syntax, depth: below + 1 }) } else { Err(self.too_deep()) }
    }

    fn close(&mut self, wanted: &str) -> Result<(), String> {
        if self.eat(")") { Ok(()) } else { Err(self.expected(wanted)) }
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.rest.starts_with(token);
        if found {
            self.take(token.len());
        }
        found
    }

    fn take(&mut self, length: usize) {
        self.rest = self.rest[length..].trim_start();
    }

    fn expected(&self, wanted: &str) -> String {
        let length = word_length(self.rest).max(self.rest.ceil_char_boundary(1));
        self.error(&match &self.rest[..length] {
            "" => format!("expected {wanted}, found the end"),
            "=" => format!("expected {wanted}, found `=`; use `==` to compare"),
            found => format!("expected {wanted}, found `{found}`"),
        })
    }

    fn too_deep(&self) -> String {
        self.error(&format!("more than {MAX_DEPTH} operations are nested or chained"))
    }

    fn error(&self, message: &str) -> String {
        let column = self.text[..self.text.len() - self.rest.len()].chars().count() + 1;
        format!("column {column} of the formula: {message}")
    }
}

fn word_length(text: &str) -> usize {
    text.find(|c: char| !super::is_word_character(c) && c != '.').unwrap_or(text.len())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn bracketed(syntax: &Syntax) -> String {
        match syntax {
            Syntax::Number(number) => number.to_string(),
            Syntax::Seconds(seconds) => format!("{seconds}s"),
            Syntax::Name(name) => name.clone(),
            Syntax::Negate(inner) => format!("(-{})", bracketed(inner)),
            Syntax::Binary(operator, left, right) => {
                let (spelling, ..) = OPERATORS.iter().find(|row| row.1 == *operator).unwrap();
                format!("({} {spelling} {})", bracketed(left), bracketed(right))
            }
            Syntax::Call(name, arguments) => {
                format!(
                    "{name}({})",
                    arguments.iter().map(bracketed).collect::<Vec<_>>().join(", ")
                )
            }
        }
    }

    #[test]
    fn operators_bind_as_in_arithmetic() {
        for (text, expected) in [
            ("1 - 2 - 3 * -4 / 5", "((1 - 2) - ((3 * (-4)) / 5))"),
            ("a || b && c + 1 >= d", "(a || (b && ((c + 1) >= d)))"),
            ("a < b && c != d", "((a < b) && (c != d))"),
            (" !has(target, Move.5LP)\n* 2 ", "((has(target, Move.5LP) == 0) * 2)"),
            ("2s+250ms*s", "(2s + (0.25s * s))"),
            ("+2.5e-1-.5 − f()", "((0.25 - 0.5) - f())"),
            ("source.base.Stärke*(体力+1_000)", "(source.base.Stärke * (体力 + 1000))"),
        ] {
            assert_eq!(bracketed(&parse_formula(text).unwrap()), expected);
        }
    }

    #[test]
    fn an_error_names_its_column_and_cause() {
        for (text, column, cause) in [
            ("", 1, "found the end"),
            ("é + * 2", 5, "found `*`"),
            ("min(1, 2", 9, "`,` or `)`"),
            ("a bc", 3, "found `bc`"),
            ("a = 1", 3, "`==`"),
            ("1 < a < 3", 7, "chained"),
            ("2 * 0.5h", 5, "`0.5h` is not a number"),
            ("source. + 1", 1, "after each dot"),
            ("1e99", 1, "out of range"),
        ] {
            let error = parse_formula(text).unwrap_err();
            assert!(error.starts_with(&format!("column {column} ")), "{text}: {error}");
            assert!(error.contains(cause), "{text}: {error}");
        }
    }

    #[test]
    fn depth_and_length_are_limited() {
        for (open, close) in [("1+", ""), ("-", ""), ("(", ")"), ("f(", ")")] {
            let nested = |n| parse_formula(&format!("{}1{}", open.repeat(n), close.repeat(n)));
            assert!(nested(127).is_ok());
            assert!(nested(128).unwrap_err().contains("128"));
            assert!(nested(5000).unwrap_err().contains("4096"));
        }
    }

    proptest! {
        #[test]
        fn any_text_is_refused_or_means_what_its_bracketed_form_does(
            text in r"(a|é\.b|1|2e|\.5|f\(|\(|\)|,|-|\+|\*|<|==|&&|!| |.){0,8}",
        ) {
            if let Ok(syntax) = parse_formula(&text) {
                prop_assert_eq!(parse_formula(&bracketed(&syntax)), Ok(syntax));
            }
        }
    }
}
